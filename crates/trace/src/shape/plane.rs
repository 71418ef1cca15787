//! Infinite planes.

use lantern_math::{Bounded, Double, Exact, Format, Number, Precision, Ring, Vec3};

use super::{Inconclusive, Quotient, ShapeHit, settle, settle_fixed_point};
use crate::ray::{CastsAt, Ray, WideRay};

/// The points `x` with `normal·x + offset = 0`. The normal has any length and points outside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the type's equation defines them")]
pub struct Plane<N> {
    pub normal: Vec3<N>,
    pub offset: N,
}

impl<N: Number> Plane<N> {
    /// Where `ray` meets the plane. A parallel ray misses, also one that lies in the plane.
    pub fn intersect<R: CastsAt<N>>(&self, ray: &Ray<R>) -> Option<ShapeHit<R>> {
        let (plane, ray) = (self.widen(), ray.widen());
        (ray.can_hit() && plane.is_finite()).then(|| plane.hit(&ray))?.map(ShapeHit::convert)
    }

    pub(crate) fn widen(&self) -> Plane<f64> {
        Plane { normal: self.normal.to_f64(), offset: self.offset.to_f64() }
    }
}

impl Plane<f64> {
    pub(crate) fn is_finite(&self) -> bool {
        self.normal.is_finite() && self.offset.is_finite()
    }

    pub(crate) fn hit(&self, ray: &WideRay) -> Option<ShapeHit<f64>> {
        let estimate = match ray.format {
            Format::F64 => self.estimate::<Double>(ray),
            _ => self.estimate::<f64>(ray),
        };
        estimate.unwrap_or_else(|Inconclusive| {
            let t = self.distance::<Exact>(ray);
            Some(ShapeHit { t: t.report(ray)?, front_face: t.denominator.sign().is_lt() })
        })
    }

    /// The point where the ray hits. The reported `t` would put it off by that format's rounding of
    /// the whole way, so this takes `t` in `f64`, and then moves the point onto the plane.
    pub(crate) fn point(&self, ray: &WideRay) -> Vec3<f64> {
        let [t, high] = self.distance::<Bounded<Double>>(ray).ends();
        let unit = self.normal.normalize();
        let (near, length) = (ray.origin + ray.direction * t, self.normal.dot(unit));
        let point = near - unit * unit.dot(near) - unit * (self.offset / length);
        if t.is_normal() && high <= t.next_up() && length.is_normal() && point.is_finite() {
            return point;
        }
        let Quotient { numerator, denominator } = self.distance::<Exact>(ray);
        let scaled = ray.origin.map(Exact::from) * denominator.clone()
            + ray.direction.map(Exact::from) * numerator;
        scaled.map(|value| value.approximate_quotient(&denominator))
    }

    /// The point where the ray hits, rounded to the nearest `Q16`.
    pub(crate) fn fixed_point(&self, ray: &WideRay) -> Vec3<f64> {
        let t = self.distance::<Bounded<f64>>(ray);
        settle_fixed_point(ray, t.numerator / t.denominator)
            .unwrap_or_else(|Inconclusive| self.distance::<Exact>(ray).fixed_point(ray))
    }

    #[inline(always)]
    pub(crate) fn distance<T: Ring + From<f64>>(&self, ray: &WideRay) -> Quotient<T> {
        let normal = self.normal.map(T::from);
        Quotient {
            numerator: -(normal.clone().dot(ray.origin.map(T::from)) + T::from(self.offset)),
            denominator: normal.dot(ray.direction.map(T::from)),
        }
    }

    fn estimate<P: Precision>(&self, ray: &WideRay) -> Result<Option<ShapeHit<f64>>, Inconclusive> {
        let t = self.distance::<Bounded<P>>(ray);
        let front_face = t.denominator.sign().ok_or(Inconclusive)?.is_lt();
        Ok(settle(ray, t.ends())?.map(|t| ShapeHit { t, front_face }))
    }
}
