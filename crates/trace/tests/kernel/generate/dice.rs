//! Random choices.

use lantern_math::{SplitMix64, Vec3};

use crate::world::Point;

pub struct Dice(SplitMix64);

impl Dice {
    pub fn named(name: &str) -> Self {
        let stir = |seed, byte| SplitMix64::new(seed ^ u64::from(byte)).next_u64();
        Self(SplitMix64::new(name.bytes().fold(0, stir)))
    }

    /// From `low` to `high`, both included.
    pub fn between(&mut self, low: i32, high: i32) -> i32 {
        low + self.0.below((high - low + 1) as u32) as i32
    }

    pub fn one_in(&mut self, count: u32) -> bool {
        self.0.below(count) == 0
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.0.below(len as u32) as usize
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.index(choices.len())]
    }

    /// In [0, 1).
    pub fn fraction(&mut self) -> f64 {
        self.0.next_f64()
    }

    /// A power of two with an exponent from `low` to `high`.
    pub fn power(&mut self, low: i32, high: i32) -> f64 {
        libm::scalbn(1.0, self.between(low, high))
    }

    /// A point of the cube [−1, 1]³.
    pub fn point(&mut self) -> Point {
        Vec3::splat(()).map(|()| 2.0 * self.fraction() - 1.0)
    }

    /// A point of that cube whose coordinates are multiples of `1 / steps`.
    pub fn lattice(&mut self, steps: i32) -> Point {
        Vec3::splat(()).map(|()| f64::from(self.between(-steps, steps)) / f64::from(steps))
    }

    /// A unit vector along an axis, with zeros of either sign.
    pub fn axis(&mut self) -> Point {
        let mut axis = Vec3::splat(()).map(|()| self.pick(&[0.0, -0.0]));
        axis[self.index(3)] = self.pick(&[1.0, -1.0]);
        axis
    }
}
