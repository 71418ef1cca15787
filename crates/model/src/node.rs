//! The hierarchy that places things in the world.

use lantern_math::{Transform, Vec3};

use crate::{Camera, Light, NodeId, ShapeId};

/// A named coordinate system, and what stands in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    /// The name in the file, or empty. It need not be unique.
    pub name: String,
    /// The node that this one moves with.
    pub parent: Option<NodeId>,
    /// The map from this node's coordinates to its parent's, or to the world's.
    pub pose: Pose,
    /// The surface here.
    pub shape: Option<ShapeId>,
    /// If there are any, the shape appears once under each of these maps to the node's coordinates,
    /// instead of once as it is. Children are not copied.
    pub copies: Vec<Transform<f64>>,
    /// The light here.
    pub light: Option<Light>,
    /// The camera here.
    pub camera: Option<Camera>,
}

/// A node's transform, in the form that it was given.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pose {
    /// Any affine map.
    Matrix(Transform<f64>),
    /// A scale, then a rotation, then a translation: the form that can be animated.
    Parts {
        /// Where the origin goes.
        translation: Vec3<f64>,
        /// A quaternion `[x, y, z, w]` of any non-zero length.
        rotation: [f64; 4],
        /// The factor along each axis.
        scale: Vec3<f64>,
    },
}

impl Pose {
    /// The pose that puts a camera or light at `eye`, pointing at `target`, with its +y as near to
    /// `up` as can be. `up` must not lie along the line of sight.
    pub fn look_at(eye: Vec3<f64>, target: Vec3<f64>, up: Vec3<f64>) -> Self {
        let back = (eye - target).normalize();
        let right = up.cross(back).normalize();
        let up = back.cross(right);
        Self::Matrix(Transform { rows: [0, 1, 2].map(|k| [right[k], up[k], back[k], eye[k]]) })
    }

    /// The pose as a matrix.
    pub fn transform(&self) -> Transform<f64> {
        match *self {
            Self::Matrix(transform) => transform,
            Self::Parts { translation, rotation, scale } => {
                Transform::translate(translation)
                    * Transform::rotate(rotation)
                    * Transform::scale(scale)
            }
        }
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::Matrix(Transform::IDENTITY)
    }
}

impl From<Transform<f64>> for Pose {
    fn from(transform: Transform<f64>) -> Self {
        Self::Matrix(transform)
    }
}
