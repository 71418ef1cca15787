//! The arithmetic under Lantern. Every operation here gives the same bits on every platform.
//!
//! Geometry is stored in a [`Number`]: `f32`, `f64` or [`Q16`]. All three embed exactly in `f64`.
//! A formula written once over [`Ring`] can be evaluated quickly with an error bound
//! ([`Bounded`]) or without error ([`Exact`]), and a [`Format`] rounds either result once.

#![forbid(unsafe_code)]

mod aabb;
mod bounded;
mod double;
mod exact;
mod format;
mod number;
mod q16;
mod random;
mod tagged;
mod transform;
mod vector;

pub use aabb::Aabb;
pub use bounded::{Bounded, Precision};
pub use double::Double;
pub use exact::Exact;
pub use format::{Format, pow2};
pub use number::Number;
pub use q16::Q16;
pub use random::SplitMix64;
pub use tagged::{Family, Tagged};
pub use transform::Transform;
pub use vector::{Ring, Vec3};
