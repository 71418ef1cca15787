//! Axis-aligned boxes.

use crate::{Number, Vec3};

/// The points between two corners, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The least coordinate on each axis.
    pub min: Vec3<f64>,
    /// The greatest coordinate on each axis.
    pub max: Vec3<f64>,
}

impl Aabb {
    /// The box that holds nothing.
    pub const EMPTY: Self =
        Self { min: Vec3::splat(f64::INFINITY), max: Vec3::splat(f64::NEG_INFINITY) };

    /// The least box that holds `points`.
    #[inline]
    pub fn of(points: impl IntoIterator<Item = Vec3<f64>>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, p| all.union(Self { min: p, max: p }))
    }

    /// The box that reaches `reach` from `center` on each axis.
    #[inline]
    pub fn around(center: Vec3<f64>, reach: Vec3<f64>) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.zip(other.min, f64::lesser),
            max: self.max.zip(other.max, f64::greater),
        }
    }

    /// Whether the box holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    /// Whether both corners are finite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    /// The middle.
    #[inline]
    pub fn center(&self) -> Vec3<f64> {
        self.min * 0.5 + self.max * 0.5
    }

    /// The length of each side.
    #[inline]
    pub fn size(&self) -> Vec3<f64> {
        self.max - self.min
    }

    /// The greatest magnitude of a coordinate on each axis.
    #[inline]
    pub fn magnitude(&self) -> Vec3<f64> {
        self.min.zip(self.max, |low, high| low.abs().greater(high.abs()))
    }
}
