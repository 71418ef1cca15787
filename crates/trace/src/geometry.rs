//! Prototypes and instances: what a scene's answers are defined by.

use arrayvec::ArrayVec;
use lantern_math::{Aabb, Format, Number, Transform, Vec3, pow2};

use crate::column::Column;
use crate::contact::{Contact, InstanceId, PrimitiveId};
use crate::mesh::MeshData;
use crate::ray::WideRay;
use crate::shape::{Plane, ShapeHit, Sphere, Triangle};

pub(crate) enum Prototype {
    Mesh(MeshData),
    Spheres(Vec<Sphere<f64>>),
    Plane(Plane<f64>),
}

#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub prototype: u32,
    pub mask: u32,
    pub placement: Placement,
}

/// What an instance's transform does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    Identity,
    Moved,
    /// The determinant is negative.
    Mirrored,
    /// The determinant is zero, though a rounded one may not be.
    Singular,
}

pub(crate) struct Geometry {
    pub format: Format,
    pub prototypes: Vec<Prototype>,
    pub instances: Vec<Instance>,
    pub transforms: Column<12>,
}

/// One primitive of one instance. Triangles are in world space, the others in their own.
#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Triangle(Triangle<f64>),
    Sphere(Sphere<f64>),
    Plane(Plane<f64>),
}

/// A transformed sphere's box is this much larger than the ellipsoid, relatively, so that the
/// rounding of the local ray does not lose the hits where the two touch.
const ELLIPSOID_MARGIN: f64 = 1.0 + pow2(-16);

impl Geometry {
    #[inline(always)]
    pub fn instance(&self, id: InstanceId) -> Instance {
        self.instances[id.0 as usize]
    }

    #[inline(always)]
    pub fn prototype(&self, id: InstanceId) -> &Prototype {
        &self.prototypes[self.instance(id).prototype as usize]
    }

    #[inline(always)]
    pub fn is_mirrored(&self, id: InstanceId) -> bool {
        self.instance(id).placement == Placement::Mirrored
    }

    /// The instance's transform, or `None` for the identity.
    #[inline(always)]
    pub fn transform(&self, id: InstanceId) -> Option<Transform<f64>> {
        if self.instance(id).placement == Placement::Identity {
            return None;
        }
        Some(Transform { rows: bytemuck::cast(self.transforms.get(id.0)) })
    }

    #[inline(always)]
    pub fn primitive(&self, instance: InstanceId, primitive: PrimitiveId) -> Primitive {
        match self.prototype(instance) {
            Prototype::Mesh(mesh) => {
                let [a, b, c] = mesh.positions.vectors(mesh.triangles[primitive.0 as usize]);
                Primitive::Triangle(match self.transform(instance) {
                    Some(transform) => Triangle {
                        a: transform.point_in(self.format, a),
                        b: transform.point_in(self.format, b),
                        c: transform.point_in(self.format, c),
                    },
                    None => Triangle { a, b, c },
                })
            }
            Prototype::Spheres(spheres) => Primitive::Sphere(spheres[primitive.0 as usize]),
            Prototype::Plane(plane) => Primitive::Plane(*plane),
        }
    }

    /// The ray in the space of a sphere's or plane's instance. A singular transform has none.
    pub fn local_ray(&self, instance: InstanceId, ray: &WideRay) -> Option<WideRay> {
        let Some(transform) = self.transform(instance) else { return Some(*ray) };
        if self.instance(instance).placement == Placement::Singular {
            return None;
        }
        let inverse = transform.inverse_linear()?;
        let origin = inverse.map(|row| row.dot(ray.origin - transform.translation()));
        let local =
            WideRay { origin, direction: inverse.map(|row| row.dot(ray.direction)), ..*ray };
        local.can_hit().then_some(local)
    }

