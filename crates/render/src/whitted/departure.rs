//! Starting several rays from one hit.

use lantern_math::{Number, Vec3};
use lantern_trace::{Hit, Ray};

/// A cosine this far above zero is positive in spite of the normal's rounding.
const CLEARLY_ABOVE: f64 = 1.0 / 256.0;

/// [`Hit::spawn`] for the side that a ray came from. All rays that leave one side of a triangle
/// share an origin, so it is found once.
pub(super) struct Departure<N> {
    /// The geometric normal on that side.
    facing: Vec3<N>,
    is_triangle: bool,
    origin: Option<Vec3<N>>,
}

impl<N: Number> Departure<N> {
    pub fn new(facing: Vec3<N>, is_triangle: bool) -> Self {
        Self { facing, is_triangle, origin: None }
    }

    /// The same ray as `hit.spawn(direction)`, for a unit direction.
    #[inline(always)]
    pub fn ray(&mut self, hit: &Hit<'_, N>, direction: Vec3<N>) -> Ray<N> {
        if self.is_triangle && direction.dot(self.facing) > N::from_f64(CLEARLY_ABOVE) {
            return Ray::new(
                *self.origin.get_or_insert_with(|| hit.spawn(direction).origin),
                direction,
            );
        }
        hit.spawn(direction)
    }
}
