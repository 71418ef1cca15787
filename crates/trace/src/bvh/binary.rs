//! The top-down builder. It sees only boxes, except where it clips a triangle.

use arrayvec::ArrayVec;

use super::bounds::{Bounds, Piece};
use super::collapse::{Branch, Costs};
use super::layout::WIDTH;
use super::object_split::ObjectSplit;
use super::spatial_split::{NarrowMesh, SpatialSplit};

/// Below this depth pieces are simply halved. So no input makes the build cost more than
/// [`MAX_DEPTH`] passes over the pieces, or needs a deeper stack.
const HEURISTIC_DEPTH: usize = 36;

/// No path in a tree has more nodes: 2²⁸ pieces need 28 halvings, and spatial splits never make a
/// side larger than its parent.
pub(crate) const MAX_DEPTH: usize = HEURISTIC_DEPTH + 28;

/// Spatial splits may add this share to the number of pieces.
const SPARE_SHARE: f32 = 0.3;

/// A spatial split is tried when the object split's sides overlap by this share of their parent's
/// length, and by the root's area for [`LEAST_OVERLAP`] pieces. Even meshes, which gain nothing from
/// spatial splits, stay under that.
const OVERLAP_SHARE: f32 = 0.15;
const LEAST_OVERLAP: f32 = 16.0;

/// Triangles that fit one leaf get two if those have less than this share of its area.
const LEAF_SPLIT_SHARE: f32 = 0.7;

/// Subtrees with more pieces than this are built in parallel.
const PARALLEL_PIECES: usize = 2048;

/// What is in the leaves.
#[derive(Clone, Copy)]
pub(super) enum Contents<'a> {
    /// Up to [`WIDTH`] triangles, which may be clipped if the mesh is given.
    Triangles(Option<&'a NarrowMesh<'a>>),
    /// One sphere or instance.
    Singles,
}

struct Builder<'a> {
    contents: Contents<'a>,
    least_overlap: f32,
}

/// The tree over `pieces`, of which there is at least one.
pub(super) fn build(pieces: &mut [Piece], contents: Contents) -> Branch {
    let bounds = bounds_of(pieces);
    let builder =
        Builder { contents, least_overlap: bounds.area() * LEAST_OVERLAP / pieces.len() as f32 };
    let spare = (pieces.len() as f32 * SPARE_SHARE) as usize;
    builder.branch(pieces, bounds, 0, spare).0
}

fn bounds_of(pieces: &[Piece]) -> Bounds {
    pieces.iter().map(Piece::bounds).fold(Bounds::EMPTY, Bounds::union)
}

impl Builder<'_> {
    fn leaf_shift(&self) -> u32 {
        if matches!(self.contents, Contents::Singles) { 0 } else { WIDTH.ilog2() }
    }

    /// Whether a search for a split could find anything better than none, or than any.
    fn has_choice(&self, pieces: &[Piece], bounds: Bounds) -> bool {
        if matches!(self.contents, Contents::Singles) {
            return pieces.len() > 2;
        }
        let is_sparse = || {
            pieces.iter().map(|piece| piece.bounds().area()).sum::<f32>()
                < bounds.area() * LEAF_SPLIT_SHARE
        };
        pieces.len() > WIDTH || is_sparse()
    }

    /// `spare` is the number of pieces that spatial splits may add in this subtree.
    fn branch(
        &self,
        pieces: &mut [Piece],
        bounds: Bounds,
        depth: usize,
        spare: usize,
    ) -> (Branch, Costs) {
        let is_searched = depth < HEURISTIC_DEPTH && self.has_choice(pieces, bounds);
        let object = is_searched.then(|| ObjectSplit::find(pieces, self.leaf_shift())).flatten();
        if pieces.len() <= 1 << self.leaf_shift()
            && object
                .as_ref()
                .is_none_or(|object| object.split.cost >= bounds.area() * LEAF_SPLIT_SHARE)
        {
            let ids: ArrayVec<u32, WIDTH> = pieces.iter().map(Piece::id).collect();
            return Branch::leaf(bounds, ids, matches!(self.contents, Contents::Triangles(_)));
        }
        if is_searched
            && let Some([mut below, mut above]) =
                self.split_space(pieces, bounds, object.as_ref(), spare)
        {
            let spare = spare + pieces.len() - below.len() - above.len();
            let boxes = [bounds_of(&below), bounds_of(&above)];
            return self.fork([&mut below, &mut above], boxes, depth, spare);
        }
        let middle = match &object {
            Some(object) => object.partition(pieces),
            None => halve(pieces, bounds),
        };
        let (below, above) = pieces.split_at_mut(middle);
        let boxes =
            object.map_or_else(|| [bounds_of(below), bounds_of(above)], |object| object.sides);
        self.fork([below, above], boxes, depth, spare)
    }

    /// The sides of a spatial split, if there is one that is allowed and beats the object split.
    fn split_space(
        &self,
        pieces: &[Piece],
        bounds: Bounds,
        object: Option<&ObjectSplit>,
        spare: usize,
    ) -> Option<[Vec<Piece>; 2]> {
        let (Contents::Triangles(Some(mesh)), Some(object)) = (self.contents, object) else {
            return None;
        };
        let overlap = object.sides[0].intersection(object.sides[1]);
        let axis = object.split.axis;
        let is_worth_trying = overlap.area() > self.least_overlap
            && overlap.size()[axis] > bounds.size()[axis] * OVERLAP_SHARE;
        if spare == 0 || pieces.len() <= WIDTH || overlap.is_empty() || !is_worth_trying {
            return None;
        }
        let spatial = SpatialSplit::find(mesh, pieces, bounds, self.leaf_shift())?;
        let [below, above] = spatial.split.counts;
        if spatial.split.cost >= object.split.cost
            || (below + above) as usize > pieces.len() + spare
        {
            return None;
        }
        Some(spatial.partition(mesh, pieces))
            .filter(|sides| sides.iter().all(|side| !side.is_empty()))
    }

    fn fork(
        &self,
        [below, above]: [&mut [Piece]; 2],
        boxes: [Bounds; 2],
        depth: usize,
        spare: usize,
    ) -> (Branch, Costs) {
        let total = below.len() + above.len();
        let spare_below = (spare as u64 * below.len() as u64 / total as u64) as usize;
        let mut first = || self.branch(below, boxes[0], depth + 1, spare_below);
        let mut second = || self.branch(above, boxes[1], depth + 1, spare - spare_below);
        let (first, second) =
            if total > PARALLEL_PIECES { rayon::join(first, second) } else { (first(), second()) };
        Branch::fork(first, second)
    }
}

/// Orders the pieces about their median on the longest axis, and returns its index.
fn halve(pieces: &mut [Piece], bounds: Bounds) -> usize {
    let (size, middle) = (bounds.size(), pieces.len() / 2);
    let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or(0);
    let key = |piece: &Piece| piece.bounds().middle()[axis];
    pieces.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    middle
}
