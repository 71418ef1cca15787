//! Reads models from OBJ, PLY, STL and glTF files.

mod color;
mod cursor;
mod folder;
mod gltf;
mod loading;
mod obj;
mod ply;
mod polygons;
mod seams;
mod stl;
mod textures;

use std::fs;
use std::path::{Path, PathBuf};

use bytes::Bytes;
use lantern_model::Model;

use self::folder::Folder;
use self::loading::Loading;
use crate::error::bail;
use crate::{Error, Result};

/// How to load a model.
#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    /// A folder below which the model may open files, besides its own.
    pub asset_root: Option<PathBuf>,
    /// Leaves textures unread, which saves time where only the geometry matters.
    pub skip_textures: bool,
}

/// A model, and what happened on the way to it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The model, which has at least one triangle.
    pub model: Model,
    /// Faults that loading worked around, such as a missing texture, for the caller to show.
    pub warnings: Vec<Error>,
    /// The model's own file and then those that it names, read or not, as absolute paths with links
    /// resolved. No output should replace one.
    pub files: Vec<PathBuf>,
}

/// Reads an `.obj`, `.ply`, `.stl`, `.gltf` or `.glb` file, and the files that it refers to.
///
/// # Errors
/// If the file is missing, malformed or without surfaces, needs a feature that is not supported, or
/// refers to a file outside its folder and [`LoadOptions::asset_root`].
pub fn load_model(path: impl AsRef<Path>, options: &LoadOptions) -> Result<Loaded> {
    let path = path.as_ref();
    load(path, options).map_err(|error| error.in_file(path))
}

fn load(path: &Path, options: &LoadOptions) -> Result<Loaded> {
    let unreadable = |cause| Error::new("cannot read the model").because(cause);
    if fs::metadata(path).map_err(unreadable)?.is_dir() {
        bail!("this is a folder; name a model file in it");
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let read: fn(&Bytes, &mut Loading) -> Result<()> = match extension.to_str() {
        Some("obj") => obj::read,
        Some("ply") => ply::read,
        Some("stl") => stl::read,
        Some("gltf" | "glb") => gltf::read,
        _ => bail!("unknown model format; the name must end in .obj, .ply, .stl, .gltf or .glb"),
    };
    let bytes = Bytes::from(fs::read(path).map_err(unreadable)?);
    if bytes.is_empty() {
        bail!("the file is empty");
    }
    let folder = Folder::around(path, options.asset_root.as_deref())?;
    let mut loading = Loading::new(path, folder, options.skip_textures);
    read(&bytes, &mut loading)?;
    if loading.model.summary().triangles == 0 {
        bail!(
            "the model has no surfaces; rays cannot hit points or lines, so export it with faces"
        );
    }
    let Loading { mut model, folder, textures, mut warnings, .. } = loading;
    warnings.extend(textures.decode_into(&mut model)?);
    let warnings = warnings.into_iter().map(|warning| warning.in_file(path)).collect();
    Ok(Loaded { model, warnings, files: folder.into_files() })
}
