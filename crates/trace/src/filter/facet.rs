//! The triangle test: rejects certain misses, recognises certain hits, and bounds `t`.
//!
//! If the true ray hits, some point of the triangle's copy is within δ, on each axis, of the probe
//! at the same `t`. Each of Möller and Trumbore's three edge determinants then differs from a
//! weight times `det` by at most δ·|edge|·|direction|, in 1-norms. So two of them cannot be beyond
//! that margin with opposite signs. Conversely, if all three are beyond it with one sign, no edge
//! can touch the ray as the copy moves to the true triangle, and the true ray hits.
//!
//! The determinants are always finite. `t` may be NaN, and a rejection by `t` is then false.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use lantern_math::pow2;

use super::probe::Beam;
use crate::bvh::frame::ROUNDOFF;
use crate::bvh::layout::{Leaf, WIDTH};
use crate::simd::{Lanes, cross, dot, max_abs, sum_abs, xyz};

/// δ is the pad plus this much of the *reach*, which bounds the distance from the origin to the
/// first corner plus the girth. Narrowing the corners and the direction costs a roundoff each. A
/// determinant's terms go through 7 roundings, and the third weight through 2 more. One more
/// covers the rounding of the margin.
const REACH_ERROR: f32 = 12.0 * ROUNDOFF;

/// `t·det` and its computed value differ by at most this many δ times the product of the edges'
/// norms: 2 roundoffs of the reach for narrowing, 8 for the numerator, 7 for `det`, 4 for the
/// division and the interval's ends, and 11 to keep a certain hit clear of the ends of the range,
/// which were widened. That is 32, less than three times 12.
const DISTANCE_ERROR: f32 = 3.0;

/// Norms are raised by this, which keeps the margins far above anything lost to underflow.
const LEAST_NORM: f32 = pow2(-30) as f32;

/// Triangles, ready to be tested.
#[derive(Clone, Copy)]
pub(super) struct Facet<V> {
    /// The corner `a`, and the edges `a − b` and `c − a`.
    pub corner: [V; 3],
    incoming: [V; 3],
    outgoing: [V; 3],
    normal: [V; 3],
    /// The sum of the two edges' 1-norms.
    pub girth: V,
    /// [`DISTANCE_ERROR`] times their product.
    bulk: V,
}

/// How wide the margins of a beam are.
#[derive(Clone, Copy)]
pub(super) struct Tolerance<V> {
    delta: V,
    /// δ times the direction's 1-norm.
    swept: V,
}

/// What one test found.
pub(super) struct Sighting<S: Simd, V: Lanes<S>> {
    pub may_hit: V::Mask,
    /// Positive where the ray's line certainly passes through the triangle.
    pub clearance: V,
    pub det: V,
    /// `t·det`, and a bound on its error.
    pub distance: V,
    pub error: V,
}

/// Where the true `t` is, if there is a hit.
pub(super) struct Span<S: Simd, V: Lanes<S>> {
    pub low: V,
    pub high: V,
    pub may_hit: V::Mask,
    /// The ray certainly hits, strictly between `near` and `far`.
    pub is_certain: V::Mask,
}

impl<S: Simd> Facet<f32x8<S>> {
    #[inline(always)]
    pub fn of(simd: S, leaf: &Leaf) -> Self {
        let [a, b, c] =
            xyz!(corner => xyz!(k => f32x8::load_array_ref(simd, &leaf.corners[corner][k])));
        let (incoming, outgoing) = (xyz!(k => a[k] - b[k]), xyz!(k => c[k] - a[k]));
        let (first, second) = (sum_abs(incoming) + LEAST_NORM, sum_abs(outgoing) + LEAST_NORM);
        let normal = cross(outgoing, incoming);
        Self {
            corner: a,
            incoming,
            outgoing,
            normal,
            girth: first + second,
            bulk: first * second * DISTANCE_ERROR,
        }
    }

    /// One of the triangles, in every lane.
    #[inline(always)]
    pub fn splat<V: Lanes<S>>(&self, simd: S, lane: usize) -> Facet<V> {
        let lane = lane % WIDTH;
        Facet {
            corner: xyz!(k => V::splat(simd, self.corner[k][lane])),
            incoming: xyz!(k => V::splat(simd, self.incoming[k][lane])),
            outgoing: xyz!(k => V::splat(simd, self.outgoing[k][lane])),
            normal: xyz!(k => V::splat(simd, self.normal[k][lane])),
            girth: V::splat(simd, self.girth[lane]),
            bulk: V::splat(simd, self.bulk[lane]),
        }
    }
}

/// The lanes of a leaf that hold a triangle.
#[inline(always)]
pub(super) fn used_lanes<S: Simd>(simd: S, leaf: &Leaf) -> u64 {
    fearless_simd::u32x8::load_array_ref(simd, &leaf.ids).simd_eq(Leaf::UNUSED).to_bitmask() ^ 0xFF
}

