//! Queries of one ray.

use std::cell::RefCell;

use fearless_simd::dispatch;
use lantern_math::Number;

use super::findings::{Tab, put_in_order};
use super::kernel::Kernel;
use crate::bvh::layout::{Link, kind};
use crate::contact::{Contact, InstanceId, PrimitiveId};
use crate::filter::walker::Walker;
use crate::filter::{Candidate, Goal, Judge};
use crate::geometry::Prototype;
use crate::ray::WideRay;
use crate::record::crossings::{self, Exits};

thread_local! {
    /// Its stack is too large to prepare for each ray.
    static WALKER: RefCell<Box<Walker>> = RefCell::default();
}

/// Stands for the hit that [`Goal::Any`] is certain of and does not identify.
const SOME_HIT: Contact<f64> =
    Contact { t: 0.0, prim_id: PrimitiveId(0), inst_id: InstanceId(0), front_face: false };

/// A lone ray's candidates are decided as they come.
impl<F: FnMut(Contact<f64>)> Judge for Tab<'_, F> {
    #[inline(always)]
    fn defer(&mut self, _: usize, candidate: Candidate) {
        self.decide_candidate(candidate);
    }

    #[inline(always)]
    fn occlude(&mut self, _: usize, _: u64) {
        self.best = Some(SOME_HIT);
    }

    #[inline(never)]
    fn decide_sphere(&mut self, _: usize, instance: InstanceId, sphere: PrimitiveId) -> f32 {
        self.decide(instance, sphere);
        self.far()
    }
}

impl Kernel {
    /// The first hit, or for [`Goal::Any`] a stand-in for some hit.
    pub fn search(&self, ray: &WideRay, goal: Goal) -> Option<Contact<f64>> {
        self.walk(ray, self.bvh.root.link, goal, &mut |_| ())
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
        hit.front_face.then(|| self.exits_from(ray, hit))?.after(&self.geometry, ray, hit)
    }

    /// The `t_exit` of each of a ray's hits, with one search of each instance.
    pub fn exits(&self, ray: &WideRay, hits: &[Contact<f64>]) -> Vec<Option<f64>> {
        let mut entries: Vec<usize> =
            (0..hits.len()).filter(|&index| hits[index].front_face).collect();
        entries.sort_by(|&a, &b| {
            hits[a].inst_id.cmp(&hits[b].inst_id).then(hits[a].t.total_cmp(&hits[b].t))
        });
        let mut found = vec![None; hits.len()];
        for same in entries.chunk_by(|&a, &b| hits[a].inst_id == hits[b].inst_id) {
            let exits = self.exits_from(ray, &hits[same[0]]);
            for &index in same {
                found[index] = exits.after(&self.geometry, ray, &hits[index]);
            }
        }
        found
    }

    /// The exits of a hit's instance, from that hit's reported `t` on.
    fn exits_from(&self, ray: &WideRay, hit: &Contact<f64>) -> Exits {
        if matches!(self.geometry.prototype(hit.inst_id), Prototype::Plane(_)) {
            return Exits::new(vec![*hit]);
        }
        let t_min = (hit.t - 2.0 * ray.format.spacing(hit.t)).greater(0.0);
        let onward = WideRay { t_min, t_max: f64::INFINITY, ..*ray };
        let root = self.bvh.root.link;
        let start = if root.space() == 1 { Link::new(kind::INSTANCE, hit.inst_id.0) } else { root };
        let mut hits = self.hits_below(&onward, start);
        hits.retain(|other| other.inst_id == hit.inst_id);
        Exits::new(crossings::select(&self.geometry, ray, &hits))
    }

    /// The hits on the planes and on everything below `start`, in order.
    fn hits_below(&self, ray: &WideRay, start: Link) -> Vec<Contact<f64>> {
        let mut hits = Vec::new();
        self.walk(ray, start, Goal::All, &mut |hit| hits.push(hit));
        put_in_order(self, ray, &mut hits);
        hits
    }

    fn walk(
        &self,
        ray: &WideRay,
        start: Link,
        goal: Goal,
        list: &mut dyn FnMut(Contact<f64>),
    ) -> Option<Contact<f64>> {
        let (root, mut tab) = (&self.bvh.root, Tab::new((self, goal), ray, None, list));
        tab.decide_planes();
        if root.mask & ray.mask != 0 {
            WALKER.with_borrow_mut(|walker| {
                dispatch!(self.tuning.simd.0, simd => {
                    let probe = tab.probe();
                    if probe.far >= 0.0 {
                        walker.start(simd, 0, &probe, start, root.instance);
                        walker.walk(simd, self.bvh.arena.records(), start, goal, &mut tab);
                    }
                });
            });
        }
        tab.best
    }
}
