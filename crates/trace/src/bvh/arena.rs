//! The one allocation that holds every tree of a scene.

use bytemuck::Pod;

use super::layout::{Leaf, Line, Link, Node, Portal, kind, lines_of};
use crate::simd::prefetch;

pub(crate) struct Arena {
    /// Plain bytes come zeroed from the system, untouched until the builder writes them.
    bytes: Vec<u8>,
    /// Where the first aligned line starts.
    start: usize,
    lines: usize,
}

const HUGE_PAGE: usize = 2 << 20;

impl Arena {
    pub fn new(lines: usize) -> Self {
        let size = lines * size_of::<Line>();
        let alignment = if size >= HUGE_PAGE / 2 { HUGE_PAGE } else { align_of::<Line>() };
        let mut bytes = vec![0; size.next_multiple_of(alignment) + alignment];
        let start = bytes.as_ptr().addr().wrapping_neg() % alignment;
        if alignment == HUGE_PAGE {
            ask_for_huge_pages(&mut bytes[start..start + size.next_multiple_of(alignment)]);
        }
        Self { bytes, start, lines }
    }

    pub fn bytes(&self) -> usize {
        self.lines * size_of::<Line>()
    }

    pub fn lines_mut(&mut self) -> &mut [Line] {
        let end = self.start + self.bytes();
        bytemuck::cast_slice_mut(&mut self.bytes[self.start..end])
    }

    #[inline(always)]
    pub fn records(&self) -> Records<'_> {
        Records(bytemuck::cast_slice(&self.bytes[self.start..self.start + self.bytes()]))
    }
}

/// Rays visit nodes in no order, and with small pages each visit would also miss the TLB.
#[allow(unsafe_code, reason = "std has no madvise")]
fn ask_for_huge_pages(pages: &mut [u8]) {
    #[cfg(target_os = "linux")]
    // SAFETY: the range is ours, and this advice changes neither its contents nor its validity.
    // If it is refused, the pages stay small.
    unsafe {
        libc::madvise(pages.as_mut_ptr().cast(), pages.len(), libc::MADV_HUGEPAGE);
    }
    let _ = pages;
}

/// Read access to an arena.
#[derive(Clone, Copy)]
pub(crate) struct Records<'a>(&'a [Line]);

impl<'a> Records<'a> {
    #[inline(always)]
    pub fn node(self, line: u32) -> &'a Node {
        self.get(line)
    }

    #[inline(always)]
    pub fn leaf(self, line: u32) -> &'a Leaf {
        self.get(line)
    }

    #[inline(always)]
    pub fn portal(self, line: u32) -> &'a Portal {
        self.get(line)
    }

    /// Starts to fetch a record of any kind. Asking for too much costs less than a branch.
    #[inline(always)]
    pub fn prefetch(self, link: Link) {
        let first = self.0.as_ptr().wrapping_add(link.line() as usize);
        for line in 0..lines_of::<Node>() {
            prefetch(first.wrapping_add(line));
        }
        // Only a leaf has a fifth line. Its kind is 2, and that of a node is less.
        prefetch(first.wrapping_add(lines_of::<Node>() / 2 * (link.0 & kind::LEAF) as usize));
    }

    #[inline(always)]
    fn get<T: Pod>(self, line: u32) -> &'a T {
        let line = line as usize;
        &bytemuck::cast_slice::<Line, T>(&self.0[line..line + lines_of::<T>()])[0]
    }
}
