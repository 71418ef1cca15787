//! Narrows a shape to a number format.

use lantern_math::{Number, Transform, Vec3};
use lantern_trace::{Plane, PrototypeId, SceneBuilder, Sphere};

use super::rebase::Rebase;
use crate::error::range_end;
use crate::{Error, Mesh, Shape};

/// A shape that is ready for a scene.
pub(super) enum Prototype<N: Number> {
    Mesh(lantern_trace::Mesh<N>),
    Sphere(Sphere<N>),
    Plane(Plane<N>),
}

impl<N: Number> Prototype<N> {
    /// `shape` in the coordinates of `rebase`, or else in its own.
    pub fn new(shape: &Shape, rebase: Option<&Rebase>) -> Result<Self, Error> {
        let point = |p| narrow_vector(rebase.map_or(p, |rebase| rebase.point(p)));
        let length = |length: f64| narrow(rebase.map_or(length, |rebase| length * rebase.scale.x));
        Ok(match *shape {
            Shape::Mesh(ref mesh) => Self::Mesh(narrow_mesh(mesh, rebase, point)?),
            Shape::Sphere { center, radius, .. } => {
                Self::Sphere(Sphere { center: point(center)?, radius: length(radius)? })
            }
            Shape::Plane { mut normal, mut offset, .. } => {
                if let Some(rebase) = rebase {
                    let size = normal.max_abs();
                    normal = normal / size;
                    offset = offset / size + normal.dot(rebase.origin);
                }
                Self::Plane(Plane { normal: narrow_vector(normal)?, offset: length(offset)? })
            }
        })
    }

    pub fn add_to(self, builder: &mut SceneBuilder<N>) -> PrototypeId {
        match self {
            Self::Mesh(mesh) => builder.add_mesh(mesh),
            Self::Sphere(sphere) => builder.add_spheres([sphere]),
            Self::Plane(plane) => builder.add_plane(plane),
        }
    }
}

fn narrow_mesh<N: Number>(
    mesh: &Mesh,
    rebase: Option<&Rebase>,
    point: impl Fn(Vec3<f64>) -> Result<Vec3<N>, Error>,
) -> Result<lantern_trace::Mesh<N>, Error> {
    // A vertex that no triangle uses may be anywhere, and need not fit.
    let used = mesh.used_vertices();
    let positions =
        try_map(&mesh.positions, |k, &p| if used[k] { point(p) } else { Ok(Vec3::ZERO) })?;
    let mut narrow_mesh = lantern_trace::Mesh::new(positions, mesh.triangles.clone())?;
    if !mesh.normals.is_empty() {
        let normal = |_, &n: &Vec3<f64>| narrow_vector(rebase.map_or(n, |rebase| rebase.normal(n)));
        narrow_mesh = narrow_mesh.with_normals(try_map(&mesh.normals, normal)?)?;
    }
    if let Some(uvs) = mesh.uv_sets.first() {
        let uv = |_, &[u, v]: &[f64; 2]| Ok([narrow(u)?, narrow(v)?]);
        let uvs =
            try_map(uvs, uv).map_err(|e| Error::Invalid(format!("the texture coordinate {e}")))?;
        narrow_mesh = narrow_mesh.with_uvs(uvs)?;
    }
    Ok(narrow_mesh)
}

/// Unlike collecting results, this allocates once.
fn try_map<T, U>(
    values: &[T],
    map: impl Fn(usize, &T) -> Result<U, Error>,
) -> Result<Vec<U>, Error> {
    let mut mapped = Vec::with_capacity(values.len());
    for (index, value) in values.iter().enumerate() {
        mapped.push(map(index, value)?);
    }
    Ok(mapped)
}

#[inline]
fn narrow<N: Number>(value: f64) -> Result<N, Error> {
    N::checked_from_f64(value).ok_or_else(|| {
        let (format, end) = (N::FORMAT, range_end(N::FORMAT));
        Error::Invalid(format!("{value:?} does not fit {format}, which ends at ±{end}"))
    })
}

#[inline]
pub(super) fn narrow_vector<N: Number>(v: Vec3<f64>) -> Result<Vec3<N>, Error> {
    Ok(Vec3::new(narrow(v.x)?, narrow(v.y)?, narrow(v.z)?))
}

pub(super) fn narrow_transform<N: Number>(
    transform: &Transform<f64>,
) -> Result<Transform<N>, Error> {
    for &value in transform.rows.as_flattened() {
        narrow::<N>(value)?;
    }
    Ok(transform.map(N::from_f64))
}
