//! The records that a ray or packet has yet to visit, nearest on top.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use crate::bvh::MAX_DEPTH;
use crate::bvh::layout::{Link, WIDTH};
use crate::simd::Entries;

/// Each node on a path through both levels leaves all but one of its children here, above the end
/// marker. Indices are taken modulo this power of two, which spares checking them.
const DEPTH: usize = (2 * MAX_DEPTH * (WIDTH - 1) + 2).next_power_of_two();

/// Leaves room for writing whole vectors, and keeps the arrays from sharing cache sets.
const CAPACITY: usize = DEPTH + 2 * WIDTH;

#[repr(C)]
pub(super) struct Stack {
    len: usize,
    values: [u32; CAPACITY],
    /// The `t` before which nothing in the record can be hit.
    distances: [f32; CAPACITY],
}

impl Default for Stack {
    fn default() -> Self {
        let mut stack = Self { len: 1, values: [0; CAPACITY], distances: [0.0; CAPACITY] };
        (stack.values[0], stack.distances[0]) = (Link::END.0, f32::NEG_INFINITY);
        stack
    }
}

impl Stack {
    /// Leaves only the end marker, which is [`Link::END`].
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 1;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 1
    }

    #[inline(always)]
    pub fn pop(&mut self) -> u32 {
        self.len -= 1;
        self.values[self.len % DEPTH]
    }

    /// Pushes the entries that are no farther than their limits. See [`Entries::write_within`].
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, entries: Entries<S>, limits: f32x8<S>, order: Option<u32>) {
        debug_assert!(self.len < DEPTH);
        let start = self.len % DEPTH;
        let (Some(values), Some(distances)) =
            (self.values[start..].first_chunk_mut(), self.distances[start..].first_chunk_mut())
        else {
            unreachable!("there is room beyond the depth");
        };
        self.len = start + entries.write_within(limits, order, values, distances);
    }

    /// Removes the entries beyond `far`.
    #[inline(always)]
    pub fn cull<S: Simd>(&mut self, simd: S, far: f32) {
        let lanes = f32x8::simd_from(simd, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
        let (len, mut start) = (self.len, 1);
        self.len = 1;
        loop {
            let entries = Entries {
                values: u32x8::from_slice(simd, &self.values[start..start + WIDTH]),
                distances: f32x8::from_slice(simd, &self.distances[start..start + WIDTH]),
            };
            let is_entry = lanes.simd_lt((len - start) as i32 as f32);
            let limits = is_entry.select(f32x8::splat(simd, far), f32x8::splat(simd, f32::NAN));
            self.push(entries, limits, None);
            start += WIDTH;
            if start >= len {
                break;
            }
        }
    }
}
