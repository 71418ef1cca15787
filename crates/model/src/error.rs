//! What can be wrong with a model.

/// Why something cannot be added to a model, or a model cannot be evaluated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape or image breaks a rule of its type. The text names the offending element.
    #[error("{0}")]
    Invalid(String),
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
