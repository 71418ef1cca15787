//! Files that are replaced whole or not at all.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::bail;
use crate::{Error, Result};

/// Names for what is already open. It may be a file that the shell appends to.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"];

/// A place that was found fit to write to. Make one before long work, so that a mistake in its
/// name costs nothing.
#[derive(Clone, Debug)]
pub struct Output {
    name: PathBuf,
    /// The name with links resolved, so that a link stays a link.
    target: PathBuf,
    /// A pipe or a device, which cannot be replaced.
    pub(crate) is_stream: bool,
}

impl Output {
    /// Checks that `path` can be written and is none of `inputs`, under any name.
    ///
    /// # Errors
    /// If it is an input, a folder or read-only, or its folder does not take new files.
    pub fn new(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let name = path.as_ref().to_owned();
        let found = fs::metadata(&name).ok();
        let target = fs::canonicalize(&name).unwrap_or_else(|_| name.clone());
        let is_descriptor = DESCRIPTORS.iter().any(|place| name.starts_with(place));
        let is_stream = is_descriptor
            || found.as_ref().is_some_and(|found| !found.is_file() && !found.is_dir());
        let output = Self { name, target, is_stream };
        output.check(found, inputs).map_err(|error| error.in_file(&output.name))?;
        Ok(output)
    }

    fn check(&self, found: Option<fs::Metadata>, inputs: &[PathBuf]) -> Result<()> {
        if self.is_stream && !found.as_ref().is_some_and(fs::Metadata::is_file) {
            return Ok(());
        }
        if inputs.iter().flat_map(fs::canonicalize).any(|input| input == self.target) {
            bail!("this file is an input, which is never overwritten; name another output");
        }
        match found {
            _ if self.is_stream => Ok(()),
            Some(found) if found.is_dir() => bail!("this is a folder; name a file in it"),
            Some(found) if found.permissions().readonly() => {
                bail!("this file is read-only; name another output")
            }
            _ if !self.folder().is_dir() => bail!("its folder does not exist; create that first"),
            _ => self.draft().map(drop).map_err(unwritable),
        }
    }

    /// The path as it was given.
    pub fn path(&self) -> &Path {
        &self.name
    }

    /// The extension in lower case, or nothing.
    pub(crate) fn extension(&self) -> String {
        self.name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
    }

    /// Lets `fill` write a new file, which takes this one's place only if all goes well.
    ///
    /// # Errors
    /// If `fill` fails, or the file cannot be written.
    pub fn write<T>(&self, fill: impl FnOnce(&mut File) -> Result<T>) -> Result<T> {
        let write = || {
            if self.is_stream {
                return fill(
                    &mut File::options().append(true).open(&self.name).map_err(unwritable)?,
                );
            }
            let mut draft = self.draft().map_err(unwritable)?;
            let value = fill(draft.as_file_mut())?;
            self.replace_with(draft).map_err(unwritable)?;
            Ok(value)
        };
        write().map_err(|error| error.in_file(&self.name))
    }

    fn folder(&self) -> &Path {
        self.target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }

    /// An empty file beside the target, with the permissions that any new file gets.
    fn draft(&self) -> io::Result<NamedTempFile> {
        tempfile::Builder::new()
            .prefix(".lantern-")
            .make_in(self.folder(), |path| File::create_new(path))
    }

    fn replace_with(&self, draft: NamedTempFile) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&self.target).map(drop).map_err(|failure| failure.error)
    }
}

pub(crate) fn unwritable(cause: io::Error) -> Error {
    Error::new("cannot write the output").because(cause)
}
