//! Choices that change how long a query takes and never its answer.

use crate::simd::SimdLevel;

/// How a scene is built and searched. The default is the fastest, and no choice changes one bit of
/// any answer.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// The instruction set of the filter.
    pub simd: SimdLevel,
    /// How the builder may divide triangles between subtrees.
    pub splits: Splits,
    /// How a batch of rays goes through the tree.
    pub batching: Batching,
}

/// How the builder may divide triangles between subtrees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Splits {
    /// A triangle may be in several leaves, each bounding a part of it.
    #[default]
    Spatial,
    /// Each triangle is in one leaf.
    Object,
}

/// How a batch of rays goes through the tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Batching {
    /// As packets while neighbouring rays visit the same nodes, and otherwise as a stream.
    #[default]
    Adaptive,
    /// Always 64 neighbouring rays together.
    Packets,
    /// Always many independent rays in flight.
    Stream,
}
