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
        if let [hit] = at_point
            && survives_shift(geometry, ray, hit)
        {
            crossings.push(*hit);
            continue;
        }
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

/// Finds `t_exit` for any hit on one instance.
pub(crate) struct Exits {
    crossings: Vec<Contact<f64>>,
    /// From each crossing on, and from the end: the entries less the exits, and the first exit.
    onward: Vec<(i64, Option<f64>)>,
}

impl Exits {
    /// From the instance's crossings in order, out to infinity.
    pub fn new(crossings: Vec<Contact<f64>>) -> Self {
        let mut onward = vec![(0, None); crossings.len() + 1];
        for (index, crossing) in crossings.iter().enumerate().rev() {
            let (net, exit) = onward[index + 1];
            onward[index] =
                if crossing.front_face { (net + 1, exit) } else { (net - 1, Some(crossing.t)) };
        }
        Self { crossings, onward }
    }

    /// `t_exit` of a front face.
    pub fn after(&self, geometry: &Geometry, ray: &WideRay, hit: &Contact<f64>) -> Option<f64> {
        let order = |crossing: &Contact<f64>| compare_distance(geometry, ray, crossing, hit);
        let (from_here, _) = self.onward[self.crossings.partition_point(|c| order(c).is_lt())];
        let (beyond, exit) = self.onward[self.crossings.partition_point(|c| order(c).is_le())];
        // The ray is inside something after this point if it entered here, or leaves more often
        // than it enters from now on.
        if from_here - beyond <= 0 && beyond >= 0 { Some(hit.t) } else { exit }
    }
}
