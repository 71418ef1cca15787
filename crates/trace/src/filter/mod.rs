//! The conservative `f32` filter: it finds every primitive that a ray may hit, and a few more.
//!
//! A ray enters a tree as a [`probe`], with a *pad*: wherever the true ray hits true geometry, the
//! probe at the same `t` is within the pad, on each axis, of that geometry's copy in the tree.
//! [`slabs`] tests boxes and [`facet`] tests triangles under that promise, for vectors of any
//! width. A [`walker`] takes one ray through the tree, a [`stream`] interleaves many walkers, and
//! a [`packet`] takes 64 similar rays together. What they find goes to a [`Judge`].

mod bundle;
mod facet;
mod ledger;
pub(crate) mod packet;
pub(crate) mod probe;
pub(crate) mod row;
mod slabs;
mod stack;
pub(crate) mod stream;
pub(crate) mod walker;

use self::row::{PACKET, Row};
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

/// At most one candidate for each of 64 rays.
#[derive(Clone, Copy, Default)]
pub(crate) struct Candidates {
    /// The rays that have one.
    pub rays: u64,
    pub instances: Row<u32>,
    pub slots: Row<u32>,
}

impl Candidates {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Candidate {
        Candidate {
            instance: InstanceId(self.instances.0[lane % PACKET]),
            slot: Slot(self.slots.0[lane % PACKET]),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, candidate: Candidate) {
        (self.instances.0[lane], self.slots.0[lane]) = (candidate.instance.0, candidate.slot.0);
        self.rays |= 1 << lane;
    }
}

/// The exact stage, as the filter sees it. Rays are numbered as their probes are.
pub(crate) trait Judge {
    /// Takes a candidate, to be decided at any time before the search ends.
    fn defer(&mut self, ray: usize, candidate: Candidate);

    /// Takes a ray's last candidate.
    #[inline(always)]
    fn conclude(&mut self, ray: usize, candidate: Candidate) {
        self.defer(ray, candidate);
    }

    /// Notes that ray `first + k` certainly hits something, for each bit `k` of `rays`.
    fn occlude(&mut self, first: usize, rays: u64);

    /// Decides a sphere at once, and returns the probe's `t` beyond which nothing matters any more.
    fn decide_sphere(&mut self, ray: usize, instance: InstanceId, sphere: PrimitiveId) -> f32;
}
