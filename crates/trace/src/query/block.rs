//! Up to 64 of a batch's rays, field by field, so that loops over them become SIMD.

use fearless_simd::prelude::*;
use fearless_simd::{u32x8, u64x8};
use lantern_math::{Number, Vec3};

use crate::bvh::Root;
use crate::filter::probe::{Probe, Probes};
use crate::filter::row::{PACKET, Row};
use crate::ray::{Ray, WideRay};
use crate::simd::{Bits, transpose};

#[derive(Default)]
pub(super) struct RayBlock<R: Number> {
    /// The origin, the direction, `t_min` and `t_max`.
    numbers: [Row<R>; 8],
    mask: Row<u32>,
}

impl<R: Number> RayBlock<R> {
    /// Copies the rays with these indices. The remaining lanes get a mask of zero.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, rays: &[Ray<R>], indices: &[u32]) {
        let mut padded = [indices[0]; PACKET];
        let whole = indices.first_chunk().unwrap_or_else(|| {
            padded[..indices.len()].copy_from_slice(indices);
            &padded
        });
        if size_of::<R>() == size_of::<u32>() {
            self.load_as::<S, u32x8<S>>(simd, rays, whole);
        } else {
            self.load_as::<S, u64x8<S>>(simd, rays, whole);
        }
        for lane in indices.len()..PACKET {
            self.mask.0[lane] = 0;
        }
    }

    /// `V` holds the eight numbers of one ray.
    #[inline(always)]
    fn load_as<S: Simd, V: SimdBase<S, Element: bytemuck::Pod>>(
        &mut self,
        simd: S,
        rays: &[Ray<R>],
        indices: &[u32; PACKET],
    ) {
        for first in (0..PACKET).step_by(8) {
            let mut rows = [V::splat(simd, bytemuck::Zeroable::zeroed()); 8];
            for k in 0..8 {
                let ray = &rays[indices[first + k] as usize];
                let Ray { origin: o, direction: d, t_min, t_max, mask } = *ray;
                rows[k] = V::from_slice(
                    simd,
                    bytemuck::cast_slice(&[o.x, o.y, o.z, d.x, d.y, d.z, t_min, t_max]),
                );
                self.mask.0[first + k] = mask;
            }
            let columns = transpose(rows);
            for k in 0..8 {
                columns[k].store_slice(bytemuck::cast_slice_mut(
                    &mut self.numbers[k].0[first..first + 8],
                ));
            }
        }
    }

    #[inline(always)]
    pub fn get(&self, lane: usize) -> WideRay {
        let [ox, oy, oz, dx, dy, dz, t_min, t_max] = &self.numbers;
        let origin = Vec3::new(ox.0[lane], oy.0[lane], oz.0[lane]);
        let direction = Vec3::new(dx.0[lane], dy.0[lane], dz.0[lane]);
        Ray {
            origin,
            direction,
            t_min: t_min.0[lane],
            t_max: t_max.0[lane],
            mask: self.mask.0[lane],
        }
        .widen()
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
            probes.set(
                lane,
                &if ray.mask & seen == 0 { Probe::MISS } else { Probe::new(&frame, &ray) },
            );
        }
    }
}
