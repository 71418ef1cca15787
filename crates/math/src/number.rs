//! The three formats that scenes and rays are stored in.

use std::fmt::{Debug, Display};
use std::ops::Div;

use crate::{Family, Format, Ring, Tagged, Vec3};

pub(crate) mod sealed {
    pub trait Sealed {}
}

/// `f32`, `f64` or [`Q16`](crate::Q16).
pub trait Number:
    sealed::Sealed
    + Ring
    + Div<Output = Self>
    + bytemuck::Pod
    + PartialOrd
    + Default
    + Debug
    + Display
    + Send
    + Sync
{
    /// Which format this is.
    const FORMAT: Format;
    /// Zero.
    const ZERO: Self;
    /// One.
    const ONE: Self;
    /// The value that no other exceeds: infinity, or the largest `Q16`.
    const INFINITY: Self;

    /// The same value, exactly.
    fn to_f64(self) -> f64;

    /// The nearest value, ties to even. Too large a value gives an infinite float or the
    /// extreme `Q16`; [`Number::checked_from_f64`] reports that instead.
    fn from_f64(value: f64) -> Self;

    /// The square root: correctly rounded for floats, floored for `Q16`.
    fn sqrt(self) -> Self;

    /// `v` at unit length, however long or short it is. The zero vector stays zero.
    fn normalize(v: Vec3<Self>) -> Vec3<Self>;

    /// Wraps something made of this format so that code that is not generic can take it.
    fn tag<F: Family>(contents: F::Of<Self>) -> Tagged<F>;

    /// The nearest value, or `None` if `value` is not finite or does not fit.
    #[inline]
    fn checked_from_f64(value: f64) -> Option<Self> {
        let nearest = Self::FORMAT.nearest(value);
        Self::FORMAT.holds(nearest).then(|| Self::from_f64(nearest))
    }

    /// The magnitude.
    #[inline]
    fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    /// The smaller of two, and `other` if they are equal or unordered.
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// The larger of two, and `other` if they are equal or unordered.
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
}

macro_rules! float_number {
    ($float:ty, $format:ident) => {
        impl sealed::Sealed for $float {}

        impl Number for $float {
            const FORMAT: Format = Format::$format;
            const ZERO: Self = 0.0;
            const ONE: Self = 1.0;
            const INFINITY: Self = <$float>::INFINITY;

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as $float
            }

            #[inline(always)]
            fn abs(self) -> Self {
                <$float>::abs(self)
            }

            #[inline(always)]
            fn sqrt(self) -> Self {
                <$float>::sqrt(self)
            }

            #[inline(always)]
            fn tag<F: Family>(contents: F::Of<Self>) -> Tagged<F> {
                Tagged::$format(contents)
            }

            #[inline]
            fn normalize(v: Vec3<Self>) -> Vec3<Self> {
                let squared = v.dot(v);
                if squared > 1e-30 && squared < 1e30 {
                    return v / squared.sqrt();
                }
                let largest = v.max_abs();
                if largest == 0.0 {
                    return v;
                }
                let v = v / largest;
                v / v.dot(v).sqrt()
            }
        }
    };
}

float_number!(f32, F32);
float_number!(f64, F64);
