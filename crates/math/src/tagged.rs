//! Moves a number format from the type system into a value, so that one compiled routine can
//! serve all three.

use crate::{Format, Number, Q16};

/// A type that is generic over the number format, such as "a slice of rays".
pub trait Family {
    /// The member of the family for format `N`.
    type Of<N: Number>;
}

/// A member of `F` in any format. [`Number::tag`] makes one and [`untag!`](crate::untag) opens it.
#[expect(missing_docs, reason = "the variants are those of `Format`")]
pub enum Tagged<F: Family> {
    F32(F::Of<f32>),
    F64(F::Of<f64>),
    Q16(F::Of<Q16>),
}

impl<F: Family> Tagged<F> {
    /// The format of the contents.
    #[inline(always)]
    pub fn format(&self) -> Format {
        match self {
            Self::F32(_) => Format::F32,
            Self::F64(_) => Format::F64,
            Self::Q16(_) => Format::Q16,
        }
    }
}

/// `untag!(tagged, contents => expression)` evaluates the expression in the contents' own format.
#[macro_export]
macro_rules! untag {
    ($tagged:expr, $contents:pat => $body:expr) => {
        match $tagged {
            $crate::Tagged::F32($contents) => $body,
            $crate::Tagged::F64($contents) => $body,
            $crate::Tagged::Q16($contents) => $body,
        }
    };
}
