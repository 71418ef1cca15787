//! Triangles, by the determinants of Möller and Trumbore.

use std::cmp::Ordering;

use lantern_math::{Bounded, Double, Exact, Format, Number, Ring, Vec3, pow2};

use super::{Edge, Inconclusive, Outcome, Quotient, ShapeHit, settle, settle_fixed_point};
use crate::ray::{CastsAt, Ray, WideRay};

/// Three corners, which run counter-clockwise when seen from the outside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the corners in order")]
pub struct Triangle<N> {
    pub a: Vec3<N>,
    pub b: Vec3<N>,
    pub c: Vec3<N>,
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TriangleHit<R> {
    /// The distance in direction lengths: the true value, rounded once.
    pub t: R,
    /// Whether the ray meets the outside.
    pub front_face: bool,
    /// The weights of the second and third corner.
    pub barycentric: [R; 2],
}

impl<N: Number> Triangle<N> {
    /// Where `ray` meets the triangle, edges and corners included, from either side. A parallel
    /// ray misses, and so does every ray at a degenerate triangle.
    pub fn intersect<R: CastsAt<N>>(&self, ray: &Ray<R>) -> Option<TriangleHit<R>> {
        let (triangle, ray) = (self.map(Vec3::to_f64), ray.widen());
        let is_finite = self.a.is_finite() && self.b.is_finite() && self.c.is_finite();
        let hit = (ray.can_hit() && is_finite).then(|| triangle.hit(&ray))??;
        let ShapeHit { t, front_face } = hit.convert();
        Some(TriangleHit {
            t,
            front_face,
            barycentric: triangle.barycentric(&ray).map(R::from_f64),
        })
    }

    #[inline(always)]
    pub(crate) fn map<M>(&self, f: impl Fn(Vec3<N>) -> Vec3<M>) -> Triangle<M> {
        Triangle { a: f(self.a), b: f(self.b), c: f(self.c) }
    }
}

/// The ray meets the triangle's plane at `t / det`, where the second and third corner have the
/// weights `u / det` and `v / det`. `det` is negative at a front face.
struct Determinants<T> {
    det: T,
    t: T,
    u: T,
    v: T,
}

/// Bounds the error of a determinant in `f64`, relative to the product of its three vectors'
/// 1-norms, which is at least the sum of its six terms' magnitudes. A term passes through at most
/// eight roundings of 2⁻⁵³: three differences of inputs, two products, and three sums. This is
/// twice that. The spare half covers the two subtractions of the third weight, the division that
/// gives `t`, and the rounding of the bounds.
const DETERMINANT_ERROR: f64 = pow2(-49);

/// Nothing overflows while the norms are below this, and each norm is raised by its reciprocal,
/// which makes the bounds far larger than anything lost to underflow.
const NORM_LIMIT: f64 = pow2(300);

/// The errors of the [`Determinants`] in `f64`. `weight` serves for all three weights.
struct Errors {
    det: f64,
    t: f64,
    weight: f64,
}

/// What `f64` can tell about a ray and a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    /// The ray's line certainly passes outside.
    pub is_outside: bool,
    /// The line certainly passes strictly inside. `front_face` counts only then.
    pub is_inside: bool,
    pub front_face: bool,
    /// Values on both sides of the `t` of the triangle's plane, or NaN.
    pub ends: [f64; 2],
}

impl Estimate {
    #[inline(always)]
    pub fn outcome(&self, ray: &WideRay) -> Outcome {
        let Outcome { t, is_hit, is_known } = Outcome::between(ray, self.ends);
        Outcome {
            t,
            is_hit: is_hit & self.is_inside,
            is_known: is_known & self.is_inside | self.is_outside,
        }
    }
}

impl Triangle<f64> {
    #[inline]
    pub(crate) fn hit(&self, ray: &WideRay) -> Option<ShapeHit<f64>> {
        self.hit_and_rim(ray).map(|(hit, _)| hit)
    }

