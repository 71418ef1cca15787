//! The primitives, each with its exact intersection.

mod edge;
mod plane;
mod sphere;
mod triangle;

use lantern_math::{Bounded, Exact, Format, Number, Precision, Q16, Vec3};

pub(crate) use edge::Edge;
pub use plane::Plane;
pub use sphere::Sphere;
pub use triangle::{Triangle, TriangleHit};

use crate::ray::WideRay;

/// Where a ray meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ShapeHit<R> {
    /// The distance in direction lengths: the true value, rounded once.
    pub t: R,
    /// Whether the ray meets the outside.
    pub front_face: bool,
}

impl ShapeHit<f64> {
    fn convert<R: Number>(self) -> ShapeHit<R> {
        ShapeHit { t: R::from_f64(self.t), front_face: self.front_face }
    }
}

/// An approximate stage could not tell, so a more precise one must.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inconclusive;

/// What an approximate stage says about a ray, in a form that needs no branches.
pub(crate) struct Outcome {
    /// The `t` to report, if there is a hit.
    pub t: f64,
    pub is_hit: bool,
    pub is_known: bool,
}

impl Outcome {
    /// For a true `t` that lies between two ends.
    #[inline(always)]
    fn between(ray: &WideRay, [low, high]: [f64; 2]) -> Self {
        let (rounded, is_finite) = (ray.format.round(low), high.abs() <= f64::MAX);
        let is_settled = (low > 0.0) & is_finite & (rounded == ray.format.round(high));
        let t = ray.raise(rounded);
        Self {
            t,
            is_hit: is_settled & ray.is_in_range(t),
            is_known: is_settled | (high < 0.0) & is_finite,
        }
    }

    #[inline(always)]
    fn get(self) -> Result<Option<f64>, Inconclusive> {
        if self.is_known { Ok(self.is_hit.then_some(self.t)) } else { Err(Inconclusive) }
    }
}

/// The `t` to report, if any, for a true value that lies between two `ends`.
#[inline(always)]
fn settle(ray: &WideRay, ends: [f64; 2]) -> Result<Option<f64>, Inconclusive> {
    Outcome::between(ray, ends).get()
}

/// The point of the ray at `t`, rounded to the nearest `Q16`.
fn settle_fixed_point(ray: &WideRay, t: Bounded<f64>) -> Result<Vec3<f64>, Inconclusive> {
    let ends =
        ray.origin.zip(ray.direction, |o, d| (Bounded::from(o) + t * Bounded::from(d)).ends());
    let [low, high] = [0, 1].map(|end| ends.map(|ends| Format::Q16.nearest(ends[end])));
    if low == high && low.is_finite() { Ok(low) } else { Err(Inconclusive) }
}

/// A true `t`, as a quotient whose denominator is not zero.
pub(crate) struct Quotient<T> {
    pub numerator: T,
    pub denominator: T,
}

impl<P: Precision> Quotient<Bounded<P>> {
    #[inline(always)]
    pub fn ends(self) -> [f64; 2] {
        (self.numerator / self.denominator).ends()
    }
}

impl Quotient<Exact> {
    /// The `t` to report, if any.
    fn report(&self, ray: &WideRay) -> Option<f64> {
        let sign = self.denominator.sign();
        if sign.is_eq() || self.numerator.sign() != sign {
            return None;
        }
        ray.report(ray.format.round_quotient(&self.numerator, &self.denominator))
    }

    /// The point of the ray at this positive `t`, rounded to the nearest `Q16`.
    fn fixed_point(&self, ray: &WideRay) -> Vec3<f64> {
        let (numerator, denominator) = (self.numerator.abs(), self.denominator.abs());
        ray.origin.zip(ray.direction, |origin, step| {
            let scaled =
                Exact::from(origin) * denominator.clone() + Exact::from(step) * numerator.clone();
            let compare = |value| (scaled.clone() - value * denominator.clone()).sign();
            Q16::nearest_exactly(scaled.approximate_quotient(&denominator), compare).to_f64()
        })
    }

    /// The order of two positive quotients.
    pub fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let left = self.numerator.clone() * other.denominator.clone();
        let right = other.numerator.clone() * self.denominator.clone();
        (left.abs() - right.abs()).sign()
    }
}
