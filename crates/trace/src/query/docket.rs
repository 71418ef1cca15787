//! The exact stage of a batch: candidates wait here and are decided a vector at a time.

use arrayvec::ArrayVec;
use fearless_simd::dispatch;
use lantern_math::{Format, Vec3};

use super::verdict::Verdicts;
use crate::contact::{InstanceId, PrimitiveId};
use crate::filter::{Candidate, Judge};
use crate::ray::{Rays, WideRay};
use crate::shape::{Estimate, Triangle};

/// Few enough that their leaves are still in the cache.
const CAPACITY: usize = 64;

/// The candidates that are decided together.
const LANES: usize = 16;

pub(super) struct Docket<'a, 'r> {
    pub verdicts: Verdicts<'a>,
    rays: &'a Rays<'r>,
    /// For each ray's number, its index in `rays`.
    indices: &'a [u32],
    waiting: ArrayVec<(u32, Candidate), CAPACITY>,
}

/// A vector for each lane, by axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Vectors([[f64; LANES]; 3]);

impl Vectors {
    #[inline(always)]
    fn get(&self, lane: usize) -> Vec3<f64> {
        Vec3::new(self.0[0][lane], self.0[1][lane], self.0[2][lane])
    }

    #[inline(always)]
    fn set(&mut self, lane: usize, v: Vec3<f64>) {
        (self.0[0][lane], self.0[1][lane], self.0[2][lane]) = (v.x, v.y, v.z);
    }
}

/// Rays and triangles, field by field, so that loops over them become SIMD.
#[derive(Default)]
struct Cases {
    origin: Vectors,
    direction: Vectors,
    corners: [Vectors; 3],
}

impl Cases {
    #[inline(always)]
    fn triangle(&self, lane: usize) -> Triangle<f64> {
        Triangle {
            a: self.corners[0].get(lane),
            b: self.corners[1].get(lane),
            c: self.corners[2].get(lane),
        }
    }
}

impl<'a, 'r> Docket<'a, 'r> {
    pub fn new(verdicts: Verdicts<'a>, rays: &'a Rays<'r>, indices: &'a [u32]) -> Self {
        Self { verdicts, rays, indices, waiting: ArrayVec::new() }
    }

    #[inline(always)]
    pub fn ray(&self, number: usize) -> WideRay {
        self.rays.get(self.indices[number])
    }

    /// Decides every waiting candidate.
    #[inline(never)]
    pub fn flush(&mut self) {
        dispatch!(self.verdicts.kernel.tuning.simd.0, _ => {
            let mut cases = Cases::default();
            for start in (0..self.waiting.len()).step_by(LANES) {
                self.decide(start, &mut cases);
            }
        });
        self.waiting.clear();
    }

    #[inline(always)]
    fn decide(&mut self, start: usize, cases: &mut Cases) {
        let (kernel, rays, indices) = (self.verdicts.kernel, self.rays, self.indices);
        let (records, waiting) = (kernel.bvh.arena.records(), &self.waiting[start..]);
        let mut ids = [PrimitiveId(0); LANES];
        for (lane, &(number, candidate)) in waiting.iter().enumerate().take(LANES) {
            let (ray, (id, triangle)) =
                (rays.get(indices[number as usize]), kernel.triangle(records, candidate));
            cases.origin.set(lane, ray.origin);
            cases.direction.set(lane, ray.direction);
            cases.corners[0].set(lane, triangle.a);
            cases.corners[1].set(lane, triangle.b);
            cases.corners[2].set(lane, triangle.c);
            ids[lane] = id;
        }

        let (mut low, mut high, mut flags) = ([0.0; LANES], [0.0; LANES], [0u64; LANES]);
        for lane in 0..LANES {
            let estimate =
                cases.triangle(lane).estimate(cases.origin.get(lane), cases.direction.get(lane));
            [low[lane], high[lane]] = estimate.ends;
            flags[lane] = u64::from(estimate.is_outside)
                | u64::from(estimate.is_inside) << 1
                | u64::from(estimate.front_face) << 2;
        }
        if rays.0.format() == Format::F64 {
            for lane in 0..LANES {
                [low[lane], high[lane]] = cases
                    .triangle(lane)
                    .precise_ends(cases.origin.get(lane), cases.direction.get(lane));
            }
        }

        for (lane, &(number, candidate)) in waiting.iter().enumerate().take(LANES) {
            let index = indices[number as usize];
            let [is_outside, is_inside, front_face] = [1, 2, 4].map(|flag| flags[lane] & flag != 0);
            let estimate =
                Estimate { is_outside, is_inside, front_face, ends: [low[lane], high[lane]] };
            let hit = estimate
                .hit(&rays.get(index))
                .unwrap_or_else(|_| cases.triangle(lane).exact_hit(&rays.get(index)));
            if let Some(hit) = hit {
                let contact = kernel.geometry.triangle_contact(hit, candidate.instance, ids[lane]);
                self.verdicts.record(number as usize, || rays.get(index), contact);
            }
        }
    }
}

impl Judge for Docket<'_, '_> {
    #[inline(always)]
    fn defer(&mut self, ray: usize, candidate: Candidate) {
        if self.waiting.is_full() {
            self.flush();
        }
        self.waiting.push((ray as u32, candidate));
    }

    #[inline(always)]
    fn occlude(&mut self, ray: usize) {
        self.verdicts.occlude(ray);
    }

    #[inline(never)]
    fn decide_sphere(&mut self, ray: usize, instance: InstanceId, sphere: PrimitiveId) -> f32 {
        self.verdicts.decide_sphere(ray, &self.ray(ray), instance, sphere)
    }
}
