//! The real numbers that intersections give, and their rounding by definition.

use std::cmp::Ordering;

use lantern_math::Format;
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Float, One, Signed, ToPrimitive, Zero};

/// A float as `integer × 2^exponent`. Infinity is the power of two after the greatest value.
fn decode(value: impl Float) -> (i64, i32) {
    let (mantissa, exponent, sign) = value.integer_decode();
    if mantissa == 0 {
        return (0, 0);
    }
    let zeros = mantissa.trailing_zeros();
    ((mantissa >> zeros) as i64 * i64::from(sign), i32::from(exponent) + zeros as i32)
}

pub fn rational(value: impl Float) -> BigRational {
    let (integer, exponent) = decode(value);
    let numerator = BigInt::from(integer) << exponent.max(0);
    BigRational::new_raw(numerator, BigInt::one() << (-exponent).max(0))
}

/// The vectors times one power of two that makes them whole, which spares every later gcd.
pub fn whole<const K: usize>(vectors: [[f64; 3]; K]) -> [[BigInt; 3]; K] {
    let decoded = vectors.map(|v| v.map(decode));
    let nonzero = decoded.as_flattened().iter().filter(|(integer, _)| *integer != 0);
    let least = nonzero.map(|(_, exponent)| *exponent).min().unwrap_or(0);
    decoded.map(|v| v.map(|(integer, exponent)| BigInt::from(integer) << (exponent - least).max(0)))
}

/// `(p ± √|q|) / r`, with the sign of `q`, and `r > 0`.
#[derive(Clone, Debug)]
pub struct Real {
    p: BigInt,
    q: BigInt,
    r: BigInt,
}

impl Real {
    pub fn new(p: BigInt, q: BigInt, r: BigInt) -> Self {
        if r.is_negative() { Self { p: -p, q: -q, r: -r } } else { Self { p, q, r } }
    }

    pub fn quotient(numerator: BigInt, denominator: BigInt) -> Self {
        Self::new(numerator, BigInt::ZERO, denominator)
    }

    pub fn to_rational(&self) -> BigRational {
        assert!(self.q.is_zero());
        BigRational::new_raw(self.p.clone(), self.r.clone())
    }

    pub fn compare(&self, other: &BigRational) -> Ordering {
        let rest = other.numer() * &self.r - &self.p * other.denom();
        if self.q.is_zero() {
            return self.q.cmp(&rest);
        }
        (&self.q * other.denom() * other.denom()).cmp(&(rest.abs() * rest))
    }

    /// `start + step × self`.
    pub fn along(&self, start: f64, step: f64) -> Self {
        let [[start, step, one]] = whole([[start, step, 1.0]]);
        let q = &self.q * step.abs() * &step;
        Self::new(start * &self.r + step * &self.p, q, one * &self.r)
    }

    /// Rounded as `t` is. `None` if that is too large for the format.
    pub fn as_quotient(&self, format: Format) -> Option<f64> {
        self.round(format, format != Format::Q16)
    }

    /// The nearest value, ties to even. `None` if that is too large for the format.
    pub fn nearest(&self, format: Format) -> Option<f64> {
        if self.compare(&rational(0.0)).is_ge() {
            return self.round(format, true);
        }
        self.along(0.0, -1.0).round(format, true).map(|value| -value)
    }

    /// Bisects the format's values that are not negative, numbered in order.
    fn round(&self, format: Format, to_nearest: bool) -> Option<f64> {
        let exact = |place: u64| match format {
            Format::F32 => rational(f32::from_bits(place as u32)),
            Format::F64 => rational(f64::from_bits(place)),
            Format::Q16 => rational(place as f64 / 65536.0),
        };
        let place = |value: f64| match format {
            Format::F32 => (value as f32).to_bits().into(),
            Format::F64 => value.to_bits(),
            Format::Q16 => u64::from((value * 65536.0) as u32).min(1 << 31),
        };
        let reaches = |place| self.compare(&exact(place)).is_ge();
        let end = place(f64::INFINITY);
        let guess = BigRational::new_raw(self.p.abs(), self.r.clone()).to_f64().map_or(0, place);
        let (mut low, mut high) = (guess.saturating_sub(1), end.min(guess + 1));
        if !reaches(low) || reaches(high) {
            (low, high) = (0, end);
        }
        if reaches(high) {
            return None;
        }
        while high - low > 1 {
            let middle = low + (high - low) / 2;
            *if reaches(middle) { &mut low } else { &mut high } = middle;
        }
        let ((a, b), (c, d)) = (exact(low).into_raw(), exact(high).into_raw());
        let halfway = BigRational::new_raw(a * &d + c * &b, b * d * 2);
        let goes_up = to_nearest && self.compare(&halfway).then((low % 2).cmp(&0)).is_gt();
        let chosen = if goes_up { high } else { low };
        (chosen < end).then(|| match format {
            Format::F32 => f32::from_bits(chosen as u32).into(),
            Format::F64 => f64::from_bits(chosen),
            Format::Q16 => chosen as f64 / 65536.0,
        })
    }
}

#[test]
fn the_oracle_rounds_quotients_and_roots_as_the_hardware_does() {
    let mut random = lantern_math::SplitMix64::new(1);
    let finite = |value: f64| value.is_finite().then_some(value);
    for _ in 0..300 {
        let [a, b] = [(); 2].map(|()| f32::from_bits(1 + random.below(f32::MAX.to_bits())));
        let [[p, r, _]] = whole([[a.into(), b.into(), 0.0]]);
        let root = Real::new(BigInt::ZERO, &p * &r, r.clone());
        let quotient = Real::quotient(p, r);
        assert_eq!(quotient.nearest(Format::F32), finite((a / b).into()));
        assert_eq!(quotient.nearest(Format::F64), Some(f64::from(a) / f64::from(b)));
        assert!(
            root.along(0.0, b.into()).nearest(Format::F64) == Some((a as f64 * b as f64).sqrt())
        );
    }
    let halves = |count: i32| Real::quotient(count.into(), (2 << 16).into());
    let raw = |value: Option<f64>| value.map(|value| value * 65536.0);
    assert_eq!([1, 3, -3].map(|k| raw(halves(k).nearest(Format::Q16))), [0.0, 2.0, -2.0].map(Some));
    assert_eq!(raw(halves(3).as_quotient(Format::Q16)), Some(1.0));
}
