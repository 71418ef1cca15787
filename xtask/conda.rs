//! Tools from conda-forge, kept in the user's cache folder.

use std::env;
use std::path::PathBuf;

use crate::process::{Result, command, execute, require};
use crate::receipt::install_once;

/// The folder that holds `packages`, which are installed on first use. `alternative` tells a user
/// without micromamba what else to do.
pub fn environment(name: &str, packages: &str, alternative: &str) -> Result<PathBuf> {
    let folder = cache()?.join(name);
    install_once(&folder, packages, || {
        require(
            "micromamba",
            &format!("install it (https://mamba.readthedocs.io), or {alternative}"),
        )?;
        let create =
            format!("create --yes --quiet --override-channels --channel conda-forge {packages}");
        execute(command("micromamba", &create).arg("--prefix").arg(&folder))
    })?;
    Ok(folder)
}

fn cache() -> Result<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
    let folder = chosen.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(folder.ok_or("there is no home folder; set XDG_CACHE_HOME")?.join("lantern"))
}
