//! What a packet's search has cost, and what a stream would have paid for the same rays.
//!
//! The figures are rough cycles. They choose between two ways to one answer, so only speed
//! depends on them.

use fearless_simd::prelude::*;

use super::row::{PACKET, runs_with};
use crate::bvh::layout::{Link, kind};

/// One triangle against one vector of rays, from one origin and from several.
pub(super) const FAN_TEST: u32 = 8;
pub(super) const FACET_TEST: u32 = 14;

pub(super) struct Ledger {
    packet: u32,
    stream: u32,
}

#[inline(always)]
fn vectors<S: Simd>(rays: u64) -> u32 {
    runs_with(S::f32s::LEN, rays).0.count_ones()
}

impl Ledger {
    #[inline(always)]
    pub fn new<S: Simd>(_: S, rays: u64) -> Self {
        Self { packet: 100 + 40 * vectors::<S>(rays), stream: 34 * rays.count_ones() }
    }

    #[inline(always)]
    pub fn test_box<S: Simd>(&mut self) {
        self.pay(20 + 6 * (PACKET / S::f32s::LEN) as u32);
    }

    #[inline(always)]
    pub fn visit<S: Simd>(&mut self, link: Link, rays: u64) {
        let (once, each_vector, each_ray) = match link.kind() {
            kind::LEAF => (60, 30, 42),
            kind::INSTANCE => (100, 50, 34),
            _ => (50, 0, 21),
        };
        self.pay(once + each_vector * vectors::<S>(rays));
        self.stream = self.stream.saturating_add(each_ray * rays.count_ones());
    }

    #[inline(always)]
    pub fn test_triangles<S: Simd>(&mut self, triangles: u64, rays: u64, each: u32) {
        self.pay(triangles.count_ones() * vectors::<S>(rays) * each);
    }

    /// The packet's cost over the stream's.
    pub fn ratio(&self) -> f32 {
        self.packet as f32 / self.stream as f32
    }

    #[inline(always)]
    fn pay(&mut self, cycles: u32) {
        self.packet = self.packet.saturating_add(cycles);
    }
}
