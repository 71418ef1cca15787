//! The side on which a ray's line passes an edge, decided exactly.
//!
//! Rays along a grid's axes run exactly through its vertices and edges, where an error bound alone
//! can never tell. So this also recognises the cases in which `f64` makes no error at all.

use std::cmp::Ordering;

use lantern_math::{Double, Exact, Vec3, pow2};

use crate::ray::WideRay;

/// A term passes through seven roundings of 2⁻⁵³: two differences, two products and three sums.
const TERM_ERROR: f64 = pow2(-50);

/// A product of three factors between this and its reciprocal, or of their roundings, is normal.
const LIMIT: f64 = pow2(250);

/// From one corner of a triangle to the next.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub from: Vec3<f64>,
    pub to: Vec3<f64>,
}

impl Edge {
    /// The sign of `direction · (from − origin) × (to − origin)`, which is that of the opposite
    /// corner's weight times the triangle's determinant.
    #[inline]
    pub fn side(&self, ray: &WideRay) -> Ordering {
        self.quick_side(ray).unwrap_or_else(|| {
            let away = |corner: Vec3<f64>| corner.map(Exact::from) - ray.origin.map(Exact::from);
            ray.direction.map(Exact::from).dot(away(self.from).cross(away(self.to))).sign()
        })
    }

    /// [`Edge::side`] after the origin has moved by (ε, ε², ε³).
    pub fn shifted_side(&self, ray: &WideRay) -> Ordering {
        self.side(ray).then_with(|| {
            let along = self.to.map(Exact::from) - self.from.map(Exact::from);
            let gradient = ray.direction.map(Exact::from).cross(along).map(|slope| slope.sign());
            gradient.x.then(gradient.y).then(gradient.z)
        })
    }

    #[inline(always)]
    fn quick_side(&self, ray: &WideRay) -> Option<Ordering> {
        let (p, q, d) = (self.from - ray.origin, self.to - ray.origin, ray.direction);
        let is_tame = |x: f64| (x == 0.0) | (x.abs() > 1.0 / LIMIT) & (x.abs() < LIMIT);
        // Exact differences of 24 bits have exact products.
        let is_short = |corner: f64, origin: f64| {
            (Double::from(corner) - Double::from(origin))
                .as_f64()
                .is_some_and(|x| f64::from(x as f32) == x)
        };
        let (mut sum, mut size, mut is_sound) = (0.0, 0.0, true);
        for axis in 0..3 {
            let (j, k) = ((axis + 1) % 3, (axis + 2) % 3);
            is_sound &= is_tame(p[axis]) & is_tame(q[axis]) & is_tame(d[axis]);
            let (left, right) = (p[j] * q[k], p[k] * q[j]);
            let cancels = left == right
                && d[axis] != 0.0
                && [j, k].iter().all(|&i| {
                    is_short(self.from[i], ray.origin[i]) && is_short(self.to[i], ray.origin[i])
                });
            if !cancels {
                sum += d[axis] * (left - right);
                size += d[axis].abs() * (left.abs() + right.abs());
            }
        }
        (is_sound && (size == 0.0 || sum.abs() > size * TERM_ERROR))
            .then(|| (sum + 0.0).total_cmp(&0.0))
    }
}
