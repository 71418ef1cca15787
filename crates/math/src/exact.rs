//! Arithmetic without rounding.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_traits::{ToPrimitive, Zero};

/// An integer of any size times a power of two. Every finite `f64` is one, and so are their sums
/// and products. Nothing is allocated while the integers fit 126 bits.
#[derive(Clone, Debug)]
pub struct Exact {
    integer: Integer,
    exponent: i32,
}

#[derive(Clone, Debug)]
enum Integer {
    Narrow(i128),
    Wide(Arc<BigInt>),
}

/// Two magnitudes of this many bits have a sum that fits an `i128`.
const NARROW_BITS: u32 = 126;

#[inline(always)]
fn bits(integer: i128) -> u32 {
    128 - integer.unsigned_abs().leading_zeros()
}

impl Exact {
    /// How the value compares with zero.
    #[inline]
    pub fn sign(&self) -> Ordering {
        match &self.integer {
            Integer::Narrow(integer) => integer.cmp(&0),
            Integer::Wide(integer) => integer.sign().cmp(&Sign::NoSign),
        }
    }

    /// The magnitude.
    #[inline]
    pub fn abs(&self) -> Self {
        if self.sign().is_lt() { -self.clone() } else { self.clone() }
    }

    /// The value times 2 to the power `exponent`.
    #[inline]
    pub fn scaled(self, exponent: i32) -> Self {
        Self { exponent: self.exponent + exponent, ..self }
    }

    /// `self / divisor` to within two units in the last place of an `f64`.
    pub fn approximate_quotient(&self, divisor: &Self) -> f64 {
        let ((a, a_exponent), (b, b_exponent)) = (self.leading(), divisor.leading());
        libm::scalbn(a / b, a_exponent - b_exponent)
    }

    /// The square root of a value that is not negative, to a relative error of 2⁻⁵².
    pub fn approximate_sqrt(&self) -> Self {
        let (leading, exponent) = self.leading();
        let leading = if exponent % 2 == 0 { leading } else { leading * 2.0 };
        Self::from(leading.sqrt()).scaled(exponent.div_euclid(2))
    }

    /// The leading bits and the power of two that scales them.
    fn leading(&self) -> (f64, i32) {
        match &self.integer {
            Integer::Narrow(integer) => (*integer as f64, self.exponent),
            Integer::Wide(integer) => {
                let dropped = integer.bits().saturating_sub(NARROW_BITS.into());
                let leading = (&**integer >> dropped).to_i128().expect("126 bits fit an i128");
                (leading as f64, self.exponent + dropped as i32)
            }
        }
    }

    #[inline(always)]
    fn narrow(integer: i128, exponent: i32) -> Self {
        Self { integer: Integer::Narrow(integer), exponent }
    }

    fn wide(integer: BigInt, exponent: i32) -> Self {
        if integer.is_zero() {
            return Self::narrow(0, 0);
        }
        Self { integer: Integer::Wide(Arc::new(integer)), exponent }
    }

    fn into_big(self) -> BigInt {
        match self.integer {
            Integer::Narrow(integer) => integer.into(),
            Integer::Wide(integer) => Arc::unwrap_or_clone(integer),
        }
    }

    #[cold]
    fn add_wide(self, other: Self) -> Self {
        let exponent = self.exponent.min(other.exponent);
        let (a, b) = (self.exponent - exponent, other.exponent - exponent);
        Self::wide((self.into_big() << a) + (other.into_big() << b), exponent)
    }

    #[cold]
    fn mul_wide(self, other: Self) -> Self {
        let exponent = self.exponent + other.exponent;
        Self::wide(self.into_big() * other.into_big(), exponent)
    }
}

/// The value must be finite.
impl From<f64> for Exact {
    #[inline]
    fn from(value: f64) -> Self {
        debug_assert!(value.is_finite());
        let (mantissa, exponent, sign) = num_traits::Float::integer_decode(value);
        let zeros = mantissa.trailing_zeros() % 64;
        let integer = (mantissa >> zeros) as i64 * i64::from(sign);
        Self::narrow(
            integer.into(),
            if mantissa == 0 { 0 } else { i32::from(exponent) + zeros as i32 },
        )
    }
}

impl Add for Exact {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        match (&self.integer, &other.integer) {
            (Integer::Narrow(0), _) => other,
            (_, Integer::Narrow(0)) => self,
            (&Integer::Narrow(a), &Integer::Narrow(b)) => {
                let exponent = self.exponent.min(other.exponent);
                let shift_a = (self.exponent - exponent) as u32;
                let shift_b = (other.exponent - exponent) as u32;
                if bits(a) + shift_a <= NARROW_BITS && bits(b) + shift_b <= NARROW_BITS {
                    Self::narrow((a << shift_a) + (b << shift_b), exponent)
                } else {
                    self.add_wide(other)
                }
            }
            _ => self.add_wide(other),
        }
    }
}

impl Neg for Exact {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        let exponent = self.exponent;
        match self.integer {
            Integer::Narrow(integer) => Self::narrow(-integer, exponent),
            Integer::Wide(_) => Self::wide(-self.into_big(), exponent),
        }
    }
}

impl Sub for Exact {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Exact {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        match (&self.integer, &other.integer) {
            (&Integer::Narrow(a), &Integer::Narrow(b)) if bits(a) + bits(b) <= NARROW_BITS + 1 => {
                Self::narrow(a.wrapping_mul(b), self.exponent + other.exponent)
            }
            _ => self.mul_wide(other),
        }
    }
}
