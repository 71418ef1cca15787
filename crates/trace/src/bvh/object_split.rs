//! Dividing pieces by their centres, with the binned surface area heuristic.

use lantern_math::Number;
use rayon::prelude::*;

use super::bounds::{Bounds, Piece, each};
use crate::simd::xyz;

/// The most bins on an axis. Few pieces get fewer, since sweeping bins then costs more than filling.
const BINS: usize = 16;

/// Runs of this many pieces are binned on one thread.
pub(super) const BINNING_RUN: usize = 1 << 15;

/// Equal intervals of a box on each axis.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    start: [f32; 4],
    density: [f32; 4],
    len: usize,
}

impl Grid {
    #[inline(always)]
    pub fn over(bounds: Bounds, pieces: usize) -> Self {
        let len = BINS.min(3 + pieces / 6);
        let density =
            each(
                bounds.size(),
                [len as f32; 4],
                |size, len| if size > 1e-30 { len / size } else { 0.0 },
            );
        Self { start: bounds.min, density, len }
    }

    #[inline(always)]
    pub fn bins(&self, p: [f32; 4]) -> [usize; 3] {
        let (offset, last) =
            (each(p, self.start, |value, start| value - start), self.len as i32 as f32 - 1.0);
        // Adding 2²³ rounds to an integer and leaves it in the low bits.
        let place = each(offset, self.density, |offset, density| {
            (offset * density - 0.5).greater(0.0).lesser(last) + 8_388_608.0
        });
        xyz!(axis => place[axis].to_bits() as usize % BINS)
    }

    /// Where a bin starts.
    pub fn plane(&self, axis: usize, bin: usize) -> f32 {
        self.start[axis] + bin as f32 / self.density[axis]
    }
}

/// What falls in each bin of each axis. A piece that spans bins enters one and leaves another.
#[derive(Clone, Copy)]
pub(super) struct Bins {
    pub bounds: [[Bounds; BINS]; 3],
    pub entering: [[u32; BINS]; 3],
    pub leaving: [[u32; BINS]; 3],
}

/// A division at the start of `bin`.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub axis: usize,
    pub bin: usize,
    /// Each side's area times its number of leaves, summed.
    pub cost: f32,
    pub counts: [u32; 2],
}

impl Bins {
    pub const EMPTY: Self = Self {
        bounds: [[Bounds::EMPTY; BINS]; 3],
        entering: [[0; BINS]; 3],
        leaving: [[0; BINS]; 3],
    };

    /// Calls `fill` on the pieces, in parallel if there are many.
    #[inline(always)]
    pub fn gather(&mut self, pieces: &[Piece], fill: impl Fn(&mut Self, &[Piece]) + Sync) {
        if pieces.len() <= BINNING_RUN {
            return fill(self, pieces);
        }
        let run = |pieces| {
            let mut bins = Box::new(Self::EMPTY);
            fill(&mut bins, pieces);
            bins
        };
        for other in pieces.par_chunks(BINNING_RUN).map(run).collect::<Vec<_>>() {
            for (axis, bin) in (0..3).flat_map(|axis| (0..BINS).map(move |bin| (axis, bin))) {
                self.bounds[axis][bin] = self.bounds[axis][bin].union(other.bounds[axis][bin]);
                self.entering[axis][bin] += other.entering[axis][bin];
                self.leaving[axis][bin] += other.leaving[axis][bin];
            }
        }
    }

    /// The cheapest division that leaves neither side empty, with `1 << leaf_shift` pieces a leaf.
    pub fn best_split(&self, grid: &Grid, leaf_shift: u32) -> Option<Split> {
        let len = grid.len.min(BINS);
        let leaves = |count: u32| ((count + (1 << leaf_shift) - 1) >> leaf_shift) as i32 as f32;
        let mut best = Split { axis: 0, bin: 0, cost: f32::INFINITY, counts: [0; 2] };
        for axis in 0..3 {
            let (mut bounds, mut count) = (Bounds::EMPTY, 0);
            let mut above = [(0.0, 0); BINS];
            for bin in (1..len).rev() {
                bounds = bounds.union(self.bounds[axis][bin]);
                count += self.leaving[axis][bin];
                above[bin] = (bounds.area() * leaves(count), count);
            }
            (bounds, count) = (Bounds::EMPTY, 0);
            for bin in 1..len {
                let (cost_above, count_above) = above[bin];
                bounds = bounds.union(self.bounds[axis][bin - 1]);
                count += self.entering[axis][bin - 1];
                let cost = bounds.area() * leaves(count) + cost_above;
                if (cost < best.cost) & (count > 0) & (count_above > 0) {
                    best = Split { axis, bin, cost, counts: [count, count_above] };
                }
            }
        }
        (best.bin > 0).then_some(best)
    }
}

pub(super) struct ObjectSplit {
    pub split: Split,
    pub sides: [Bounds; 2],
    grid: Grid,
}

impl ObjectSplit {
    /// The best division, unless all centres coincide.
    pub fn find(pieces: &[Piece], leaf_shift: u32) -> Option<Self> {
        let middles = pieces.iter().map(|piece| Bounds::point(piece.bounds().middle()));
        let grid = Grid::over(middles.fold(Bounds::EMPTY, Bounds::union), pieces.len());
        let mut bins = Bins::EMPTY;
        bins.gather(pieces, |bins, pieces| {
            for piece in pieces {
                let place = grid.bins(piece.bounds().middle());
                for (axis, bin) in place.into_iter().enumerate() {
                    bins.bounds[axis][bin] = bins.bounds[axis][bin].union(piece.bounds());
                    bins.entering[axis][bin] += 1;
                }
            }
            bins.leaving = bins.entering;
        });
        let split = bins.best_split(&grid, leaf_shift)?;
        let (below, above) = bins.bounds[split.axis][..grid.len].split_at(split.bin);
        let union = |side: &[Bounds]| side.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let sides = [union(below), union(above)];
        Some(Self { split, sides, grid })
    }

    /// Moves the first side's pieces to the front and returns how many they are.
    pub fn partition(&self, pieces: &mut [Piece]) -> usize {
        let mut below = 0;
        for index in 0..pieces.len() {
            let bin = self.grid.bins(pieces[index].bounds().middle())[self.split.axis];
            pieces.swap(below, index);
            below += usize::from(bin < self.split.bin);
        }
        below
    }
}
