//! Tools from conda-forge, kept in the user's cache folder.

use std::path::PathBuf;
use std::{env, fs};

use crate::process::{Result, command, execute, require};

/// The folder that holds `packages`, which are installed on first use. `alternative` tells a user
/// without micromamba what else to do.
pub fn environment(name: &str, packages: &str, alternative: &str) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    // Written last, so that an interrupted installation is done again.
    let receipt = folder.join("lantern-packages");
    if fs::read_to_string(&receipt).is_ok_and(|installed| installed == packages) {
        return Ok(folder);
    }
    require("micromamba", &format!("install it (https://mamba.readthedocs.io), or {alternative}"))?;
    eprintln!("Installing {packages} into {}", folder.display());
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let create =
        format!("create --yes --quiet --override-channels --channel conda-forge {packages}");
    execute(command("micromamba", &create).arg("--prefix").arg(&folder))?;
    fs::write(receipt, packages)?;
    Ok(folder)
}

fn cache() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(folder.ok_or("there is no home folder; set XDG_CACHE_HOME")?.join("lantern"))
}
