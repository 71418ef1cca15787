//! The exact stage of a batch: candidates wait beside their rays and are decided a vector at a time.

use fearless_simd::dispatch;
use lantern_math::Number;

use super::block::RayBlock;
use super::exhibits::Exhibits;
use super::findings::{Findings, Tab};
use super::kernel::Kernel;
use crate::contact::{Contact, InstanceId, PrimitiveId};
use crate::filter::row::PACKET;
use crate::filter::{Candidate, Candidates, Goal, Judge};
use crate::simd::Bits;

/// The case of one block of rays.
#[derive(Default)]
pub(super) struct Case<R: Number> {
    pub rays: RayBlock<R>,
    pub findings: Findings,
    /// A ray seldom has more than two candidates. Further ones are decided at once.
    waiting: [Candidates; 2],
    /// For [`Goal::All`], every hit with its lane.
    pub listed: Vec<(usize, Contact<f64>)>,
}

/// Ray number `n` is in lane `n % 64` of case `n / 64`.
pub(super) struct Docket<'a, R: Number> {
    pub kernel: &'a Kernel,
    pub goal: Goal,
    pub cases: &'a mut [Case<R>],
}

impl<R: Number> Case<R> {
    #[inline(always)]
    pub fn open(&mut self) {
        self.findings.found = 0;
        self.listed.clear();
    }

    /// Lets `decide` work on one ray alone.
    #[inline(always)]
    pub fn with_tab<T>(
        &mut self,
        (kernel, goal): (&Kernel, Goal),
        lane: usize,
        decide: impl FnOnce(&mut Tab<&mut dyn FnMut(Contact<f64>)>) -> T,
    ) -> T {
        let list: &mut dyn FnMut(_) = &mut |hit| self.listed.push((lane, hit));
        let mut tab =
            Tab { kernel, ray: &self.rays.get(lane), goal, best: self.findings.get(lane), list };
        let result = decide(&mut tab);
        if let Some(best) = tab.best {
            self.findings.set(lane, best);
        }
        result
    }

    /// Decides the waiting candidates, and `more`.
    #[inline(never)]
    pub fn close(
        &mut self,
        kernel: &Kernel,
        goal: Goal,
        more: Option<&Candidates>,
        exhibits: &mut Exhibits,
    ) {
        for layer in 0..3 {
            let Some(candidates) = (if layer == 0 { more } else { Some(&self.waiting[layer - 1]) })
            else {
                continue;
            };
            let lanes =
                candidates.rays & if goal == Goal::Any { !self.findings.found } else { u64::MAX };
            if lanes != 0 {
                let doubtful = dispatch!(kernel.tuning.simd.0, simd => {
                    exhibits.fetch(simd, kernel, candidates, lanes);
                    exhibits.estimate(&self.rays, lanes)
                });
                self.merge(kernel, goal, exhibits, doubtful);
            }
        }
        self.waiting[0].rays = 0;
        self.waiting[1].rays = 0;
    }

    fn merge(&mut self, kernel: &Kernel, goal: Goal, exhibits: &mut Exhibits, doubtful: u64) {
        for lane in Bits(doubtful) {
            if let Some(hit) = exhibits.triangle(lane).exact_hit(&self.rays.get(lane)) {
                let Findings { prim_ids, inst_ids, .. } = &exhibits.findings;
                let (inst_id, prim_id) =
                    (InstanceId(inst_ids.0[lane]), PrimitiveId(prim_ids.0[lane]));
                exhibits
                    .findings
                    .set(lane, kernel.geometry.triangle_contact(hit, inst_id, prim_id));
            }
        }
        let new = &exhibits.findings;
        match goal {
            Goal::Any => self.findings.found |= new.found,
            Goal::Nearest if self.findings.found == 0 => self.findings = *new,
            _ => {
                for (lane, hit) in Bits(new.found).filter_map(|lane| Some((lane, new.get(lane)?))) {
                    self.with_tab((kernel, goal), lane, |tab| tab.record(hit));
                }
            }
        }
    }
}

impl<R: Number> Docket<'_, R> {
    #[inline(never)]
    fn decide_now(&mut self, ray: usize, candidate: Candidate) {
        let case = &mut self.cases[ray / PACKET];
        case.with_tab((self.kernel, self.goal), ray % PACKET, |tab| {
            tab.decide_candidate(candidate)
        });
    }
}

impl<R: Number> Judge for Docket<'_, R> {
    #[inline(always)]
    fn defer(&mut self, ray: usize, candidate: Candidate) {
        let (waiting, lane) = (&mut self.cases[ray / PACKET].waiting, ray % PACKET);
        let layer = &mut waiting[(waiting[0].rays >> lane & 1) as usize];
        if layer.rays >> lane & 1 == 0 {
            layer.set(lane, candidate);
        } else {
            self.decide_now(ray, candidate);
        }
    }

    #[inline(always)]
    fn occlude(&mut self, first: usize, rays: u64) {
        self.cases[first / PACKET].findings.found |= rays << (first % PACKET);
    }

    #[inline(never)]
    fn decide_sphere(&mut self, ray: usize, instance: InstanceId, sphere: PrimitiveId) -> f32 {
        self.cases[ray / PACKET].with_tab((self.kernel, self.goal), ray % PACKET, |tab| {
            tab.decide(instance, sphere);
            tab.far()
        })
    }
}
