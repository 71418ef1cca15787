//! `cargo xtask bench`: installs the peer and starts the benchmark.

use std::env;
use std::ffi::OsStr;

use crate::conda;
use crate::process::{Result, cargo, execute};

const LIBRARY: &str = if cfg!(windows) {
    "Library/bin/embree4.dll"
} else if cfg!(target_os = "macos") {
    "lib/libembree4.4.dylib"
} else {
    "lib/libembree4.so.4"
};

/// The renderer's section has a program of its own, which runs when named or when nothing is.
pub fn run(options: &[String]) -> Result {
    if let Some((_, rest)) = options.split_first().filter(|(first, _)| *first == "render") {
        return render(rest);
    }
    kernel(options)?;
    let (mut words, mut shared) = (options.iter().map(String::as_str), vec!["--append"]);
    while let Some(word) = words.next() {
        let (flag, has_value) =
            word.split_once('=').map_or((word, false), |(flag, _)| (flag, true));
        let value = if has_value || flag == "--alone" { None } else { words.next() };
        match flag {
            "--json" | "--runs" => shared.extend([word].into_iter().chain(value)),
            "--alone" | "--finalists" | "--embree-config" | "--pictures" => {}
            _ => return Ok(()),
        }
    }
    render(&shared)
}

fn render(options: &[impl AsRef<OsStr>]) -> Result {
    let mut bench = cargo("bench --package lantern-bench-render --bench render -- --directory");
    execute(bench.arg(env::current_dir()?).args(options))
}

fn kernel(options: &[String]) -> Result {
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
