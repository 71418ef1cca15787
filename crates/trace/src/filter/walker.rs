//! One ray's way through the tree, a step at a time. Each step returns the next record.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, u32x8};
use lantern_math::Number;

use super::facet::{Facet, Tolerance, used_lanes};
use super::probe::{Beam, Probe};
use super::slabs::RaySlabs;
use super::stack::Stack;
use super::{Candidate, Goal, Judge};
use crate::bvh::arena::Records;
use crate::bvh::layout::{Link, WIDTH, kind};
use crate::contact::{InstanceId, PrimitiveId};
use crate::simd::{Bits, Entries, max_abs, xyz};

/// What the last leaf's test found.
#[derive(Default)]
struct Struck {
    low: [f32; WIDTH],
    high: [f32; WIDTH],
    may_hit: u8,
    is_certain: u8,
}

/// The fields that every step reads come first.
#[derive(Default)]
#[repr(C, align(64))]
pub(crate) struct Walker {
    /// In the current prototype's space, then in the world's, as [`Link::space`] counts them.
    slabs: [RaySlabs; 2],
    near: f32,
    far: f32,
    grain: f32,
    mask: u32,
    beams: [Beam<f32>; 2],
    ray: usize,
    instance: u32,
    /// The latest candidate and the least `t` that it may have. It is kept back from the judge,
    /// since a certain hit in front of it makes it needless.
    held: Option<(Candidate, f32)>,
    struck: Struck,
    stack: Stack,
}

impl Walker {
    /// Takes up a ray that will start at `root`. `instance` counts if that is within one.
    #[inline(always)]
    pub fn start<S: Simd>(
        &mut self,
        simd: S,
        ray: usize,
        probe: &Probe,
        root: Link,
        instance: InstanceId,
    ) {
        self.slabs[root.space()] = RaySlabs::new(simd, &probe.beam);
        self.beams[root.space()] = probe.beam;
        (self.near, self.far, self.grain, self.mask) =
            (probe.near, probe.far, probe.grain, probe.mask);
        (self.ray, self.instance) = (ray, instance.0);
        self.stack.clear();
    }

