//! 64 similar rays, searched together.
//!
//! The frustum around them chooses a node's children, eight at a time. Each child's box is then
//! tested against all the rays, and each triangle against those that remain, a vector at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u32x8};

use super::bundle::Bundle;
use super::facet::{Facet, Fan, Sighting, Span, Tolerance, used_lanes};
use super::ledger::{FACET_TEST, FAN_TEST, Ledger};
use super::probe::Probes;
use super::row::{PACKET, Row, runs_with};
use super::stack::Stack;
use super::{Candidates, Goal, Judge};
use crate::bvh::Bvh;
use crate::bvh::arena::Records;
use crate::bvh::layout::{Link, Slot, WIDTH, kind};
use crate::contact::{InstanceId, PrimitiveId};
use crate::simd::{Bits, Entries, SimdLevel, max_abs, xyz};

/// Rays whose directions differ by more than this are not worth trying together.
const WIDEST_SPREAD: f32 = 3.0;

#[derive(Default)]
pub(crate) struct Packet {
    /// In the current prototype's space, then in the world's, as [`Link::space`] counts them.
    bundles: [Bundle; 2],
    /// Each ray's `far`, which is negative once it needs nothing more.
    far: Row<f32>,
    /// Each ray's latest candidate and the least `t` that it may have, as a walker holds them.
    held: Candidates,
    held_low: Row<f32>,
    /// Of [`Slot`]s of nodes.
    stack: Stack,
}

/// One packet's search.
struct Search<'a, S: Simd> {
    simd: S,
    packet: &'a mut Packet,
    probes: &'a Probes,
    /// The number of the packet's first ray.
    first_ray: usize,
    goal: Goal,
    judge: &'a mut dyn Judge,
    instance: InstanceId,
    /// The rays that were prepared in each space.
    members: [u64; 2],
    /// The greatest `far`.
    farthest: f32,
    ledger: Ledger,
}

/// The sightings of one vector of rays in a leaf. Most rays pass through one of its triangles at
/// most, so they are merged and settled once.
struct Merged<S: Simd> {
    first: usize,
    is_wanted: S::mask32s,
    sighting: Sighting<S, S::f32s>,
    slots: S::u32s,
}

impl Packet {
    /// Searches for the rays of `probes`, whose numbers start at `first_ray`, and returns the time
    /// that took relative to a stream's, by estimate. If it `may_decline` and the rays are too
    /// unlike, it does nothing instead.
    #[inline(never)]
    pub fn run(
        &mut self,
        level: SimdLevel,
        bvh: &Bvh,
        (probes, first_ray, may_decline): (&Probes, usize, bool),
        goal: Goal,
        judge: &mut dyn Judge,
    ) -> Option<f32> {
        let (root, instance) = (bvh.root.link, bvh.root.instance);
        dispatch!(level.0, simd => {
            let (live, bundle) = (probes.far.not_negative(simd), &mut self.bundles[root.space()]);
            self.held.rays = 0;
            if live == 0 {
                return Some(0.0);
            }
            bundle.beam = probes.beam;
            bundle.prepare(simd, live);
            if may_decline && bundle.spread() > WIDEST_SPREAD {
                return None;
            }
            self.far = probes.far;
            self.held_low = Row([f32::INFINITY; PACKET]);
            self.stack.clear();
            let (members, farthest, ledger) = ([live; 2], f32::MAX, Ledger::new(simd, live));
            let mut search = Search { simd, packet: self, probes, first_ray, goal, judge, instance, members, farthest, ledger };
            Some(search.run(bvh.arena.records(), root))
        })
    }

    /// The candidates that the last search did not give to its judge.
    pub fn candidates(&self) -> &Candidates {
        &self.held
    }
}