    /// The hit, and the edge that it is on, if any. A corner is the edge from itself to itself.
    #[inline(always)]
    pub(crate) fn hit_and_rim(&self, ray: &WideRay) -> Option<(ShapeHit<f64>, Option<Edge>)> {
        let estimate = self.estimate(ray.origin, ray.direction);
        let (front_face, rim) = match estimate {
            Estimate { is_outside: true, .. } => return None,
            Estimate { is_inside: true, front_face, .. } => (front_face, None),
            _ => self.locate(ray)?,
        };
        let ends = if ray.format == Format::F64 {
            self.precise_ends(ray.origin, ray.direction)
        } else {
            estimate.ends
        };
        let t = settle(ray, ends).unwrap_or_else(|Inconclusive| self.exact_t(ray))?;
        Some((ShapeHit { t, front_face }, rim))
    }

    /// Whether the ray's line meets the front, and on which edge, if it meets the triangle.
    #[inline(never)]
    fn locate(&self, ray: &WideRay) -> Option<(bool, Option<Edge>)> {
        let (mut side, mut rim) = (Ordering::Equal, None);
        for edge in self.edges() {
            match edge.side(ray) {
                Ordering::Equal => {
                    let corner =
                        |other: Edge| if other.to == edge.from { edge.from } else { edge.to };
                    rim = Some(
                        rim.map(corner).map_or(edge, |corner| Edge { from: corner, to: corner }),
                    );
                }
                new if new == side.reverse() => return None,
                new => side = new,
            }
        }
        side.is_ne().then_some((side.is_lt(), rim))
    }

    #[inline(never)]
    fn exact_t(&self, ray: &WideRay) -> Option<f64> {
        self.exact_distance(ray.origin, ray.direction).report(ray)
    }

    #[inline(always)]
    fn edges(&self) -> [Edge; 3] {
        let Self { a, b, c } = *self;
        [Edge { from: b, to: c }, Edge { from: c, to: a }, Edge { from: a, to: b }]
    }

    /// Whether both ends of `edge` are corners.
    #[inline]
    pub(crate) fn has(&self, edge: &Edge) -> bool {
        let is_corner = |p: Vec3<f64>| p == self.a || p == self.b || p == self.c;
        is_corner(edge.from) && is_corner(edge.to)
    }

    /// Has no branches, so that a loop over it becomes SIMD.
    #[inline(always)]
    pub(crate) fn estimate(&self, origin: Vec3<f64>, direction: Vec3<f64>) -> Estimate {
        let found = self.determinants::<f64>(origin, direction);
        let error = self.errors(origin, direction);
        let (w, u, v) = (found.det - found.u - found.v, found.u, found.v);
        let (least, most) = (w.lesser(u).lesser(v), w.greater(u).greater(v));
        // If `det` is at least three times its bound, its error is at most a sixth of it, which
        // the spare half of the bounds absorbs. That always holds inside.
        let reciprocal = if found.det.abs() > 3.0 * error.det { 1.0 / found.det } else { f64::NAN };
        let t = found.t * reciprocal;
        let reach = (error.t + t.abs() * error.det) * reciprocal.abs();
        Estimate {
            is_outside: (least < -error.weight) & (most > error.weight),
            is_inside: (least > error.weight) | (most < -error.weight),
            front_face: found.det < 0.0,
            ends: [t - reach, t + reach],
        }
    }

    /// [`Estimate::ends`] close enough for rounding to `f64`. Has no branches.
    #[inline(always)]
    pub(crate) fn precise_ends(&self, origin: Vec3<f64>, direction: Vec3<f64>) -> [f64; 2] {
        self.distance::<Bounded<Double>>(origin, direction).ends()
    }

    /// Whether a ray that hits still does when its origin moves by (ε, ε², ε³).
    pub(crate) fn is_hit_when_shifted(&self, ray: &WideRay) -> bool {
        if self.estimate(ray.origin, ray.direction).is_inside {
            return true;
        }
        let [first, others @ ..] = self.edges();
        let side = first.shifted_side(ray);
        others.iter().all(|edge| edge.shifted_side(ray) == side)
    }

