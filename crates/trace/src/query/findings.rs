//! What the exact stage has decided so far.

use super::kernel::Kernel;
use crate::contact::{Contact, InstanceId, PrimitiveId};
use crate::filter::probe::Probe;
use crate::filter::row::{PACKET, Row};
use crate::filter::{Candidate, Goal};
use crate::ray::WideRay;
use crate::record::order::{compare, rank};
use crate::shape::{Edge, ShapeHit};

/// A hit, or none, for each ray of a block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Findings {
    /// The rays that hit. For [`Goal::Any`], the other fields have no meaning.
    pub(super) found: u64,
    pub(super) front_faces: u64,
    pub(super) t: Row<f64>,
    pub(super) prim_ids: Row<u32>,
    pub(super) inst_ids: Row<u32>,
}

impl Findings {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Option<Contact<f64>> {
        let lane = lane % PACKET;
        let contact = Contact {
            t: self.t.0[lane],
            prim_id: PrimitiveId(self.prim_ids.0[lane]),
            inst_id: InstanceId(self.inst_ids.0[lane]),
            front_face: self.front_faces >> lane & 1 == 1,
        };
        (self.found >> lane & 1 == 1).then_some(contact)
    }

    #[inline(always)]
    pub(super) fn set(&mut self, lane: usize, hit: Contact<f64>) {
        (self.t.0[lane], self.prim_ids.0[lane], self.inst_ids.0[lane]) =
            (hit.t, hit.prim_id.0, hit.inst_id.0);
        self.found |= 1 << lane;
        self.front_faces = self.front_faces & !(1 << lane) | u64::from(hit.front_face) << lane;
    }
}

/// The search of one ray, while primitives are decided one by one.
pub(super) struct Tab<'a, F> {
    kernel: &'a Kernel,
    ray: &'a WideRay,
    goal: Goal,
    /// The first hit so far. For [`Goal::Any`], only whether there is one has meaning.
    pub best: Option<Contact<f64>>,
    /// Takes each hit of [`Goal::All`], in no order and with repeats.
    list: F,
    /// The last hit that was exactly on an edge or corner, and which.
    rim: Option<(Contact<f64>, Edge)>,
}

impl<'a, F: FnMut(Contact<f64>)> Tab<'a, F> {
    #[inline(always)]
    pub fn new(
        (kernel, goal): (&'a Kernel, Goal),
        ray: &'a WideRay,
        best: Option<Contact<f64>>,
        list: F,
    ) -> Self {
        Self { kernel, ray, goal, best, list, rim: None }
    }

    #[inline(always)]
    pub fn record(&mut self, hit: Contact<f64>) {
        match (self.goal, &self.best) {
            (Goal::All, _) => (self.list)(hit),
            (_, None) => self.best = Some(hit),
            (Goal::Nearest, Some(best))
                if compare(&self.kernel.geometry, self.ray, &hit, best).is_lt() =>
            {
                self.best = Some(hit);
            }
            _ => {}
        }
    }

    #[inline(never)]
    pub fn decide_candidate(&mut self, candidate: Candidate) {
        if self.goal == Goal::Any && self.best.is_some() {
            return;
        }
        let (id, triangle) = self.kernel.triangle(self.kernel.bvh.arena.records(), candidate);
        let contact = |hit| self.kernel.geometry.triangle_contact(hit, candidate.instance, id);
        match &mut self.rim {
            // The triangles around an edge or corner that the ray goes through are all hit at one
            // point, unless they are parallel to it.
            Some((earlier, edge)) if triangle.has(edge) => {
                let side = triangle.side_of(self.ray.direction);
                if side.is_eq() {
                    return;
                }
                let hit = contact(ShapeHit { t: earlier.t, front_face: side.is_lt() });
                if self.best != Some(*earlier) {
                    self.record(hit);
                } else if rank(&hit) < rank(earlier) {
                    (self.best, *earlier) = (Some(hit), hit);
                }
            }
            _ => {
                let Some((hit, rim)) = triangle.hit_and_rim(self.ray) else { return };
                let hit = contact(hit);
                if let Some(edge) = rim {
                    self.rim = Some((hit, edge));
                }
                self.record(hit);
            }
        }
    }

    /// Decides a primitive without the filter.
    pub fn decide(&mut self, instance: InstanceId, primitive: PrimitiveId) {
        for hit in self.kernel.geometry.hits(self.ray, instance, primitive) {
            self.record(hit);
        }
    }

    /// Decides the planes that the ray sees.
    #[inline(always)]
    pub fn decide_planes(&mut self) {
        let kernel = self.kernel;
        for &plane in &kernel.planes {
            if kernel.geometry.instance(plane).mask & self.ray.mask != 0 && self.ray.can_hit() {
                self.decide(plane, PrimitiveId(0));
            }
        }
    }

    /// The probe for as much of the ray as could still hold a hit that matters.
    #[inline(always)]
    pub fn probe(&self) -> Probe {
        let t_max = match self.best {
            None => self.ray.t_max,
            Some(_) if self.goal == Goal::Any => 0.0,
            Some(best) => best.t,
        };
        Probe::new(&self.kernel.bvh.root.frame, &WideRay { t_max, ..*self.ray })
    }

    /// The probe's `t` beyond which nothing matters any more.
    pub fn far(&self) -> f32 {
        if self.best.is_some() { self.probe().far } else { f32::INFINITY }
    }
}

/// Puts one ray's hits in order, and drops the repeats of triangles that are in several leaves.
pub(super) fn put_in_order(kernel: &Kernel, ray: &WideRay, hits: &mut Vec<Contact<f64>>) {
    // Where equal values of `t` are true ties, the cheap order is already right, and the second
    // sort only confirms it with one exact comparison a hit.
    hits.sort_unstable_by(|a, b| a.t.total_cmp(&b.t).then_with(|| rank(a).cmp(&rank(b))));
    hits.dedup();
    hits.sort_by(|a, b| compare(&kernel.geometry, ray, a, b));
}
