//! The position, normals and texture coordinate at a hit, each by one fixed formula.
//!
//! Floats compute in `f64`, and the caller rounds to the ray's format. `Q16` results are defined
//! in integers.

use lantern_math::{Exact, Format, Number, Q16, Ring, Vec3, pow2};

use crate::column::Column;
use crate::contact::Contact;
use crate::geometry::{Geometry, Primitive, Prototype};
use crate::ray::WideRay;
use crate::shape::{Sphere, Triangle};

/// A hit with what is needed to describe it.
pub(crate) struct Surface<'a> {
    pub geometry: &'a Geometry,
    pub ray: WideRay,
    pub contact: Contact<f64>,
    pub primitive: &'a Primitive,
}

/// A triangle's normal comes from `f64` when the cross product is at least this much of the
/// product of the edges' norms. Its error, 4 × 2⁻⁵³ of that product, is then below 2⁻³⁰ of it.
const LEAST_SINE: f64 = pow2(-20);

impl Surface<'_> {
    fn is_fixed(&self) -> bool {
        self.ray.format == Format::Q16
    }

    fn local_ray(&self) -> WideRay {
        self.geometry.local_ray(self.contact.inst_id, &self.ray).unwrap_or(self.ray)
    }

    pub fn barycentric(&self) -> [f64; 2] {
        match *self.primitive {
            Primitive::Triangle(ref triangle) => triangle.barycentric(&self.ray),
            _ => [0.0; 2],
        }
    }

    /// For floats, a point of the primitive itself, so its error does not grow with the distance
    /// that the ray came.
    pub fn position(&self, barycentric: impl FnOnce() -> [f64; 2]) -> Vec3<f64> {
        let transform = self.geometry.transform(self.contact.inst_id);
        let local = match *self.primitive {
            Primitive::Triangle(ref triangle) if self.is_fixed() => {
                return triangle.fixed_point(&self.ray);
            }
            Primitive::Triangle(Triangle { a, b, c }) => {
                let [u, v] = barycentric();
                let position = a + ((b - a) * u + (c - a) * v);
                return if position.is_finite() {
                    position
                } else {
                    a * (1.0 - u - v) + b * u + c * v
                };
            }
            Primitive::Sphere(sphere) if self.is_fixed() && transform.is_none() => {
                return sphere.fixed_point(&self.ray, self.contact.front_face);
            }
            Primitive::Plane(plane) if self.is_fixed() && transform.is_none() => {
                return plane.fixed_point(&self.ray);
            }
            Primitive::Sphere(sphere) => sphere.center + self.radial(&sphere) * sphere.radius,
            Primitive::Plane(plane) => plane.point(&self.local_ray()),
        };
        let world = transform.map_or(local, |transform| transform.point_in(Format::F64, local));
        // The point may overflow in the shape's own space and not in the world.
        let on_ray = self.ray.origin + self.ray.direction * self.contact.t;
        let world = if world.is_finite() { world } else { on_ray };
        if self.is_fixed() { world.map(|value| Format::Q16.nearest(value)) } else { world }
    }

    /// The unit vector from a sphere's centre to the hit, in the sphere's space. It starts from
    /// the ray's closest approach, which is more accurate than `t`.
    fn radial(&self, sphere: &Sphere<f64>) -> Vec3<f64> {
        let ray = self.local_ray();
        let (unit, away) = (ray.direction.normalize(), ray.origin * 0.5 - sphere.center * 0.5);
        let across = unit.cross(away.cross(unit)) / (sphere.radius * 0.5);
        let along = (1.0 - across.dot(across)).greater(0.0).sqrt();
        let radial = across + unit * if self.contact.front_face { -along } else { along };
        if radial.is_finite() { radial.normalize() } else { -unit }
    }

    pub fn normal_geom(&self, position: impl FnOnce() -> Vec3<f64>) -> Vec3<f64> {
        let is_placed = self.geometry.transform(self.contact.inst_id).is_some();
        match *self.primitive {
            Primitive::Triangle(ref triangle) => {
                let normal = self.triangle_normal(triangle);
                if self.geometry.is_mirrored(self.contact.inst_id) { -normal } else { normal }
            }
            // The normal may be too long or too short to multiply by.
            Primitive::Plane(plane) if is_placed && !self.is_fixed() => {
                self.to_world(plane.normal.normalize())
            }
            Primitive::Plane(plane) => self.to_world(plane.normal),
            Primitive::Sphere(sphere) if self.is_fixed() && !is_placed => {
                let outward = position() - sphere.center;
                self.to_world(if outward == Vec3::ZERO { -self.ray.direction } else { outward })
            }
            Primitive::Sphere(sphere) => self.to_world(self.radial(&sphere)),
        }
    }

    #[inline(always)]
    fn triangle_normal(&self, triangle: &Triangle<f64>) -> Vec3<f64> {
        let (first, second) = (triangle.b - triangle.a, triangle.c - triangle.a);
        if self.is_fixed() {
            return Q16::direction(raw(first).cross(raw(second))).to_f64();
        }
        let (normal, norms) = (first.cross(second), first.sum_abs() * second.sum_abs());
        if normal.max_abs() > norms * LEAST_SINE && norms > pow2(-900) && normal.is_finite() {
            return normal.normalize();
        }
        let normal = triangle.normal::<Exact>();
        let norm = normal.x.abs() + normal.y.abs() + normal.z.abs();
        normal.map(|component| component.approximate_quotient(&norm)).normalize()
    }

    /// The interpolated vertex normal, unless the mesh has none or they cancel here.
    pub fn normal_shade(&self, barycentric: impl FnOnce() -> [f64; 2]) -> Option<Vec3<f64>> {
        let Prototype::Mesh(mesh) = self.geometry.prototype(self.contact.inst_id) else {
            return None;
        };
        let corners = mesh.triangles[self.contact.prim_id.0 as usize];
        let local = self.interpolate(mesh.normals.as_ref()?, corners, barycentric());
        let normal = self.to_world(local.into());
        (normal != Vec3::ZERO && normal.is_finite()).then_some(normal)
    }

    /// The interpolated texture coordinate, or the barycentrics where there is none.
    pub fn uv(&self, barycentric: [f64; 2]) -> [f64; 2] {
        if let Prototype::Mesh(mesh) = self.geometry.prototype(self.contact.inst_id)
            && let Some(uvs) = &mesh.uvs
        {
            return self.interpolate(
                uvs,
                mesh.triangles[self.contact.prim_id.0 as usize],
                barycentric,
            );
        }
        barycentric
    }

    fn interpolate<const K: usize>(
        &self,
        values: &Column<K>,
        corners: [u32; 3],
        [u, v]: [f64; 2],
    ) -> [f64; K] {
        fn blend<N: Number>(weights: Vec3<f64>, values: Vec3<f64>) -> f64 {
            Vec3::<N>::from_f64(weights).dot(Vec3::from_f64(values)).to_f64()
        }
        let (weights, [a, b, c]) =
            (Vec3::new(1.0 - u - v, u, v), corners.map(|corner| values.get(corner)));
        std::array::from_fn(|k| {
            let values = Vec3::new(a[k], b[k], c[k]);
            if self.is_fixed() {
                blend::<Q16>(weights, values)
            } else {
                blend::<f64>(weights, values)
            }
        })
    }

    /// A prototype's normal in world space, at unit length: through the cofactors, which are the
    /// inverse transpose times the determinant, and turned back if that is negative.
    fn to_world(&self, normal: Vec3<f64>) -> Vec3<f64> {
        fn apply<T: Ring>(
            rows: Option<Vec3<Vec3<T>>>,
            is_mirrored: bool,
            normal: Vec3<T>,
        ) -> Vec3<T> {
            let Some(rows) = rows else { return normal };
            let turned = rows.cofactors().map(|row| row.dot(normal.clone()));
            if is_mirrored { -turned } else { turned }
        }
        let rows =
            self.geometry.transform(self.contact.inst_id).map(|transform| transform.linear());
        let is_mirrored = self.geometry.is_mirrored(self.contact.inst_id);
        if self.is_fixed() {
            let turned = apply(rows.map(|rows| rows.map(raw)), is_mirrored, raw(normal));
            return Q16::direction(turned).to_f64();
        }
        let rows = rows.map(|rows| rows.map(|row| row / rows.map(Vec3::max_abs).max_abs()));
        apply(rows, is_mirrored, normal).normalize()
    }
}

/// In units of 2⁻¹⁶.
fn raw(v: Vec3<f64>) -> Vec3<i128> {
    v.map(|value| i128::from((value * 65536.0) as i64))
}