    /// The weights of the second and third corner where the ray hits. For `Q16` they are the true
    /// values, truncated. For floats they come from `f64` if it gives 30 correct bits after the
    /// point, and are otherwise the true values, rounded.
    #[inline(always)]
    pub(crate) fn barycentric(&self, ray: &WideRay) -> [f64; 2] {
        let found = self.determinants::<f64>(ray.origin, ray.direction);
        let reach = 2.0 * self.errors(ray.origin, ray.direction).weight / found.det.abs();
        let [u, v] = [found.u / found.det, found.v / found.det].map(|w| w.greater(0.0).lesser(1.0));
        let format = ray.format;
        let is_settled = |w: f64| format.round((w - reach).greater(0.0)) == format.round(w + reach);
        if reach < pow2(-30) && (format != Format::Q16 || is_settled(u) && is_settled(v)) {
            return if format == Format::Q16 { [u, v].map(|w| format.round(w)) } else { [u, v] };
        }
        self.exact_barycentric(ray)
    }

    #[cold]
    fn exact_barycentric(&self, ray: &WideRay) -> [f64; 2] {
        let (found, format) = (self.determinants::<Exact>(ray.origin, ray.direction), ray.format);
        if found.det.sign().is_eq() {
            return [0.0; 2];
        }
        let format = if format == Format::Q16 { format } else { Format::F64 };
        [&found.u, &found.v].map(|weight| format.round_quotient(weight, &found.det))
    }

    /// The point where the ray hits, rounded to the nearest `Q16`.
    #[inline(always)]
    pub(crate) fn fixed_point(&self, ray: &WideRay) -> Vec3<f64> {
        let Estimate { is_inside, ends: [low, high], .. } =
            self.estimate(ray.origin, ray.direction);
        match settle_fixed_point(ray, Bounded::new(low, high - low)) {
            Ok(point) if is_inside => point,
            _ => self.exact_distance(ray.origin, ray.direction).fixed_point(ray),
        }
    }

    /// The sign of `direction · (b − a) × (c − a)`, exactly.
    #[inline(always)]
    pub(crate) fn side_of(&self, direction: Vec3<f64>) -> Ordering {
        let det = self.distance::<f64>(self.a, direction).denominator;
        if det.abs() > self.errors(self.a, direction).det {
            return det.total_cmp(&0.0);
        }
        self.exact_distance(self.a, direction).denominator.sign()
    }

    #[inline(never)]
    fn exact_distance(&self, origin: Vec3<f64>, direction: Vec3<f64>) -> Quotient<Exact> {
        self.distance(origin, direction)
    }

    /// `(b − a) × (c − a)`.
    #[inline(always)]
    pub(crate) fn normal<T: Ring + From<f64>>(&self) -> Vec3<T> {
        let a = self.a.map(T::from);
        (self.b.map(T::from) - a.clone()).cross(self.c.map(T::from) - a)
    }

    #[inline(always)]
    pub(crate) fn distance<T: Ring + From<f64>>(
        &self,
        origin: Vec3<f64>,
        direction: Vec3<f64>,
    ) -> Quotient<T> {
        let normal = self.normal::<T>();
        Quotient {
            numerator: normal.clone().dot(self.a.map(T::from) - origin.map(T::from)),
            denominator: normal.dot(direction.map(T::from)),
        }
    }

    #[inline(always)]
    fn determinants<T: Ring + From<f64>>(
        &self,
        origin: Vec3<f64>,
        direction: Vec3<f64>,
    ) -> Determinants<T> {
        let Quotient { numerator: t, denominator: det } = self.distance(origin, direction);
        let a = self.a.map(T::from);
        let moment = (a.clone() - origin.map(T::from)).cross(direction.map(T::from));
        let u = (self.c.map(T::from) - a.clone()).dot(moment.clone());
        let v = (a - self.b.map(T::from)).dot(moment);
        Determinants { det, t, u, v }
    }

    #[inline(always)]
    fn errors(&self, origin: Vec3<f64>, direction: Vec3<f64>) -> Errors {
        let floor = 1.0 / NORM_LIMIT;
        let (first, second) =
            ((self.b - self.a).sum_abs() + floor, (self.c - self.a).sum_abs() + floor);
        let (away, length) = ((self.a - origin).sum_abs() + floor, direction.sum_abs() + floor);
        let girth = first + second;
        let unit =
            if girth + away + length < NORM_LIMIT { DETERMINANT_ERROR } else { f64::INFINITY };
        let area = unit * first * second;
        Errors {
            det: area * length,
            t: area * away,
            weight: unit * (away + girth) * girth * length,
        }
    }
}
