//! Lights that have no size.

use lantern_math::Vec3;

use crate::NodeId;

/// A light at its node's origin that shines along the node's −z. The node's scale leaves it alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// How the light spreads.
    pub kind: LightKind,
    /// A linear colour that multiplies the intensity.
    pub color: Vec3<f64>,
    /// For a directional light, what a surface that faces it receives (lux in glTF). For the
    /// others, what it receives at unit distance (candela), falling with the distance squared.
    pub intensity: f64,
    /// The distance at which a point or spot light has faded out, if there is one.
    pub range: Option<f64>,
}

/// How a light spreads.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LightKind {
    /// In parallel rays, from infinitely far away.
    Directional,
    /// Equally in all directions.
    Point,
    /// In a cone.
    Spot {
        /// The angle from the axis at which the light starts to fade.
        inner_angle: f64,
        /// The angle from the axis beyond which it is dark.
        outer_angle: f64,
    },
}

/// A light with its node's transform applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedLight {
    /// The node that holds it.
    pub node: NodeId,
    /// The light itself.
    pub light: Light,
    /// Where it is.
    pub position: Vec3<f64>,
    /// The unit direction in which its light travels.
    pub direction: Vec3<f64>,
}
