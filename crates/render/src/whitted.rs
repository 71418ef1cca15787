//! Whitted's integrator: direct light with sharp shadows, mirrors and glass.

mod departure;
mod scatter;
mod shadow;
mod wave;

use std::ops::AddAssign;
use std::sync::{Mutex, MutexGuard, PoisonError};

use lantern_math::{Number, Vec3};
use lantern_trace::Scene;

use crate::film::sample_position;
use crate::finish::{Finishes, share};
use crate::lens::Lens;
use crate::rig::Rig;
use wave::Wave;

/// How many rays of each kind were traced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayCounts {
    /// From the camera.
    pub camera: u64,
    /// In a mirror direction.
    pub reflection: u64,
    /// Through glass, or past a surface that is partly there.
    pub transmission: u64,
    /// Toward a light.
    pub shadow: u64,
}

impl RayCounts {
    /// The rays of all kinds.
    pub fn total(&self) -> u64 {
        self.camera + self.reflection + self.transmission + self.shadow
    }
}

impl AddAssign for RayCounts {
    fn add_assign(&mut self, other: Self) {
        self.camera += other.camera;
        self.reflection += other.reflection;
        self.transmission += other.transmission;
        self.shadow += other.shadow;
    }
}

/// Everything that a pixel depends on, in one number format.
pub(crate) struct Whitted<'a, N> {
    pub scene: &'a Scene<N>,
    pub finishes: Finishes<'a, N>,
    pub lens: Lens<N>,
    pub rig: Rig<N>,
    pub samples: u32,
    pub depth: u32,
}

/// Waves between tiles. Fresh buffers for each tile would cost as many fresh pages.
#[derive(Default)]
pub(crate) struct IdleWaves<'a, N>(Mutex<Vec<Wave<'a, N>>>);

impl<'a, N> IdleWaves<'a, N> {
    fn lock(&self) -> MutexGuard<'_, Vec<Wave<'a, N>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<N: Number> Whitted<'_, N> {
    /// The mean of each pixel's samples. They are clipped to white first, or a bright edge would
    /// stay jagged.
    pub fn expose<'a>(
        &'a self,
        pixels: &[[u32; 2]],
        idle: &IdleWaves<'a, N>,
    ) -> (Vec<Vec3<N>>, RayCounts) {
        let mut wave = idle.lock().pop().unwrap_or_else(|| Wave::new(self));
        let mut sums = vec![Vec3::ZERO; pixels.len()];
        for sample in 0..self.samples {
            let within = sample_position(sample, self.samples);
            let colors = wave.trace(pixels.iter().map(|&pixel| self.lens.ray(pixel, within)));
            for (sum, color) in sums.iter_mut().zip(colors) {
                *sum = *sum + color.map(share);
            }
        }
        let count = N::from_f64(self.samples.into());
        let counts = std::mem::take(&mut wave.counts);
        idle.lock().push(wave);
        (sums.into_iter().map(|sum| sum / count).collect(), counts)
    }
}