    /// Takes every step from `link` to the end.
    #[inline(always)]
    pub fn walk<S: Simd>(
        &mut self,
        simd: S,
        records: Records,
        mut link: Link,
        goal: Goal,
        judge: &mut (impl Judge + ?Sized),
    ) {
        loop {
            while link.kind() <= kind::WORLD_NODE {
                link = self.descend(simd, records, link);
            }
            link = match link.kind() {
                kind::LEAF if self.test_leaf(simd, records, link) => {
                    self.collect(simd, link, goal, judge)
                }
                kind::LEAF => self.pop(),
                kind::INSTANCE => self.enter(simd, records, link),
                kind::SPHERE => self.sphere(simd, link, judge),
                _ => return self.finish(judge),
            };
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Link {
        Link(self.stack.pop())
    }

    /// Pushes the children that the ray meets, without branching. [`Walker::pop`] is the next step.
    /// Their order is worth its cost only to [`Goal::Nearest`].
    #[inline(always)]
    pub fn node<S: Simd>(&mut self, simd: S, records: Records, link: Link, goal: Goal) {
        let (entries, limits, order) = self.children(simd, records, link);
        self.stack.push(entries, limits, (goal == Goal::Nearest).then_some(order));
    }

    /// [`Walker::node`] and the pop for a lone ray, which has nothing else to do while it waits for
    /// the stack, and so gains by guessing that it will not need it.
    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, records: Records, link: Link) -> Link {
        let (entries, limits, order) = self.children(simd, records, link);
        let met = entries.distances.simd_le(limits).to_bitmask();
        if met == 0 {
            return self.pop();
        }
        let children = &records.node(link.line()).children;
        let first = Link(children[met.trailing_zeros() as usize % WIDTH]);
        records.prefetch(first);
        if met & (met - 1) == 0 {
            return first;
        }
        records.prefetch(Link(children[met.ilog2() as usize % WIDTH]));
        self.stack.push(entries, limits, Some(order));
        self.pop()
    }

    /// A node's children with the `t` at which the ray enters each, those at which it leaves, and
    /// the children's order.
    #[inline(always)]
    fn children<S: Simd>(
        &self,
        simd: S,
        records: Records,
        link: Link,
    ) -> (Entries<S>, f32x8<S>, u32) {
        let (node, slabs) = (records.node(link.line()), &self.slabs[link.space()]);
        let [distances, limits] = slabs.cross(simd, node, self.near, self.far);
        let values = u32x8::load_array_ref(simd, &node.children);
        (Entries { values, distances }, limits, node.order[slabs.octant % 8])
    }

    /// Whether the ray may hit a triangle of the leaf. If so, [`Walker::collect`] is the next step.
    #[inline(always)]
    pub fn test_leaf<S: Simd>(&mut self, simd: S, records: Records, link: Link) -> bool {
        let leaf = records.leaf(link.line());
        let (facet, beam) = (Facet::of(simd, leaf), self.beams[0].splat::<S, f32x8<S>>(simd));
        let reach = max_abs(xyz!(k => facet.corner[k] - beam.origin[k])) + facet.girth;
        let tolerance = Tolerance::new(&beam, reach);
        let [near, far, grain] =
            xyz!(k => f32x8::splat(simd, [self.near, self.far, self.grain][k]));
        let span = facet.sight(&beam, &tolerance).span(near, far, grain);
        let may_hit = (span.may_hit.to_bitmask() & used_lanes(simd, leaf)) as u8;
        self.struck = Struck {
            low: *span.low,
            high: *span.high,
            may_hit,
            is_certain: span.is_certain.to_bitmask() as u8,
        };
        may_hit != 0
    }

    /// Takes the candidates that the last test of this leaf found.
    #[inline(always)]
    pub fn collect<S: Simd>(
        &mut self,
        simd: S,
        leaf: Link,
        goal: Goal,
        judge: &mut (impl Judge + ?Sized),
    ) -> Link {
        let is_certain = if goal == Goal::All { 0 } else { self.struck.is_certain };
        if goal == Goal::Any && is_certain != 0 {
            self.held = None;
            judge.occlude(self.ray, 1);
            return Link::END;
        }
        for lane in Bits(self.struck.may_hit.into()) {
            let low = self.struck.low[lane % WIDTH];
            if low > self.far {
                continue;
            }
            if is_certain >> lane & 1 == 1 {
                self.far = self.far.lesser(self.struck.high[lane % WIDTH]);
            }
            let candidate =
                Candidate { instance: InstanceId(self.instance), slot: leaf.slot(lane) };
            if let Some(earlier) = self.release() {
                judge.defer(self.ray, earlier);
            }
            self.held = Some((candidate, low));
        }
        if goal == Goal::Nearest {
            self.stack.cull(simd, self.far);
        }
        self.pop()
    }

    #[inline(always)]
    pub fn enter<S: Simd>(&mut self, simd: S, records: Records, link: Link) -> Link {
        let portal = records.portal(link.line());
        if portal.mask & self.mask == 0 {
            return self.pop();
        }
        let Beam { origin, direction, pad } =
            self.beams[1].splat::<S, f32x4<S>>(simd).through(simd, portal);
        let beam = Beam {
            origin: xyz!(k => origin[k][0]),
            direction: xyz!(k => direction[k][0]),
            pad: pad[0],
        };
        (self.beams[0], self.slabs[0], self.instance) =
            (beam, RaySlabs::new(simd, &beam), link.line());
        portal.root
    }

    #[inline(always)]
    pub fn sphere<S: Simd>(
        &mut self,
        simd: S,
        link: Link,
        judge: &mut (impl Judge + ?Sized),
    ) -> Link {
        let far =
            judge.decide_sphere(self.ray, InstanceId(self.instance), PrimitiveId(link.line()));
        if far < self.far {
            self.far = far;
            self.stack.cull(simd, far);
        }
        self.pop()
    }

    /// The last step of a ray.
    #[inline(always)]
    pub fn finish(&mut self, judge: &mut (impl Judge + ?Sized)) {
        if let Some(last) = self.release() {
            judge.conclude(self.ray, last);
        }
    }

    /// Takes the held candidate, unless it is certainly too far.
    #[inline(always)]
    fn release(&mut self) -> Option<Candidate> {
        let (candidate, low) = self.held.take()?;
        if low > self.far { None } else { Some(candidate) }
    }
}