impl<S: Simd> Search<'_, S> {
    #[inline(always)]
    fn run(&mut self, records: Records, root: Link) -> f32 {
        let (mut link, mut rays) = (root, self.members[1]);
        self.note_progress();
        'records: loop {
            self.ledger.visit::<S>(link, rays);
            match link.kind() {
                kind::LOCAL_NODE | kind::WORLD_NODE => self.node(records, link),
                kind::LEAF => self.leaf(records, link, rays),
                kind::INSTANCE => {
                    if let Some(root) = self.enter(records, link, rays) {
                        (link, rays) = (root, self.members[0]);
                        continue;
                    }
                }
                _ => self.sphere(link, rays),
            }
            while !self.packet.stack.is_empty() {
                let slot = Slot(self.packet.stack.pop());
                let parent = records.node(slot.line());
                link = Link(parent.children[slot.lane()]);
                let Packet { bundles, far, .. } = &*self.packet;
                rays = bundles[link.space()].rays_in_box(
                    self.simd,
                    parent,
                    slot.lane(),
                    &self.probes.near,
                    far,
                );
                rays &= self.members[link.space()];
                self.ledger.test_box::<S>();
                if rays != 0 {
                    continue 'records;
                }
            }
            break;
        }
        for first in (0..PACKET).step_by(S::f32s::LEN) {
            self.packet.held.rays |= self.still_needed(first) << first;
        }
        if self.goal == Goal::Any {
            self.judge.occlude(
                self.first_ray,
                self.members[1] & !self.packet.far.not_negative(self.simd),
            );
        }
        self.ledger.ratio()
    }

    #[inline(always)]
    fn node(&mut self, records: Records, link: Link) {
        let (node, frustum) =
            (records.node(link.line()), &self.packet.bundles[link.space()].frustum);
        let [distances, limits] = frustum.cross(self.simd, node, self.farthest);
        for lane in Bits(distances.simd_le(limits).to_bitmask()) {
            records.prefetch(Link(node.children[lane % WIDTH]));
        }
        let values = u32x8::simd_from(self.simd, [0, 1, 2, 3, 4, 5, 6, 7]) | link.slot(0).0;
        self.packet.stack.push(
            Entries { values, distances },
            limits,
            Some(node.order[frustum.octant % 8]),
        );
    }

    /// Takes those of `rays` that see the instance into it, and returns its root if there are any.
    #[inline(always)]
    fn enter(&mut self, records: Records, link: Link, rays: u64) -> Option<Link> {
        let (simd, portal) = (self.simd, records.portal(link.line()));
        let [local, world] = &mut self.packet.bundles;
        let mut seeing = 0;
        for first in runs_with(S::f32s::LEN, rays) {
            local.beam.store::<S>(first, &world.beam.load(simd, first).through(simd, portal));
            let masks: S::u32s = self.probes.mask.load(simd, first);
            seeing |= (masks & portal.mask).simd_ne(0).to_bitmask() << first;
        }
        (self.members[0], self.instance) = (seeing & rays, InstanceId(link.line()));
        if self.members[0] == 0 {
            return None;
        }
        local.prepare(simd, self.members[0]);
        Some(portal.root)
    }

    #[inline(always)]
    fn leaf(&mut self, records: Records, link: Link, rays: u64) {
        let (simd, leaf) = (self.simd, records.leaf(link.line()));
        let (facets, used) = (Facet::of(simd, leaf), used_lanes(simd, leaf));
        let mut has_hit = false;
        if let Some(apex) = &self.packet.bundles[0].apex {
            let fan = Fan::new(&facets, &apex.splat(simd));
            let [least, greatest] = self.packet.bundles[0].directions;
            let in_view = fan.in_view(simd, least, greatest) & used;
            self.ledger.test_triangles::<S>(in_view, rays, FAN_TEST);
            if in_view == 0 {
                return;
            }
            for first in runs_with(S::f32s::LEN, rays) {
                let direction = self.packet.bundles[0].beam.load(simd, first).direction;
                let mut merged = Merged::new(simd, first, rays);
                for lane in Bits(in_view) {
                    has_hit |=
                        self.merge(&mut merged, fan.sight(simd, lane, direction), link.slot(lane));
                }
                has_hit |= self.settle(&merged);
            }
        } else {
            self.ledger.test_triangles::<S>(used, rays, FACET_TEST);
            // One reach serves the whole leaf, measured through its first corner.
            let anchor = xyz!(k => facets.corner[k][0]);
            let around: f32x8<S> = max_abs(xyz!(k => facets.corner[k] - anchor[k])) + facets.girth;
            let around = around.reduce_max();
            for first in runs_with(S::f32s::LEN, rays) {
                let beam = self.packet.bundles[0].beam.load(simd, first);
                let tolerance =
                    Tolerance::new(&beam, max_abs(xyz!(k => beam.origin[k] - anchor[k])) + around);
                let mut merged = Merged::new(simd, first, rays);
                for lane in Bits(used) {
                    let sighting = facets.splat::<S::f32s>(simd, lane).sight(&beam, &tolerance);
                    has_hit |= self.merge(&mut merged, sighting, link.slot(lane));
                }
                has_hit |= self.settle(&merged);
            }
        }
        if has_hit {
            self.note_progress();
        }
    }

    /// Adds one triangle's sighting. If a ray already has one, those are settled first.
    #[inline(always)]
    fn merge(&mut self, merged: &mut Merged<S>, new: Sighting<S, S::f32s>, slot: Slot) -> bool {
        let is_new = new.may_hit & merged.is_wanted;
        let mut has_hit = false;
        if (is_new & merged.sighting.may_hit).any_true() {
            has_hit = self.settle(merged);
            merged.sighting.may_hit = is_new;
        }
        let old = &merged.sighting;
        merged.sighting = Sighting {
            may_hit: old.may_hit | is_new,
            clearance: is_new.select(new.clearance, old.clearance),
            det: is_new.select(new.det, old.det),
            distance: is_new.select(new.distance, old.distance),
            error: is_new.select(new.error, old.error),
        };
        merged.slots = is_new.select(S::u32s::splat(self.simd, slot.0), merged.slots);
        has_hit
    }

    /// Takes the candidates of one vector of rays, and says whether any hit is certain.
    #[inline(always)]
    fn settle(&mut self, merged: &Merged<S>) -> bool {
        let (simd, first) = (self.simd, merged.first);
        let far: S::f32s = self.packet.far.load(simd, first);
        let (near, grain) =
            (self.probes.near.load(simd, first), self.probes.grain.load(simd, first));
        let Span { low, high, may_hit, is_certain } = merged.sighting.span(near, far, grain);
        let is_certain = is_certain & may_hit & S::mask32s::splat(simd, self.goal != Goal::All);
        let end = if self.goal == Goal::Any { S::f32s::splat(simd, -1.0) } else { high };
        self.packet.far.store(first, is_certain.select(end, far));
        for lane in Bits(self.still_needed(first) & may_hit.to_bitmask()) {
            self.judge.defer(self.first_ray + first + lane, self.packet.held.get(first + lane));
        }
        let Packet { held, held_low, .. } = &mut *self.packet;
        let instance = S::u32s::splat(simd, self.instance.0);
        held.slots.store(first, may_hit.select(merged.slots, held.slots.load(simd, first)));
        held.instances.store(first, may_hit.select(instance, held.instances.load(simd, first)));
        // No true `t` is negative. Raising the bound removes NaN, and puts it beyond the `far` of
        // a finished ray.
        let low = low.simd_gt(0.0).select(low, S::f32s::splat(simd, 0.0));
        held_low.store(first, may_hit.select(low, held_low.load(simd, first)));
        is_certain.any_true()
    }

    /// The lanes of a vector that hold a candidate which is not certainly too far.
    #[inline(always)]
    fn still_needed(&self, first: usize) -> u64 {
        let low: S::f32s = self.packet.held_low.load(self.simd, first);
        low.simd_le(self.packet.far.load::<S, S::f32s>(self.simd, first)).to_bitmask()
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
        for first in (0..PACKET).step_by(S::f32s::LEN) {
            farthest = farthest.max(self.packet.far.load::<S, S::f32s>(self.simd, first));
        }
        let farthest = farthest.reduce_max();
        if farthest < self.farthest {
            self.farthest = farthest;
            self.packet.stack.cull(self.simd, farthest);
        }
    }
}

impl<S: Simd> Merged<S> {
    #[inline(always)]
    fn new(simd: S, first: usize, rays: u64) -> Self {
        let (zero, may_hit) = (S::f32s::splat(simd, 0.0), S::mask32s::splat(simd, false));
        Self {
            first,
            is_wanted: S::mask32s::from_bitmask(simd, rays >> first),
            sighting: Sighting { may_hit, clearance: zero, det: zero, distance: zero, error: zero },
            slots: S::u32s::splat(simd, 0),
        }
    }
}