    /// The world-space box of an instance, from each of its vertices or spheres.
    pub fn bounds(&self, id: InstanceId) -> Aabb {
        let transform = self.transform(id).unwrap_or(Transform::IDENTITY);
        match self.prototype(id) {
            Prototype::Mesh(mesh) => {
                Aabb::of(mesh.vertices().map(|vertex| transform.point_in(self.format, vertex)))
            }
            Prototype::Spheres(spheres) => spheres
                .iter()
                .map(|sphere| self.sphere_bounds(id, sphere))
                .fold(Aabb::EMPTY, Aabb::union),
            Prototype::Plane(_) => Aabb::EMPTY,
        }
    }

    /// The world-space box of a sphere of an instance.
    pub fn sphere_bounds(&self, instance: InstanceId, sphere: &Sphere<f64>) -> Aabb {
        let Some(transform) = self.transform(instance) else { return sphere.bounds() };
        let center = transform.point_in(Format::F64, sphere.center);
        let terms = transform.linear().map(|row| row.times(sphere.center).sum_abs());
        let rounding = (terms + transform.translation().map(f64::abs)) * pow2(-50);
        let stretch = transform.linear().map(|row| row.dot(row.normalize()));
        Aabb::around(center, stretch * (sphere.radius * ELLIPSOID_MARGIN) + rounding)
    }

    /// Every hit of a ray on one primitive, nearest first. Masks are the caller's concern.
    #[inline]
    pub fn hits(
        &self,
        ray: &WideRay,
        inst_id: InstanceId,
        prim_id: PrimitiveId,
    ) -> ArrayVec<Contact<f64>, 2> {
        let contact = |ShapeHit { t, front_face }| Contact { t, prim_id, inst_id, front_face };
        let mut hits = ArrayVec::new();
        match self.primitive(inst_id, prim_id) {
            Primitive::Triangle(triangle) => {
                hits.extend(
                    triangle.hit(ray).map(|hit| self.triangle_contact(hit, inst_id, prim_id)),
                );
            }
            Primitive::Plane(plane) => {
                hits.extend(
                    self.local_ray(inst_id, ray).and_then(|ray| plane.hit(&ray)).map(contact),
                );
            }
            Primitive::Sphere(sphere) => {
                let Some(local) = self.local_ray(inst_id, ray) else { return hits };
                hits.extend(sphere.roots(&local).hits().map(contact));
                if self.instance(inst_id).placement != Placement::Identity {
                    hits.retain(|hit| is_in_box(ray, hit.t, &self.sphere_bounds(inst_id, &sphere)));
                }
            }
        }
        hits
    }

    /// A hit on an instance's world-space triangle, with a mirror's outside kept outside.
    #[inline(always)]
    pub fn triangle_contact(
        &self,
        hit: ShapeHit<f64>,
        inst_id: InstanceId,
        prim_id: PrimitiveId,
    ) -> Contact<f64> {
        let front_face = hit.front_face != self.is_mirrored(inst_id);
        Contact { t: hit.t, prim_id, inst_id, front_face }
    }
}

/// Whether a reported `t` is, to within its rounding, in the ray's interval through a box.
///
/// The interval is measured in world units, since in direction lengths it may underflow.
fn is_in_box(ray: &WideRay, t: f64, bounds: &Aabb) -> bool {
    let length = ray.direction.max_abs();
    let (mut enter, mut leave) = (0.0, f64::INFINITY);
    let (to_min, to_max): (Vec3<f64>, _) = (bounds.min - ray.origin, bounds.max - ray.origin);
    for axis in 0..3 {
        let step = ray.direction[axis] / length;
        if step != 0.0 {
            let (a, b) = (to_min[axis] / step, to_max[axis] / step);
            (enter, leave) = (a.lesser(b).greater(enter), a.greater(b).lesser(leave));
        } else if to_min[axis] > 0.0 || to_max[axis] < 0.0 {
            return false;
        }
    }
    let rounding = ray.format.spacing(t) + t * pow2(-50);
    enter <= (leave * (1.0 + pow2(-50))).lesser(f64::MAX)
        && enter / length - rounding <= t
        && t <= leave / length + rounding
}
