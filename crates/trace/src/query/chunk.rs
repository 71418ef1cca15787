//! One thread's share of a batch, a chunk at a time: narrow the rays, send each packet the way
//! that suits it, and decide what is found.

use std::cell::RefCell;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use lantern_math::{Number, Vec3, untag};

use super::docket::Docket;
use super::kernel::Kernel;
use super::schedule::Schedule;
use super::verdict::{Verdicts, put_in_order};
use crate::bvh::Root;
use crate::contact::Contact;
use crate::filter::Goal;
use crate::filter::packet::{Packet, Tally, live_rays};
use crate::filter::probe::{PACKET, Probe, Probes, Row};
use crate::filter::stream::Stream;
use crate::ray::{Ray, Rays, WideRay};
use crate::record::crossings;
use crate::simd::Bits;
use crate::tuning::Batching;

/// The rays that are narrowed at once. A stream runs dry at the end of each chunk.
const CHUNK: usize = 32 * PACKET;

/// Testing a box against a packet costs as much as this many steps of a stream, for each vector.
const PACKET_COST: f32 = 1.0;

/// After packets have failed to pay, at most this many go to the stream before the next attempt.
const LONGEST_PAUSE: u32 = 64;

/// Receives some rays' indices and their first hits.
pub(crate) type Deliver<'a> = dyn FnMut(&[u32], &[Option<Contact<f64>>]) + 'a;

#[derive(Default)]
struct Scratch {
    order: Vec<u32>,
    best: Vec<Option<Contact<f64>>>,
    all: Vec<(u32, Contact<f64>)>,
    engines: Engines,
}

#[derive(Default)]
struct Engines {
    probes: Vec<Probes>,
    /// The numbers of the rays that go to the stream.
    loose: Vec<u16>,
    packet: Packet,
    stream: Stream,
}

thread_local! {
    static SCRATCH: RefCell<Box<Scratch>> = RefCell::default();
}

/// Chooses between packet and stream by how the last packets went.
#[derive(Default)]
struct Pace {
    /// The packets left to send to the stream, and the length of the last such pause.
    wait: u32,
    pause: u32,
}

impl Pace {
    fn wants_packet(&mut self, batching: Batching) -> bool {
        let is_due = self.wait == 0;
        self.wait = self.wait.saturating_sub(1);
        batching == Batching::Packets || batching == Batching::Adaptive && is_due
    }

    fn note(&mut self, has_paid: bool) {
        self.pause = if has_paid { 0 } else { (2 * self.pause + 1).min(LONGEST_PAUSE) };
        self.wait = self.pause / 2;
    }
}

impl Kernel {
    /// Searches for the first hit, or any hit, of each ray.
    pub fn search_batch(&self, rays: &Rays, schedule: Schedule, goal: Goal, deliver: &mut Deliver) {
        self.search_chunks(rays, schedule, goal, &mut |indices, verdicts| {
            deliver(indices, verdicts.best)
        });
    }

