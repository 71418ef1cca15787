//! Installing tools once, and again when their pinned versions change.

use std::fs;
use std::path::Path;

use crate::process::Result;

/// Has `install` make `folder` afresh, unless that was last done for the same `packages`.
pub fn install_once(folder: &Path, packages: &str, install: impl FnOnce() -> Result) -> Result {
    // Written last, so that an interrupted installation is done again.
    let receipt = folder.join("lantern-packages");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == packages) {
        return Ok(());
    }
    eprintln!("Installing tools into {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    install()?;
    Ok(fs::write(receipt, packages)?)
}
