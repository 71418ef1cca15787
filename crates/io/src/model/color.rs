//! Vertex colours, which OBJ and PLY files hold in sRGB.

use std::array;
use std::sync::LazyLock;

use rayon::prelude::*;

/// Turns sRGB colours that run from 0 to `full` into linear ones from 0 to 1. Alpha is left alone.
pub(super) fn linearize(colors: &mut [[f32; 4]], full: f32) {
    static BYTES: LazyLock<[f32; 256]> =
        LazyLock::new(|| array::from_fn(|byte| linear(byte as f32 / 255.0)));
    let bytes = &*BYTES;
    colors.par_iter_mut().with_min_len(1 << 14).for_each(|color| {
        for channel in &mut color[..3] {
            let byte = *channel as u8;
            let is_byte = full == 255.0 && f32::from(byte) == *channel;
            *channel = if is_byte { bytes[usize::from(byte)] } else { linear(*channel / full) };
        }
    });
}

/// What stands for full intensity among colours written as floats: 1, or for some exporters 255.
pub(super) fn full_intensity(colors: &[[f32; 4]]) -> f32 {
    let is_large = |color: &[f32; 4]| color[..3].iter().any(|&channel| channel >= 2.0);
    if colors.iter().any(is_large) { 255.0 } else { 1.0 }
}

fn linear(srgb: f32) -> f32 {
    let srgb = srgb.clamp(0.0, 1.0);
    if srgb <= 0.04045 { srgb / 12.92 } else { libm::powf((srgb + 0.055) / 1.055, 2.4) }
}
