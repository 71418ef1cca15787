//! What a light sends to a point.

use lantern_math::{Number, Vec3};
use lantern_model::{Light, LightKind, PlacedLight};

use crate::finish::share;

/// A light in a scene's number format.
pub(crate) struct Lamp<N> {
    color: Vec3<N>,
    /// Against the way that it points.
    back: Vec3<N>,
    bulb: Option<Bulb<N>>,
}

/// The part of a light that has a position.
struct Bulb<N> {
    position: Vec3<N>,
    /// The distance at which it gives its colour. The intensity is this squared, and would not
    /// fit `Q16`.
    reach: N,
    /// As much of its range as the format holds, and what share of it that is.
    range: Option<[N; 2]>,
    /// The cosine of a spot's outer angle, and how much greater that of the inner one is.
    cone: Option<[N; 2]>,
}

/// Light that arrives at a point unless something is in the way.
pub(crate) struct Beam<N> {
    /// The unit vector toward the light.
    pub direction: Vec3<N>,
    pub distance: N,
    /// What a surface that faces it receives.
    pub color: Vec3<N>,
}

/// The least difference between a cone's two cosines, as in `KHR_lights_punctual`.
const SHARPEST: f64 = 0.001;

impl<N: Number> Lamp<N> {
    /// A light from infinitely far along the unit vector `back`.
    pub fn distant(back: Vec3<f64>, color: Vec3<f64>) -> Self {
        Self { color: Vec3::from_f64(color), back: Vec3::from_f64(back), bulb: None }
    }

    /// A model's light, `gain` times as bright.
    pub fn new(placed: &PlacedLight, gain: f64) -> Self {
        let Light { kind, color, intensity, range } = placed.light;
        let intensity = intensity * gain;
        let cone = match kind {
            LightKind::Directional => return Self::distant(-placed.direction, color * intensity),
            LightKind::Point => None,
            LightKind::Spot { inner_angle, outer_angle } => {
                let [inner, outer] = [inner_angle, outer_angle].map(libm::cos);
                Some([outer, (inner - outer).greater(SHARPEST)].map(N::from_f64))
            }
        };
        let held = |length: f64| length.greater(N::FORMAT.least()).lesser(N::FORMAT.greatest());
        let reach = held((intensity.greater(0.0) * color.max_abs()).sqrt());
        let color = color * (intensity.greater(0.0) / reach / reach);
        let bulb = Bulb {
            position: Vec3::from_f64(placed.position),
            reach: N::from_f64(reach),
            range: range
                .map(|range| [held(range), (held(range) / range).lesser(1.0)].map(N::from_f64)),
            cone,
        };
        Self { bulb: Some(bulb), ..Self::distant(-placed.direction, color) }
    }

    #[inline]
    pub fn beam(&self, point: Vec3<N>) -> Beam<N> {
        let Some(bulb) = &self.bulb else {
            return Beam { direction: self.back, distance: N::INFINITY, color: self.color };
        };
        let offset = bulb.position - point;
        let direction = offset.normalize();
        let distance = offset.dot(direction);
        let nearness = bulb.reach / distance;
        let mut strength = (nearness * nearness).lesser(N::from_f64(N::FORMAT.greatest()));
        if let Some([held, share_held]) = bulb.range {
            let part = (distance / held).lesser(N::ONE) * share_held;
            strength = strength * (N::ONE - (part * part) * (part * part));
        }
        if let Some([outer, spread]) = bulb.cone {
            let inside = share((direction.dot(self.back) - outer) / spread);
            strength = strength * (inside * inside);
        }
        Beam { direction, distance, color: self.color * strength }
    }
}
