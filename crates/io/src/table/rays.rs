//! Reads a table of rays in either format.

use std::fs::File;
use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use lantern_math::Number;
use lantern_trace::Ray;

use super::csv_rays::CsvRays;
use super::npy::MAGIC;
use super::npy_rays::NpyRays;
use super::ray_row::unreadable;
use crate::{Error, Result};

/// Reads rays from CSV or `.npy`, a batch at a time and on all threads.
///
/// The columns are `ox,oy,oz,dx,dy,dz` and optionally `t_min,t_max`. A CSV header may give them in
/// any order.
///
/// ```
/// use lantern_io::RayReader;
///
/// let mut rays = RayReader::new("DZ;dy;dx;ox;oy;oz\r\n-1;0;0;0,5;1;2\r\n".as_bytes(), "rays.csv")?;
/// let batch = rays.next_batch::<f32>()?.expect("one batch");
/// assert_eq!((batch[0].origin.x, batch[0].direction.z), (0.5, -1.0));
/// # Ok::<(), lantern_io::Error>(())
/// ```
pub struct RayReader {
    name: PathBuf,
    table: Table,
    warnings: Vec<Error>,
}

enum Table {
    Csv(CsvRays),
    Npy(NpyRays),
}

impl RayReader {
    /// Opens a file and reads its header.
    ///
    /// # Errors
    /// If it cannot be read, or is not a table of rays.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(File::open(path).map_err(|cause| unreadable(cause).in_file(path))?, path)
    }

    /// [`RayReader::open`] for any stream, which errors call `name`.
    ///
    /// # Errors
    /// As for [`RayReader::open`].
    pub fn new(mut stream: impl Read + Send + 'static, name: impl AsRef<Path>) -> Result<Self> {
        let (name, mut start, mut warnings) = (name.as_ref().to_owned(), Vec::new(), Vec::new());
        let table = match stream.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start) {
            Err(cause) => Err(unreadable(cause)),
            Ok(_) if start == MAGIC => NpyRays::new(Box::new(stream)).map(Table::Npy),
            Ok(_) if start.starts_with(b"PK\x03\x04") => Err(Error::new(
                "this is an archive, such as .npz or .xlsx; save the rays as .npy or CSV",
            )),
            Ok(_) => CsvRays::new(Cursor::new(start).chain(stream), &mut warnings).map(Table::Csv),
        };
        let warnings = warnings.into_iter().map(|warning| warning.in_file(&name)).collect();
        Ok(Self { table: table.map_err(|error| error.in_file(&name))?, name, warnings })
    }

    /// What was passed over and might have been meant, such as a column with an unknown name.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    /// The next rays, rounded to `N`, or `None` after the last. A batch may be empty.
    ///
    /// # Errors
    /// At the first row that is malformed, does not fit `N` or has a [`Ray::fault`].
    pub fn next_batch<N: Number>(&mut self) -> Result<Option<Vec<Ray<N>>>> {
        let batch = match &mut self.table {
            Table::Csv(table) => table.next_batch(),
            Table::Npy(table) => table.next_batch(),
        };
        batch.map_err(|error| error.in_file(&self.name))
    }
}
