//! How each number format rounds, with its values held as `f64`.

use std::cmp::Ordering;
use std::fmt;

use crate::Exact;

/// 2 to a power from −1022 to 1023.
#[inline(always)]
pub const fn pow2(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A [`Number`](crate::Number) type, as a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// IEEE 754 single precision.
    F32,
    /// IEEE 754 double precision.
    F64,
    /// Q16.16 fixed point.
    Q16,
}

impl Format {
    /// The least positive value.
    #[inline(always)]
    pub const fn least(self) -> f64 {
        match self {
            Self::F32 => pow2(-149),
            Self::F64 => f64::from_bits(1),
            Self::Q16 => pow2(-16),
        }
    }

    /// The greatest finite value.
    #[inline(always)]
    pub const fn greatest(self) -> f64 {
        match self {
            Self::F32 => f32::MAX as f64,
            Self::F64 => f64::MAX,
            Self::Q16 => 32768.0 - pow2(-16),
        }
    }

    /// An upper bound on the gap between neighbouring values, up to the size of `magnitude`.
    #[inline(always)]
    pub fn spacing(self, magnitude: f64) -> f64 {
        match self {
            Self::F32 => magnitude * pow2(-23) + self.least(),
            Self::F64 => magnitude * pow2(-52) + self.least(),
            Self::Q16 => self.least(),
        }
    }

    /// Whether a value that was rounded to this format is finite and fits it.
    #[inline(always)]
    pub fn holds(self, rounded: f64) -> bool {
        let lowest = if self == Self::Q16 { -32768.0 } else { -self.greatest() };
        (lowest..=self.greatest()).contains(&rounded)
    }

    /// The nearest value, ties to even. The result may be one that the format does not hold.
    #[inline(always)]
    pub fn nearest(self, value: f64) -> f64 {
        match self {
            Self::F32 => f64::from(value as f32),
            Self::F64 => value,
            // Sums near 1.5 × 2³⁶ are multiples of 2⁻¹⁶, so the addition does the rounding.
            Self::Q16 => (value + 1.5 * pow2(36)) - 1.5 * pow2(36),
        }
    }

    /// A value that is not negative, rounded as a quotient is: to nearest even for floats and
    /// toward zero for `Q16`.
    #[inline(always)]
    pub fn round(self, value: f64) -> f64 {
        let nearest = self.nearest(value);
        if self == Self::Q16 && nearest > value { nearest - self.least() } else { nearest }
    }

    /// [`Format::round`] of a real number that is known only through `compare`, which orders it
    /// against a given value. The cost grows with the distance of `estimate` from the result.
    /// A number that the format does not hold gives a value that it does not hold.
    pub fn round_exactly(self, estimate: f64, compare: impl Fn(Exact) -> Ordering) -> f64 {
        let start = self.round(estimate.clamp(0.0, self.greatest()));
        let mut value = start;
        // Whether the number rounds to something above `low`.
        let exceeds = |low: f64| {
            if self == Self::Q16 {
                return compare(Exact::from(low + self.least())).is_ge();
            }
            let gap = match self.next(low, 1) {
                high if high.is_finite() => high - low,
                _ => low - self.next(low, -1),
            };
            let midpoint = Exact::from(low) + Exact::from(gap).scaled(-1);
            let is_odd = (low / gap) as u64 % 2 == 1;
            compare(midpoint).then(if is_odd { Ordering::Greater } else { Ordering::Less }).is_gt()
        };
        while self.holds(value) && exceeds(value) {
            value = self.next(value, 1);
        }
        while value <= start && value > 0.0 && !exceeds(self.next(value, -1)) {
            value = self.next(value, -1);
        }
        value
    }

    /// [`Format::round`] of `numerator / denominator`, which must not be negative.
    pub fn round_quotient(self, numerator: &Exact, denominator: &Exact) -> f64 {
        let (numerator, denominator) = (numerator.abs(), denominator.abs());
        self.round_exactly(numerator.approximate_quotient(&denominator), |value| {
            (numerator.clone() - value * denominator.clone()).sign()
        })
    }

    /// The value `steps` places away from one that is not negative.
    fn next(self, value: f64, steps: i32) -> f64 {
        match self {
            Self::F32 => f32::from_bits((value as f32).to_bits().wrapping_add_signed(steps)).into(),
            Self::F64 => f64::from_bits(value.to_bits().wrapping_add_signed(steps.into())),
            Self::Q16 => value + f64::from(steps) * self.least(),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::Q16 => "Q16",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SplitMix64;

    fn quotient(format: Format, a: f64, b: f64) -> f64 {
        format.round_quotient(&a.into(), &b.into())
    }

    #[test]
    fn exact_quotients_round_as_the_hardware_divides() {
        let mut random = SplitMix64::new(1);
        for _ in 0..20_000 {
            let [a, b] = [(); 2].map(|()| f64::from_bits(random.next_u64() >> 1));
            if a.is_finite() && b.is_finite() {
                assert_eq!(quotient(Format::F64, a, b), a / b);
            }
            let [a, b] = [(); 2].map(|()| f32::from_bits((random.next_u64() >> 33) as u32));
            if a.is_finite() && b.is_finite() {
                assert_eq!(quotient(Format::F32, a.into(), b.into()), f64::from(a / b));
            }
        }
    }

    #[test]
    fn a_tie_goes_to_the_even_float() {
        assert_eq!(quotient(Format::F32, 16777217.0, 1.0), 16777216.0);
        assert_eq!(quotient(Format::F32, 16777219.0, 1.0), 16777220.0);
        assert_eq!(quotient(Format::F64, Format::F64.least(), 2.0), 0.0);
    }

    #[test]
    fn fixed_point_quotients_truncate() {
        assert_eq!(quotient(Format::Q16, 2.0, 3.0) * 65536.0, 43690.0);
        assert_eq!(quotient(Format::Q16, 6.0, 3.0), 2.0);
        assert!(!Format::Q16.holds(quotient(Format::Q16, 1e300, 3.0)));
    }
}
