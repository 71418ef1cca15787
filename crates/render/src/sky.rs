//! What lies beyond the model.

use lantern_math::{Number, Vec3};

/// A gradient of linear colours that rays see when they hit nothing, and that lights every surface
/// without casting shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sky<N = f64> {
    /// The colour straight up.
    pub zenith: Vec3<N>,
    /// The colour all around.
    pub horizon: Vec3<N>,
    /// The colour straight down.
    pub nadir: Vec3<N>,
    /// The share of its light that reaches matt surfaces.
    pub ambient: N,
}

impl Sky {
    pub(crate) fn convert<N: Number>(&self) -> Sky<N> {
        let [zenith, horizon, nadir] = [self.zenith, self.horizon, self.nadir].map(Vec3::from_f64);
        Sky { zenith, horizon, nadir, ambient: N::from_f64(self.ambient) }
    }
}

impl<N: Number> Sky<N> {
    /// The colour in a direction whose upward component is `rise`.
    #[inline]
    pub(crate) fn color(&self, rise: N) -> Vec3<N> {
        let pole = if rise < N::ZERO { self.nadir } else { self.zenith };
        self.horizon + (pole - self.horizon) * rise.abs()
    }

    /// The light on a surface whose normal's upward component is `rise`.
    #[inline]
    pub(crate) fn light(&self, rise: N) -> Vec3<N> {
        let half = N::from_f64(0.5);
        let poles = self.nadir + (self.zenith - self.nadir) * (half + half * rise);
        (self.horizon + poles) * (half * self.ambient)
    }
}
