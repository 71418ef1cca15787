//! Affine transforms.

use std::cmp::Ordering;
use std::ops::Mul;

use crate::{Exact, Format, Number, Vec3};

/// An affine map: the top three rows of a 4×4 matrix that acts on column vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform<N> {
    /// Each row's three linear coefficients, then its translation.
    pub rows: [[N; 4]; 3],
}

impl<N: Number> Transform<N> {
    /// The map that changes nothing.
    pub const IDENTITY: Self = Self::scale(Vec3::splat(N::ONE));

    /// A scaling about the origin.
    pub const fn scale(by: Vec3<N>) -> Self {
        let o = N::ZERO;
        Self { rows: [[by.x, o, o, o], [o, by.y, o, o], [o, o, by.z, o]] }
    }

    /// A translation.
    pub const fn translate(by: Vec3<N>) -> Self {
        let (o, l) = (N::ZERO, N::ONE);
        Self { rows: [[l, o, o, by.x], [o, l, o, by.y], [o, o, l, by.z]] }
    }

    /// Applies `f` to each coefficient.
    #[inline]
    pub fn map<M>(&self, f: impl Fn(N) -> M) -> Transform<M> {
        let row = |[a, b, c, d]: [N; 4]| [f(a), f(b), f(c), f(d)];
        Transform { rows: [row(self.rows[0]), row(self.rows[1]), row(self.rows[2])] }
    }

    /// The image of a point, which defines the vertices of an instance.
    ///
    /// Each row gives `((m0·x + m1·y) + m2·z) + m3`. For floats that is computed in `f64` and then
    /// rounded; for `Q16` each product floors. Overflow is as in [`Number::from_f64`].
    #[inline]
    pub fn point(&self, p: Vec3<N>) -> Vec3<N> {
        Vec3::from_f64(self.map(N::to_f64).point_in(N::FORMAT, p.to_f64()))
    }

    /// The image of a direction, which ignores the translation.
    #[inline]
    pub fn vector(&self, v: Vec3<N>) -> Vec3<N> {
        self.linear().map(|row| row.dot(v))
    }

    /// The rows of the linear part.
    #[inline]
    pub fn linear(&self) -> Vec3<Vec3<N>> {
        Vec3::from(self.rows).map(|[x, y, z, _]| Vec3::new(x, y, z))
    }

    /// The image of the origin.
    #[inline]
    pub fn translation(&self) -> Vec3<N> {
        Vec3::from(self.rows).map(|row| row[3])
    }

    /// Whether the determinant is negative, decided exactly.
    pub fn is_mirror(&self) -> bool {
        self.orientation().is_lt()
    }

    /// How the determinant compares with zero, decided exactly.
    pub fn orientation(&self) -> Ordering {
        let rows = self.linear().map(Vec3::to_f64);
        let sign = determinant(rows.map(|row| row.map(crate::Bounded::<f64>::from))).sign();
        sign.unwrap_or_else(|| determinant(rows.map(|row| row.map(Exact::from))).sign())
    }
}

impl Transform<f64> {
    /// A rotation by the quaternion `[x, y, z, w]`, which may have any non-zero length.
    pub fn rotate([x, y, z, w]: [f64; 4]) -> Self {
        let s = 2.0 / (x * x + y * y + z * z + w * w);
        let rows = [
            [1.0 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w), 0.0],
            [s * (x * y + z * w), 1.0 - s * (x * x + z * z), s * (y * z - x * w), 0.0],
            [s * (x * z - y * w), s * (y * z + x * w), 1.0 - s * (x * x + y * y), 0.0],
        ];
        Self { rows }
    }

    /// [`Transform::point`] for a transform and point of `format`, held as `f64`. A result that
    /// overflows is one that `format` does not [hold](Format::holds).
    #[inline(always)]
    pub fn point_in(&self, format: Format, p: Vec3<f64>) -> Vec3<f64> {
        let rows = Vec3::from(self.rows);
        if format == Format::Q16 {
            let raw = |value: f64| (value * 65536.0) as i64;
            let product = |a, b| (raw(a) * raw(b)) >> 16;
            let sum = |[a, b, c, d]: [f64; 4]| {
                product(a, p.x) + product(b, p.y) + product(c, p.z) + raw(d)
            };
            rows.map(|row| sum(row) as f64 / 65536.0)
        } else {
            rows.map(|[a, b, c, d]| format.nearest(a * p.x + b * p.y + c * p.z + d))
        }
    }

    /// The rows of the inverse of the linear part, by cofactors, or `None` if they are not finite.
    pub fn inverse_linear(&self) -> Option<Vec3<Vec3<f64>>> {
        let size = self.linear().map(Vec3::max_abs).max_abs();
        let rows = self.linear().map(|row| row / size);
        let (cofactors, det) = (rows.cofactors(), determinant(rows));
        let inverse = Vec3::new(0, 1, 2).map(|k| cofactors.map(|row| row[k]) / det / size);
        (inverse.x.is_finite() && inverse.y.is_finite() && inverse.z.is_finite()).then_some(inverse)
    }
}

impl<T: crate::Ring> Vec3<Vec3<T>> {
    /// The cofactors of the matrix with these rows: its inverse transpose times its determinant.
    #[inline]
    pub fn cofactors(self) -> Self {
        let Self { x, y, z } = self;
        Vec3::new(y.clone().cross(z.clone()), z.cross(x.clone()), x.cross(y))
    }
}

fn determinant<T: crate::Ring>(rows: Vec3<Vec3<T>>) -> T {
    rows.x.dot(rows.y.cross(rows.z))
}

/// `a * b` applies `b` first.
impl Mul for Transform<f64> {
    type Output = Self;

    fn mul(self, first: Self) -> Self {
        let [x, y, z] = first.rows;
        let row = |[a, b, c, d]: [f64; 4]| {
            let [p, q, r, s] = [0, 1, 2, 3].map(|k| a * x[k] + b * y[k] + c * z[k]);
            [p, q, r, s + d]
        };
        Self { rows: self.rows.map(row) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Q16;

    #[test]
    fn a_product_applies_its_right_factor_first() {
        let quarter_turn_about_z = Transform::rotate([0.0, 0.0, 1.0, 1.0]);
        let both = Transform::translate(Vec3::new(10.0, 0.0, 0.0)) * quarter_turn_about_z;
        assert_eq!(both.point(Vec3::new(1.0, 2.0, 3.0)), Vec3::new(8.0, 1.0, 3.0));
    }

    #[test]
    fn fixed_point_products_floor_one_by_one() {
        let half = Q16::from_f64(0.5);
        let transform = Transform { rows: [[half, half, half, Q16::ZERO]; 3] };
        assert_eq!(transform.point(Vec3::new(1, 1, -1).map(Q16::from_raw)).x.raw(), -1);
    }

    #[test]
    fn a_determinant_too_small_for_f64_keeps_its_sign() {
        assert!(Transform::scale(Vec3::new(1e-200, 1e-200, -1e-200)).is_mirror());
        assert!(!Transform::scale(Vec3::new(-1.0, 0.0, 1.0)).is_mirror());
    }
}
