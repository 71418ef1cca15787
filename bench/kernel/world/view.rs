//! Where the camera and the light are. Up is +y.

use lantern_math::{Aabb, SplitMix64, Vec3};

use super::{Triangles, between};

/// A pinhole camera with a square image, and a light.
pub struct View {
    pub eye: Vec3<f64>,
    forward: Vec3<f64>,
    right: Vec3<f64>,
    up: Vec3<f64>,
    pub light: Light,
}

/// A horizontal square.
pub struct Light {
    pub center: Vec3<f64>,
    pub half_side: f64,
}

impl View {
    /// `spread` is the tangent of half the field of view.
    pub fn new(eye: Vec3<f64>, target: Vec3<f64>, spread: f64, light: Light) -> Self {
        let forward = (target - eye).normalize();
        let right = forward.cross(Vec3::new(0.0, 1.0, 0.0)).normalize() * spread;
        Self { eye, forward, right, up: right.cross(forward), light }
    }

    /// The tightest view of the whole mesh from the front, a little above and to the right.
    pub fn framing(mesh: &Triangles) -> Self {
        let bounds = Aabb::of(mesh.points());
        let (center, size) = (bounds.center(), bounds.size().length());
        let light =
            Light { center: center + Vec3::new(-0.5, 1.0, 0.7) * size, half_side: 0.1 * size };
        let wide = Self::new(center + Vec3::new(0.3, 0.35, 1.3) * size, center, 1.0, light);
        let seen = Aabb::of(mesh.points().map(|point| {
            let offset = point - wide.eye;
            Vec3::new(offset.dot(wide.right), offset.dot(wide.up), 0.0) / offset.dot(wide.forward)
        }));
        let (middle, spread) = (seen.center(), 0.5 * seen.size().max_abs());
        let forward = wide.forward + wide.right * middle.x + wide.up * middle.y;
        Self { forward, right: wide.right * spread, up: wide.up * spread, ..wide }
    }

    /// The unit direction through a point of the image, which spans −1 to 1.
    pub fn direction(&self, x: f64, y: f64) -> Vec3<f64> {
        (self.forward + self.right * x + self.up * y).normalize()
    }
}

impl Light {
    pub fn sample(&self, random: &mut SplitMix64) -> Vec3<f64> {
        let [x, z] = [(); 2].map(|()| between(random, -self.half_side, self.half_side));
        self.center + Vec3::new(x, 0.0, z)
    }
}
