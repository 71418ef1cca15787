//! The lamps and the sky around a model.

use lantern_math::{Number, Vec3};
use lantern_trace::Ray;

use crate::lamp::Lamp;
use crate::sky::Sky;

/// The light in a scene, in its space and number format.
pub(crate) struct Rig<N> {
    pub lamps: Vec<Lamp<N>>,
    pub sky: Sky<N>,
    pub up: Vec3<N>,
    pub floor: Option<Floor<N>>,
}

/// A level plane that shows nothing but the model's shadow.
pub(crate) struct Floor<N> {
    pub height: N,
    /// The unit vector toward the light that casts the shadow.
    pub to_light: Vec3<N>,
    /// The share of the sky's colour that the shadow takes away.
    pub shade: N,
}

impl<N: Number> Rig<N> {
    #[inline]
    pub fn sky_along(&self, direction: Vec3<N>) -> Vec3<N> {
        self.sky.color(direction.dot(self.up))
    }

    #[inline]
    pub fn sky_light(&self, normal: Vec3<N>) -> Vec3<N> {
        self.sky.light(normal.dot(self.up))
    }

    /// If a ray comes down on the floor: the shadow ray from there, and the floor's shade.
    #[inline]
    pub fn floor_shadow(&self, ray: &Ray<N>) -> Option<(Ray<N>, N)> {
        let floor = self.floor.as_ref()?;
        let (above, descent) =
            (ray.origin.dot(self.up) - floor.height, -ray.direction.dot(self.up));
        let distance = above / descent;
        (above > N::ZERO && descent > N::ZERO && distance < N::INFINITY)
            .then(|| (Ray::new(ray.origin + ray.direction * distance, floor.to_light), floor.shade))
    }
}
