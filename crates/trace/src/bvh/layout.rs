//! The records of the tree. Each is a whole number of cache lines.

use bytemuck::{Pod, Zeroable};
use lantern_math::Vec3;

/// The children of a node, and the triangles of a leaf.
pub(crate) const WIDTH: usize = 8;

/// One cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Line([u32; 16]);

/// What a [`Link`] leads to.
pub(crate) mod kind {
    /// A [`Node`](super::Node) of a prototype's tree.
    pub const LOCAL_NODE: u32 = 0;
    /// A [`Node`](super::Node) of the tree of instances.
    pub const WORLD_NODE: u32 = 1;
    /// A [`Leaf`](super::Leaf).
    pub const LEAF: u32 = 2;
    /// A [`Portal`](super::Portal), whose line is its instance's id.
    pub const INSTANCE: u32 = 3;
    /// A sphere, whose id stands in place of a line.
    pub const SPHERE: u32 = 4;
    /// Nothing: the ray is finished.
    pub const END: u32 = 5;
    /// The bits that hold the kind.
    pub const MASK: u32 = 7;
}

/// A record's first line and its [`kind`].
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Link(pub u32);

impl Link {
    pub const END: Self = Self(kind::END);

    #[inline(always)]
    pub const fn new(kind: u32, line: u32) -> Self {
        Self(line << 3 | kind)
    }

    #[inline(always)]
    pub const fn kind(self) -> u32 {
        self.0 & kind::MASK
    }

    #[inline(always)]
    pub const fn line(self) -> u32 {
        self.0 >> 3
    }

    /// 1 if the record's box is in the space of the tree of instances, and 0 if in a prototype's.
    #[inline(always)]
    pub const fn space(self) -> usize {
        self.0 as usize & 1
    }

    /// One of the eight places in this record.
    #[inline(always)]
    pub const fn slot(self, lane: usize) -> Slot {
        Slot(self.0 & !kind::MASK | lane as u32)
    }
}

/// A child of a node or a triangle of a leaf: the record's line and a lane.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Slot(pub u32);

impl Slot {
    #[inline(always)]
    pub const fn line(self) -> u32 {
        self.0 >> 3
    }

    #[inline(always)]
    pub const fn lane(self) -> usize {
        self.0 as usize % WIDTH
    }
}

/// Up to eight children.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Node {
    /// For each axis, the children's least coordinates and then their greatest.
    pub planes: [[f32; 2 * WIDTH]; 3],
    pub children: [u32; WIDTH],
    /// For each octant of directions, the lanes from far to near, a nibble each. Bit `k` of an
    /// octant is set when the direction is negative on axis `k`.
    pub order: [u32; 8],
}

/// An unused child has the inverted box from `VOID` to `−VOID`. That is beyond any ray's reach,
/// and its product with a reciprocal direction is still finite.
pub(crate) const VOID: f32 = (1u128 << 64) as f32;

/// Up to eight triangles, in the first lanes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Leaf {
    /// By corner, then axis, then triangle.
    pub corners: [[[f32; WIDTH]; 3]; 3],
    /// Each triangle's `prim_id`, or [`Leaf::UNUSED`].
    pub ids: [u32; WIDTH],
}

impl Leaf {
    pub const UNUSED: u32 = u32::MAX;

    #[inline(always)]
    pub fn corner(&self, corner: usize, lane: usize) -> Vec3<f32> {
        let [x, y, z] = &self.corners[corner];
        Vec3::new(x[lane], y[lane], z[lane])
    }
}

/// The way from the tree of instances into the tree of one instance's prototype.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Portal {
    /// A point `p` of the outer space is `matrix · (p − pivot)` in the inner one.
    pub matrix: [[f32; 3]; 3],
    pub pivot: [f32; 3],
    /// The most that `matrix` can magnify an error.
    pub gain: f32,
    /// The part of a ray's pad in the inner space that does not depend on the ray.
    pub slack: f32,
    pub root: Link,
    pub mask: u32,
}

/// The lines that a record takes.
pub(crate) const fn lines_of<T>() -> usize {
    size_of::<T>() / size_of::<Line>()
}
