//! The rays of a packet in one space, ready for box tests.

use fearless_simd::prelude::*;

use super::probe::Beam;
use super::row::{PACKET, Row, runs_with};
use super::slabs::{Frustum, Slab};
use crate::bvh::layout::{Node, WIDTH};
use crate::simd::xyz;

#[derive(Default)]
pub(super) struct Bundle {
    pub beam: Beam<Row<f32>>,
    slabs: [Slab<Row<f32>>; 3],
    pub frustum: Frustum,
    /// The least and the greatest direction on each axis.
    pub directions: [[f32; 3]; 2],
    /// If the rays have one origin: that, its pad, and the largest direction on each axis.
    pub apex: Option<Beam<f32>>,
}

impl Bundle {
    /// Prepares for the beams of `rays`, of which there is at least one.
    #[inline(always)]
    pub fn prepare<S: Simd>(&mut self, simd: S, rays: u64) {
        let lowest = S::f32s::splat(simd, f32::NEG_INFINITY);
        // The greatest of each value and of its negative.
        let (mut origins, mut directions) = ([[lowest; 2]; 3], [[lowest; 2]; 3]);
        let one = rays.trailing_zeros() as usize % PACKET;
        let (apex, apex_pad) = (xyz!(k => self.beam.origin[k].0[one]), self.beam.pad.0[one]);
        let mut is_apart = S::mask32s::splat(simd, false);
        for first in runs_with(S::f32s::LEN, rays) {
            let Beam { origin, direction, pad } = self.beam.load(simd, first);
            let is_wanted = S::mask32s::from_bitmask(simd, rays >> first);
            is_apart |= is_wanted & pad.simd_ne(apex_pad);
            for k in 0..3 {
                let slab = Slab::new(origin[k], direction[k], pad);
                self.slabs[k].reciprocal.store(first, slab.reciprocal);
                self.slabs[k].low.store(first, slab.low);
                self.slabs[k].high.store(first, slab.high);
                origins[k][0] = origins[k][0].max(is_wanted.select(origin[k] + pad, lowest));
                origins[k][1] = origins[k][1].max(is_wanted.select(pad - origin[k], lowest));
                directions[k][0] = directions[k][0].max(is_wanted.select(direction[k], lowest));
                directions[k][1] = directions[k][1].max(is_wanted.select(-direction[k], lowest));
                is_apart |= is_wanted & origin[k].simd_ne(apex[k]);
            }
        }
        let origins = xyz!(k => [origins[k][0].reduce_max(), -origins[k][1].reduce_max()]);
        let (greatest, least) =
            (xyz!(k => directions[k][0].reduce_max()), xyz!(k => -directions[k][1].reduce_max()));
        self.frustum = Frustum::new(simd, origins, xyz!(k => [greatest[k], least[k]]));
        self.directions = [least, greatest];
        let direction = xyz!(k => lantern_math::Number::greater(greatest[k], -least[k]));
        self.apex =
            (!is_apart.any_true()).then_some(Beam { origin: apex, direction, pad: apex_pad });
    }

    /// How much the directions differ, summed over the axes.
    #[inline(always)]
    pub fn spread(&self) -> f32 {
        let [least, greatest] = self.directions;
        let [x, y, z] = xyz!(k => greatest[k] - least[k]);
        x + y + z
    }

    /// The rays that meet a child's box between `near` and `far`. Rays that were not prepared may
    /// be among them.
    #[inline(always)]
    pub fn rays_in_box<S: Simd>(
        &self,
        simd: S,
        node: &Node,
        lane: usize,
        near: &Row<f32>,
        far: &Row<f32>,
    ) -> u64 {
        let low = xyz!(k => S::f32s::splat(simd, node.planes[k][lane]));
        let high = xyz!(k => S::f32s::splat(simd, node.planes[k][WIDTH + lane]));
        let mut rays = 0;
        for first in (0..PACKET).step_by(S::f32s::LEN) {
            let (mut entry, mut exit): (S::f32s, S::f32s) =
                (near.load(simd, first), far.load(simd, first));
            for (k, slab) in self.slabs.iter().enumerate() {
                let reciprocal: S::f32s = slab.reciprocal.load(simd, first);
                let a = low[k].mul_sub(reciprocal, slab.low.load::<S, S::f32s>(simd, first));
                let b = high[k].mul_sub(reciprocal, slab.high.load::<S, S::f32s>(simd, first));
                (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
            }
            rays |= entry.simd_le(exit).to_bitmask() << first;
        }
        rays
    }
}
