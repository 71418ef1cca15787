//! One thread's share of a batch: each block of rays goes through the tree as a packet, or waits
//! for others and goes in a stream.

use std::cell::RefCell;

use fearless_simd::dispatch;
use lantern_math::{Number, Q16, Tagged};

use super::docket::{Case, Docket};
use super::exhibits::Exhibits;
use super::findings::{Findings, put_in_order};
use super::kernel::Kernel;
use super::schedule::Schedule;
use crate::contact::Contact;
use crate::filter::Goal;
use crate::filter::packet::Packet;
use crate::filter::probe::Probes;
use crate::filter::row::PACKET;
use crate::filter::stream::Stream;
use crate::ray::{Ray, Rays};
use crate::record::crossings;
use crate::simd::prefetch;
use crate::tuning::Batching;

/// The blocks that one stream takes. It runs dry at the end, so more is better, up to the cache.
const STREAM_BLOCKS: usize = 32;

/// After a packet has failed to pay, this many blocks go to the stream for each packet's worth of
/// time that it lost, up to the longest pause.
const PAUSE: f32 = 16.0;
const LONGEST_PAUSE: f32 = 128.0;

/// Receives some rays' indices and their first hits.
pub(crate) type Deliver<'a> = dyn FnMut(&[u32], &Findings) + 'a;

/// Receives some rays' indices, their first hits, and for [`Goal::All`] every hit with its lane.
type Report<'a> = dyn FnMut(&[u32], &Findings, &[(usize, Contact<f64>)]) + 'a;

#[derive(Default)]
struct Scratch {
    order: Vec<u32>,
    engines: Engines,
    f32_cases: Vec<Case<f32>>,
    f64_cases: Vec<Case<f64>>,
    q16_cases: Vec<Case<Q16>>,
}

#[derive(Default)]
struct Engines {
    probes: Vec<Probes>,
    packet: Packet,
    stream: Stream,
    exhibits: Exhibits,
    /// The blocks left to send to the stream before a packet is tried again.
    pause: u32,
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

impl Kernel {
    /// Searches for the first hit, or any hit, of each ray.
    pub fn search_batch(&self, rays: &Rays, schedule: Schedule, goal: Goal, deliver: &mut Deliver) {
        self.run_task(rays, schedule, goal, &mut |indices, findings, _| deliver(indices, findings));
    }

    /// Each ray's crossings with its index, by index and then in order.
    pub fn crossings_batch(&self, rays: &Rays, schedule: Schedule) -> Vec<(u32, Contact<f64>)> {
        let mut found = Vec::new();
        self.run_task(rays, schedule, Goal::All, &mut |indices, _, listed| {
            found.extend(listed.iter().map(|&(lane, hit)| (indices[lane], hit)));
        });
        found.sort_unstable_by_key(|&(index, _)| index);
        let (mut all, mut hits) = (Vec::with_capacity(found.len()), Vec::new());
        for of_one_ray in found.chunk_by(|a, b| a.0 == b.0) {
            let (index, ray) = (of_one_ray[0].0, rays.get(of_one_ray[0].0));
            hits.clear();
            hits.extend(of_one_ray.iter().map(|&(_, hit)| hit));
            put_in_order(self, &ray, &mut hits);
            all.extend(
                crossings::select(&self.geometry, &ray, &hits).into_iter().map(|hit| (index, hit)),
            );
        }
        all
    }

    fn run_task(&self, rays: &Rays, schedule: Schedule, goal: Goal, report: &mut Report) {
        SCRATCH.with_borrow_mut(|scratch| {
            let Scratch { order, engines, f32_cases, f64_cases, q16_cases } = &mut **scratch;
            schedule.order(rays, order);
            match rays.0 {
                Tagged::F32(rays) => engines.run((self, goal), rays, order, f32_cases, report),
                Tagged::F64(rays) => engines.run((self, goal), rays, order, f64_cases, report),
                Tagged::Q16(rays) => engines.run((self, goal), rays, order, q16_cases, report),
            }
        });
    }
}

impl Engines {
    fn run<R: Number>(
        &mut self,
        (kernel, goal): (&Kernel, Goal),
        rays: &[Ray<R>],
        order: &[u32],
        cases: &mut Vec<Case<R>>,
        report: &mut Report,
    ) {
        cases.resize_with(STREAM_BLOCKS, Case::default);
        self.probes.resize(STREAM_BLOCKS, Probes::default());
        let mut docket = Docket { kernel, goal, cases };
        let mut streamed = arrayvec::ArrayVec::<&[u32], STREAM_BLOCKS>::new();
        let mut blocks = order.chunks(PACKET).peekable();
        while let Some(indices) = blocks.next() {
            let place = streamed.len();
            open((kernel, goal), rays, indices, &mut docket.cases[place], &mut self.probes[place]);
            for &index in blocks.peek().copied().unwrap_or_default() {
                prefetch(rays.as_ptr().wrapping_add(index as usize));
            }
            if self.try_packet(place, &mut docket) {
                let case = &mut docket.cases[place];
                case.conclude(self.packet.candidates());
                case.close(kernel, goal, &mut self.exhibits);
                report(indices, &case.findings, &case.listed);
            } else {
                streamed.push(indices);
            }
            if streamed.is_full() || blocks.peek().is_none() && !streamed.is_empty() {
                self.stream.run(
                    kernel.tuning.simd,
                    &kernel.bvh,
                    &self.probes[..streamed.len()],
                    goal,
                    &mut docket,
                );
                for (case, indices) in docket.cases.iter_mut().zip(streamed.drain(..)) {
                    case.close(kernel, goal, &mut self.exhibits);
                    report(indices, &case.findings, &case.listed);
                }
            }
        }
    }

    /// Searches a block as a packet, unless that is unlikely to pay.
    fn try_packet<R: Number>(&mut self, place: usize, docket: &mut Docket<R>) -> bool {
        let (kernel, probes) = (docket.kernel, &self.probes[place]);
        let is_adaptive = kernel.tuning.batching == Batching::Adaptive;
        if kernel.tuning.batching == Batching::Stream || is_adaptive && self.pause > 0 {
            self.pause = self.pause.saturating_sub(1);
            return false;
        }
        let job = (probes, place * PACKET, is_adaptive);
        let cost = self.packet.run(kernel.tuning.simd, &kernel.bvh, job, docket.goal, docket);
        self.pause =
            cost.map_or(3.0, |cost| ((cost - 1.0) * PAUSE).clamp(0.0, LONGEST_PAUSE)) as u32;
        cost.is_some()
    }
}

/// Starts the case of a block: copies its rays, makes their probes and decides the planes.
#[inline(never)]
fn open<R: Number>(
    search: (&Kernel, Goal),
    rays: &[Ray<R>],
    indices: &[u32],
    case: &mut Case<R>,
    probes: &mut Probes,
) {
    let kernel = search.0;
    case.open();
    dispatch!(kernel.tuning.simd.0, simd => {
        case.rays.load(simd, rays, indices);
        case.rays.narrow(&kernel.bvh.root, probes);
    });
    if !kernel.planes.is_empty() {
        for lane in 0..indices.len() {
            let far = case.with_tab(search, lane, |tab| {
                tab.decide_planes();
                tab.far()
            });
            probes.far.0[lane] = probes.far.0[lane].lesser(far);
        }
    }
}
