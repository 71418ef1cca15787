//! Tiles of pixels, their sample positions, and their way into a picture.

use std::ops::Range;

use lantern_math::{Number, Vec3};
use rayon::prelude::*;

use crate::picture::Picture;
use crate::srgb::Srgb;

/// A tile's rays and hits stay within the second-level cache.
const TILE: [u32; 2] = [64, 16];
/// The side of the squares of 64 pixels that the kernel traces together.
const BLOCK: u32 = 8;

/// Makes a picture on all threads. `expose` gives the linear colour of each pixel of a tile.
pub(crate) fn develop<N: Number>(
    size: [u32; 2],
    expose: impl Fn(&[[u32; 2]]) -> Vec<Vec3<N>> + Sync,
) -> Picture {
    let ([width, height], curve) = (size, Srgb::new());
    let mut rgb = vec![[0; 3]; width as usize * height as usize];
    let bands = rgb.par_chunks_mut((width * TILE[1]) as usize).enumerate().with_max_len(1);
    bands.for_each(|(index, band)| {
        let top = index as u32 * TILE[1];
        let tile = |columns| {
            let pixels = blocks(columns, top..height.min(top + TILE[1]));
            let encode = |color: &Vec3<N>| color.map(|value| curve.encode(value)).to_array();
            let colors: Vec<_> = expose(&pixels).iter().map(encode).collect();
            pixels.into_iter().zip(colors)
        };
        let columns: Vec<_> = spans(0..width, TILE[0]).collect();
        let tiles: Vec<_> = columns.into_par_iter().with_max_len(1).map(tile).collect();
        for ([x, y], color) in tiles.into_iter().flatten() {
            band[((y - top) * width + x) as usize] = color;
        }
    });
    Picture::from_rgb(size, rgb.into_flattened())
}

/// The pixels of a rectangle, block by block.
fn blocks(columns: Range<u32>, rows: Range<u32>) -> Vec<[u32; 2]> {
    let mut pixels = Vec::with_capacity(columns.len() * rows.len());
    for columns in spans(columns, BLOCK) {
        for y in rows.clone() {
            pixels.extend(columns.clone().map(|x| [x, y]));
        }
    }
    pixels
}

fn spans(whole: Range<u32>, len: u32) -> impl Iterator<Item = Range<u32>> {
    let end = whole.end;
    whole.step_by(len as usize).map(move |start| start..end.min(start + len))
}

/// Where a sample lies in its pixel: the Hammersley set, moved to the middles of its strata.
pub(crate) fn sample_position<N: Number>(index: u32, count: u32) -> [N; 2] {
    let across = (f64::from(index) + 0.5) / f64::from(count);
    let down = f64::from(index.reverse_bits()) / 4_294_967_296.0;
    [across, down + 0.5 / f64::from(count.next_power_of_two())].map(N::from_f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_single_sample_is_the_pixel_centre() {
        assert_eq!(sample_position::<f32>(0, 1), [0.5, 0.5]);
    }

    #[test]
    fn each_pixel_lands_in_its_place_when_tiles_do_not_divide_the_picture() {
        let curve = Srgb::<f32>::new();
        let color = |&[x, y]: &[u32; 2]| Vec3::new(x, y, 0).map(|k| curve.decode(k as u8));
        let picture = develop([131, 37], |pixels| pixels.iter().map(color).collect());
        let expected = (0..37).flat_map(|y| (0..131).map(move |x| [x, y, 0, 255]));
        assert!(picture.pixels().eq(expected));
    }
}
