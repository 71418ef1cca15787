//! The conservative `f32` filter: it finds every primitive that a ray may hit, and a few more.
//!
//! A ray enters a tree as a [`probe`], with a *pad*: wherever the true ray hits true geometry, the
//! probe at the same `t` is within the pad, on each axis, of that geometry's copy in the tree.
//! [`slabs`] tests boxes and [`facet`] tests triangles under that promise, for vectors of any
//! width. A [`walker`] takes one ray through the tree, a [`stream`] interleaves many walkers, and
//! a [`packet`] takes 64 similar rays together. What they find goes to a [`Judge`].

mod facet;
pub(crate) mod packet;
pub(crate) mod probe;
mod slabs;
mod stack;
pub(crate) mod stream;
pub(crate) mod walker;

use crate::bvh::layout::Slot;
use crate::contact::{InstanceId, PrimitiveId};

/// What a search is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Goal {
    /// The first hit. What is certainly behind a certain hit is skipped.
    Nearest,
    /// Whether there is a hit. A certain one ends the search.
    Any,
    /// Every hit.
    All,
}

/// A triangle that a ray may hit.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub instance: InstanceId,
    pub slot: Slot,
}

/// The exact stage, as the filter sees it. Rays are numbered as their probes are.
pub(crate) trait Judge {
    /// Takes a candidate, to be decided at any time before the search ends.
    fn defer(&mut self, ray: usize, candidate: Candidate);

    /// Notes that the ray certainly hits something.
    fn occlude(&mut self, ray: usize);

    /// Decides a sphere at once, and returns the probe's `t` beyond which nothing matters any more.
    fn decide_sphere(&mut self, ray: usize, instance: InstanceId, sphere: PrimitiveId) -> f32;
}