impl<V: Copy> Tolerance<V> {
    #[inline(always)]
    pub fn new<S: Simd>(beam: &Beam<V>, reach: V) -> Self
    where
        V: Lanes<S>,
    {
        let delta = reach.mul_add(REACH_ERROR, beam.pad);
        Self { delta, swept: delta * (sum_abs(beam.direction) + LEAST_NORM) }
    }
}

impl<V: Copy> Facet<V> {
    #[inline(always)]
    pub fn sight<S: Simd>(&self, beam: &Beam<V>, tolerance: &Tolerance<V>) -> Sighting<S, V>
    where
        V: Lanes<S>,
    {
        let toward = xyz!(k => self.corner[k] - beam.origin[k]);
        let moment = cross(toward, beam.direction);
        let (u, v) = (dot(self.outgoing, moment), dot(self.incoming, moment));
        let det = dot(self.normal, beam.direction);
        let error = tolerance.delta * self.bulk;
        Sighting::new(
            [u, v, det - (u + v)],
            tolerance.swept * self.girth,
            det,
            dot(self.normal, toward),
            error,
        )
    }
}

/// A leaf's triangles as seen from one origin, where each edge's determinant is the product of the
/// direction with one vector. The terms pass through as many roundings as in [`Facet::sight`].
pub(super) struct Fan<S: Simd> {
    edges: [[f32x8<S>; 3]; 3],
    normal: [f32x8<S>; 3],
    margin: f32x8<S>,
    distance: f32x8<S>,
    error: f32x8<S>,
}

impl<S: Simd> Fan<S> {
    /// `beam` has the origin and pad of all rays, and on each axis their largest direction.
    #[inline(always)]
    pub fn new(facet: &Facet<f32x8<S>>, beam: &Beam<f32x8<S>>) -> Self {
        let toward = xyz!(k => facet.corner[k] - beam.origin[k]);
        let tolerance = Tolerance::new(beam, max_abs(toward) + facet.girth);
        let (u, v) = (cross(facet.outgoing, toward), cross(facet.incoming, toward));
        Self {
            edges: [u, v, xyz!(k => facet.normal[k] - (u[k] + v[k]))],
            normal: facet.normal,
            margin: tolerance.swept * facet.girth,
            distance: dot(facet.normal, toward),
            error: tolerance.delta * facet.bulk,
        }
    }

    /// The triangles that some direction between `least` and `greatest` may hit.
    #[inline(always)]
    pub fn in_view(&self, simd: S, least: [f32; 3], greatest: [f32; 3]) -> u64 {
        let middle = xyz!(k => f32x8::splat(simd, 0.5 * (least[k] + greatest[k])));
        let spread = xyz!(k => f32x8::splat(simd, 0.5 * (greatest[k] - least[k])));
        let centers = xyz!(edge => dot(self.edges[edge], middle));
        let radii = xyz!(edge => dot(xyz!(k => self.edges[edge][k].abs()), spread));
        let [a, b, c] = xyz!(edge => centers[edge] + radii[edge]);
        let [d, e, f] = xyz!(edge => radii[edge] - centers[edge]);
        // The second margin covers the eight roundings here.
        a.min(b).min(c).max(d.min(e).min(f)).simd_ge(self.margin * -2.0).to_bitmask()
    }

    #[inline(always)]
    pub fn sight<V: Lanes<S>>(&self, simd: S, lane: usize, direction: [V; 3]) -> Sighting<S, V> {
        let lane = lane % WIDTH;
        let [u, v, w] =
            xyz!(edge => dot(xyz!(k => V::splat(simd, self.edges[edge][k][lane])), direction));
        let [margin, distance, error] =
            xyz!(k => V::splat(simd, [&self.margin, &self.distance, &self.error][k][lane]));
        let det = dot(xyz!(k => V::splat(simd, self.normal[k][lane])), direction);
        Sighting::new([u, v, w], margin, det, distance, error)
    }
}

impl<S: Simd, V: Lanes<S>> Sighting<S, V> {
    #[inline(always)]
    fn new([u, v, w]: [V; 3], margin: V, det: V, distance: V, error: V) -> Self {
        let clearance = u.min(v).min(w).max(-u.max(v).max(w));
        Self {
            may_hit: clearance.simd_ge(-margin),
            clearance: clearance - margin,
            det,
            distance,
            error,
        }
    }

    #[inline(always)]
    pub fn span(&self, near: V, far: V, grain: V) -> Span<S, V> {
        let reciprocal = self.det.recip();
        let t = self.distance * reciprocal;
        let error = self.error.mul_add(reciprocal.abs(), grain);
        let (low, high) = (t - error, t + error);
        Span {
            low,
            high,
            may_hit: self.may_hit & !(high.simd_lt(near) | low.simd_gt(far)),
            is_certain: self.clearance.simd_gt(0.0) & low.simd_gt(near) & high.simd_lt(far),
        }
    }
}
