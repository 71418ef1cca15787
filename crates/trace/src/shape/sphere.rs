//! Spheres.

use std::cmp::Ordering;

use lantern_math::{Aabb, Bounded, Double, Exact, Format, Number, Precision, Q16, Ring, Vec3};

use super::{Inconclusive, ShapeHit, settle, settle_fixed_point};
use crate::ray::{CastsAt, Ray, WideRay};

/// The points at `radius` from `center`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "the type's definition covers them")]
pub struct Sphere<N> {
    pub center: Vec3<N>,
    pub radius: N,
}

impl<N: Number> Sphere<N> {
    /// The nearest point in range where `ray` meets the sphere. A tangent is a front face.
    pub fn intersect<R: CastsAt<N>>(&self, ray: &Ray<R>) -> Option<ShapeHit<R>> {
        let (sphere, ray) = (self.widen(), ray.widen());
        let is_valid = ray.can_hit() && sphere.is_finite() && sphere.radius >= 0.0;
        is_valid.then(|| sphere.roots(&ray))?.hits().next().map(ShapeHit::convert)
    }

    pub(crate) fn widen(&self) -> Sphere<f64> {
        Sphere { center: self.center.to_f64(), radius: self.radius.to_f64() }
    }
}

/// The reported `t` of each root that is in range.
#[derive(Clone, Copy, Default)]
pub(crate) struct Roots {
    entry: Option<f64>,
    exit: Option<f64>,
    pub is_tangent: bool,
}

impl Roots {
    pub fn hits(self) -> impl Iterator<Item = ShapeHit<f64>> {
        let roots = [(self.entry, true), (self.exit, false)];
        roots.into_iter().filter_map(|(t, front_face)| Some(ShapeHit { t: t?, front_face }))
    }
}

/// The equation `a·t² − 2b·t + c = 0`, whose roots are `(b ± √discriminant) / a`.
struct Quadratic<T> {
    a: T,
    b: T,
    discriminant: T,
}

impl Sphere<f64> {
    pub(crate) fn is_finite(&self) -> bool {
        self.center.is_finite() && self.radius.is_finite()
    }

    /// A box that holds the sphere in spite of rounding.
    pub(crate) fn bounds(&self) -> Aabb {
        let Aabb { min, max } = Aabb::around(self.center, Vec3::splat(self.radius));
        Aabb { min: min.map(f64::next_down), max: max.map(f64::next_up) }
    }

    pub(crate) fn roots(&self, ray: &WideRay) -> Roots {
        let quadratic = self.quadratic::<Bounded<f64>>(ray);
        if quadratic.discriminant.sign() == Some(Ordering::Less) {
            return Roots::default();
        }
        let estimate = match ray.format {
            Format::F64 => self.quadratic::<Bounded<Double>>(ray).estimate(ray),
            _ => quadratic.estimate(ray),
        };
        estimate.unwrap_or_else(|Inconclusive| self.quadratic::<Exact>(ray).solve(ray))
    }

    /// The point where the ray enters or leaves, rounded to the nearest `Q16`.
    pub(crate) fn fixed_point(&self, ray: &WideRay, is_entry: bool) -> Vec3<f64> {
        let Quadratic { a, b, discriminant } = self.quadratic::<Bounded<f64>>(ray);
        if discriminant.sign() == Some(Ordering::Greater) {
            let radical = if is_entry { -discriminant.sqrt() } else { discriminant.sqrt() };
            if let Ok(point) = settle_fixed_point(ray, (b + radical) / a) {
                return point;
            }
        }
        let side = if is_entry { Ordering::Less } else { Ordering::Greater };
        let quadratic = self.quadratic::<Exact>(ray);
        let t = quadratic.approximate_root(side);
        ray.origin.zip(ray.direction, |origin, step| {
            let compare = |value| quadratic.compare(side, step.into(), value - origin.into());
            Q16::nearest_exactly(origin + t * step, compare).to_f64()
        })
    }

    /// Lagrange's identity turns `b² − a·c` into a form that stays accurate far from the sphere.
    #[inline(always)]
    fn quadratic<T: Ring + From<f64>>(&self, ray: &WideRay) -> Quadratic<T> {
        let direction = ray.direction.map(T::from);
        let to_center = self.center.map(T::from) - ray.origin.map(T::from);
        let moment = to_center.clone().cross(direction.clone());
        let a = direction.clone().dot(direction.clone());
        let radius_squared = T::from(self.radius) * T::from(self.radius);
        let discriminant = radius_squared * a.clone() - moment.clone().dot(moment);
        Quadratic { a, b: to_center.dot(direction), discriminant }
    }
}

impl<P: Precision> Quadratic<Bounded<P>> {
    fn estimate(self, ray: &WideRay) -> Result<Roots, Inconclusive> {
        if self.discriminant.sign().ok_or(Inconclusive)?.is_lt() {
            return Ok(Roots::default());
        }
        // A ray that leaves a sphere has both roots behind it, which needs no root to see.
        let is_negative = |value: Bounded<P>| value.sign() == Some(Ordering::Less);
        if is_negative(self.b) && is_negative(self.discriminant - self.b * self.b) {
            return Ok(Roots::default());
        }
        let (root, reciprocal) = (self.discriminant.sqrt(), Bounded::from(1.0) / self.a);
        Ok(Roots {
            entry: settle(ray, ((self.b - root) * reciprocal).ends())?,
            exit: settle(ray, ((self.b + root) * reciprocal).ends())?,
            is_tangent: false,
        })
    }
}

impl Quadratic<Exact> {
    fn solve(&self, ray: &WideRay) -> Roots {
        let sign = self.discriminant.sign();
        Roots {
            entry: if sign.is_ge() { self.root(Ordering::Less, ray) } else { None },
            exit: if sign.is_gt() { self.root(Ordering::Greater, ray) } else { None },
            is_tangent: sign.is_eq(),
        }
    }

    /// The reported `t` of the root that lies on the given `side` of `b / a`.
    fn root(&self, side: Ordering, ray: &WideRay) -> Option<f64> {
        let compare = |t| self.compare(side, Exact::from(1.0), t);
        if compare(Exact::from(0.0)).is_le() {
            return None;
        }
        ray.report(ray.format.round_exactly(self.approximate_root(side), compare))
    }

    /// The order of `factor` times a root against `value`.
    fn compare(&self, side: Ordering, factor: Exact, value: Exact) -> Ordering {
        // That is ±factor·√discriminant against a·value − b·factor, and x·|x| keeps the order.
        let right = self.a.clone() * value - self.b.clone() * factor.clone();
        let left = factor.abs() * factor * self.discriminant.clone();
        (if side.is_lt() { -left } else { left } - right.abs() * right).sign()
    }

    /// Of the two forms of a root, takes the one in which nothing cancels.
    fn approximate_root(&self, side: Ordering) -> f64 {
        let Self { a, b, discriminant } = self;
        let radical = discriminant.abs().approximate_sqrt();
        let radical = if side.is_lt() { -radical } else { radical };
        if b.sign() == side.reverse() {
            let product = b.clone() * b.clone() - discriminant.clone();
            product.approximate_quotient(&(a.clone() * (b.clone() - radical)))
        } else {
            (b.clone() + radical).approximate_quotient(a)
        }
    }
}
