//! The random inputs of the experiments.

use lantern_rt::math::SplitMix64;
use lantern_rt::render::reference::SEED;
use lantern_rt::{Number, Q16, Vec3};

const SAMPLES: usize = 4096;

pub struct Draws(SplitMix64);

/// 4096 samples, starting from the reference seed.
pub fn samples<T>(mut sample: impl FnMut(&mut Draws) -> T) -> Vec<T> {
    let mut draws = Draws(SplitMix64::new(SEED));
    (0..SAMPLES).map(|_| sample(&mut draws)).collect()
}

impl Draws {
    /// From 0 to just below 1.
    pub fn fraction(&mut self) -> Q16 {
        Q16::from_raw((self.0.next_u64() >> 48) as i32)
    }

    /// A point of the cube from −1 to 1.
    pub fn point(&mut self) -> Vec3<Q16> {
        Vec3::splat(()).map(|()| self.fraction()).map(|x| x + x - Q16::ONE)
    }

    pub fn unit_vector(&mut self) -> Vec3<Q16> {
        loop {
            let v = self.point();
            if v.dot(v).raw() > Q16::ONE.raw() / 8 {
                return v.normalize();
            }
        }
    }

    /// A value of either sign and any magnitude.
    pub fn operand(&mut self) -> Q16 {
        let bits = self.0.next_u64();
        Q16::from_raw((bits >> 32) as i32 >> (bits & 31))
    }
}
