//! 64 similar rays, searched together.
//!
//! The frustum around them chooses a node's children, eight at a time. Each child's box is then
//! tested against all the rays, and each triangle against those that remain, a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};

use super::facet::{Facet, Sighting, Span, Tolerance, used_lanes};
use super::probe::{Beam, PACKET, Probes, Row};
use super::slabs::{Frustum, Slab};
use super::stack::Stack;
use super::{Candidate, Goal, Judge};
use crate::bvh::Root;
use crate::bvh::arena::Records;
use crate::bvh::layout::{Link, Node, Slot, WIDTH, kind};
use crate::contact::{InstanceId, PrimitiveId};
use crate::simd::{Bits, Entries, max_abs, xyz};

/// The rays in one space.
#[derive(Default)]
struct Bundle {
    beam: Beam<Row<f32>>,
    slabs: [Slab<Row<f32>>; 3],
    frustum: Frustum,
}

#[derive(Default)]
pub(crate) struct Packet {
    /// In the current prototype's space, then in the world's, as [`Link::space`] counts them.
    bundles: [Bundle; 2],
    /// Each ray's `far`, which is negative once it needs nothing more.
    far: Row<f32>,
    /// Each ray's latest candidate and the least `t` that it may have, as a walker holds them.
    held_slot: Row<u32>,
    held_instance: Row<u32>,
    held_low: Row<f32>,
    /// Of [`Slot`]s of nodes.
    stack: Stack,
}

/// How well the rays of a packet kept together.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    /// The boxes that were tested against the packet.
    pub boxes: usize,
    /// The rays that met those boxes, summed.
    pub rays: usize,
}

/// One packet's search.
struct Search<'a, S: Simd, J> {
    simd: S,
    packet: &'a mut Packet,
    probes: &'a Probes,
    /// The number of the packet's first ray.
    first_ray: usize,
    goal: Goal,
    judge: &'a mut J,
    instance: InstanceId,
    /// The rays that still need anything, and those that entered the current instance.
    live: u64,
    inside: u64,
    /// The greatest `far`.
    farthest: f32,
}

/// The first ray of each vector.
#[inline(always)]
fn vectors<S: Simd>() -> impl Iterator<Item = usize> {
    (0..PACKET / S::f32s::LEN).map(|vector| vector * S::f32s::LEN)
}

/// The first ray of each vector that has one of `rays`.
#[inline(always)]
fn vectors_with<S: Simd>(rays: u64) -> Bits {
    let firsts = u64::MAX / ((1 << S::f32s::LEN) - 1);
    let lasts = firsts << (S::f32s::LEN - 1);
    // Adding ones to a vector's lower bits carries into its last bit if any of them is set.
    Bits(((((rays & !lasts) + !lasts) | rays) & lasts) >> (S::f32s::LEN - 1))
}

impl Bundle {
    /// Prepares the box tests for the beams of `rays`.
    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S, rays: u64) {
        let lowest = S::f32s::splat(simd, f32::NEG_INFINITY);
        // The greatest of each value and of its negative.
        let (mut origins, mut directions) = ([[lowest; 2]; 3], [[lowest; 2]; 3]);
        for first in vectors_with::<S>(rays) {
            let Beam { origin, direction, pad } = self.beam.load(simd, first);
            let is_wanted = S::mask32s::from_bitmask(simd, rays >> first);
            for k in 0..3 {
                let slab = Slab::new(origin[k], direction[k], pad);
                self.slabs[k].reciprocal.store(first, slab.reciprocal);
                self.slabs[k].low.store(first, slab.low);
                self.slabs[k].high.store(first, slab.high);
                for (greatest, value) in [
                    (&mut origins[k], [origin[k] + pad, pad - origin[k]]),
                    (&mut directions[k], [direction[k], -direction[k]]),
                ] {
                    greatest[0] = greatest[0].max(is_wanted.select(value[0], lowest));
                    greatest[1] = greatest[1].max(is_wanted.select(value[1], lowest));
                }
            }
        }
        self.frustum = Frustum::new(
            simd,
            xyz!(k => [origins[k][0].reduce_max(), -origins[k][1].reduce_max()]),
            xyz!(k => [directions[k][0].reduce_max(), -directions[k][1].reduce_max()]),
        );
    }
}

/// The rays of a packet that can hit anything.
#[inline(always)]
pub(crate) fn live_rays<S: Simd>(simd: S, probes: &Probes) -> u64 {
    let mut live = 0;
    for first in vectors::<S>() {
        live |= probes.far.load::<S, S::f32s>(simd, first).simd_ge(0.0).to_bitmask() << first;
    }
    live
}

