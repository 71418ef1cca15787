//! Reading an image at a point.

use std::array;

use lantern_math::Number;
use lantern_model::{Filter, Image, Mapping, Wrap};

/// The texel at `place`, where the image spans 0 to 1. `decode` turns bytes into linear values,
/// which are what is blended.
///
/// The texel's coordinates are found in `f64`, where those of a `Q16` place are exact.
#[inline]
pub(crate) fn sample<N: Number>(
    image: &Image,
    mapping: &Mapping,
    place: [N; 2],
    decode: impl Fn([u8; 4]) -> [N; 4],
) -> [N; 4] {
    let size = [image.width(), image.height()];
    let [x, y] = [0, 1].map(|k| place[k].to_f64() * f64::from(size[k]));
    let column = |x| wrap(x, size[0], mapping.wrap[0]);
    let row = |y| wrap(y, size[1], mapping.wrap[1]) * size[0] as usize;
    let texel = |row: usize, column: usize| decode(image.texels()[row + column]);
    if mapping.filter == Filter::Nearest {
        return texel(row(split(y).0), column(split(x).0));
    }
    let ((left, across), (top, down)) = (split(x - 0.5), split(y - 0.5));
    let columns = [column(left), column(left + 1)];
    let blend = |[a, b]: [[N; 4]; 2], share: f64| {
        array::from_fn(|k| a[k] + (b[k] - a[k]) * N::from_f64(share))
    };
    let along = |row| blend([texel(row, columns[0]), texel(row, columns[1])], across);
    blend([along(row(top)), along(row(top + 1))], down)
}

/// The floor and the fraction. Coordinates beyond 2³⁰, and NaN, stop there.
#[inline]
fn split(coordinate: f64) -> (i32, f64) {
    const LIMIT: f64 = (1 << 30) as f64;
    let coordinate = coordinate.lesser(LIMIT).greater(-LIMIT);
    let whole = coordinate as i32;
    let floor = whole - i32::from(f64::from(whole) > coordinate);
    (floor, coordinate - f64::from(floor))
}

#[inline]
fn wrap(index: i32, len: u32, wrap: Wrap) -> usize {
    let (index, len) = (i64::from(index), i64::from(len));
    let inside = match wrap {
        _ if (0..len).contains(&index) => index,
        Wrap::Repeat => index.rem_euclid(len),
        Wrap::Clamp => index.clamp(0, len - 1),
        Wrap::Mirror => {
            let index = index.rem_euclid(2 * len);
            index.min(2 * len - 1 - index)
        }
    };
    inside as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wrap_mode_continues_the_image_in_its_own_way() {
        let row = |mode| (-4..7).map(|index| wrap(index, 3, mode)).collect::<Vec<_>>();
        assert_eq!(row(Wrap::Repeat), [2, 0, 1, 2, 0, 1, 2, 0, 1, 2, 0]);
        assert_eq!(row(Wrap::Mirror), [2, 2, 1, 0, 0, 1, 2, 2, 1, 0, 0]);
        assert_eq!(row(Wrap::Clamp), [0, 0, 0, 0, 0, 1, 2, 2, 2, 2, 2]);
    }

    #[test]
    fn blending_is_linear_between_texel_centres() {
        let image = Image::new(2, 1, vec![0, 0, 0, 0, 100, 0, 0, 0]).unwrap();
        let red = |u| sample(&image, &Mapping::default(), [u, 0.5], |t| t.map(f32::from))[0];
        assert_eq!([0.25, 0.375, 0.75, 1.0, -0.25].map(red), [0.0, 25.0, 100.0, 50.0, 100.0]);
    }
}
