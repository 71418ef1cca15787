//! The options of every command that loads a model.

use std::path::{Path, PathBuf};

use lantern_rt::io::{LoadOptions, Loaded, load_model};

use crate::terminal;

#[derive(clap::Args)]
pub struct ModelOptions {
    /// A folder below which the model may open files, besides its own
    #[arg(long, value_name = "DIR", display_order = 99)]
    asset_root: Option<PathBuf>,
}

impl ModelOptions {
    pub fn load(&self, path: &Path) -> anyhow::Result<Loaded> {
        self.load_with(path, LoadOptions::default())
    }

    pub fn load_geometry(&self, path: &Path) -> anyhow::Result<Loaded> {
        self.load_with(path, LoadOptions { skip_textures: true, ..LoadOptions::default() })
    }

    fn load_with(&self, path: &Path, options: LoadOptions) -> anyhow::Result<Loaded> {
        let loaded =
            load_model(path, &LoadOptions { asset_root: self.asset_root.clone(), ..options })?;
        terminal::warn(&loaded.warnings);
        Ok(loaded)
    }
}
