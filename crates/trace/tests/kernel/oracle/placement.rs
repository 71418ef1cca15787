//! What an instance's transform does to a mesh, and whether a mesh is closed.

use std::collections::BTreeMap;

use lantern_math::{Format, Transform};
use num_bigint::BigInt;
use num_traits::Signed;

use super::real::whole;
use super::shapes::{cross, dot};
use crate::world::{Corners, Point};

/// The image of a point, or `None` if it overflows.
pub fn point(format: Format, transform: &Transform<f64>, p: Point) -> Option<Point> {
    let raw = |value: f64| (value * 65536.0) as i128;
    let product = |a, b| (raw(a) * raw(b)).div_euclid(65536);
    let [x, y, z] = transform.rows.map(|[a, b, c, d]| {
        let sum = ((a * p.x + b * p.y) + c * p.z) + d;
        let image = match format {
            Format::F32 => f64::from(sum as f32),
            Format::F64 => sum,
            Format::Q16 => {
                let sum = product(a, p.x) + product(b, p.y) + product(c, p.z) + raw(d);
                f64::from(i32::try_from(sum).ok()?) / 65536.0
            }
        };
        image.is_finite().then_some(image)
    });
    Some(Point::new(x?, y?, z?))
}

/// The images of triangles, corner for corner, or `None` if one overflows.
pub fn triangles(format: Format, by: &Transform<f64>, local: &[Corners]) -> Option<Vec<Corners>> {
    let image = |p| point(format, by, p);
    local.iter().map(|&[a, b, c]| Some([image(a)?, image(b)?, image(c)?])).collect()
}

pub fn is_mirror(transform: &Transform<f64>) -> bool {
    let [x, y, z] = whole(transform.rows.map(|[a, b, c, _]| [a, b, c]));
    dot::<BigInt>(&x, &cross::<BigInt>(&y, &z)).is_negative()
}

/// Whether every edge is run as often in one direction as in the other.
pub fn is_closed(triangles: &[Corners]) -> bool {
    let mut balance = BTreeMap::new();
    for corners in triangles {
        let [a, b, c] = corners.map(|p| p.to_array().map(|value| (value + 0.0).to_bits()));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    balance.values().all(|&count| count == 0)
}

/// The unit normal of the image of a surface whose normal was `local`, from the images of two
/// tangents. It is good to about 2⁻⁴⁰ under a well-conditioned transform.
pub fn normal(transform: &Transform<f64>, local: Point) -> Point {
    let first = local.cross(Point::new(0.3, -0.5, 0.7));
    let [first, second] = [first, local.cross(first)].map(|tangent| transform.vector(tangent));
    first.cross(second).normalize() * if is_mirror(transform) { -1.0 } else { 1.0 }
}
