//! `cargo xtask test`: every check that runs on this platform.

use crate::process::{Result, cargo, command, execute, is_installed, output, require};
use crate::steps::{self, Outcome, Step};

const STEPS: &[Step] = &[
    ("format", format),
    ("clippy", clippy),
    ("tests", tests),
    ("docs", docs),
    ("javascript", javascript),
];

pub fn run(chosen: &[String]) -> Result {
    steps::run(STEPS, chosen)
}

fn format() -> Result<Outcome> {
    add_component("fmt", "rustfmt")?;
    execute(&mut cargo("fmt --all --check"))?;
    Ok(Outcome::Passed)
}

fn clippy() -> Result<Outcome> {
    add_component("clippy", "clippy")?;
    execute(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings"))?;
    Ok(Outcome::Passed)
}

fn tests() -> Result<Outcome> {
    execute(&mut cargo("test --locked --workspace --exclude xtask --no-fail-fast"))?;
    Ok(match lantern_testkit::asset("") {
        Some(_) => Outcome::Passed,
        None => Outcome::Skipped("those that read assets (set LANTERN_ASSETS); the rest passed"),
    })
}

fn docs() -> Result<Outcome> {
    execute(cargo("doc --locked --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings"))?;
    Ok(Outcome::Passed)
}

fn javascript() -> Result<Outcome> {
    if !is_installed("npx") {
        return Ok(Outcome::Skipped("the linter needs Node.js and npm (https://nodejs.org)"));
    }
    let biome =
        "--yes @biomejs/biome@2.6.12 ci --error-on-warnings --indent-style=space --line-width=100";
    execute(command("npx", biome).arg("xtask"))?;
    Ok(Outcome::Passed)
}

/// Installs the part of the toolchain that gives Cargo this subcommand, if it is missing.
fn add_component(subcommand: &str, component: &str) -> Result {
    if output(cargo(subcommand).arg("--version")).is_some() {
        return Ok(());
    }
    require("rustup", &format!("install {component} the way that you installed Rust"))?;
    execute(command("rustup", "component add").arg(component))
}
