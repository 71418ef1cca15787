//! Numbers as the experiments state them.

use lantern_rt::{Q16, Vec3};

/// The integer part and four truncated decimals.
pub fn text(value: Q16) -> String {
    let (sign, size) = (if value.raw() < 0 { "-" } else { "" }, value.raw().unsigned_abs());
    format!("{sign}{}.{:04}", size >> 16, ((size & 0xFFFF) * 10_000) >> 16)
}

/// A measure that is not negative, to four decimals, with a half rounded up.
pub fn four_decimals(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}

/// `sum / count` as [`four_decimals`] rounds it, but exactly. The mean of nothing is 0.
pub fn mean(sum: u64, count: u64) -> f64 {
    (sum * 20_000 + count).checked_div(2 * count).unwrap_or(0) as f64 / 1e4
}

pub fn raw(v: Vec3<Q16>) -> [i32; 3] {
    v.map(Q16::raw).to_array()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_truncates_the_magnitude() {
        let texts = [7611, -7611, 65535, 131072, i32::MIN].map(|raw| text(Q16::from_raw(raw)));
        assert_eq!(texts, ["0.1161", "-0.1161", "0.9999", "2.0000", "-32768.0000"]);
    }
}
