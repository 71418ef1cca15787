//! Dividing space, so that a triangle that crosses the plane goes to both sides with a smaller box
//! on each (Stich, Friedrich and Dietrich's spatial splits).

use super::bounds::{BOX_PAD, Bounds, Piece, each};
use super::frame::ROUNDOFF;
use super::object_split::{Bins, Grid, Split};
use crate::simd::xyz;

/// A mesh in tree coordinates.
pub(super) struct NarrowMesh<'a> {
    pub vertices: Vec<[f32; 4]>,
    pub triangles: &'a [[u32; 3]],
}

/// The pad of a clipped box. A point on an edge is `a + (b − a)·f` with three roundings in `f` and
/// two in the product, on an edge of up to twice the largest coordinate, and one in the sum: 11.
const CLIP_PAD: f32 = BOX_PAD + 12.0 * ROUNDOFF;

impl NarrowMesh<'_> {
    #[inline(always)]
    pub fn corners(&self, id: u32) -> [[f32; 4]; 3] {
        let [a, b, c] = self.triangles[id as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }
}

/// The padded boxes of the parts of a triangle, within `bounds`, on each side of a plane.
#[inline(always)]
fn clip(corners: &[[f32; 4]; 3], bounds: Bounds, axis: usize, plane: f32) -> [Bounds; 2] {
    let (mut below, mut above) = (Bounds::EMPTY, Bounds::EMPTY);
    for (a, b) in xyz!(k => (corners[k], corners[(k + 1) % 3])) {
        if a[axis] <= plane {
            below = below.union(Bounds::point(a));
        }
        if a[axis] >= plane {
            above = above.union(Bounds::point(a));
        }
        if (a[axis] < plane) != (b[axis] < plane) {
            let share = (plane - a[axis]) / (b[axis] - a[axis]);
            let cut = Bounds::point(each(a, b, |from, to| from + (to - from) * share));
            (below, above) = (below.union(cut), above.union(cut));
        }
    }
    let magnitude = Bounds::of_triangle(*corners).magnitude();
    let finish = |side: Bounds| side.widened(magnitude, CLIP_PAD).intersection(bounds);
    [finish(below), finish(above)]
}

pub(super) struct SpatialSplit {
    pub split: Split,
    grid: Grid,
}

impl SpatialSplit {
    pub fn find(
        mesh: &NarrowMesh,
        pieces: &[Piece],
        bounds: Bounds,
        leaf_shift: u32,
    ) -> Option<Self> {
        let grid = Grid::over(bounds, pieces.len());
        let mut bins = Bins::EMPTY;
        bins.gather(pieces, |bins, pieces| {
            for piece in pieces {
                let (first, last) = (grid.bins(piece.bounds().min), grid.bins(piece.bounds().max));
                for axis in 0..3 {
                    let (mut rest, row) = (piece.bounds(), &mut bins.bounds[axis]);
                    for bin in first[axis]..last[axis] {
                        let [part, above] =
                            clip(&mesh.corners(piece.id()), rest, axis, grid.plane(axis, bin + 1));
                        if !part.is_empty() {
                            row[bin] = row[bin].union(part);
                        }
                        rest = above;
                    }
                    if !rest.is_empty() {
                        row[last[axis]] = row[last[axis]].union(rest);
                    }
                    bins.entering[axis][first[axis]] += 1;
                    bins.leaving[axis][last[axis]] += 1;
                }
            }
        });
        Some(Self { split: bins.best_split(&grid, leaf_shift)?, grid })
    }

    /// Each side's pieces, which are at most as many as the split counted.
    pub fn partition(&self, mesh: &NarrowMesh, pieces: &[Piece]) -> [Vec<Piece>; 2] {
        let Split { axis, bin, counts, .. } = self.split;
        let mut sides = counts.map(|count| Vec::with_capacity(count as usize));
        for piece in pieces {
            if self.grid.bins(piece.bounds().max)[axis] < bin {
                sides[0].push(*piece);
            } else if self.grid.bins(piece.bounds().min)[axis] >= bin {
                sides[1].push(*piece);
            } else {
                let parts = clip(
                    &mesh.corners(piece.id()),
                    piece.bounds(),
                    axis,
                    self.grid.plane(axis, bin),
                );
                for (side, part) in sides.iter_mut().zip(parts) {
                    side.extend((!part.is_empty()).then(|| Piece::new(piece.id(), part)));
                }
            }
        }
        sides
    }
}
