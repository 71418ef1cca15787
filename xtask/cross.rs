//! `cargo xtask cross`: the kernel's tests on platforms that this machine emulates.

use std::path::Path;
use std::process::Command;

use crate::conda;
use crate::process::{Result, cargo, command, execute, output, require, root};
use crate::steps::{self, Outcome, Step};

const STEPS: &[Step] = &[("sse2", sse2), ("aarch64", aarch64), ("wasm", wasm)];

/// The oldest Rust that the workspace supports, so these runs check that too.
const TOOLCHAIN: &str = "rust=1.94.0 rust-std-aarch64-unknown-linux-gnu=1.94.0 \
                         rust-std-wasm32-unknown-unknown=1.94.0";
const GET_QEMU: &str = "on Debian or Ubuntu, `apt install qemu-user`";

pub fn run(chosen: &[String]) -> Result {
    steps::run(STEPS, chosen)
}

fn sse2() -> Result<Outcome> {
    require("qemu-x86_64", GET_QEMU)?;
    test("x86_64-unknown-linux-gnu", &[("runner", "'qemu-x86_64 -cpu qemu64'")])
}

fn aarch64() -> Result<Outcome> {
    const LINKER: &str = "aarch64-linux-gnu-gcc";
    require("qemu-aarch64", GET_QEMU)?;
    require(
        LINKER,
        "on Debian or Ubuntu, `apt install gcc-aarch64-linux-gnu libc6-dev-arm64-cross`",
    )?;
    let runner = "'qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu'";
    test("aarch64-unknown-linux-gnu", &[("linker", &format!("'{LINKER}'")), ("runner", runner)])
}

fn wasm() -> Result<Outcome> {
    require("node", "install Node.js 20 or later (https://nodejs.org)")?;
    let runner = format!("['node', '''{}''']", root().join("xtask/run-wasm-tests.mjs").display());
    test("wasm32-unknown-unknown", &[("runner", &runner)])
}

/// `settings` are keys of Cargo's table for the target, with values in TOML.
fn test(target: &str, settings: &[(&str, &str)]) -> Result<Outcome> {
    let mut cargo = cargo_for(target)?;
    cargo.args(["test", "--locked", "--tests", "--no-fail-fast", "--target", target]);
    cargo.args(["--package", "lantern-math", "--package", "lantern-trace"]);
    // A folder of its own, since another toolchain or effort would undo the usual build.
    cargo.args(["--target-dir", "target/cross"]).env("LANTERN_TEST_EFFORT", "low");
    for (key, value) in settings {
        cargo.arg("--config").arg(format!("target.{target}.{key}={value}"));
    }
    execute(&mut cargo)?;
    Ok(Outcome::Passed)
}

/// The usual Cargo if its toolchain has the target's standard library, or else conda-forge's.
fn cargo_for(target: &str) -> Result<Command> {
    let libraries = output(command("rustc", "--print target-libdir --target").arg(target));
    if libraries.is_some_and(|folder| Path::new(&folder).exists()) {
        return Ok(cargo(""));
    }
    let alternative = format!("run `rustup target add {target}`");
    let programs = conda::environment("rust", TOOLCHAIN, &alternative)?.join("bin");
    let mut cargo = command(programs.join("cargo"), "");
    cargo.env("RUSTC", programs.join("rustc"));
    Ok(cargo)
}
