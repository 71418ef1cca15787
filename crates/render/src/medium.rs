//! What a body absorbs along a path inside it.

use lantern_math::{Number, Vec3};

use crate::optics::transmittance;

/// An absorption for each channel. It is kept as an optical depth over a length that suits it,
/// since that over a unit length leaves `Q16` few bits in a large scene.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Medium<N> {
    depth: Vec3<N>,
    length: N,
}

impl<N: Number> Medium<N> {
    pub const AIR: Self = Self { depth: Vec3::ZERO, length: N::ONE };

    /// The medium that absorbs this much for each unit of the scene.
    pub fn new(absorption: Vec3<f64>) -> Self {
        let greatest = N::FORMAT.greatest();
        let absorption = absorption.map(|x| x.greater(0.0).lesser(greatest));
        let length = (1.0 / absorption.max_abs()).clamp(1.0, greatest);
        Self { depth: Vec3::from_f64(absorption * length), length: N::from_f64(length) }
    }

    /// What is left of `light` after `distance`.
    #[inline]
    pub fn attenuate(&self, light: Vec3<N>, distance: N) -> Vec3<N> {
        if self.depth == Vec3::ZERO {
            return light;
        }
        light.times((self.depth * (distance / self.length)).map(transmittance))
    }
}
