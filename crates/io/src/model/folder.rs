//! The only way for a model to open other files.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use bytes::Bytes;

use crate::error::bail;
use crate::{Error, Result};

pub(super) struct Folder {
    /// The model's folder and the asset root, with links resolved.
    home: PathBuf,
    asset_root: Option<PathBuf>,
    files: Vec<PathBuf>,
    /// Keeps a file that is named many times from being read many times.
    contents: HashMap<PathBuf, Bytes>,
}

/// A file that was read.
pub(super) struct File {
    pub path: PathBuf,
    pub bytes: Bytes,
}

/// A file, or the reason that it is missing, which a reader may work around.
pub(super) type Lookup<T = File> = Result<T>;

impl Folder {
    pub fn around(model: &Path, asset_root: Option<&Path>) -> Result<Self> {
        let resolve = |what: &str, path: &Path| {
            let failed = |cause| Error::new(format!("cannot open {what} {path:?}")).because(cause);
            path.canonicalize().map_err(failed)
        };
        Ok(Self {
            home: resolve("the folder", &Path::new(".").join(model).with_file_name(""))?,
            asset_root: asset_root.map(|root| resolve("the --asset-root", root)).transpose()?,
            files: vec![resolve("the model", model)?],
            contents: HashMap::new(),
        })
    }

    /// Reads the file that `reference` names, relative to the file `from` or else to the model.
    /// A file that is out of bounds is an error; one that cannot be had is a failed [`Lookup`].
    pub fn read(&mut self, reference: &str, from: Option<&Path>) -> Result<Lookup> {
        let Some(found) = self.locate(reference, from) else {
            return Ok(Err(Error::new(format!(
                "{reference:?} is a URL, and those are not fetched"
            ))));
        };
        match found.iter().find(|path| self.allows(path)) {
            Some(path) => Ok(self
                .open(path)
                .map_err(|cause| Error::new(format!("cannot read {reference:?}")).because(cause))),
            None if found.is_empty() => Ok(Err(Error::new(format!("cannot find {reference:?}")))),
            None => bail!(
                "{reference:?} leads out of the model's folder; \
                 to allow that, give --asset-root a folder that holds it"
            ),
        }
    }

    /// Lists a file as part of the model, whether or not it is ever read.
    pub fn mention(&mut self, reference: &str, from: Option<&Path>) {
        self.files.extend(self.locate(reference, from).into_iter().flatten());
    }

    /// Every file read or mentioned so far, once.
    pub fn into_files(mut self) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        self.files.retain(|path| seen.insert(path.clone()));
        self.files
    }

    /// The existing files that `reference` may mean, the likeliest first. `None` for a URL.
    fn locate(&self, reference: &str, from: Option<&Path>) -> Option<Vec<PathBuf>> {
        let name = reference.replace('\\', "/");
        let name = name.strip_prefix("file://").unwrap_or(&name);
        if name.contains("://") {
            return None;
        }
        let base = from.and_then(Path::parent).unwrap_or(&self.home);
        // Merely resolving a path on a network share would contact its host.
        let as_written = (!name.starts_with("//")).then(|| base.join(name));
        // An absolute path is most often one on the exporter's machine.
        let is_absolute = name.starts_with('/') || name.get(1..3) == Some(":/");
        let beside = name.rsplit('/').next().filter(|_| is_absolute).map(|name| base.join(name));
        let candidates = as_written.into_iter().chain(beside);
        Some(candidates.filter_map(|path| path.canonicalize().ok()).collect())
    }

    fn allows(&self, path: &Path) -> bool {
        path.starts_with(&self.home) || self.asset_root.iter().any(|root| path.starts_with(root))
    }

    fn open(&mut self, path: &Path) -> std::io::Result<File> {
        if !self.contents.contains_key(path) {
            // Reading a pipe or a device might never end.
            if !path.is_file() {
                return Err(std::io::Error::other("not a regular file"));
            }
            self.contents.insert(path.to_owned(), fs::read(path)?.into());
            self.files.push(path.to_owned());
        }
        Ok(File { path: path.to_owned(), bytes: self.contents[path].clone() })
    }
}
