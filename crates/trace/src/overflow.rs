//! Refusing geometry that its transform takes out of the number format.

use lantern_math::{Aabb, Transform, Vec3};
use rayon::prelude::*;

use crate::contact::InstanceId;
use crate::error::Error;
use crate::geometry::{Geometry, Prototype};

/// The first vertex or sphere that overflows, as an error.
pub(crate) fn check(geometry: &Geometry) -> Result<(), Error> {
    let extent = |prototype: &Prototype| match prototype {
        Prototype::Mesh(mesh) => Aabb::of(mesh.vertices()),
        _ => Aabb::EMPTY,
    };
    let extents: Vec<Aabb> = geometry.prototypes.par_iter().map(extent).collect();
    let fault = |instance: usize| {
        let id = InstanceId(instance as u32);
        let (element, index) =
            culprit(geometry, id, &extents[geometry.instance(id).prototype as usize])?;
        Some(Error::Overflow { instance, element, index, format: geometry.format })
    };
    (0..geometry.instances.len())
        .into_par_iter()
        .with_min_len(1024)
        .find_map_first(fault)
        .map_or(Ok(()), Err)
}

fn culprit(geometry: &Geometry, id: InstanceId, extent: &Aabb) -> Option<(&'static str, usize)> {
    let (transform, format) =
        (geometry.transform(id).unwrap_or(Transform::IDENTITY), geometry.format);
    let fits =
        |point| transform.point_in(format, point).to_array().iter().all(|&x| format.holds(x));
    match geometry.prototype(id) {
        Prototype::Mesh(mesh) => {
            // Rounding keeps order, so a row is least and greatest at two corners of the box.
            let corners_fit = |row: Vec3<f64>| {
                let corner = |is_high| {
                    Vec3::new(0, 1, 2).map(|k| {
                        if (row[k] > 0.0) == is_high { extent.max[k] } else { extent.min[k] }
                    })
                };
                fits(corner(false)) && fits(corner(true))
            };
            if extent.is_empty() || transform.linear().to_array().into_iter().all(corners_fit) {
                return None;
            }
            Some(("vertex", mesh.vertices().position(|vertex| !fits(vertex))?))
        }
        Prototype::Spheres(spheres) => {
            let is_too_large = |sphere| !geometry.sphere_bounds(id, sphere).is_finite();
            Some((
                "sphere",
                spheres.iter().position(|sphere| !fits(sphere.center) || is_too_large(sphere))?,
            ))
        }
        Prototype::Plane(_) => None,
    }
}
