//! The whole hit record.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Deref;

use lantern_math::{Number, Vec3};

use crate::contact::Contact;
use crate::geometry::Primitive;
use crate::query::Kernel;
use crate::ray::Ray;
use crate::record::spawn::spawn;
use crate::record::surface::Surface;

/// A ray's hit on a scene. It dereferences to its [`Contact`], which holds `t`, the ids and the
/// side. Everything else is computed when first asked for.
#[derive(Clone)]
pub struct Hit<'a, R> {
    kernel: &'a Kernel,
    ray: Ray<R>,
    contact: Contact<R>,
    primitive: OnceCell<Primitive>,
    barycentric: OnceCell<[f64; 2]>,
    position: OnceCell<Vec3<f64>>,
    normal: OnceCell<Vec3<f64>>,
}

impl<'a, R: Number> Hit<'a, R> {
    #[inline]
    pub(crate) fn new(kernel: &'a Kernel, ray: &Ray<R>, contact: Contact<R>) -> Self {
        let (primitive, barycentric, position, normal) = Default::default();
        Self { kernel, ray: *ray, contact, primitive, barycentric, position, normal }
    }

    /// The exact part of the record, which borrows nothing.
    #[inline]
    pub fn contact(&self) -> Contact<R> {
        self.contact
    }

    /// After a front face, the next back-face crossing of the same instance at a greater true
    /// `t`, whatever the ray's `t_max`, or `t` itself if the ray merely touches. Costs a search.
    pub fn t_exit(&self) -> Option<R> {
        self.kernel.exit(&self.ray.widen(), &self.contact.convert()).map(R::from_f64)
    }

    /// The point in world space. In `Q16` it is the exact point, rounded to nearest.
    pub fn position(&self) -> Vec3<R> {
        Vec3::from_f64(self.wide_position())
    }

    /// The unit normal on the outside, wherever the ray came from.
    pub fn normal_geom(&self) -> Vec3<R> {
        Vec3::from_f64(self.wide_normal())
    }

    /// The unit normal interpolated from the vertices, or [`Hit::normal_geom`] without them.
    pub fn normal_shade(&self) -> Vec3<R> {
        let normal = self.surface().normal_shade(|| self.wide_barycentric());
        Vec3::from_f64(normal.unwrap_or_else(|| self.wide_normal()))
    }

    /// The weights of a triangle's second and third vertex. Zero for other shapes.
    pub fn barycentric(&self) -> [R; 2] {
        self.wide_barycentric().map(R::from_f64)
    }

    /// The texture coordinate, or [`Hit::barycentric`] where there is none.
    pub fn uv(&self) -> [R; 2] {
        self.surface().uv(self.wide_barycentric()).map(R::from_f64)
    }

    /// A ray from here that never hits this triangle or plane again, nor this sphere at the point
    /// of departure. It has this ray's mask.
    ///
    /// The origin is moved along the geometric normal, to the side that `direction` points to, by
    /// a bound on its rounding error: about one unit in the last place for `f32`, and two raw units
    /// for `Q16`. Geometry within that step may be skipped. Keep the new ray's `t_min`.
    pub fn spawn(&self, direction: Vec3<R>) -> Ray<R> {
        let ray =
            spawn(&self.surface(), self.wide_position(), self.wide_normal(), direction.to_f64());
        Ray {
            origin: Vec3::from_f64(ray.origin),
            direction,
            t_min: R::from_f64(ray.t_min),
            t_max: R::INFINITY,
            mask: ray.mask,
        }
    }

    #[inline]
    fn surface(&self) -> Surface<'_> {
        let (geometry, contact) = (&self.kernel.geometry, self.contact.convert());
        let primitive =
            self.primitive.get_or_init(|| geometry.primitive(contact.inst_id, contact.prim_id));
        Surface { geometry, ray: self.ray.widen(), contact, primitive }
    }

    fn wide_barycentric(&self) -> [f64; 2] {
        *self.barycentric.get_or_init(|| self.surface().barycentric())
    }

    fn wide_position(&self) -> Vec3<f64> {
        *self.position.get_or_init(|| self.surface().position(|| self.wide_barycentric()))
    }

    fn wide_normal(&self) -> Vec3<f64> {
        *self.normal.get_or_init(|| self.surface().normal_geom(|| self.wide_position()))
    }
}

impl<R> Deref for Hit<'_, R> {
    type Target = Contact<R>;

    #[inline]
    fn deref(&self) -> &Contact<R> {
        &self.contact
    }
}

impl<R: Number> fmt::Debug for Hit<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hit").field("ray", &self.ray).field("contact", &self.contact).finish()
    }
}
