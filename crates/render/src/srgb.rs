//! The sRGB curve between linear values and bytes, as tables.

use std::array;

use lantern_math::Number;

/// The curve of IEC 61966-2-1, with its values rounded once to `N`.
pub(crate) struct Srgb<N> {
    values: [N; 256],
    /// The least value of each byte from 1 up.
    thresholds: [N; 255],
}

impl<N: Number> Srgb<N> {
    pub fn new() -> Self {
        let linear = |byte: f64| {
            let x = byte / 255.0;
            N::from_f64(if x <= 0.04045 { x / 12.92 } else { libm::pow((x + 0.055) / 1.055, 2.4) })
        };
        Self {
            values: array::from_fn(|byte| linear(byte as f64)),
            thresholds: array::from_fn(|below| linear(below as f64 + 0.5)),
        }
    }

    #[inline]
    pub fn decode(&self, byte: u8) -> N {
        self.values[usize::from(byte)]
    }

    #[inline]
    pub fn encode(&self, value: N) -> u8 {
        self.thresholds.partition_point(|&threshold| threshold <= value) as u8
    }
}

#[cfg(test)]
mod tests {
    use lantern_math::Q16;

    use super::*;

    #[test]
    fn every_byte_survives_a_round_trip_in_fixed_point() {
        let curve = Srgb::<Q16>::new();
        assert!((0..=255).all(|byte| curve.encode(curve.decode(byte)) == byte));
    }

    #[test]
    fn known_values_encode_as_the_standard_says() {
        let curve = Srgb::<f32>::new();
        assert_eq!([-1.0, 0.002, 0.18, 0.5, 9.0].map(|x| curve.encode(x)), [0, 7, 118, 188, 255]);
    }
}
