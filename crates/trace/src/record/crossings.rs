//! From all of a ray's hits to its crossings, in which a shared edge or vertex counts once.

use super::order::compare_distance;
use crate::contact::Contact;
use crate::geometry::{Geometry, Primitive, Prototype};
use crate::ray::WideRay;

/// The crossings among `hits`, which are all of the ray's hits, in order.
pub(crate) fn select(
    geometry: &Geometry,
    ray: &WideRay,
    hits: &[Contact<f64>],
) -> Vec<Contact<f64>> {
    let mut crossings = Vec::with_capacity(hits.len());
    for at_point in hits.chunk_by(|a, b| compare_distance(geometry, ray, a, b).is_eq()) {
        let mut counts: Vec<bool> =
            at_point.iter().map(|hit| survives_shift(geometry, ray, hit)).collect();
        if counts.contains(&false) {
            restore_open_meshes(geometry, at_point, &mut counts);
        }
        crossings
            .extend(at_point.iter().zip(counts).filter_map(|(hit, counts)| counts.then_some(*hit)));
    }
    crossings
}

/// Whether the ray still hits when its origin moves by (ε, ε², ε³). A tangent does not count.
fn survives_shift(geometry: &Geometry, ray: &WideRay, hit: &Contact<f64>) -> bool {
    match geometry.primitive(hit.inst_id, hit.prim_id) {
        Primitive::Triangle(triangle) => triangle.is_hit_when_shifted(ray),
        Primitive::Sphere(sphere) => {
            geometry.local_ray(hit.inst_id, ray).is_some_and(|ray| !sphere.roots(&ray).is_tangent)
        }
        Primitive::Plane(_) => true,
    }
}

/// Gives each open mesh that was struck at this point, and has no crossing there, its first hit.
fn restore_open_meshes(geometry: &Geometry, at_point: &[Contact<f64>], counts: &mut [bool]) {
    let mut by_instance: Vec<usize> = (0..at_point.len()).collect();
    by_instance.sort_by_key(|&index| at_point[index].inst_id);
    for same in by_instance.chunk_by(|&a, &b| at_point[a].inst_id == at_point[b].inst_id) {
        if same.iter().all(|&index| !counts[index])
            && let Prototype::Mesh(mesh) = geometry.prototype(at_point[same[0]].inst_id)
        {
            counts[same[0]] = !mesh.is_closed();
        }
    }
}

/// `t_exit` of a front-face hit, given its instance's crossings from that point on.
pub(crate) fn exit(
    geometry: &Geometry,
    ray: &WideRay,
    hit: &Contact<f64>,
    crossings: &[Contact<f64>],
) -> Option<f64> {
    let order = |crossing: &Contact<f64>| compare_distance(geometry, ray, crossing, hit);
    let onward = &crossings[crossings.partition_point(|crossing| order(crossing).is_lt())..];
    let (here, beyond) =
        onward.split_at(onward.partition_point(|crossing| order(crossing).is_eq()));
    let net_entries =
        |run: &[Contact<f64>]| run.iter().map(|c| if c.front_face { 1 } else { -1 }).sum::<i64>();
    // The ray is inside something after this point if it entered here or leaves more than it enters.
    if net_entries(here) <= 0 && net_entries(beyond) >= 0 {
        return Some(hit.t);
    }
    beyond.iter().find(|crossing| !crossing.front_face).map(|crossing| crossing.t)
}
