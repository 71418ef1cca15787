//! Node.js, the linter for JavaScript and TypeScript, and the TypeScript compiler.

use std::fs;
use std::process::Command;

use crate::process::{Result, command, execute, require, root};
use crate::receipt::install_once;

const ADVICE: &str = "install Node.js 20 or later, with npm (https://nodejs.org)";
const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };
const BIOME: &str = "@biomejs/biome@2.6.12 ci --error-on-warnings --indent-style=space \
                     --line-width=100 --json-formatter-enabled=false \
                     --md-formatter-enabled=false --md-linter-enabled=false \
                     --vcs-enabled=true --vcs-client-kind=git --vcs-use-ignore-file=true .";

/// `words` are its arguments.
pub fn interpreter(words: &str) -> Result<Command> {
    require("node", ADVICE)?;
    Ok(command("node", words))
}

/// Lints and checks the format of all JavaScript and TypeScript, and checks the types of the port.
pub fn check() -> Result {
    let linted = execute(&mut npm(&format!("exec --yes -- {BIOME}"))?);
    linted.and(compile())
}

/// Compiles the TypeScript port into its `dist` folder. A type error is a failure.
pub fn compile() -> Result {
    let port = root().join("conformance/typescript");
    let lock = fs::read_to_string(port.join("package-lock.json"))?;
    install_once(&port.join("node_modules"), &lock, || {
        execute(npm("ci --include=dev --no-audit --no-fund")?.current_dir(&port))
    })?;
    execute(npm("run --silent build")?.current_dir(&port))
}

fn npm(words: &str) -> Result<Command> {
    require(NPM, ADVICE)?;
    Ok(command(NPM, words))
}
