//! Running other programs.

use std::error::Error;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// The workspace's folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

/// A command that starts in the workspace's folder. `words` are split at spaces.
pub fn command(program: impl AsRef<OsStr>, words: &str) -> Command {
    let mut command = Command::new(program);
    command.args(words.split_whitespace()).current_dir(root());
    command
}

/// A command for the Cargo that built this program.
pub fn cargo(words: &str) -> Command {
    command(env!("CARGO"), words)
}

/// Runs a command in the foreground, and fails if it does.
pub fn execute(command: &mut Command) -> Result {
    let program = Path::new(command.get_program()).file_name().unwrap_or_default().display();
    let name = format!("{program} {}", command.get_args().next().unwrap_or_default().display());
    let status = command.status().map_err(|error| format!("cannot start `{name}`: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`{name}` failed ({status})").into()) }
}

/// What a command prints, if it succeeds.
pub fn output(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn is_installed(program: &str) -> bool {
    output(&mut command(program, "--version")).is_some()
}

/// Fails with `advice` on getting the program, unless it is installed.
pub fn require(program: &str, advice: &str) -> Result {
    if is_installed(program) {
        Ok(())
    } else {
        Err(format!("{program} is missing; {advice}").into())
    }
}
