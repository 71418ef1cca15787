//! Lantern's development tasks.

#![forbid(unsafe_code)]

mod bench;
mod conda;
mod conformance;
mod cross;
mod difference;
mod node;
mod process;
mod python;
mod receipt;
mod steps;
mod test;

use std::env;
use std::process::ExitCode;

const USAGE: &str = "Usage: cargo xtask TASK

  test [STEP]...        Check formatting, lints, tests, docs and the ports
                        Steps: format, clippy, tests, docs, python, javascript, conformance
  conformance [--full]  Compare the Python and TypeScript ports with Lantern
                        With --full the pictures are 320x240, which takes minutes
  cross [TARGET]...     Run the kernel's tests on other platforms
                        Targets: sse2, aarch64, wasm
  bench [OPTION]...     Time the kernel against Embree; see `cargo xtask bench --help`";

fn main() -> ExitCode {
    let words: Vec<String> = env::args().skip(1).collect();
    let result = match words.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", steps)) => test::run(steps),
        Some(("conformance", options)) => conformance::run(options),
        Some(("cross", targets)) => cross::run(targets),
        Some(("bench", options)) => bench::run(options),
        None | Some(("help" | "--help" | "-h", _)) => {
            println!("{USAGE}");
            Ok(())
        }
        Some((task, _)) => Err(format!("there is no task `{task}`\n\n{USAGE}").into()),
    };
    result.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}
