//! The choices that make a picture of a model.

use lantern_math::{Format, Vec3};

use crate::error::Error;
use crate::sky::Sky;

/// The choices that make a picture of a model. The defaults suit any model.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// Width and height in pixels, up to 16384 each. By default it is 1024×768, or as wide or as
    /// high as 1024 in the shape that the model's camera asks for.
    pub size: Option<[u32; 2]>,
    /// Camera rays for each pixel, from 1 to 4096. A single one goes through its centre.
    pub samples: u32,
    /// The most reflections and transmissions on a path, up to 256. Beyond them it sees the sky.
    pub depth: u32,
    /// The format of the scene, the rays and all shading.
    pub number: Format,
    /// A factor on every length, which brings a model into the range of `Q16`.
    pub scale: f64,
    /// Where the model is seen from.
    pub view: View,
    /// The axis that points to the sky.
    pub up: Axis,
    /// How the model is lit.
    pub lighting: Lighting,
}

/// Where a model is seen from.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum View {
    /// The model's first camera if that faces it, and otherwise [`View::Framed`].
    #[default]
    Default,
    /// The model's camera with this name, this node's name or this number, counted from 0.
    Camera(String),
    /// The whole model, from a direction that suits its shape.
    Framed,
    /// The whole model, from this direction.
    Orbit(Orbit),
}

/// A direction from the model to the viewer, in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    /// The angle about the up axis, from the front toward the viewer's right.
    pub azimuth: f64,
    /// The angle above the horizon.
    pub elevation: f64,
}

/// The axis that points to the sky.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Axis {
    /// +x is up, and the front faces +z.
    X,
    /// +y is up, and the front faces +z, as in glTF.
    #[default]
    Y,
    /// +z is up, and the front faces −y, as in most CAD.
    Z,
}

/// How a model is lit.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Lighting {
    /// By its own lights, scaled so that what the camera sees is well exposed. A model whose
    /// lights reach nothing in view, or that has none, stands in a studio.
    #[default]
    Automatic,
    /// By its own lights as they are, under this sky. An intensity of 1 shows a matt surface that
    /// faces the light in its own colour.
    AsGiven(Sky),
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: None,
            samples: 8,
            depth: 12,
            number: Format::F32,
            scale: 1.0,
            view: View::Default,
            up: Axis::Y,
            lighting: Lighting::Automatic,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        let require = |holds: bool, setting, allowed| {
            holds.then_some(()).ok_or(Error::Setting { setting, allowed })
        };
        let size_fits = self.size.iter().flatten().all(|side| (1..=16384).contains(side));
        require(size_fits, "the width and the height", "from 1 to 16384")?;
        require((1..=4096).contains(&self.samples), "the samples per pixel", "from 1 to 4096")?;
        require(self.depth <= 256, "the depth", "at most 256")?;
        require(self.scale > 0.0 && self.scale.is_finite(), "the scale", "finite and above 0")?;
        let is_finite = |orbit: &Orbit| orbit.azimuth.is_finite() && orbit.elevation.is_finite();
        let is_lost = matches!(&self.view, View::Orbit(orbit) if !is_finite(orbit));
        require(!is_lost, "the orbit's angles", "finite")
    }
}

impl Axis {
    /// The unit vectors to the right, upward and to the front.
    pub(crate) fn basis(self) -> [Vec3<f64>; 3] {
        let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Vec3::from);
        match self {
            Self::X => [-y, x, z],
            Self::Y => [x, y, z],
            Self::Z => [x, z, -y],
        }
    }

    /// The unit vector upward.
    pub(crate) fn vector(self) -> Vec3<f64> {
        self.basis()[1]
    }
}

impl Orbit {
    /// The direction with these angles in degrees.
    pub fn degrees(azimuth: f64, elevation: f64) -> Self {
        Self { azimuth: azimuth.to_radians(), elevation: elevation.to_radians() }
    }

    /// The angles of a direction.
    pub(crate) fn toward(direction: Vec3<f64>, up: Axis) -> Self {
        let [right, up, front] = up.basis().map(|axis| axis.dot(direction));
        let elevation = libm::atan2(up, libm::hypot(right, front));
        Self { azimuth: libm::atan2(right, front), elevation }
    }

    /// The unit vector toward the viewer.
    pub(crate) fn direction(self, up: Axis) -> Vec3<f64> {
        let [right, up, front] = up.basis();
        let level = right * libm::sin(self.azimuth) + front * libm::cos(self.azimuth);
        level * libm::cos(self.elevation) + up * libm::sin(self.elevation)
    }
}