impl Packet {
    /// Searches for the `live` rays of `probes`, whose numbers start at `first_ray`.
    #[inline(always)]
    pub fn run<S: Simd>(
        &mut self,
        simd: S,
        (records, root): (Records, &Root),
        (probes, first_ray, live): (&Probes, usize, u64),
        goal: Goal,
        judge: &mut impl Judge,
    ) -> Tally {
        let bundle = &mut self.bundles[root.link.space()];
        bundle.beam = probes.beam;
        bundle.prepare(simd, live);
        self.far = probes.far;
        self.held_low = Row([f32::INFINITY; PACKET]);
        self.stack.clear();
        let (instance, inside, farthest) = (root.instance, live, f32::MAX);
        let mut search = Search {
            simd,
            packet: self,
            probes,
            first_ray,
            goal,
            judge,
            instance,
            live,
            inside,
            farthest,
        };
        let tally = search.run(records, root.link);
        for first in vectors::<S>() {
            search.release(first, u64::MAX);
        }
        tally
    }
}

impl<S: Simd, J: Judge> Search<'_, S, J> {
    #[inline(always)]
    fn run(&mut self, records: Records, root: Link) -> Tally {
        let (mut link, mut rays, mut tally) = (root, self.live, Tally::default());
        self.note_progress();
        loop {
            match link.kind() {
                kind::LOCAL_NODE | kind::WORLD_NODE => self.node(records, link),
                kind::LEAF => self.leaf(records, link, rays),
                kind::INSTANCE => {
                    if let Some(root) = self.enter(records, link, rays) {
                        (link, rays) = (root, self.inside);
                        continue;
                    }
                }
                _ => self.sphere(link, rays),
            }
            loop {
                if self.packet.stack.is_empty() {
                    return tally;
                }
                let slot = Slot(self.packet.stack.pop());
                let parent = records.node(slot.line());
                link = Link(parent.children[slot.lane()]);
                records.prefetch(link);
                rays = self.rays_in_box(parent, slot.lane(), link.space());
                tally.boxes += 1;
                tally.rays += rays.count_ones() as usize;
                if rays != 0 {
                    break;
                }
            }
        }
    }

    #[inline(always)]
    fn node(&mut self, records: Records, link: Link) {
        let (node, frustum) =
            (records.node(link.line()), &self.packet.bundles[link.space()].frustum);
        let [distances, limits] = frustum.cross(self.simd, node, self.farthest);
        let values = u32x8::simd_from(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]) | link.slot(0).0;
        self.packet.stack.push(
            Entries { values, distances },
            limits,
            Some(node.order[frustum.octant % 8]),
        );
    }

    #[inline(always)]
    fn rays_in_box(&self, node: &Node, lane: usize, space: usize) -> u64 {
        let (simd, slabs) = (self.simd, &self.packet.bundles[space].slabs);
        let low = xyz!(k => S::f32s::splat(simd, node.planes[k][lane]));
        let high = xyz!(k => S::f32s::splat(simd, node.planes[k][WIDTH + lane]));
        let mut rays = 0;
        for first in vectors::<S>() {
            let mut entry: S::f32s = self.probes.near.load(simd, first);
            let mut exit: S::f32s = self.packet.far.load(simd, first);
            for k in 0..3 {
                let reciprocal: S::f32s = slabs[k].reciprocal.load(simd, first);
                let a = low[k].mul_sub(reciprocal, slabs[k].low.load::<S, S::f32s>(simd, first));
                let b = high[k].mul_sub(reciprocal, slabs[k].high.load::<S, S::f32s>(simd, first));
                (entry, exit) = (entry.max(a.min(b)), exit.min(a.max(b)));
            }
            rays |= entry.simd_le(exit).to_bitmask() << first;
        }
        rays & if space == 0 { self.inside } else { self.live }
    }

    /// Takes those of `rays` that see the instance into it, and returns its root if there are any.
    #[inline(always)]
    fn enter(&mut self, records: Records, link: Link, rays: u64) -> Option<Link> {
        let (simd, portal) = (self.simd, records.portal(link.line()));
        let [local, world] = &mut self.packet.bundles;
        let mut inside = 0;
        for first in vectors_with::<S>(rays) {
            local.beam.store::<S>(first, &world.beam.load(simd, first).through(simd, portal));
            let masks: S::u32s = self.probes.mask.load(simd, first);
            inside |= (masks & portal.mask).simd_ne(0).to_bitmask() << first;
        }
        (self.inside, self.instance) = (inside & rays, InstanceId(link.line()));
        if self.inside == 0 {
            return None;
        }
        local.prepare(simd, self.inside);
        Some(portal.root)
    }

    #[inline(always)]
    fn leaf(&mut self, records: Records, link: Link, rays: u64) {
        let (simd, leaf) = (self.simd, records.leaf(link.line()));
        let (facets, count) = (Facet::of(simd, leaf), used_lanes(simd, leaf).count_ones() as usize);
        // One reach serves the whole leaf, measured through its first corner.
        let anchor = xyz!(k => facets.corner[k][0]);
        let around: f32x8<S> = max_abs(xyz!(k => facets.corner[k] - anchor[k])) + facets.girth;
        let around = around.reduce_max();
        let mut has_hit = false;
        for first in vectors_with::<S>(rays) {
            let beam = self.packet.bundles[0].beam.load(simd, first);
            let tolerance =
                Tolerance::new(&beam, max_abs(xyz!(k => beam.origin[k] - anchor[k])) + around);
            let is_wanted = S::mask32s::from_bitmask(simd, rays >> first);
            // Most rays pass through one triangle at most, so sightings are merged and settled once.
            let zero = S::f32s::splat(simd, 0.0);
            let nothing = S::mask32s::splat(simd, false);
            let mut merged = Sighting {
                may_hit: nothing,
                clearance: zero,
                det: zero,
                distance: zero,
                bulk: zero,
            };
            let mut slots = S::u32s::splat(simd, 0);
            for lane in 0..count {
                let sighting = facets.splat::<S::f32s>(simd, lane).sight(&beam, &tolerance);
                let may_hit = sighting.may_hit & is_wanted;
                if (may_hit & merged.may_hit).any_true() {
                    has_hit |= self.settle(first, &merged, slots, &tolerance);
                    merged.may_hit = nothing;
                }
                merged = Sighting {
                    may_hit: merged.may_hit | may_hit,
                    clearance: may_hit.select(sighting.clearance, merged.clearance),
                    det: may_hit.select(sighting.det, merged.det),
                    distance: may_hit.select(sighting.distance, merged.distance),
                    bulk: may_hit.select(sighting.bulk, merged.bulk),
                };
                slots = may_hit.select(S::u32s::splat(simd, link.slot(lane).0), slots);
            }
            has_hit |= self.settle(first, &merged, slots, &tolerance);
        }
        if has_hit {
            self.note_progress();
        }
    }

    /// Takes the candidates of one vector of rays, and says whether any hit is certain.
    #[inline(always)]
    fn settle(
        &mut self,
        first: usize,
        sighting: &Sighting<S, S::f32s>,
        slots: S::u32s,
        tolerance: &Tolerance<S::f32s>,
    ) -> bool {
        let simd = self.simd;
        let far: S::f32s = self.packet.far.load(simd, first);
        let (near, grain) =
            (self.probes.near.load(simd, first), self.probes.grain.load(simd, first));
        let Span { low, high, mut may_hit, is_certain } =
            sighting.span(tolerance, near, far, grain);
        may_hit &= far.simd_ge(0.0);
        let is_certain = is_certain & may_hit & S::mask32s::splat(simd, self.goal != Goal::All);
        if self.goal == Goal::Any {
            for lane in Bits(is_certain.to_bitmask()) {
                self.judge.occlude(self.first_ray + first + lane);
            }
            self.packet.far.store(first, is_certain.select(S::f32s::splat(simd, -1.0), far));
        } else {
            self.packet.far.store(first, is_certain.select(high, far));
        }
        self.release(first, may_hit.to_bitmask());
        let packet = &mut *self.packet;
        let instance = S::u32s::splat(simd, self.instance.0);
        packet.held_slot.store(first, may_hit.select(slots, packet.held_slot.load(simd, first)));
        packet
            .held_instance
            .store(first, may_hit.select(instance, packet.held_instance.load(simd, first)));
        // No true `t` is negative, and the raised bound is above the `far` of a finished ray.
        let low = low.simd_gt(0.0).select(low, S::f32s::splat(simd, 0.0));
        packet.held_low.store(first, may_hit.select(low, packet.held_low.load(simd, first)));
        is_certain.any_true()
    }

    /// Gives the judge the held candidates of these lanes of a vector, unless certainly too far.
    #[inline(always)]
    fn release(&mut self, first: usize, lanes: u64) {
        let packet = &*self.packet;
        let low: S::f32s = packet.held_low.load(self.simd, first);
        let is_needed = low.simd_le(packet.far.load::<S, S::f32s>(self.simd, first));
        for lane in Bits(is_needed.to_bitmask() & lanes) {
            let ray = (first + lane) % PACKET;
            let instance = InstanceId(packet.held_instance.0[ray]);
            self.judge.defer(
                self.first_ray + ray,
                Candidate { instance, slot: Slot(packet.held_slot.0[ray]) },
            );
        }
    }

    #[inline(always)]
    fn sphere(&mut self, link: Link, rays: u64) {
        for ray in Bits(rays) {
            let far = self.judge.decide_sphere(
                self.first_ray + ray,
                self.instance,
                PrimitiveId(link.line()),
            );
            if far < self.packet.far.0[ray] {
                self.packet.far.0[ray] = far;
            }
        }
        self.note_progress();
    }

    /// Drops the records that are now beyond every ray.
    #[inline(always)]
    fn note_progress(&mut self) {
        let mut farthest = S::f32s::splat(self.simd, -1.0);
        for first in vectors::<S>() {
            farthest = farthest.max(self.packet.far.load::<S, S::f32s>(self.simd, first));
        }
        self.farthest = farthest.reduce_max();
        self.packet.stack.cull(self.simd, self.farthest);
    }
}
