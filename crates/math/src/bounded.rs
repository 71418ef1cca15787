//! Approximate arithmetic that carries a bound on its own error.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::{Ring, pow2};

/// A floating-point type that [`Bounded`] can compute in: `f64` or [`Double`](crate::Double).
pub trait Precision: Ring + Copy + From<f64> {
    /// At least twice the error of one operation, relative to `|a| + |b|` for a sum and to
    /// `|a·b|` for a product.
    const ROUNDING: f64;

    /// The value plus a small `offset`, rounded to `f64`.
    fn plus(self, offset: f64) -> f64;

    /// The value rounded to `f64`.
    fn leading(self) -> f64;
}

impl Precision for f64 {
    const ROUNDING: f64 = pow2(-52);

    #[inline(always)]
    fn plus(self, offset: f64) -> f64 {
        self + offset
    }

    #[inline(always)]
    fn leading(self) -> f64 {
        self
    }
}

/// Far more than a product and its error terms can lose to underflow. It is the square root of a
/// normal number, so that products of errors do not become subnormal, which is slow.
const UNDERFLOW: f64 = pow2(-500);

/// Covers the rounding of the error terms themselves, through millions of operations.
const SAFETY: f64 = 1.0 + pow2(-20);

/// A computed value and how far the true one may be from it. After an overflow nothing is known,
/// and every question gets the answer `None`.
#[derive(Clone, Copy, Debug)]
pub struct Bounded<P> {
    value: P,
    error: f64,
}

impl<P: Precision> Bounded<P> {
    /// A value that is within `error` of the truth.
    #[inline(always)]
    pub fn new(value: P, error: f64) -> Self {
        Self { value, error }
    }

    /// How the true value compares with zero, if that is certain.
    #[inline(always)]
    pub fn sign(self) -> Option<Ordering> {
        let value = self.value.leading();
        let is_certain = value.abs() > self.error * SAFETY && value.is_finite();
        is_certain.then_some(if value > 0.0 { Ordering::Greater } else { Ordering::Less })
    }

    /// A value below and a value above the true one, each rounded to the nearest `f64`. With
    /// `P = f64` the rounded values still enclose the true one. NaN or infinite after an overflow.
    #[inline(always)]
    pub fn ends(self) -> [f64; 2] {
        let reach = self.error * SAFETY + self.magnitude() * P::ROUNDING;
        [self.value.plus(-reach), self.value.plus(reach)]
    }

    /// The square root of a value that is certainly positive.
    #[inline(always)]
    pub fn sqrt(self) -> Self {
        // For any r > 0, |√x − r| = |x − r²| / (√x + r) ≤ |x − r²| / r.
        let first = self.magnitude().sqrt();
        let residual = |root: P| self - Self::new(root, 0.0) * Self::new(root, 0.0);
        let root = P::from(first) + P::from(residual(first.into()).value.leading() / (2.0 * first));
        let residual = residual(root);
        Self::new(root, (residual.magnitude() + residual.error) / root.leading())
    }

    #[inline(always)]
    fn magnitude(self) -> f64 {
        self.value.leading().abs()
    }
}

impl<P: Precision> From<f64> for Bounded<P> {
    #[inline(always)]
    fn from(value: f64) -> Self {
        Self::new(value.into(), 0.0)
    }
}

impl<P: Precision> Add for Bounded<P> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let rounding = (self.magnitude() + other.magnitude()) * P::ROUNDING;
        Self::new(self.value + other.value, self.error + other.error + rounding)
    }
}

impl<P: Precision> Neg for Bounded<P> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.value, self.error)
    }
}

impl<P: Precision> Sub for Bounded<P> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<P: Precision> Mul for Bounded<P> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.magnitude(), other.magnitude());
        let error = a * (other.error + b * P::ROUNDING) + self.error * (b + other.error);
        Self::new(self.value * other.value, error + UNDERFLOW)
    }
}

/// Nothing is known about a quotient whose divisor may be zero.
impl<P: Precision> Div for Bounded<P> {
    type Output = Self;
    #[inline(always)]
    fn div(self, divisor: Self) -> Self {
        // For any q, |a/b − q| = |a − q·b| / |b|. The second term of q divides what the first left.
        let first = P::from(self.value.leading() / divisor.value.leading());
        let left = self.value - first * divisor.value;
        let quotient = first + P::from(left.leading() / divisor.value.leading());
        let residual = self - Self::new(quotient, 0.0) * divisor;
        let margin = divisor.magnitude() - divisor.error * SAFETY;
        let least_divisor = if margin > divisor.error { margin } else { 0.0 };
        Self::new(quotient, (residual.magnitude() + residual.error) / least_divisor + UNDERFLOW)
    }
}
