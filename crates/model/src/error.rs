//! What can be wrong with a model.

use lantern_math::{Aabb, Format};

/// Why something cannot be added to a model, or a model cannot be evaluated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value breaks a rule of its type, or does not fit a format. The text names the element.
    #[error("{0}")]
    Invalid(String),
    /// The model, as placed, reaches beyond the range of a number format.
    #[error(
        "the model reaches from {:?} to {:?}, but {format} ends at ±{}; \
         scale it down or use a wider number format",
        bounds.min.to_array(),
        bounds.max.to_array(),
        range_end(*format)
    )]
    OutOfRange {
        /// The format that was asked for.
        format: Format,
        /// The model's extent in the scene's coordinates.
        bounds: Aabb,
    },
    /// The scene could not be built.
    #[error(transparent)]
    Scene(#[from] lantern_trace::Error),
}

/// The magnitude at which a format ends, for messages.
pub(crate) fn range_end(format: Format) -> String {
    let end = format.greatest();
    if format == Format::Q16 { format!("{end:.0}") } else { format!("{end:.1e}") }
}

/// Returns [`Error::Invalid`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Error::Invalid(format!($($message)+)));
        }
    };
}

pub(crate) use require;
