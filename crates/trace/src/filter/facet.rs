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
use crate::simd::{Lanes, cross, dot, sum_abs, xyz};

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
    /// `t·det`.
    pub distance: V,
    pub bulk: V,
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
        let w = det - (u + v);
        let clearance = u.min(v).min(w).max(-u.max(v).max(w));
        let margin = tolerance.swept * self.girth;
        Sighting {
            may_hit: clearance.simd_ge(-margin),
            clearance: clearance - margin,
            det,
            distance: dot(self.normal, toward),
            bulk: self.bulk,
        }
    }
}

impl<S: Simd, V: Lanes<S>> Sighting<S, V> {
    #[inline(always)]
    pub fn span(&self, tolerance: &Tolerance<V>, near: V, far: V, grain: V) -> Span<S, V> {
        let reciprocal = self.det.recip();
        let t = self.distance * reciprocal;
        let error = (tolerance.delta * self.bulk).mul_add(reciprocal.abs(), grain);
        let (low, high) = (t - error, t + error);
        Span {
            low,
            high,
            may_hit: self.may_hit & !(high.simd_lt(near) | low.simd_gt(far)),
            is_certain: self.clearance.simd_gt(0.0) & low.simd_gt(near) & high.simd_lt(far),
        }
    }
}
