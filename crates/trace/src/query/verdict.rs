//! What the exact stage has decided so far.

use super::kernel::Kernel;
use crate::contact::{Contact, InstanceId, PrimitiveId};
use crate::filter::Goal;
use crate::filter::probe::Probe;
use crate::ray::WideRay;
use crate::record::order::compare;

/// Stands for the hit that [`Goal::Any`] is certain of and does not identify.
const SOME_HIT: Contact<f64> =
    Contact { t: 0.0, prim_id: PrimitiveId(0), inst_id: InstanceId(0), front_face: false };

/// The hits of some rays, numbered from 0.
pub(super) struct Verdicts<'a> {
    pub kernel: &'a Kernel,
    pub goal: Goal,
    /// Each ray's first hit so far. For [`Goal::Any`], only whether there is one has meaning.
    pub best: &'a mut [Option<Contact<f64>>],
    /// For [`Goal::All`], every hit with its ray, in no order and with repeats.
    pub all: &'a mut Vec<(u32, Contact<f64>)>,
}

impl Verdicts<'_> {
    #[inline(always)]
    pub fn record(&mut self, number: usize, ray: impl FnOnce() -> WideRay, hit: Contact<f64>) {
        match (self.goal, &mut self.best[number]) {
            (Goal::All, _) => self.all.push((number as u32, hit)),
            (_, best @ None) => *best = Some(hit),
            (Goal::Nearest, Some(best))
                if compare(&self.kernel.geometry, &ray(), &hit, best).is_lt() =>
            {
                *best = hit
            }
            _ => {}
        }
    }

    #[inline(always)]
    pub fn occlude(&mut self, number: usize) {
        self.best[number] = Some(SOME_HIT);
    }

    /// Decides a primitive without the filter.
    pub fn decide(
        &mut self,
        number: usize,
        ray: &WideRay,
        instance: InstanceId,
        primitive: PrimitiveId,
    ) {
        for hit in self.kernel.geometry.hits(ray, instance, primitive) {
            self.record(number, || *ray, hit);
        }
    }

    /// Decides the planes that a ray sees.
    #[inline(always)]
    pub fn decide_planes(&mut self, number: usize, ray: &WideRay) {
        let kernel = self.kernel;
        for &plane in &kernel.planes {
            if kernel.geometry.instance(plane).mask & ray.mask != 0 && ray.can_hit() {
                self.decide(number, ray, plane, PrimitiveId(0));
            }
        }
    }

    /// The `t_max` within which a further hit could matter.
    #[inline(always)]
    pub fn limit(&self, number: usize, ray: &WideRay) -> f64 {
        match self.best[number] {
            None => ray.t_max,
            Some(_) if self.goal == Goal::Any => 0.0,
            Some(best) => best.t,
        }
    }

    /// See [`Judge::decide_sphere`](crate::filter::Judge::decide_sphere).
    #[inline(never)]
    pub fn decide_sphere(
        &mut self,
        number: usize,
        ray: &WideRay,
        instance: InstanceId,
        sphere: PrimitiveId,
    ) -> f32 {
        self.decide(number, ray, instance, sphere);
        if self.best[number].is_none() {
            return f32::INFINITY;
        }
        Probe::new(&self.kernel.bvh.root.frame, &WideRay { t_max: self.limit(number, ray), ..*ray })
            .far
    }
}

/// Puts one ray's hits in order, and drops the repeats of triangles that are in several leaves.
pub(super) fn put_in_order(kernel: &Kernel, ray: &WideRay, hits: &mut Vec<Contact<f64>>) {
    hits.sort_unstable_by(|a, b| compare(&kernel.geometry, ray, a, b));
    hits.dedup();
}
