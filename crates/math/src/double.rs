//! Double-double arithmetic, for results that must be rounded correctly to `f64`.

use std::ops::{Add, Mul, Neg, Sub};

use crate::{Precision, pow2};

/// The unevaluated sum of two `f64`, the second at most half a unit in the first's last place.
#[derive(Clone, Copy, Debug)]
pub struct Double {
    high: f64,
    low: f64,
}

/// Knuth's error-free sum.
#[inline(always)]
fn two_sum(a: f64, b: f64) -> Double {
    let high = a + b;
    let from_b = high - a;
    Double { high, low: (a - (high - from_b)) + (b - from_b) }
}

/// Dekker's error-free sum, for `|a| ≥ |b|`.
#[inline(always)]
fn ordered_sum(a: f64, b: f64) -> Double {
    let high = a + b;
    Double { high, low: b - (high - a) }
}

/// Dekker's error-free product. It needs no fused multiply-add, and overflow gives NaN.
#[inline(always)]
fn two_product(a: f64, b: f64) -> Double {
    #[inline(always)]
    fn halves(x: f64) -> (f64, f64) {
        let spread = x * (pow2(27) + 1.0);
        let upper = spread - (spread - x);
        (upper, x - upper)
    }
    let ((a1, a2), (b1, b2)) = (halves(a), halves(b));
    let high = a * b;
    Double { high, low: ((a1 * b1 - high) + a1 * b2 + a2 * b1) + a2 * b2 }
}

impl Double {
    /// The value, if one `f64` holds all of it.
    #[inline(always)]
    pub fn as_f64(self) -> Option<f64> {
        (self.low == 0.0).then_some(self.high)
    }
}

impl From<f64> for Double {
    #[inline(always)]
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Add for Double {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let sum = two_sum(self.high, other.high);
        two_sum(sum.high, sum.low + (self.low + other.low))
    }
}

impl Neg for Double {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl Sub for Double {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Double {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let product = two_product(self.high, other.high);
        ordered_sum(product.high, product.low + (self.high * other.low + self.low * other.high))
    }
}

impl Precision for Double {
    /// With u = 2⁻⁵³, a sum rounds twice, on terms of at most u and 2u times `|a| + |b|`: 3u².
    /// A product drops u² and rounds four times, on terms of u, u, 2u and 3u times `|a·b|`: 8u².
    /// This is 16u².
    const ROUNDING: f64 = pow2(-102);

    #[inline(always)]
    fn plus(self, offset: f64) -> f64 {
        self.high + (self.low + offset)
    }

    #[inline(always)]
    fn leading(self) -> f64 {
        self.high
    }
}
