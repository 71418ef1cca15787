//! The surfaces that nodes place.

use lantern_math::{Aabb, Vec3};

use crate::error::require;
use crate::{Error, MaterialId, Mesh};

/// A surface in its node's coordinates. Any number of nodes may share one.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// Triangles.
    Mesh(Mesh),
    /// A true sphere.
    Sphere {
        /// Its middle.
        center: Vec3<f64>,
        /// Its radius, above 0.
        radius: f64,
        /// What it is made of.
        material: MaterialId,
    },
    /// The endless plane `normal · x + offset = 0`.
    Plane {
        /// Points to the outside, and may have any non-zero length.
        normal: Vec3<f64>,
        /// The constant term.
        offset: f64,
        /// What it is made of.
        material: MaterialId,
    },
}

impl Shape {
    /// The mesh, if this is one.
    #[inline]
    pub fn as_mesh(&self) -> Option<&Mesh> {
        if let Self::Mesh(mesh) = self { Some(mesh) } else { None }
    }

    /// What a primitive is made of. A sphere or plane is a single primitive.
    #[inline]
    pub fn material(&self, primitive: u32) -> MaterialId {
        match self {
            Self::Mesh(mesh) => mesh.material(primitive),
            Self::Sphere { material, .. } | Self::Plane { material, .. } => *material,
        }
    }

    /// The least box around it in its own coordinates. A plane's is empty.
    pub fn bounds(&self) -> Aabb {
        match *self {
            Self::Mesh(ref mesh) => Aabb::of(mesh.used_positions()),
            Self::Sphere { center, radius, .. } => Aabb::around(center, Vec3::splat(radius)),
            Self::Plane { .. } => Aabb::EMPTY,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        match *self {
            Self::Mesh(ref mesh) => mesh.validate()?,
            Self::Sphere { center, radius, .. } => {
                require!(
                    center.is_finite() && radius.is_finite() && radius > 0.0,
                    "a sphere needs a finite centre and a finite radius above 0"
                );
            }
            Self::Plane { normal, offset, .. } => {
                require!(
                    normal.is_finite() && offset.is_finite() && normal != Vec3::ZERO,
                    "a plane needs a finite offset and a finite normal that is not zero"
                );
            }
        }
        Ok(())
    }
}
