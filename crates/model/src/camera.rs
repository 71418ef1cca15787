//! Cameras.

use lantern_math::Vec3;

use crate::NodeId;

/// A camera at its node's origin that looks along the node's −z, with +y up. The node's scale
/// leaves it alone.
#[derive(Clone, Debug, PartialEq)]
pub struct Camera {
    /// The name in the file, or empty. Its node has a name too.
    pub name: String,
    /// How it maps the world to the image.
    pub projection: Projection,
    /// The depth at which its view starts.
    pub near: f64,
    /// The depth at which its view ends, which may be infinite.
    pub far: f64,
}

impl Camera {
    /// A perspective camera that sees every depth, for pictures whose width over height is `aspect`.
    pub fn perspective(name: &str, vertical_fov: f64, aspect: f64) -> Self {
        let projection = Projection::Perspective { vertical_fov, aspect: Some(aspect) };
        Self { name: name.into(), projection, near: 0.0, far: f64::INFINITY }
    }
}

/// How a camera maps the world to the image.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Rays fan out from a point.
    Perspective {
        /// The angle between the image's top and bottom edges.
        vertical_fov: f64,
        /// The width over the height that the camera was set up for, if any.
        aspect: Option<f64>,
    },
    /// Rays are parallel.
    Orthographic {
        /// Half the width of the view.
        half_width: f64,
        /// Half the height of the view.
        half_height: f64,
    },
}

/// A camera with its node's transform applied.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacedCamera {
    /// The node that holds it.
    pub node: NodeId,
    /// The camera itself.
    pub camera: Camera,
    /// Where it is.
    pub position: Vec3<f64>,
    /// The unit direction in which it looks.
    pub forward: Vec3<f64>,
    /// The unit direction of the image's top, at a right angle to `forward`.
    pub up: Vec3<f64>,
}
