//! Interleaved timing.

use std::hint::black_box;
use std::time::Instant;

/// Does some work once, and gives the seconds that count.
pub type Runner<'a> = Box<dyn FnMut() -> f64 + 'a>;

/// The seconds that `work` takes, without dropping its result.
pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed().as_secs_f64()
}

/// Each runner's least time. They take turns, so that a slow spell of the machine hits all alike.
pub fn race(runs: u32, runners: &mut [Runner<'_>]) -> Vec<f64> {
    let mut times = vec![Vec::new(); runners.len()];
    for _ in 0..runs {
        for (runner, times) in runners.iter_mut().zip(&mut times) {
            times.push(runner());
        }
    }
    times.iter().map(|times| least(times).1).collect()
}

/// The index and value of the least.
pub fn least(values: &[f64]) -> (usize, f64) {
    values.iter().copied().enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("some values")
}
