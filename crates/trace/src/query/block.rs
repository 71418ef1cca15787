//! Up to 64 of a batch's rays, field by field, so that loops over them become SIMD.

use lantern_math::{Number, Vec3};

use crate::bvh::Root;
use crate::filter::probe::{Probe, Probes};
use crate::filter::row::{PACKET, Row};
use crate::ray::{Ray, WideRay};
use crate::simd::{Bits, prefetch};

/// How far along its row the ray to fetch is: two tiles ahead.
const PREFETCH_DISTANCE: usize = 16;

/// A vector for each ray.
#[derive(Default)]
pub(super) struct Vectors<T: Copy + Default>([Row<T>; 3]);

impl<T: Copy + Default> Vectors<T> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec3<T> {
        Vec3::new(self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, v: Vec3<T>) {
        (self.0[0].0[lane], self.0[1].0[lane], self.0[2].0[lane]) = (v.x, v.y, v.z);
    }
}

#[derive(Default)]
pub(super) struct RayBlock<R: Number> {
    origin: Vectors<R>,
    direction: Vectors<R>,
    t_min: Row<R>,
    t_max: Row<R>,
    mask: Row<u32>,
}

impl<R: Number> RayBlock<R> {
    #[inline(always)]
    pub fn load(&mut self, rays: &[Ray<R>], indices: &[u32]) {
        for (lane, &index) in (0..PACKET).zip(indices) {
            let ray = &rays[index as usize];
            prefetch(std::ptr::from_ref(ray).wrapping_add(PREFETCH_DISTANCE));
            self.origin.set(lane, ray.origin);
            self.direction.set(lane, ray.direction);
            (self.t_min.0[lane], self.t_max.0[lane], self.mask.0[lane]) = (ray.t_min, ray.t_max, ray.mask);
        }
        self.mask.0[indices.len()..].fill(0);
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> WideRay {
        let (origin, direction) = (self.origin.get(lane), self.direction.get(lane));
        Ray { origin, direction, t_min: self.t_min.0[lane], t_max: self.t_max.0[lane], mask: self.mask.0[lane] }.widen()
    }

    #[inline(always)]
    pub fn narrow(&self, root: &Root, probes: &mut Probes) {
        let (frame, seen) = (root.frame, root.mask);
        let mut unusual = 0;
        for lane in 0..PACKET {
            let (probe, is_ordinary) = Probe::ordinary(&frame, &self.get(lane));
            probes.set(lane, &probe);
            unusual |= u64::from(!is_ordinary | (probe.mask & seen == 0)) << lane;
        }
        for lane in Bits(unusual) {
            let ray = self.get(lane);
            probes.set(lane, &if ray.mask & seen == 0 { Probe::MISS } else { Probe::new(&frame, &ray) });
        }
    }
}
