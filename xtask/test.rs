//! `cargo xtask test`: every check that runs on this platform.

use crate::process::{Result, cargo, command, execute, output, require};
use crate::steps::{self, Outcome, Step};
use crate::{conformance, node, python};

const STEPS: &[Step] = &[
    ("format", format),
    ("clippy", clippy),
    ("tests", tests),
    ("docs", docs),
    ("python", || python::check().map(|()| Outcome::Passed)),
    ("javascript", || node::check().map(|()| Outcome::Passed)),
    ("conformance", || conformance::run(&[]).map(|()| Outcome::Passed)),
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
    execute(&mut cargo("test --locked --workspace --no-fail-fast"))?;
    Ok(match lantern_testkit::asset("") {
        Some(_) => Outcome::Passed,
        None => Outcome::Skipped("those that read assets (set LANTERN_ASSETS); the rest passed"),
    })
}

fn docs() -> Result<Outcome> {
    execute(cargo("doc --locked --workspace --no-deps").env("RUSTDOCFLAGS", "-D warnings"))?;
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
