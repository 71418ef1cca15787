//! The order of hits along a ray.

use std::cmp::Ordering;

use lantern_math::Exact;

use crate::contact::Contact;
use crate::geometry::{Geometry, Primitive};
use crate::ray::WideRay;
use crate::shape::Quotient;

/// Least true `t` first; then front faces, then the lowest instance, then the lowest primitive.
#[inline]
pub(crate) fn compare(
    geometry: &Geometry,
    ray: &WideRay,
    a: &Contact<f64>,
    b: &Contact<f64>,
) -> Ordering {
    compare_distance(geometry, ray, a, b).then_with(|| rank(a).cmp(&rank(b)))
}

/// What decides a true tie.
#[inline(always)]
pub(crate) fn rank(hit: &Contact<f64>) -> impl Ord {
    (!hit.front_face, hit.inst_id, hit.prim_id)
}

/// The order of true `t`. Rounding keeps it, so only equal reported values need a closer look.
#[inline]
pub(crate) fn compare_distance(
    geometry: &Geometry,
    ray: &WideRay,
    a: &Contact<f64>,
    b: &Contact<f64>,
) -> Ordering {
    a.t.total_cmp(&b.t).then_with(|| compare_close(geometry, ray, a, b))
}

fn compare_close(
    geometry: &Geometry,
    ray: &WideRay,
    a: &Contact<f64>,
    b: &Contact<f64>,
) -> Ordering {
    if (a.inst_id, a.prim_id) == (b.inst_id, b.prim_id) {
        return Ordering::Equal;
    }
    let [first, second] = [a, b].map(|hit| geometry.primitive(hit.inst_id, hit.prim_id));
    if let (Primitive::Triangle(first), Primitive::Triangle(second)) = (first, second)
        && first == second
    {
        return Ordering::Equal;
    }
    let distance = |primitive, hit: &Contact<f64>| match primitive {
        Primitive::Triangle(triangle) => triangle.distance(ray.origin, ray.direction),
        Primitive::Plane(plane) => {
            plane.distance(&geometry.local_ray(hit.inst_id, ray).unwrap_or(*ray))
        }
        Primitive::Sphere(_) => {
            Quotient { numerator: Exact::from(hit.t), denominator: Exact::from(1.0) }
        }
    };
    distance(first, a).compare(&distance(second, b))
}
