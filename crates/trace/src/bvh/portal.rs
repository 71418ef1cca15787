//! An instance's box in the world, and the way from there into its prototype's tree.

use lantern_math::{Aabb, Format, Number, Transform, Vec3, pow2};

use super::blueprint::Blueprint;
use super::frame::{Frame, LEAST_PAD, RADIUS, ROUNDOFF};
use super::layout::{Link, Portal};

/// An instance's box is that of this many transformed boxes, which for a rotated prototype is much
/// tighter than that of one.
const COVER_BOXES: usize = 16;

/// Traversal's pad is the same on all axes, so a transform that stretches one direction more than
/// this against another would make it too coarse.
const CONDITION_LIMIT: f64 = 1024.0;

/// How nearly `A · inverse` must be the identity. Times the condition limit, that bounds the
/// inverse's relative error by a sixteenth of an `f32` roundoff.
const RESIDUAL_LIMIT: f64 = pow2(-38);

/// The filter stays finite up to this gain, which is about the scene's size over the instance's.
const GAIN_LIMIT: f64 = pow2(30);

/// Boxes that together hold a prototype, for placing its instances.
pub(super) struct Cover {
    frame: Frame,
    /// Centres, then half sizes, by axis, in tree coordinates.
    centers: [[f64; COVER_BOXES]; 3],
    reaches: [[f64; COVER_BOXES]; 3],
    /// The largest magnitude on each axis, in the prototype's coordinates.
    magnitude: Vec3<f64>,
}

impl Cover {
    pub fn of(tree: &Blueprint) -> Self {
        let boxes = tree.root.cover(COVER_BOXES);
        let column = |value: fn(Aabb) -> Vec3<f64>| {
            [0, 1, 2]
                .map(|axis| std::array::from_fn(|k| value(boxes[k % boxes.len()].to_aabb())[axis]))
        };
        let reach = tree.root.bounds.to_aabb().magnitude().map(|value| value + LEAST_PAD);
        Self {
            frame: tree.frame,
            centers: column(|part| part.center()),
            reaches: column(|part| part.size().map(|size| size * 0.5 + LEAST_PAD)),
            magnitude: reach / tree.frame.scale + tree.frame.origin.map(f64::abs),
        }
    }

    /// A box around the prototype's vertices after the transform has rounded them to `format`.
    pub fn bounds(&self, transform: &Transform<f64>, format: Format) -> Aabb {
        let extent = transform.linear().map(|row| {
            let (mut low, mut high) = (f64::INFINITY, f64::NEG_INFINITY);
            let column = |rows: &[[f64; COVER_BOXES]; 3], k: usize| {
                Vec3::new(rows[0][k], rows[1][k], rows[2][k])
            };
            for k in 0..COVER_BOXES {
                let center = row.dot(column(&self.centers, k));
                let reach = row.map(f64::abs).dot(column(&self.reaches, k));
                (low, high) = (low.lesser(center - reach), high.greater(center + reach));
            }
            // An overflow above may have left a NaN, which the comparisons drop.
            if (row * RADIUS * 4.0).sum_abs().is_finite() { [low, high] } else { [f64::NAN; 2] }
        });
        let pivot = transform.point_in(Format::F64, self.frame.origin);
        let rounding = Vec3::splat(self.rounding(transform, format));
        let [low, high] = [0, 1].map(|end| extent.map(|ends| ends[end] / self.frame.scale) + pivot);
        Aabb { min: low - rounding, max: high + rounding }
    }

    /// How far a transformed vertex can be from the true image of the original, on any axis.
    ///
    /// A float is rounded once, after six `f64` operations; the second term is 16 roundoffs of
    /// `f64`, which also covers those of the box and the pivot. `Q16` floors three products.
    fn rounding(&self, transform: &Transform<f64>, format: Format) -> f64 {
        let terms = transform.linear().map(|row| row.times(self.magnitude).sum_abs());
        let largest = (terms + transform.translation().map(f64::abs)).max_abs();
        let last = if format == Format::Q16 {
            3.0 * format.least()
        } else {
            0.5 * format.spacing(largest)
        };
        last + largest * pow2(-49) + 8.0 * Format::F64.least()
    }

    /// The portal of an instance whose transform is [tame](is_tame), in the tree with frame `outer`.
    pub fn portal(
        &self,
        transform: &Transform<f64>,
        format: Format,
        outer: &Frame,
        root: Link,
        mask: u32,
    ) -> Portal {
        let matrix = transform
            .inverse_linear()
            .map(|rows| rows.map(|row| row * (self.frame.scale / outer.scale)));
        let pivot = outer.enter(transform.point_in(Format::F64, self.frame.origin));
        let radius = norm(transform.linear()) * RADIUS * (outer.scale / self.frame.scale);
        if let Some(matrix) =
            matrix.filter(|rows| rows.to_array().iter().all(|row| row.is_finite()))
        {
            // The rounded direction strays by 5 roundoffs of the way that the ray has come. The
            // filter counts the way to the pivot, and this counts the rest.
            let gain = norm(matrix) * (1.0 + pow2(-16));
            let stray = 6.0 * f64::from(ROUNDOFF) * radius;
            let slack = gain * (self.rounding(transform, format) * outer.scale + stray) + LEAST_PAD;
            let is_bounded =
                (pow2(-60)..=GAIN_LIMIT).contains(&gain) && pivot.sum_abs() <= 128.0 * RADIUS;
            if is_bounded && slack < RADIUS {
                let narrow = |v: Vec3<f64>| Vec3::<f32>::from_f64(v).to_array();
                let (matrix, pivot) = (matrix.map(narrow).to_array(), narrow(pivot));
                return Portal {
                    matrix,
                    pivot,
                    gain: gain as f32,
                    slack: slack as f32,
                    root,
                    mask,
                };
            }
        }
        // Every ray becomes the origin with a pad larger than the tree, so nothing is rejected.
        Portal {
            matrix: [[0.0; 3]; 3],
            pivot: [0.0; 3],
            gain: 0.0,
            slack: 4.0 * RADIUS as f32,
            root,
            mask,
        }
    }
}

/// Whether rays can be taken through the transform's inverse without losing the filter's edge.
pub(super) fn is_tame(transform: &Transform<f64>) -> bool {
    let (rows, Some(inverse)) = (transform.linear(), transform.inverse_linear()) else {
        return false;
    };
    let residual = rows.zip(Transform::IDENTITY.linear(), |row, unit| {
        inverse.x * row.x + inverse.y * row.y + inverse.z * row.z - unit
    });
    norm(rows) * norm(inverse) <= CONDITION_LIMIT && norm(residual) <= RESIDUAL_LIMIT
}

/// The most that a matrix can magnify the largest component of a vector.
fn norm(rows: Vec3<Vec3<f64>>) -> f64 {
    rows.map(Vec3::sum_abs).max_abs()
}
