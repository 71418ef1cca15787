//! Why geometry was refused.

use lantern_math::Format;

/// Why geometry was refused. Each error names the offending element by its index, from 0.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error("{element} {index} has a value that is not finite")]
    NotFinite { element: &'static str, index: usize },
    #[error("triangle {triangle} uses vertex {vertex}, but there are only {vertices} vertices")]
    NoSuchVertex { triangle: usize, vertex: u32, vertices: usize },
    #[error("there are {found} {attribute} for {vertices} vertices; give one for each vertex")]
    AttributeCount { attribute: &'static str, found: usize, vertices: usize },
    #[error("sphere {sphere} has a negative radius")]
    NegativeRadius { sphere: usize },
    #[error("instance {instance} uses a prototype that was added to another builder")]
    NoSuchPrototype { instance: usize },
    #[error(
        "{element} {index} of instance {instance} overflows {format} under its transform; \
         scale it down or use a wider number format"
    )]
    Overflow { instance: usize, element: &'static str, index: usize, format: Format },
    #[error("there are {found} {elements}, and the limit is {limit}")]
    TooLarge { elements: &'static str, found: usize, limit: usize },
}

/// The most primitives in a prototype and the most instances in a scene: 2²⁸.
pub(crate) const MAX_ELEMENTS: usize = 1 << 28;

impl Error {
    pub(crate) fn check_count(elements: &'static str, found: usize) -> Result<(), Self> {
        if found > MAX_ELEMENTS {
            return Err(Self::TooLarge { elements, found, limit: MAX_ELEMENTS });
        }
        Ok(())
    }

    pub(crate) fn check_finite<T>(
        element: &'static str,
        values: &[T],
        is_finite: impl Fn(&T) -> bool,
    ) -> Result<(), Self> {
        match values.iter().position(|value| !is_finite(value)) {
            Some(index) => Err(Self::NotFinite { element, index }),
            None => Ok(()),
        }
    }
}
