//! Queries of one ray.

use std::cell::RefCell;

use fearless_simd::dispatch;
use lantern_math::Number;

use super::kernel::Kernel;
use super::verdict::{Verdicts, put_in_order};
use crate::bvh::layout::{Link, kind};
use crate::contact::{Contact, InstanceId, PrimitiveId};
use crate::filter::probe::Probe;
use crate::filter::walker::Walker;
use crate::filter::{Candidate, Goal, Judge};
use crate::geometry::Prototype;
use crate::ray::WideRay;
use crate::record::crossings;

thread_local! {
    /// Its stack is too large to prepare for each ray.
    static WALKER: RefCell<Box<Walker>> = RefCell::default();
}

/// Decides each candidate as it comes.
struct Prompt<'a> {
    verdicts: Verdicts<'a>,
    ray: &'a WideRay,
}

impl Judge for Prompt<'_> {
    #[inline(never)]
    fn defer(&mut self, _: usize, candidate: Candidate) {
        let kernel = self.verdicts.kernel;
        let (id, triangle) = kernel.triangle(kernel.bvh.arena.records(), candidate);
        if let Some(hit) = triangle.hit(self.ray) {
            self.verdicts.record(
                0,
                || *self.ray,
                kernel.geometry.triangle_contact(hit, candidate.instance, id),
            );
        }
    }

    #[inline(always)]
    fn occlude(&mut self, _: usize) {
        self.verdicts.occlude(0);
    }

    #[inline(always)]
    fn decide_sphere(&mut self, _: usize, instance: InstanceId, sphere: PrimitiveId) -> f32 {
        self.verdicts.decide_sphere(0, self.ray, instance, sphere)
    }
}

impl Kernel {
    /// The first hit, or for [`Goal::Any`] a stand-in for some hit.
    pub fn search(&self, ray: &WideRay, goal: Goal) -> Option<Contact<f64>> {
        let mut best = [None];
        let mut verdicts = Verdicts { kernel: self, goal, best: &mut best, all: &mut Vec::new() };
        verdicts.decide_planes(0, ray);
        self.walk(ray, self.bvh.root.link, verdicts);
        best[0]
    }

    /// Every hit, in order.
    pub fn all_hits(&self, ray: &WideRay) -> Vec<Contact<f64>> {
        self.hits_below(ray, self.bvh.root.link)
    }

    pub fn crossings(&self, ray: &WideRay) -> Vec<Contact<f64>> {
        crossings::select(&self.geometry, ray, &self.all_hits(ray))
    }

    /// A hit's `t_exit`.
    pub fn exit(&self, ray: &WideRay, hit: &Contact<f64>) -> Option<f64> {
        if !hit.front_face || matches!(self.geometry.prototype(hit.inst_id), Prototype::Plane(_)) {
            return None;
        }
        let t_min = (hit.t - 2.0 * ray.format.spacing(hit.t)).greater(0.0);
        let onward = WideRay { t_min, t_max: f64::INFINITY, ..*ray };
        let root = self.bvh.root.link;
        let start = if root.space() == 1 { Link::new(kind::INSTANCE, hit.inst_id.0) } else { root };
        let mut hits = self.hits_below(&onward, start);
        hits.retain(|other| other.inst_id == hit.inst_id);
        crossings::exit(&self.geometry, ray, hit, &crossings::select(&self.geometry, ray, &hits))
    }

    /// The hits on the planes and on everything below `start`, in order.
    fn hits_below(&self, ray: &WideRay, start: Link) -> Vec<Contact<f64>> {
        let mut all = Vec::new();
        let mut verdicts =
            Verdicts { kernel: self, goal: Goal::All, best: &mut [None], all: &mut all };
        verdicts.decide_planes(0, ray);
        self.walk(ray, start, verdicts);
        let mut hits = all.into_iter().map(|(_, hit)| hit).collect();
        put_in_order(self, ray, &mut hits);
        hits
    }

    fn walk(&self, ray: &WideRay, start: Link, verdicts: Verdicts) {
        let (root, goal) = (&self.bvh.root, verdicts.goal);
        if root.mask & ray.mask == 0 {
            return;
        }
        let limited = WideRay { t_max: verdicts.limit(0, ray), ..*ray };
        let mut judge = Prompt { verdicts, ray };
        WALKER.with_borrow_mut(|walker| {
            dispatch!(self.tuning.simd.0, simd => {
                let probe = Probe::new(&root.frame, &limited);
                if probe.far >= 0.0 {
                    walker.start(simd, 0, &probe, start, root.instance);
                    walker.walk(simd, self.bvh.arena.records(), start, goal, &mut judge);
                }
            });
        });
    }
}
