//! One tree, built and waiting for its place in the arena.

use lantern_math::{Aabb, Vec3};
use rayon::prelude::*;

use super::binary::{Contents, build};
use super::bounds::{Bounds, Piece};
use super::collapse::{Branch, LeafWriter};
use super::frame::Frame;
use super::layout::{Leaf, Line, Link, kind};
use super::spatial_split::NarrowMesh;
use crate::simd::xyz;
use crate::tuning::Splits;

/// Loops over vertices, triangles and instances give each thread at least this many.
pub(super) const PARALLEL_RUN: usize = 1 << 13;

pub(super) struct Blueprint<'a> {
    pub frame: Frame,
    pub root: Branch,
    /// Whether [`Frame::leave`] gives every vertex back exactly.
    pub is_lossless: bool,
    leaves: Leaves<'a>,
}

enum Leaves<'a> {
    Triangles(NarrowMesh<'a>),
    Spheres,
    Instances,
}

impl<'a> Blueprint<'a> {
    /// The tree of a mesh, unless no ray can hit it.
    pub fn of_mesh(
        vertex_count: usize,
        position: impl Fn(u32) -> Vec3<f64> + Sync,
        triangles: &'a [[u32; 3]],
        splits: Splits,
    ) -> Option<Self> {
        let corners = |id: u32| xyz!(k => position(triangles[id as usize][k]));
        // Two equal corners stay equal under any transform. Other degenerate triangles may open up.
        let can_be_hit = |id: &u32| {
            let [a, b, c] = corners(*id);
            a != b && b != c && c != a
        };
        let all = (0..triangles.len() as u32).into_par_iter().with_min_len(PARALLEL_RUN);
        let ids: Vec<u32> = all.filter(can_be_hit).collect();
        let place = |index: usize| Aabb::of(corners(ids[index]));
        let frame = Frame::fit(&union_of(ids.len(), place)?, ids.len(), place);

        let all = (0..vertex_count as u32).into_par_iter().with_min_len(PARALLEL_RUN);
        let vertices: Vec<_> = all.map(|vertex| frame.narrow(position(vertex))).collect();
        let is_lossless = vertices.par_iter().enumerate().with_min_len(PARALLEL_RUN).all(
            |(vertex, &[x, y, z, _])| frame.leave(Vec3::new(x, y, z)) == position(vertex as u32),
        );
        let mesh = NarrowMesh { vertices, triangles };
        let piece = |id| Piece::new(id, Bounds::of_triangle(mesh.corners(id)));
        let mut pieces: Vec<_> =
            ids.into_par_iter().with_min_len(PARALLEL_RUN).map(piece).collect();
        let root =
            build(&mut pieces, Contents::Triangles((splits == Splits::Spatial).then_some(&mesh)));
        Some(Self { frame, root, is_lossless, leaves: Leaves::Triangles(mesh) })
    }

    /// The tree of `count` spheres with these boxes.
    pub fn of_spheres(count: usize, place: impl Fn(usize) -> Aabb + Sync) -> Option<Self> {
        Self::of_singles(count, |index| (index as u32, place(index)), Leaves::Spheres)
    }

    /// The tree of the instances with these ids and boxes.
    pub fn of_instances(instances: &[(u32, Aabb)]) -> Option<Self> {
        Self::of_singles(instances.len(), |index| instances[index], Leaves::Instances)
    }

    fn of_singles(
        count: usize,
        single: impl Fn(usize) -> (u32, Aabb) + Sync,
        leaves: Leaves<'a>,
    ) -> Option<Self> {
        let place = |index| single(index).1;
        let frame = Frame::fit(&union_of(count, place)?, count, place);
        let piece = |(id, bounds)| Piece::new(id, Bounds::narrow(&frame, &bounds));
        let mut pieces: Vec<_> =
            (0..count).into_par_iter().with_min_len(PARALLEL_RUN).map(&single).map(piece).collect();
        Some(Self {
            frame,
            root: build(&mut pieces, Contents::Singles),
            is_lossless: false,
            leaves,
        })
    }

    /// Writes the tree to `lines`, which start at line `first`, and returns the link to it.
    pub fn write(&self, first: u32, lines: &mut [Line]) -> Link {
        self.root.write(&self.leaves, first, lines)
    }
}

fn union_of(count: usize, place: impl Fn(usize) -> Aabb + Sync) -> Option<Aabb> {
    (0..count).into_par_iter().with_min_len(PARALLEL_RUN).map(&place).reduce_with(Aabb::union)
}

impl LeafWriter for Leaves<'_> {
    fn node_kind(&self) -> u32 {
        if matches!(self, Self::Instances) { kind::WORLD_NODE } else { kind::LOCAL_NODE }
    }

    fn write(&self, ids: &[u32], first: u32, lines: &mut [Line]) -> Link {
        let mesh = match self {
            Self::Triangles(mesh) => mesh,
            Self::Spheres => return Link::new(kind::SPHERE, ids[0]),
            Self::Instances => return Link::new(kind::INSTANCE, ids[0]),
        };
        let leaf: &mut Leaf = &mut bytemuck::cast_slice_mut(lines)[0];
        for lane in 0..leaf.ids.len() {
            leaf.ids[lane] = ids.get(lane).copied().unwrap_or(Leaf::UNUSED);
            // Unused lanes repeat a triangle, so that they change no bound taken over the leaf.
            let corners = mesh.corners(*ids.get(lane).unwrap_or(&ids[0]));
            for (rows, corner) in leaf.corners.iter_mut().zip(corners) {
                for (row, value) in rows.iter_mut().zip(corner) {
                    row[lane] = value;
                }
            }
        }
        Link::new(kind::LEAF, first)
    }
}
