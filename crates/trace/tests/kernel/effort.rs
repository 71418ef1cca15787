//! How much work the seeded tests do, which `LANTERN_TEST_EFFORT` sets at compile time.

/// `low` for emulators and WebAssembly, `usual` when the variable is unset, or `full`.
pub fn effort(low: usize, usual: usize, full: usize) -> usize {
    match option_env!("LANTERN_TEST_EFFORT") {
        Some("low") => low,
        None | Some("") => usual,
        Some("full") => full,
        Some(other) => panic!("LANTERN_TEST_EFFORT is `{other}`; use `low` or `full`, or unset it"),
    }
}
