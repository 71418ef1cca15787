//! Running on one thread or on several.

use rayon::{ThreadPool, ThreadPoolBuilder};

#[derive(Clone, Copy, Debug)]
pub enum Threads {
    One,
    Three,
}

thread_local! {
    static POOLS: [ThreadPool; 2] =
        [1, 3].map(|count| ThreadPoolBuilder::new().num_threads(count).build().expect("threads"));
}

impl Threads {
    /// WebAssembly has only the calling thread.
    pub fn run(self, work: &(dyn Fn() + Sync)) {
        if cfg!(target_family = "wasm") {
            return work();
        }
        POOLS.with(|pools| pools[self as usize].install(work));
    }
}
