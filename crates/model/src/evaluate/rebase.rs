//! Chooses the coordinates in which a shape is stored, before it is narrowed to a number format.
//!
//! A file may split a position between vertex and transform in any way: vertices in map
//! coordinates, or in nanometres under a huge scale. Moving that offset and scale across, in `f64`,
//! leaves vertices about as large as they appear in the scene and transforms with coefficients
//! near 1, which every format holds well.

use lantern_math::{Aabb, Format, Number, Transform, Vec3};

use super::frame::Frame;
use crate::{Instance, Shape};

/// The map from a shape's own coordinates to those it is stored in: `(point − origin) ⊙ scale`.
#[derive(Clone, Copy)]
pub(super) struct Rebase {
    pub origin: Vec3<f64>,
    pub scale: Vec3<f64>,
}

impl Rebase {
    /// The coordinates for `shape` that suit `instances`, in a scene with these bounds.
    pub fn choose(
        shape: &Shape,
        instances: &[&Instance],
        frame: &Frame,
        scene: &Aabb,
        format: Format,
    ) -> Self {
        let local = shape.bounds();
        let stretch = instances.iter().fold(Vec3::ZERO, |most, next| widen(most, &next.transform));
        // Only a mesh can be stored stretched.
        let stretch =
            if shape.as_mesh().is_some() { stretch } else { Vec3::splat(stretch.max_abs()) };
        let (origin, size) = if local.is_empty() {
            (Vec3::ZERO, 0.0)
        } else {
            (local.center(), local.size().max_abs())
        };
        // An axis that is squashed flat may have any scale that fits.
        let scale = stretch.map(|k| if k > 0.0 { k * frame.scale } else { 1.0 / (1.0 + size) });
        let centered = Self { origin, scale };

        // A lone instance is better stored about the scene's origin. Shapes with one transform then
        // round alike, so no crack opens between them, and most need no transform at all.
        let [Instance { transform, .. }] = instances else { return centered };
        let Some(inverse) = transform.inverse_linear() else { return centered };
        let offset = frame.origin - transform.translation();
        let aligned = Self { origin: inverse.map(|row| row.dot(offset)), scale };
        // A rotation can make a coordinate √3 times larger. Beyond that it is shear, which costs bits.
        let limit = (2.0 * scene.magnitude().max_abs()).lesser(format.greatest());
        let is_near = |corner| aligned.point(corner).max_abs() <= limit;
        if local.is_empty() || is_near(local.min) && is_near(local.max) {
            aligned
        } else {
            centered
        }
    }

    #[inline]
    pub fn point(&self, point: Vec3<f64>) -> Vec3<f64> {
        (point - self.origin).times(self.scale)
    }

    /// The unit normal in stored coordinates. Zero stays zero.
    #[inline]
    pub fn normal(&self, normal: Vec3<f64>) -> Vec3<f64> {
        normal.zip(self.scale, |component, scale| component / scale).normalize()
    }

    /// The map from stored coordinates to the scene's, for an instance with this world transform.
    pub fn instance(&self, transform: &Transform<f64>, frame: &Frame) -> Transform<f64> {
        let translation = frame.to_scene(transform.point(self.origin));
        let row = |k: usize| {
            let [x, y, z] = [0, 1, 2].map(|j| transform.rows[k][j] * frame.scale / self.scale[j]);
            [x, y, z, translation[k]]
        };
        Transform { rows: [0, 1, 2].map(row) }
    }
}

/// For each axis, the largest coefficient by which a transform multiplies that coordinate.
fn stretch(transform: &Transform<f64>) -> Vec3<f64> {
    Vec3::new(0, 1, 2).map(|axis| transform.linear().map(|row| row[axis]).max_abs())
}

/// On each axis, the larger of `most` and the transform's [`stretch`].
pub(super) fn widen(most: Vec3<f64>, transform: &Transform<f64>) -> Vec3<f64> {
    most.zip(stretch(transform), f64::greater)
}

/// How many times 16 an instance is smaller than the largest, on each axis, up to 3.
///
/// A `Q16` coefficient of 2⁻ⁿ has only 16 − n bits, so each class gets its own copy of the mesh.
pub(super) fn size_class(transform: &Transform<f64>, largest: Vec3<f64>) -> [usize; 3] {
    let class = |own: f64, largest: f64| {
        [16.0, 256.0, 4096.0].iter().filter(|&&k| own * k < largest).count()
    };
    stretch(transform).zip(largest, class).to_array()
}
