//! The order in which a batch's rays are searched. It affects only speed.

use lantern_math::Number;

use crate::ray::Rays;

/// The side of a square tile of 64 rays.
const TILE: usize = 8;

/// Shorter rows gain nothing from tiles, and longer ones are not looked for.
const ROW_LENGTHS: std::ops::Range<usize> = 16..16385;

/// A thread takes about this many rays at a time.
const TASK: usize = 4096;

/// Rays that come as the rows of an image are regrouped into tiles, which are much more alike than
/// 64 rays of one row.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    row_length: Option<usize>,
}

impl Schedule {
    /// Finds rows by the jump from the end of one back to the start of the next.
    pub fn of(rays: &Rays) -> Self {
        let longest = ROW_LENGTHS.end.min(rays.len() / TILE + 1);
        let gap = |a: usize, b: usize| {
            let (a, b) = (rays.get(a as u32), rays.get(b as u32));
            (a.origin - b.origin).sum_abs() + (a.direction - b.direction).sum_abs()
        };
        let mut widest = 0.0;
        let jump = (1..longest).find(|&index| {
            let from_first = gap(0, index);
            widest = from_first.greater(widest);
            index >= ROW_LENGTHS.start && 4.0 * from_first < widest
        });
        let repeats = |&length: &usize| {
            (1..4).all(|row| {
                4.0 * gap(row * length, (row + 1) * length)
                    < gap(row * length, (row + 1) * length - 1)
            })
        };
        Self { row_length: jump.filter(repeats) }
    }

    /// The rays that one thread takes at a time.
    pub fn task_len(self) -> usize {
        self.row_length.map_or(TASK, |length| TASK.next_multiple_of(length * TILE))
    }

    /// The indices of a task's `len` rays, in the order to search them.
    pub(super) fn order(self, len: usize, order: &mut Vec<u32>) {
        order.clear();
        let mut banded = 0;
        if let Some(width) = self.row_length {
            banded = len - len % (width * TILE);
            let tiled = width - width % TILE;
            // Each run of 16 is a square too.
            let tile: [u32; TILE * TILE] = std::array::from_fn(|k| {
                let (x, y) = (k & 3 | k >> 2 & 4, k >> 2 & 3 | k >> 3 & 4);
                (y * width + x) as u32
            });
            let bands = || (0..banded).step_by(width * TILE);
            for corner in bands().flat_map(|band| (band..band + tiled).step_by(TILE)) {
                order.extend(tile.iter().map(|offset| corner as u32 + offset));
            }
            for row in bands().flat_map(|band| (band..).step_by(width).take(TILE)) {
                order.extend((row + tiled) as u32..(row + width) as u32);
            }
        }
        order.extend(banded as u32..len as u32);
    }
}
