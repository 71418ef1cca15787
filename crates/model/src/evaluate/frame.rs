//! The coordinates of a scene, in terms of its model's.

use lantern_math::{Aabb, Format, Vec3};

use crate::{LightKind, PlacedCamera, PlacedLight, Projection};

/// Where evaluation puts a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    /// In its own world coordinates, for rays that are given in those.
    Original,
    /// With the middle of its bounds at the origin, where numbers are densest, for rendering.
    /// In `Q16` the middle may stay up to two raw units off.
    Centered {
        /// The scene's units in one of the model's. It must be finite and above 0.
        scale: f64,
    },
}

/// The map from a model's world to a scene: `(point − origin) · scale`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The world point that is the scene's origin.
    pub origin: Vec3<f64>,
    /// The scene's units in one of the model's. Divide a material's absorption by it.
    pub scale: f64,
}

impl Frame {
    /// The frame about the middle of `bounds`. For `Q16` the shift is an even number of raw units,
    /// which changes no rounding, not even that of a tie.
    pub(super) fn centered(bounds: &Aabb, scale: f64, format: Format) -> Self {
        let middle = if bounds.is_empty() { Vec3::ZERO } else { bounds.center() };
        let step = 2.0 * format.least() / scale;
        let origin = if format == Format::Q16 { middle.map(|x| x - x % step) } else { middle };
        Self { origin, scale }
    }

    /// A world point in the scene's coordinates.
    #[inline]
    pub fn to_scene(&self, world: Vec3<f64>) -> Vec3<f64> {
        (world - self.origin) * self.scale
    }

    /// A point of the scene in world coordinates.
    #[inline]
    pub fn to_world(&self, scene: Vec3<f64>) -> Vec3<f64> {
        scene / self.scale + self.origin
    }

    /// The light that lights the scene as `placed` lights the world.
    pub(super) fn light(&self, mut placed: PlacedLight) -> PlacedLight {
        placed.position = self.to_scene(placed.position);
        placed.light.range = placed.light.range.map(|range| range * self.scale);
        if placed.light.kind != LightKind::Directional {
            placed.light.intensity *= self.scale * self.scale;
        }
        placed
    }

    /// The camera that sees the scene as `placed` sees the world.
    pub(super) fn camera(&self, mut placed: PlacedCamera) -> PlacedCamera {
        placed.position = self.to_scene(placed.position);
        placed.camera.near *= self.scale;
        placed.camera.far *= self.scale;
        if let Projection::Orthographic { half_width, half_height } = &mut placed.camera.projection
        {
            *half_width *= self.scale;
            *half_height *= self.scale;
        }
        placed
    }
}
