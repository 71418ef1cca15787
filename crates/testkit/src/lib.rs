//! Finds the public models and meshes that some tests read, which are not in the repository.

#![forbid(unsafe_code)]

use std::env;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

/// The file or folder at `relative` below the assets folder, which is `LANTERN_ASSETS` or else
/// `../shared/assets`. A relative folder counts from the workspace root.
///
/// If it is absent, this reports the calling test as skipped and gives `None`.
///
/// ```no_run
/// let Some(bunny) = lantern_testkit::asset("meshes/bunny.ply") else { return };
/// ```
///
/// # Panics
/// If it is absent and `LANTERN_REQUIRE_ASSETS` is `1`.
pub fn asset(relative: &str) -> Option<PathBuf> {
    let folder = env::var_os("LANTERN_ASSETS").unwrap_or_else(|| "../shared/assets".into());
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder).join(relative);
    if path.exists() {
        return Some(path);
    }
    let missing = format!("{} is missing; set LANTERN_ASSETS to the assets folder", path.display());
    assert!(env::var_os("LANTERN_REQUIRE_ASSETS").is_none_or(|value| value != "1"), "{missing}");
    // The test harness hides what `eprintln!` writes in a test that passes.
    let _ = writeln!(io::stderr(), "skipped {}: {missing}", thread::current().name().unwrap_or(""));
    None
}
