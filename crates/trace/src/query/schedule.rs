//! The order in which a batch's rays are searched. It affects only speed.
//!
//! Rays mostly come from an image, row by row. A patch of 8 × 8 of them is much more alike than 64
//! of one row, so they are regrouped into patches.

use lantern_math::{Aabb, Number, Vec3};

use crate::filter::row::PACKET;
use crate::ray::Rays;

/// The side of a patch.
const SIDE: usize = 8;

/// Shorter rows gain nothing from patches, and longer ones are not looked for.
const ROW_LENGTHS: std::ops::Range<usize> = 16..16385;

/// A thread takes about this many rays at a time.
const TASK: usize = 4096;

/// Ragged rows are regrouped within this many rays, which should be well over eight rows.
const RAGGED_TASK: usize = 16384;

#[derive(Clone, Copy)]
pub(crate) enum Schedule {
    /// Whole rows of this length, as from a camera.
    Rows(usize),
    /// Neighbours point the same way, but rows have gaps, as shadow rays' do.
    Ragged,
    AsGiven,
}

impl Schedule {
    pub fn of(rays: &Rays) -> Self {
        match row_length(rays) {
            Some(length) => Self::Rows(length),
            None if rays.len() >= TASK && are_aligned(rays) => Self::Ragged,
            None => Self::AsGiven,
        }
    }

    /// The rays that one thread takes at a time.
    pub fn task_len(self) -> usize {
        match self {
            Self::Rows(length) => TASK.next_multiple_of(length * SIDE),
            Self::Ragged => RAGGED_TASK,
            Self::AsGiven => TASK,
        }
    }

    /// The indices of a task's rays, in the order to search them.
    pub(super) fn order(self, rays: &Rays, order: &mut Vec<u32>) {
        order.clear();
        match self {
            Self::Rows(length) => tile(rays.len(), length, order),
            Self::Ragged => cluster(rays, order),
            Self::AsGiven => {}
        }
        order.extend(order.len() as u32..rays.len() as u32);
    }
}

/// Finds rows by the jump from the end of one back to the start of the next.
fn row_length(rays: &Rays) -> Option<usize> {
    let gap = |a: usize, b: usize| {
        let (a, b) = (rays.get(a as u32), rays.get(b as u32));
        (a.origin - b.origin).sum_abs() + (a.direction - b.direction).sum_abs()
    };
    let mut widest = 0.0;
    let length = (1..ROW_LENGTHS.end.min(rays.len() / SIDE + 1)).find(|&index| {
        let from_first = gap(0, index);
        widest = from_first.greater(widest);
        index >= ROW_LENGTHS.start && 4.0 * from_first < widest
    })?;
    let is_row = |start: usize| 4.0 * gap(start, start + length) < gap(start, start + length - 1);
    let rows = rays.len() / length - 1;
    (1..SIDE).all(|sample| is_row((rows - 1) * sample / SIDE * length)).then_some(length)
}

/// Whether most rays point roughly as the next one does, by a sample.
fn are_aligned(rays: &Rays) -> bool {
    const SAMPLES: usize = 16;
    let unit = |index: usize| rays.get(index as u32).direction.normalize();
    let starts = (0..SAMPLES).map(|sample| sample * (rays.len() / SAMPLES));
    starts.filter(|&start| unit(start).dot(unit(start + 1)) > 0.8).count() >= SAMPLES * 3 / 4
}

/// Lists the whole bands of eight rows among `len` rays, patch by patch.
fn tile(len: usize, width: usize, order: &mut Vec<u32>) {
    let tiled = width - width % SIDE;
    // Each run of 16 is a square too.
    let patch: [u32; PACKET] = std::array::from_fn(|k| {
        let (x, y) = (k & 3 | k >> 2 & 4, k >> 2 & 3 | k >> 3 & 4);
        (y * width + x) as u32
    });
    let bands = || (0..len - len % (width * SIDE)).step_by(width * SIDE);
    for corner in bands().flat_map(|band| (band..band + tiled).step_by(SIDE)) {
        order.extend(patch.iter().map(|offset| corner as u32 + offset));
    }
    for row in bands().flat_map(|band| (band..).step_by(width).take(SIDE)) {
        order.extend((row + tiled) as u32..(row + width) as u32);
    }
}

/// Lists the whole runs of eight rays along a Z curve through their origins.
fn cluster(rays: &Rays, order: &mut Vec<u32>) {
    let starts = (0..(rays.len() / SIDE) as u32).map(|run| run * SIDE as u32);
    let places: Vec<Vec3<f64>> =
        starts.clone().map(|start| rays.get(start + SIDE as u32 / 2).origin).collect();
    let bounds = Aabb::of(places.iter().copied());
    let density = 1023.0 / bounds.size().max_abs();
    let key = |(place, start): (&Vec3<f64>, u32)| {
        let cell = ((*place - bounds.min) * density).map(|value| spread(value as u32));
        u64::from(cell.x | cell.y << 1 | cell.z << 2) << 32 | u64::from(start)
    };
    let mut keys: Vec<u64> = places.iter().zip(starts).map(key).collect();
    keys.sort_unstable();
    for key in keys {
        order.extend(key as u32..key as u32 + SIDE as u32);
    }
}

/// Moves each of the low ten bits to three times its place.
#[inline(always)]
fn spread(bits: u32) -> u32 {
    let steps = [(16, 0x0300_00FF), (8, 0x0300_F00F), (4, 0x030C_30C3), (2, 0x0924_9249)];
    steps.into_iter().fold(bits & 0x3FF, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
