//! How far two pictures are apart.

use std::array;

use crate::picture::Picture;

/// How far two pictures of one size are apart, in 8-bit levels. Alpha counts if either has it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The number of pixels that are not equal.
    pub pixels: u64,
    /// The largest difference in any channel.
    pub largest: u8,
    /// The mean absolute error over all channels.
    pub mae: f64,
    /// The peak signal-to-noise ratio in decibels, which is infinite for equal pictures.
    pub psnr: f64,
    /// Black where the pictures agree. Elsewhere it goes from dark red to white at `largest`.
    pub picture: Picture,
}

impl Difference {
    /// The difference between two pictures, or `None` if their sizes differ.
    pub fn between(a: &Picture, b: &Picture) -> Option<Self> {
        if a.size() != b.size() {
            return None;
        }
        let (mut sum, mut squares) = (0, 0);
        let worst_channel = |(a, b): ([u8; 4], [u8; 4])| {
            let errors: [u8; 4] = array::from_fn(|k| a[k].abs_diff(b[k]));
            sum += errors.map(u64::from).iter().sum::<u64>();
            squares += errors.map(|error| u64::from(error).pow(2)).iter().sum::<u64>();
            errors.into_iter().fold(0, u8::max)
        };
        let errors: Vec<u8> = a.pixels().zip(b.pixels()).map(worst_channel).collect();
        let values = a.bytes().len().max(b.bytes().len()).max(1) as f64;
        let largest = errors.iter().copied().fold(0, u8::max);
        let colors = errors.iter().flat_map(|&error| heat(error, largest));
        Some(Self {
            pixels: errors.iter().filter(|&&error| error > 0).count() as u64,
            largest,
            mae: sum as f64 / values,
            psnr: 10.0 * libm::log10(255.0 * 255.0 * values / squares as f64),
            picture: Picture::from_rgb(a.size(), colors.collect()),
        })
    }
}

/// Fills red, then green, then blue. The least error is already visible.
fn heat(error: u8, largest: u8) -> [u8; 3] {
    const LEAST: u32 = 96;
    if error == 0 {
        return [0; 3];
    }
    let level = LEAST + (3 * 255 - LEAST) * u32::from(error) / u32::from(largest);
    [0, 255, 510].map(|start| level.saturating_sub(start).min(255) as u8)
}
