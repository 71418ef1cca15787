//! Starting a ray on a surface without hitting it again.

use lantern_math::{Exact, Format, Number, Q16, Vec3, pow2};

use super::surface::Surface;
use crate::geometry::Primitive;
use crate::ray::WideRay;
use crate::shape::Triangle;

/// How far `a + (u·(b − a) + v·(c − a))` and the step added to it can be from their true values in
/// `f64`, relative to the largest coordinate m. An edge is at most 2m long, so with u + v ≤ 1 each
/// of three operations on edges errs by 2m·2⁻⁵³ at most and each of two on points by m·2⁻⁵³: 8 on
/// each axis, and 8√3 < 16 along the normal.
const POSITION_ERROR: f64 = pow2(-49);

/// A step of this much of the primitive's size lets the `f64` stage, whose bound is 2⁻⁴⁹ of it,
/// see that the new ray starts clear. Only speed depends on it.
const CLEARANCE: f64 = pow2(-44);

/// A normal is within 2⁻³⁰ of the truth, which matters for components that come out smaller.
const NORMAL_ERROR: f64 = pow2(-29);

/// The position and the step each round by half a raw unit on each axis: √3 in all.
const FIXED_STEP: f64 = 2.0 * pow2(-16);

/// The ray that leaves `position` along `direction`, from the side that `direction` points to.
pub(crate) fn spawn(
    surface: &Surface,
    position: Vec3<f64>,
    normal: Vec3<f64>,
    direction: Vec3<f64>,
) -> WideRay {
    let Surface { geometry, contact, .. } = *surface;
    let format = surface.ray.format;
    let mut ray =
        WideRay { origin: position, direction, t_min: 0.0, t_max: f64::INFINITY, ..surface.ray };
    if !ray.can_hit() {
        return ray;
    }
    let primitive = surface.primitive;
    let side = match primitive {
        Primitive::Triangle(triangle) if geometry.is_mirrored(contact.inst_id) => {
            triangle.side_of(direction).reverse()
        }
        Primitive::Triangle(triangle) => triangle.side_of(direction),
        Primitive::Plane(plane) => {
            let local = geometry.local_ray(contact.inst_id, &ray).unwrap_or(ray);
            plane.distance::<Exact>(&local).denominator.sign()
        }
        Primitive::Sphere(_) => normal.map(Exact::from).dot(direction.map(Exact::from)).sign(),
    };
    let is_outward = if side.is_eq() { contact.front_face } else { side.is_gt() };
    let normal = if is_outward { normal } else { -normal };
    let stepped = if format == Format::Q16 {
        position + Vec3::<Q16>::from_f64(normal * FIXED_STEP).to_f64()
    } else {
        (position + normal * step(surface, primitive, position, normal)).map(|x| format.nearest(x))
    };
    let lowest = if format == Format::Q16 { Q16::MIN.to_f64() } else { -format.greatest() };
    ray.origin = stepped.map(|x| x.greater(lowest).lesser(format.greatest()));

    // The bound is proven for triangles with room to step. Elsewhere, check, and skip a return.
    if !matches!(primitive, Primitive::Triangle(_)) || ray.origin != stepped {
        let may_reach_far_side = matches!(primitive, Primitive::Sphere(_)) && !is_outward;
        for hit in geometry.hits(&ray, contact.inst_id, contact.prim_id) {
            if hit.front_face || !may_reach_far_side {
                ray.t_min = hit.t;
            }
        }
    }
    ray
}

/// The distance along the normal that puts a float origin on that side after it is rounded: the
/// format's spacing on each axis, which is twice its rounding, as seen along the normal, plus the
/// error of the position.
fn step(surface: &Surface, primitive: &Primitive, position: Vec3<f64>, normal: Vec3<f64>) -> f64 {
    let spacing = position.map(|x| surface.ray.format.spacing(x.abs()));
    let rounding = spacing.dot(normal.map(|n| n.abs() + NORMAL_ERROR)) + 8.0 * Format::F64.least();
    let (magnitude, half_size) = match *primitive {
        Primitive::Triangle(Triangle { a, b, c }) => (
            a.max_abs().greater(b.max_abs()).greater(c.max_abs()),
            (b * 0.5 - a * 0.5).max_abs().greater((c * 0.5 - a * 0.5).max_abs()),
        ),
        Primitive::Sphere(sphere) => {
            let bounds = surface.geometry.sphere_bounds(surface.contact.inst_id, &sphere);
            (bounds.magnitude().max_abs(), (bounds.max - bounds.center()).max_abs())
        }
        Primitive::Plane(_) => (position.max_abs(), position.max_abs() * 0.5),
    };
    rounding + magnitude * POSITION_ERROR + half_size * (2.0 * CLEARANCE)
}
