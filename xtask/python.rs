//! Python, and its checkers in a virtual environment under `target`.

use std::fs;
use std::process::Command;

use crate::process::{Result, command, execute, require, root};
use crate::receipt::install_once;

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const REQUIREMENTS: &str = "xtask/requirements.txt";

/// `words` are its arguments.
pub fn interpreter(words: &str) -> Result<Command> {
    require(PYTHON, "install Python 3.10 or later (https://www.python.org)")?;
    Ok(command(PYTHON, words))
}

/// Lints and checks the format of all Python, and checks the types of the port.
pub fn check() -> Result {
    let folder = root().join("target/python-tools");
    let programs = folder.join(if cfg!(windows) { "Scripts" } else { "bin" });
    let tool = |name: &str, words: &str| execute(&mut command(programs.join(name), words));
    install_once(&folder, &fs::read_to_string(root().join(REQUIREMENTS))?, || {
        execute(interpreter("-m venv")?.arg(&folder))?;
        tool("pip", &format!("install --quiet --disable-pip-version-check -r {REQUIREMENTS}"))
    })?;
    let results = [
        tool("ruff", "check --config xtask/ruff.toml --no-cache"),
        tool("ruff", "format --config xtask/ruff.toml --no-cache --diff"),
        tool("mypy", "--strict --python-version 3.10 --cache-dir target/mypy conformance/python"),
    ];
    results.into_iter().collect()
}
