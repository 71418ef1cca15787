//! Rays, as callers give them and as the kernel holds them.

use std::marker::PhantomData;

use lantern_math::{Family, Format, Number, Tagged, Vec3, untag};

/// The points `origin + t·direction` for `t` in `(t_min, t_max]`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Ray<R> {
    /// Where `t` is 0.
    pub origin: Vec3<R>,
    /// Any non-zero length, which is the unit of `t`.
    pub direction: Vec3<R>,
    /// Hits need a greater `t`. A negative value means 0.
    pub t_min: R,
    /// Hits need this `t` or less.
    pub t_max: R,
    /// The ray sees an instance whose mask shares a bit with this one.
    pub mask: u32,
}

/// Why a ray can hit nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum RayFault {
    #[error("the origin is not finite")]
    Origin,
    #[error("the direction is not finite")]
    Direction,
    #[error("the direction is zero")]
    ZeroDirection,
    #[error("t_min or t_max is NaN")]
    Range,
}

/// Rays of this format can be cast at a scene of `N`: the same format, or the other float.
pub trait CastsAt<N: Number>: Number {}
impl<N: Number> CastsAt<N> for N {}
impl CastsAt<f32> for f64 {}
impl CastsAt<f64> for f32 {}

impl<R: Number> Ray<R> {
    /// The ray with range `(0, ∞]` that sees every instance.
    #[inline]
    pub fn new(origin: Vec3<R>, direction: Vec3<R>) -> Self {
        Self { origin, direction, t_min: R::ZERO, t_max: R::INFINITY, mask: u32::MAX }
    }

    /// This ray with the range `(t_min, t_max]`.
    #[inline]
    pub fn with_range(self, t_min: R, t_max: R) -> Self {
        Self { t_min, t_max, ..self }
    }

    /// This ray with another mask.
    #[inline]
    pub fn with_mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// What is wrong with this ray, if anything. Queries treat such a ray as a miss.
    #[inline]
    pub fn fault(&self) -> Option<RayFault> {
        if !self.origin.is_finite() {
            Some(RayFault::Origin)
        } else if !self.direction.is_finite() {
            Some(RayFault::Direction)
        } else if self.direction == Vec3::ZERO {
            Some(RayFault::ZeroDirection)
        } else {
            self.t_min.partial_cmp(&self.t_max).is_none().then_some(RayFault::Range)
        }
    }

    #[inline(always)]
    pub(crate) fn widen(&self) -> WideRay {
        WideRay {
            origin: self.origin.to_f64(),
            direction: self.direction.to_f64(),
            t_min: self.t_min.to_f64(),
            t_max: self.t_max.to_f64(),
            mask: self.mask,
            format: R::FORMAT,
        }
    }
}

/// A ray of any format, held exactly in `f64`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WideRay {
    pub origin: Vec3<f64>,
    pub direction: Vec3<f64>,
    pub t_min: f64,
    pub t_max: f64,
    pub mask: u32,
    /// The format that `t` is rounded to.
    pub format: Format,
}

impl WideRay {
    /// Whether the ray has no [`RayFault`] and a range that is not empty.
    #[inline(always)]
    pub fn can_hit(&self) -> bool {
        let has_length = self.direction.sum_abs() > 0.0;
        let has_range = (self.t_min < self.t_max) & (self.t_max > 0.0);
        self.origin.is_finite() & self.direction.is_finite() & has_length & has_range
    }

    /// The `t` to report for a positive true value that rounds to `rounded`, if it is in range.
    #[inline(always)]
    pub fn report(&self, rounded: f64) -> Option<f64> {
        Some(self.raise(rounded)).filter(|&t| self.is_in_range(t))
    }

    /// A positive true value is never reported as zero.
    #[inline(always)]
    pub fn raise(&self, rounded: f64) -> f64 {
        rounded.greater(self.format.least())
    }

    #[inline(always)]
    pub fn is_in_range(&self, t: f64) -> bool {
        (t > self.t_min) & (t <= self.t_max) & (t <= self.format.greatest())
    }
}

pub(crate) struct RaySlices<'a>(PhantomData<&'a ()>);

impl<'a> Family for RaySlices<'a> {
    type Of<N: Number> = &'a [Ray<N>];
}

/// A caller's rays, in any format.
pub(crate) struct Rays<'a>(pub Tagged<RaySlices<'a>>);

impl<'a> Rays<'a> {
    #[inline(always)]
    pub fn new<R: Number>(rays: &'a [Ray<R>]) -> Self {
        Self(R::tag(rays))
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        untag!(&self.0, rays => rays.len())
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> WideRay {
        untag!(&self.0, rays => rays[index as usize].widen())
    }
}
