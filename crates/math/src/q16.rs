//! Q16.16 fixed point.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};
use fixed::types::I16F16;

use crate::number::sealed::Sealed;
use crate::{Exact, Family, Format, Number, Tagged, Vec3};

/// A multiple of 2⁻¹⁶ in [−32768, 32768), held in an `i32`.
///
/// Products floor, quotients truncate toward zero and square roots floor. Nothing wraps: a result
/// that does not fit, a division by zero included, is the nearest extreme.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Q16(i32);

/// The bits of a rescaled vector's largest component: the most for which `dot(v, v)` always fits.
const RESCALED_BITS: u32 = 22;

impl Q16 {
    /// The least value, −32768.
    pub const MIN: Self = Self(i32::MIN);
    /// The greatest value, 32768 − 2⁻¹⁶.
    pub const MAX: Self = Self(i32::MAX);

    /// The value `raw` × 2⁻¹⁶.
    #[inline(always)]
    pub const fn from_raw(raw: i32) -> Self {
        Self(raw)
    }

    /// The value in units of 2⁻¹⁶.
    #[inline(always)]
    pub const fn raw(self) -> i32 {
        self.0
    }

    /// The unit vector along a vector of wide integers. It is shifted, flooring, until its largest
    /// component has 22 bits, and then normalised. The zero vector stays zero.
    #[inline]
    pub fn direction(v: Vec3<i128>) -> Vec3<Self> {
        let magnitudes = v.x.unsigned_abs() | v.y.unsigned_abs() | v.z.unsigned_abs();
        let Some(top_bit) = magnitudes.checked_ilog2() else {
            return Vec3::ZERO;
        };
        let v = match (top_bit + 1).checked_sub(RESCALED_BITS) {
            Some(excess) => v.map(|c| Self((c >> excess) as i32)),
            None => v.map(|c| Self((c as i32) << (RESCALED_BITS - 1 - top_bit))),
        };
        v / v.dot(v).sqrt()
    }

    /// The nearest value, ties to even, to a real number that is known only through `compare`,
    /// which orders it against a given value. The cost grows with the error of `estimate`.
    pub fn nearest_exactly(estimate: f64, compare: impl Fn(Exact) -> Ordering) -> Self {
        // Whether the number rounds to something above `low`.
        let exceeds = |low: i32| {
            let order = compare(Exact::from((f64::from(low) + 0.5) / 65536.0));
            order.is_gt() || order.is_eq() && low % 2 != 0
        };
        let mut raw = Self::from_f64(estimate).0;
        while raw < i32::MAX && exceeds(raw) {
            raw += 1;
        }
        while raw > i32::MIN && !exceeds(raw - 1) {
            raw -= 1;
        }
        Self(raw)
    }

    #[inline(always)]
    fn fixed(self) -> I16F16 {
        I16F16::from_bits(self.0)
    }
}

impl Sealed for Q16 {}

impl Number for Q16 {
    const FORMAT: Format = Format::Q16;
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1 << 16);
    const INFINITY: Self = Self::MAX;

    #[inline(always)]
    fn to_f64(self) -> f64 {
        f64::from(self.0) / 65536.0
    }

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        Self((Format::Q16.nearest(value) * 65536.0) as i32)
    }

    #[inline(always)]
    fn tag<F: Family>(contents: F::Of<Self>) -> Tagged<F> {
        Tagged::Q16(contents)
    }

    /// The root of a negative value is zero.
    #[inline]
    fn sqrt(self) -> Self {
        // The root of an integer below 2⁴⁷ is whole or over 2⁻²⁵ short of it, and `f64` errs by
        // 2⁻³⁰ at most, so this is the integer root.
        Self((f64::from(self.0.max(0)) * 65536.0).sqrt() as i32)
    }

    /// A vector whose squared length is at most ⅛, or does not fit, goes to [`Q16::direction`].
    #[inline]
    fn normalize(v: Vec3<Self>) -> Vec3<Self> {
        let squared = v.dot(v);
        if squared.0 > Self::ONE.0 / 8 && squared < Self::MAX {
            v / squared.sqrt()
        } else {
            Self::direction(v.map(|c| c.0.into()))
        }
    }
}

impl Add for Q16 {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl Sub for Q16 {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Neg for Q16 {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(self.0.saturating_neg())
    }
}

impl Mul for Q16 {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self(self.fixed().saturating_mul(other.fixed()).to_bits())
    }
}

impl Div for Q16 {
    type Output = Self;
    #[inline(always)]
    fn div(self, other: Self) -> Self {
        // A dividend of at most 2⁴⁷ leaves the quotient whole or 2⁻⁴⁷ of itself away from that,
        // and `f64` errs by 2⁻⁵³, so this is the integer quotient. The cast saturates, and takes
        // 0 / 0 to 0.
        Self((f64::from(self.0) * 65536.0 / f64::from(other.0)) as i32)
    }
}

/// The shortest decimal that reads back as the same value.
impl fmt::Display for Q16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.fixed(), f)
    }
}

impl fmt::Debug for Q16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} (raw {})", self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_floor_and_quotients_truncate() {
        assert_eq!(Q16(-1) * Q16(1), Q16(-1));
        assert_eq!(Q16(1) * Q16(1), Q16(0));
        assert_eq!(Q16(-65536) / Q16(3 << 16), Q16(-21845));
        assert_eq!(Q16(2 << 16).sqrt(), Q16(92681));
    }

    #[test]
    fn roots_and_quotients_are_those_of_integers() {
        let mut random = crate::SplitMix64::new(1);
        let mut operand = || random.next_u64() as i32 >> random.below(32);
        for _ in 0..200_000 {
            let (a, b) = (operand(), operand());
            // The last whose root is below a given one, and a quotient that is nearly whole.
            let square = ((i64::from(a >> 8).pow(2) - 1) >> 16) as i32;
            for a in [a, square, (Q16(a) * Q16(b)).0] {
                let wide = i64::from(a) << 16;
                assert_eq!(i64::from(Q16(a).sqrt().0), wide.max(0).isqrt());
                let quotient = wide.checked_div(b.into()).unwrap_or(wide << 15);
                let expected = quotient.clamp(i32::MIN.into(), i32::MAX.into());
                assert_eq!(i64::from((Q16(a) / Q16(b)).0), expected, "{a} / {b}");
            }
        }
    }

    #[test]
    fn results_that_do_not_fit_saturate() {
        let big = Q16::from_f64(30000.0);
        assert_eq!([big + big, big * big, big / Q16(1), big / Q16(0), -Q16::MIN], [Q16::MAX; 5]);
        assert_eq!([-big - big, -big * big, -big / Q16(0)], [Q16::MIN; 3]);
        assert_eq!(Q16::checked_from_f64(32768.0), None);
        assert_eq!(Q16::checked_from_f64(-32768.0), Some(Q16::MIN));
    }

    #[test]
    fn vectors_of_any_length_normalise() {
        for scale in [1, 1 << 10, 1 << 16, 1 << 28] {
            let unit = Vec3::new(3, 0, -4).map(|c| Q16(c * scale)).normalize();
            assert_eq!(unit.map(Q16::raw), Vec3::new(39321, 0, -52428));
        }
    }
}
