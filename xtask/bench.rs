//! `cargo xtask bench`: installs the peer and starts the benchmark.

use std::env;

use crate::conda;
use crate::process::{Result, cargo, execute};

const LIBRARY: &str = if cfg!(windows) {
    "Library/bin/embree4.dll"
} else if cfg!(target_os = "macos") {
    "lib/libembree4.4.dylib"
} else {
    "lib/libembree4.so.4"
};

pub fn run(options: &[String]) -> Result {
    let mut bench = cargo("bench --package lantern-bench --bench kernel -- --directory");
    bench.arg(env::current_dir()?).args(options);
    // Embree's manual advises transparent huge pages. Where Linux gives them only on request, it
    // gets none for small trees unless `malloc` asks.
    bench.env("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1");
    let is_alone = options.iter().any(|option| matches!(&**option, "--alone" | "--help" | "-h"));
    if !is_alone && env::var_os("LANTERN_EMBREE").is_none() {
        let alternative = "set LANTERN_EMBREE to Embree 4's library, or pass --alone";
        let folder = conda::environment("embree", "embree=4.4.1", alternative)?;
        bench.env("LANTERN_EMBREE", folder.join(LIBRARY));
    }
    execute(&mut bench)
}
