//! Instruction sets, and the few operations that `fearless_simd` lacks.
//!
//! Everything that runs under `dispatch!` must be inlined into it, or it is compiled for the
//! baseline. That is why the filter is `#[inline(always)]` throughout and avoids closures.

use std::fmt;

use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x8, u32x8};

/// An instruction set that this machine can run. The default is the best one.
#[derive(Clone, Copy)]
pub struct SimdLevel(pub(crate) Level);

impl SimdLevel {
    /// Every level that this machine can run, best first.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let levels = [
            best.as_avx512().map(Level::Avx512),
            best.as_avx2().map(Level::Avx2),
            best.as_sse4_2().map(Level::Sse4_2),
            best.as_sse2().map(Level::Sse2),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let levels = [Some(best)];
        levels.into_iter().flatten().map(Self).collect()
    }

    /// The level's name, such as `AVX2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Level::Sse4_2(_) => "SSE4.2",
            #[cfg(target_arch = "x86_64")]
            Level::Sse2(_) => "SSE2",
            #[cfg(target_arch = "aarch64")]
            Level::Neon(_) => "NEON",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(_) => "SIMD128",
            _ => "portable",
        }
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self(Level::new())
    }
}

impl fmt::Debug for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A vector of `f32` of any width.
pub(crate) trait Lanes<S: Simd>: SimdFloat<S, Element = f32> {}
impl<S: Simd, V: SimdFloat<S, Element = f32>> Lanes<S> for V {}

/// `xyz!(k => expression)` is the array of the expression on axes 0, 1 and 2.
macro_rules! xyz {
    ($axis:ident => $value:expr) => {
        [
            {
                let $axis = 0;
                $value
            },
            {
                let $axis = 1;
                $value
            },
            {
                let $axis = 2;
                $value
            },
        ]
    };
}
pub(crate) use xyz;

#[inline(always)]
pub(crate) fn dot<S: Simd, V: Lanes<S>>(a: [V; 3], b: [V; 3]) -> V {
    a[2].mul_add(b[2], a[1].mul_add(b[1], a[0] * b[0]))
}

#[inline(always)]
pub(crate) fn cross<S: Simd, V: Lanes<S>>(a: [V; 3], b: [V; 3]) -> [V; 3] {
    xyz!(k => a[(k + 1) % 3].mul_sub(b[(k + 2) % 3], a[(k + 2) % 3] * b[(k + 1) % 3]))
}

#[inline(always)]
pub(crate) fn sum_abs<S: Simd, V: Lanes<S>>(v: [V; 3]) -> V {
    v[0].abs() + v[1].abs() + v[2].abs()
}

#[inline(always)]
pub(crate) fn max_abs<S: Simd, V: Lanes<S>>(v: [V; 3]) -> V {
    v[0].abs().max(v[1].abs()).max(v[2].abs())
}

/// The columns of a matrix of eight vectors of eight lanes.
#[inline(always)]
pub(crate) fn transpose<S: Simd, V: SimdBase<S>>(mut rows: [V; 8]) -> [V; 8] {
    for _ in 0..3 {
        let old = rows;
        for k in 0..4 {
            (rows[2 * k], rows[2 * k + 1]) = old[k].interleave(old[k + 4]);
        }
    }
    rows
}

/// The positions of the set bits, lowest first.
pub(crate) struct Bits(pub u64);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lowest = self.0.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

/// Eight values and a distance for each, to be pushed on a stack.
#[derive(Clone, Copy)]
pub(crate) struct Entries<S: Simd> {
    pub values: u32x8<S>,
    pub distances: f32x8<S>,
}

impl<S: Simd> Entries<S> {
    /// Writes the entries whose distance is at most `limits` to the front of the two arrays and
    /// returns how many there are. If there is an `order`, its nibbles, lowest first, give the
    /// lanes in the order to write them.
    #[inline(always)]
    pub fn write_within(
        self,
        limits: f32x8<S>,
        order: Option<u32>,
        values: &mut [u32; 8],
        distances: &mut [f32; 8],
    ) -> usize {
        let simd = limits.token();
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2() {
            let (mut entries, mut limits) = (self, limits);
            if let Some(order) = order {
                let shifts = u32x8::simd_from(simd, [0, 4, 8, 12, 16, 20, 24, 28]);
                let lanes = *(u32x8::splat(simd, order) >> shifts);
                let values = *entries.values.bitcast::<f32x8<S>>();
                entries.values = f32x8::simd_from(simd, permute(avx2, values, lanes)).bitcast();
                entries.distances = permute(avx2, *entries.distances, lanes).simd_into(simd);
                limits = permute(avx2, *limits, lanes).simd_into(simd);
            }
            let keep = entries.distances.simd_le(limits);
            entries.values.compress(keep).store_array(values);
            entries.distances.compress(keep).store_array(distances);
            return keep.to_bitmask().count_ones() as usize;
        }
        let _ = simd;
        let (keep, order) =
            (self.distances.simd_le(limits).to_bitmask(), order.unwrap_or(0x7654_3210));
        let mut count = 0;
        for place in 0..8 {
            let lane = (order >> (4 * place)) as usize % 8;
            (values[count % 8], distances[count % 8]) = (self.values[lane], self.distances[lane]);
            count += (keep >> lane) as usize & 1;
        }
        count
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn permute(avx2: Avx2, values: [f32; 8], lanes: [u32; 8]) -> [f32; 8] {
        use std::arch::x86_64::_mm256_permutevar8x32_ps;
        let (values, lanes) = (f32x8::simd_from(avx2, values), u32x8::simd_from(avx2, lanes));
        *f32x8::simd_from(avx2, _mm256_permutevar8x32_ps(values.into(), lanes.into()))
    }
);

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
#[allow(unsafe_code, reason = "there is no safe prefetch")]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch neither faults nor changes anything.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch neither faults nor changes anything.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