    /// Each ray's crossings with its index, by index and then in order.
    pub fn crossings_batch(&self, rays: &Rays, schedule: Schedule) -> Vec<(u32, Contact<f64>)> {
        let mut found = Vec::new();
        self.search_chunks(rays, schedule, Goal::All, &mut |indices, verdicts| {
            found.extend(verdicts.all.iter().map(|&(number, hit)| (indices[number as usize], hit)));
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

    fn search_chunks(
        &self,
        rays: &Rays,
        schedule: Schedule,
        goal: Goal,
        deliver: &mut dyn FnMut(&[u32], &Verdicts),
    ) {
        SCRATCH.with_borrow_mut(|scratch| {
            let Scratch { order, best, all, engines } = &mut **scratch;
            schedule.order(rays.len(), order);
            let mut pace = Pace::default();
            for indices in order.chunks(CHUNK) {
                best.clear();
                best.resize(indices.len(), None);
                all.clear();
                let mut docket =
                    Docket::new(Verdicts { kernel: self, goal, best, all }, rays, indices);
                engines.search(rays, indices, &mut pace, &mut docket);
                docket.flush();
                deliver(indices, &docket.verdicts);
            }
        });
    }
}

impl Engines {
    fn search(&mut self, rays: &Rays, indices: &[u32], pace: &mut Pace, docket: &mut Docket) {
        let Verdicts { kernel, goal, .. } = docket.verdicts;
        let (level, tree) = (kernel.tuning.simd.0, (kernel.bvh.arena.records(), &kernel.bvh.root));
        self.probes.resize(CHUNK / PACKET, Probes::default());
        self.loose.clear();
        for (first, (indices, probes)) in
            (0..).step_by(PACKET).zip(indices.chunks(PACKET).zip(&mut self.probes))
        {
            let live = dispatch!(level, simd => {
                untag!(&rays.0, rays => narrow(rays, indices, tree.1, probes));
                if !kernel.planes.is_empty() {
                    stop_at_planes(first, indices.len(), probes, docket);
                }
                live_rays(simd, probes)
            });
            if live == 0 {
                continue;
            }
            if pace.wants_packet(kernel.tuning.batching) {
                let has_paid = dispatch!(level, simd => {
                    let tally = self.packet.run(simd, tree, (probes, first, live), goal, docket);
                    has_paid(simd, tally)
                });
                pace.note(has_paid);
            } else {
                self.loose.extend(Bits(live).map(|lane| (first + lane) as u16));
            }
        }
        if !self.loose.is_empty() {
            dispatch!(level, simd => self.stream.run(simd, tree, (&self.probes, &self.loose), goal, docket));
        }
    }
}

#[inline(always)]
fn has_paid<S: Simd>(_: S, tally: Tally) -> bool {
    tally.rays as f32 >= tally.boxes as f32 * PACKET_COST * (PACKET / S::f32s::LEN) as f32
}

/// Makes the probes of up to a packet of rays. The remaining probes can hit nothing.
#[inline(always)]
fn narrow<R: Number>(rays: &[Ray<R>], indices: &[u32], root: &Root, probes: &mut Probes) {
    let mut fields = [Row::<R>::default(); 8];
    for (lane, &index) in indices.iter().enumerate().take(PACKET) {
        let Ray { origin: o, direction: d, t_min, t_max, mask } = rays[index as usize];
        for (field, value) in fields.iter_mut().zip([o.x, o.y, o.z, d.x, d.y, d.z, t_min, t_max]) {
            field.0[lane] = value;
        }
        probes.mask.0[lane] = mask;
    }
    let ray = |lane: usize, mask: u32| -> WideRay {
        let vector =
            |k: usize| Vec3::new(fields[k].0[lane], fields[k + 1].0[lane], fields[k + 2].0[lane]);
        Ray {
            origin: vector(0),
            direction: vector(3),
            t_min: fields[6].0[lane],
            t_max: fields[7].0[lane],
            mask,
        }
        .widen()
    };
    let (frame, seen) = (root.frame, root.mask);
    let mut is_ordinary = [false; PACKET];
    for (lane, is_ordinary) in is_ordinary.iter_mut().enumerate() {
        let (probe, is_plain) = Probe::ordinary(&frame, &ray(lane, probes.mask.0[lane]));
        probes.set(lane, &probe);
        *is_ordinary = is_plain & (probe.mask & seen != 0);
    }
    if is_ordinary != [true; PACKET] {
        for lane in (0..PACKET).filter(|&lane| !is_ordinary[lane]) {
            let mask = probes.mask.0[lane];
            probes.set(
                lane,
                &if mask & seen == 0 { Probe::MISS } else { Probe::new(&frame, &ray(lane, mask)) },
            );
        }
    }
}

/// Decides the planes for `count` rays from number `first`, and ends each probe at its plane.
#[inline(never)]
fn stop_at_planes(first: usize, count: usize, probes: &mut Probes, docket: &mut Docket) {
    let frame = &docket.verdicts.kernel.bvh.root.frame;
    for lane in 0..count {
        let ray = docket.ray(first + lane);
        docket.verdicts.decide_planes(first + lane, &ray);
        let limited = WideRay { t_max: docket.verdicts.limit(first + lane, &ray), ..ray };
        probes.far.0[lane] = probes.far.0[lane].lesser(Probe::new(frame, &limited).far);
    }
}
