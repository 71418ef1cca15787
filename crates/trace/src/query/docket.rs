//! The exact stage of a batch: candidates wait beside their rays and are decided a vector at a time.

use arrayvec::ArrayVec;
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

/// Enough for the triangles around a vertex of most meshes.
const LAYERS: usize = 8;

/// The case of one block of rays.
#[derive(Default)]
pub(super) struct Case<R: Number> {
    pub rays: RayBlock<R>,
    pub findings: Findings,
    /// Each ray's last candidate, and then its earlier ones. Any beyond these are decided at once.
    waiting: [Candidates; LAYERS],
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

    /// Takes the last candidate of each ray.
    #[inline(always)]
    pub fn conclude(&mut self, candidates: &Candidates) {
        self.waiting[0] = *candidates;
    }

    /// Lets `decide` work on one ray alone.
    #[inline(always)]
    pub fn with_tab<T>(
        &mut self,
        search: (&Kernel, Goal),
        lane: usize,
        decide: impl FnOnce(&mut Tab<&mut dyn FnMut(Contact<f64>)>) -> T,
    ) -> T {
        let list: &mut dyn FnMut(_) = &mut |hit| self.listed.push((lane, hit));
        let ray = self.rays.get(lane);
        let mut tab = Tab::new(search, &ray, self.findings.get(lane), list);
        let result = decide(&mut tab);
        if let Some(best) = tab.best {
            self.findings.set(lane, best);
        }
        result
    }

    /// Decides the waiting candidates.
    #[inline(never)]
    pub fn close(&mut self, kernel: &Kernel, goal: Goal, exhibits: &mut Exhibits) {
        // A ray whose candidate `f64` cannot decide leaves the vectors with all its later ones.
        for layer in 0..LAYERS {
            let candidates = &self.waiting[layer];
            let lanes =
                candidates.rays & if goal == Goal::Any { !self.findings.found } else { u64::MAX };
            if lanes == 0 {
                continue;
            }
            let doubtful = dispatch!(kernel.tuning.simd.0, simd => {
                exhibits.fetch(simd, kernel, candidates, lanes);
                exhibits.estimate(&self.rays, lanes)
            });
            self.merge((kernel, goal), &exhibits.findings);
            for lane in Bits(doubtful) {
                let mut own = ArrayVec::<Candidate, LAYERS>::new();
                for candidates in &mut self.waiting[layer..] {
                    if candidates.rays >> lane & 1 == 1 {
                        own.push(candidates.get(lane));
                        candidates.rays ^= 1 << lane;
                    }
                }
                self.with_tab((kernel, goal), lane, |tab| {
                    own.iter().for_each(|&one| tab.decide_candidate(one))
                });
            }
        }
        self.waiting.iter_mut().for_each(|candidates| candidates.rays = 0);
    }

    fn merge(&mut self, search: (&Kernel, Goal), new: &Findings) {
        match search.1 {
            Goal::Any => self.findings.found |= new.found,
            Goal::Nearest if self.findings.found == 0 => self.findings = *new,
            _ => {
                for (lane, hit) in Bits(new.found).filter_map(|lane| Some((lane, new.get(lane)?))) {
                    self.with_tab(search, lane, |tab| tab.record(hit));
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
        match waiting[1..].iter_mut().find(|layer| layer.rays >> lane & 1 == 0) {
            Some(layer) => layer.set(lane, candidate),
            None => self.decide_now(ray, candidate),
        }
    }

    #[inline(always)]
    fn conclude(&mut self, ray: usize, candidate: Candidate) {
        self.cases[ray / PACKET].waiting[0].set(ray % PACKET, candidate);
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
