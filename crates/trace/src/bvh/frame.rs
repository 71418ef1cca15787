//! A tree's own `f32` coordinates.

use std::ops::{Add, Mul};

use lantern_math::{Aabb, Number, Vec3, pow2};

use crate::simd::xyz;

/// A tree's coordinates are at most this in magnitude. Products of three of them are far from
/// overflow, and details 2⁻⁵⁰ of the whole are far from underflow.
pub(crate) const RADIUS: f64 = pow2(20);

/// The least pad of any ray, which stands for everything lost to underflow and for the floor on
/// a direction's components.
pub(crate) const LEAST_PAD: f64 = pow2(-28);

/// The unit roundoff of `f32`, in which the filter's bounds are counted.
pub(crate) const ROUNDOFF: f32 = pow2(-24) as f32;

/// Tree coordinates are `(p − origin) · scale`.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    pub origin: Vec3<f64>,
    /// A power of two.
    pub scale: f64,
}

impl Frame {
    /// The frame for `count` things within `bounds`, of which `place` locates one.
    ///
    /// `f32` is densest near zero, so the origin goes where most things are. It stays at zero if
    /// that is near enough, because `f32` vertices then enter the tree unchanged.
    pub fn fit(bounds: &Aabb, count: usize, place: impl Fn(usize) -> Aabb) -> Self {
        const SAMPLES: usize = 31;
        let taken = count.min(SAMPLES);
        let mut origin = Vec3::ZERO;
        if bounds.magnitude().max_abs() < pow2(1000) {
            let samples: Vec<Aabb> = (0..taken).map(|k| place(k * (count / taken))).collect();
            let median = |key: &dyn Fn(&Aabb) -> f64| {
                let mut keys: Vec<f64> = samples.iter().map(key).collect();
                *keys.select_nth_unstable_by(taken / 2, f64::total_cmp).1
            };
            let middle = Vec3::new(0, 1, 2).map(|axis| median(&|sample| sample.min[axis]));
            let spread =
                median(&|sample| (sample.min - middle).max_abs() + sample.size().max_abs());
            origin = middle.map(|value| if value.abs() > 16.0 * spread { value } else { 0.0 });
        }
        let reach = (bounds.min - origin).max_abs().greater((bounds.max - origin).max_abs());
        let exponent = libm::frexp(reach.greater(pow2(-980))).1;
        Self { origin, scale: libm::scalbn(RADIUS, -exponent) }
    }

    #[inline(always)]
    pub fn enter(&self, p: Vec3<f64>) -> Vec3<f64> {
        (p - self.origin) * self.scale
    }

    /// A point in tree coordinates, with a fourth lane for SIMD.
    #[inline(always)]
    pub fn narrow(&self, p: Vec3<f64>) -> [f32; 4] {
        let Vec3 { x, y, z } = self.enter(p);
        [x as f32, y as f32, z as f32, 0.0]
    }

    /// The inverse of [`Frame::narrow`], wherever that lost nothing.
    #[inline(always)]
    pub fn leave(&self, p: Vec3<f32>) -> Vec3<f64> {
        xyz!(k => self.leave_axis(k, f64::from(p[k]))).into()
    }

    /// One coordinate of [`Frame::leave`], or a vector of them.
    #[inline(always)]
    pub fn leave_axis<T: Mul<f64, Output = T> + Add<f64, Output = T>>(
        &self,
        axis: usize,
        value: T,
    ) -> T {
        value * (1.0 / self.scale) + self.origin[axis]
    }
}
