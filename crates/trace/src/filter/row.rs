//! One value for each of 64 rays. A set of those rays is a `u64`.

use fearless_simd::prelude::*;

use crate::simd::Bits;

/// The rays of a packet.
pub(crate) const PACKET: usize = 64;

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(crate) struct Row<T>(pub [T; PACKET]);

impl<T: Copy + Default> Default for Row<T> {
    fn default() -> Self {
        Self([T::default(); PACKET])
    }
}

impl<T> Row<T> {
    /// The values of the vector that starts at ray `first`.
    #[inline(always)]
    pub fn load<S: Simd, V: SimdBase<S, Element = T>>(&self, simd: S, first: usize) -> V {
        let first = first & (PACKET - V::LEN);
        V::from_slice(simd, &self.0[first..first + V::LEN])
    }

    #[inline(always)]
    pub fn store<S: Simd, V: SimdBase<S, Element = T>>(&mut self, first: usize, values: V) {
        let first = first & (PACKET - V::LEN);
        values.store_slice(&mut self.0[first..first + V::LEN]);
    }
}

impl Row<f32> {
    /// The rays whose value is not negative.
    #[inline(always)]
    pub fn not_negative<S: Simd>(&self, simd: S) -> u64 {
        let mut rays = 0;
        for first in (0..PACKET).step_by(S::f32s::LEN) {
            rays |= self.load::<S, S::f32s>(simd, first).simd_ge(0.0).to_bitmask() << first;
        }
        rays
    }
}

/// The first ray of each run of `len`, a power of two, that has one of `rays`.
#[inline(always)]
pub(crate) fn runs_with(len: usize, rays: u64) -> Bits {
    let firsts = u64::MAX / ((1 << len) - 1);
    let lasts = firsts << (len - 1);
    // Adding ones to a run's lower bits carries into its last bit if any of them is set.
    Bits(((((rays & !lasts) + !lasts) | rays) & lasts) >> (len - 1))
}
