//! Casts a table of rays and writes their hits.

use std::io::{Seek, Write};
use std::str::FromStr;

use lantern_math::{Format, Number};
use lantern_trace::{Contact, Hit, Ray, Scene};
use rayon::prelude::*;

use super::npy::record_header;
use super::rays::RayReader;
use crate::error::bail;
use crate::output::{Output, unwritable};
use crate::{Error, Result};

const TASK_ROWS: usize = 1 << 10;

/// A ray may have any number of crossings. So rays go in portions that are sized, by the last
/// portion's count, to give about this many rows.
const PORTION_ROWS: u64 = 1 << 19;
const FIRST_PORTION: usize = 64;
const LARGEST_PORTION: usize = 1 << 15;

/// A column of a table of hits. It parses from its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HitColumn {
    name: &'static str,
    field: Field,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    Ray,
    T,
    TExit,
    PrimId,
    InstId,
    FrontFace,
    Position(usize),
    Normal(usize),
    Barycentric(usize),
}

/// A value, or `None` where a hit has none or a ray missed.
enum Cell {
    Id(Option<u64>),
    Flag(Option<bool>),
    /// Infinite in `.npy` when absent.
    Distance(Option<f64>),
    /// NaN in `.npy` when absent.
    Coordinate(Option<f64>),
}

/// What one row of the table is about.
struct Row<'a, N> {
    ray: u64,
    hit: Option<Hit<'a, N>>,
    /// Found for all of a ray's rows at once, and only if it has a column.
    t_exit: Option<N>,
}

impl HitColumn {
    /// Every column. The first six are the default.
    pub const ALL: [Self; 14] = [
        Self { name: "ray", field: Field::Ray },
        Self { name: "t", field: Field::T },
        Self { name: "t_exit", field: Field::TExit },
        Self { name: "prim_id", field: Field::PrimId },
        Self { name: "inst_id", field: Field::InstId },
        Self { name: "front_face", field: Field::FrontFace },
        Self { name: "x", field: Field::Position(0) },
        Self { name: "y", field: Field::Position(1) },
        Self { name: "z", field: Field::Position(2) },
        Self { name: "nx", field: Field::Normal(0) },
        Self { name: "ny", field: Field::Normal(1) },
        Self { name: "nz", field: Field::Normal(2) },
        Self { name: "u", field: Field::Barycentric(0) },
        Self { name: "v", field: Field::Barycentric(1) },
    ];

    #[inline]
    fn cell<N: Number>(self, row: &Row<'_, N>) -> Cell {
        let (ray, hit) = (row.ray, row.hit.as_ref());
        let coordinate = |value: Option<N>| Cell::Coordinate(value.map(N::to_f64));
        match self.field {
            Field::Ray => Cell::Id(Some(ray)),
            Field::T => Cell::Distance(hit.map(|hit| hit.t.to_f64())),
            Field::TExit => Cell::Distance(row.t_exit.map(N::to_f64)),
            Field::PrimId => Cell::Id(hit.map(|hit| hit.prim_id.0.into())),
            Field::InstId => Cell::Id(hit.map(|hit| hit.inst_id.0.into())),
            Field::FrontFace => Cell::Flag(hit.map(|hit| hit.front_face)),
            Field::Position(axis) => coordinate(hit.map(|hit| hit.position()[axis])),
            Field::Normal(axis) => coordinate(hit.map(|hit| hit.normal_geom()[axis])),
            Field::Barycentric(k) => coordinate(hit.map(|hit| hit.barycentric()[k])),
        }
    }
}

impl FromStr for HitColumn {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found =
            Self::ALL.into_iter().find(|column| column.name.eq_ignore_ascii_case(name.trim()));
        let names = || Self::ALL.map(|column| column.name).join(",");
        found.ok_or_else(|| Error::new(format!("the columns are {}", names())))
    }
}

impl Cell {
    /// Floats are the shortest text of their exact value, which reads back the same in any format.
    #[inline]
    fn write_text(self, text: &mut Vec<u8>) {
        match self {
            Self::Id(Some(id)) => text.extend(itoa::Buffer::new().format(id).as_bytes()),
            Self::Flag(Some(flag)) => text.push(b'0' + u8::from(flag)),
            Self::Distance(Some(value)) | Self::Coordinate(Some(value)) => {
                text.extend(zmij::Buffer::new().format(value).as_bytes());
            }
            _ => {}
        }
    }

    #[inline]
    fn write_binary(self, bytes: &mut Vec<u8>, format: Format) {
        let value = match self {
            Self::Id(id) => return bytes.extend(id.map_or(-1, u64::cast_signed).to_le_bytes()),
            Self::Flag(flag) => return bytes.push(u8::from(flag == Some(true))),
            Self::Distance(value) => value.unwrap_or(f64::INFINITY),
            Self::Coordinate(value) => value.unwrap_or(f64::NAN),
        };
        match format {
            Format::F32 => bytes.extend((value as f32).to_le_bytes()),
            Format::F64 | Format::Q16 => bytes.extend(value.to_le_bytes()),
        }
    }

    fn npy_type(self, format: Format) -> &'static str {
        match (self, format) {
            (Self::Id(_), _) => "<i8",
            (Self::Flag(_), _) => "|b1",
            (_, Format::F32) => "<f4",
            (_, Format::F64 | Format::Q16) => "<f8",
        }
    }
}

/// What to write about a table of rays. Memory does not grow with their number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HitTable {
    /// The columns, in order. Only these are computed.
    pub columns: Vec<HitColumn>,
    /// A row for each crossing, instead of one for each ray.
    pub all_crossings: bool,
}

impl Default for HitTable {
    fn default() -> Self {
        Self { columns: HitColumn::ALL[..6].into(), all_crossings: false }
    }
}

impl HitTable {
    /// Casts the rays and saves their hits: as `.npy` records if the name says so, or else as CSV.
    ///
    /// # Errors
    /// At the first bad ray, or if the file cannot be written. It is then left as it was.
    pub fn save<N: Number>(
        &self,
        scene: &Scene<N>,
        rays: RayReader,
        output: &Output,
    ) -> Result<()> {
        output.write(|file| match &*output.extension() {
            "npy" => self.write_npy(scene, rays, file),
            "npz" => bail!("hits are written as one array; end the name in .npy"),
            _ => self.write_csv(scene, rays, file),
        })
    }

    /// Casts the rays and writes a header and their hits as CSV.
    ///
    /// # Errors
    /// At the first bad ray, which earlier batches' rows may precede, or if writing fails.
    pub fn write_csv<N: Number>(
        &self,
        scene: &Scene<N>,
        rays: RayReader,
        out: &mut (impl Write + Send),
    ) -> Result<()> {
        let names: Vec<_> = self.columns.iter().map(|column| column.name).collect();
        let encode = |row: &Row<'_, N>, text: &mut Vec<u8>| {
            let start = text.len();
            for (index, column) in self.columns.iter().enumerate() {
                text.extend((index > 0).then_some(b','));
                column.cell(row).write_text(text);
            }
            // Readers skip an empty line, and would lose count of the rays.
            text.extend(if text.len() == start { &b"\"\"\n"[..] } else { b"\n" });
        };
        self.stream(scene, rays, (names.join(",") + "\n").into(), encode, out).map(drop)
    }

    fn write_npy<N: Number>(
        &self,
        scene: &Scene<N>,
        rays: RayReader,
        out: &mut (impl Write + Seek + Send),
    ) -> Result<()> {
        let is_repeat = |&index: &usize| self.columns[..index].contains(&self.columns[index]);
        if let Some(index) = (0..self.columns.len()).find(is_repeat) {
            bail!("NumPy cannot load the column {} twice; name it once", self.columns[index].name);
        }
        let field = |column: &HitColumn| {
            (
                column.name,
                column.cell::<N>(&Row { ray: 0, hit: None, t_exit: None }).npy_type(N::FORMAT),
            )
        };
        let header = |rows| record_header(self.columns.iter().map(field), rows);
        let encode = |row: &Row<'_, N>, bytes: &mut Vec<u8>| {
            self.columns.iter().for_each(|column| column.cell(row).write_binary(bytes, N::FORMAT));
        };
        let rows = self.stream(scene, rays, header(0), encode, out)?;
        out.rewind().and_then(|()| out.write_all(&header(rows))).map_err(unwritable)
    }

    /// Writes `header` and the rows, and counts them. While one batch is cast, the one before it
    /// is written and the one after it is read.
    fn stream<N: Number>(
        &self,
        scene: &Scene<N>,
        mut rays: RayReader,
        header: Vec<u8>,
        encode: impl Fn(&Row<'_, N>, &mut Vec<u8>) + Sync,
        out: &mut (impl Write + Send),
    ) -> Result<u64> {
        let mut write = |pieces: &[Vec<u8>]| {
            pieces
                .iter()
                .try_for_each(|piece| out.write_all(piece))
                .and_then(|()| out.flush())
                .map_err(unwritable)
        };
        let (mut next, mut unwritten) = (rays.next_batch::<N>()?, vec![header]);
        let has_exits = self.columns.iter().any(|column| column.field == Field::TExit);
        let (mut first_ray, mut row_count) = (0, 0);
        let (mut done, mut portion) =
            (0usize, if self.all_crossings { FIRST_PORTION } else { usize::MAX });
        while let Some(whole) = &next {
            let batch = &whole[done..whole.len().min(done.saturating_add(portion))];
            done += batch.len();
            let is_last = done == whole.len();
            let task = |rows: &[(usize, Option<Contact<N>>)]| {
                let mut bytes = Vec::new();
                for same in rows.chunk_by(|a, b| a.0 == b.0) {
                    let (ray, number) = (&batch[same[0].0], first_ray + same[0].0 as u64);
                    let mut exits = Vec::new();
                    if has_exits {
                        exits = scene
                            .exits(ray, &same.iter().filter_map(|row| row.1).collect::<Vec<_>>());
                    }
                    for (place, &(_, contact)) in same.iter().enumerate() {
                        let hit = contact.map(|contact| scene.hit(ray, contact));
                        encode(
                            &Row { ray: number, hit, t_exit: exits.get(place).copied().flatten() },
                            &mut bytes,
                        );
                    }
                }
                bytes
            };
            let cast = || {
                let rows = self.rows(scene, batch);
                (rows.len() as u64, tasks(&rows).into_par_iter().map(task).collect())
            };
            let read =
                || write(&unwritten).and_then(|()| is_last.then(|| rays.next_batch()).transpose());
            let (following, (count, encoded)) = rayon::join(read, cast);
            (first_ray, row_count) = (first_ray + batch.len() as u64, row_count + count);
            if self.all_crossings {
                let fitting = PORTION_ROWS * batch.len() as u64 / (count + 1);
                portion = fitting.clamp(1, LARGEST_PORTION.min(2 * portion) as u64) as usize;
            }
            unwritten = encoded;
            if let Some(following) = following? {
                (next, done) = (following, 0);
            }
        }
        write(&unwritten).map(|()| row_count)
    }

    /// For each row, its ray's index and its contact.
    fn rows<N: Number>(
        &self,
        scene: &Scene<N>,
        rays: &[Ray<N>],
    ) -> Vec<(usize, Option<Contact<N>>)> {
        if self.all_crossings {
            scene
                .crossings_batch(rays)
                .into_iter()
                .map(|(index, contact)| (index, Some(contact)))
                .collect()
        } else {
            scene.cast_batch(rays).into_iter().enumerate().collect()
        }
    }
}

/// Runs of about [`TASK_ROWS`] rows. A ray's rows stay together, so its exits are searched once.
fn tasks<T>(mut rows: &[(usize, T)]) -> Vec<&[(usize, T)]> {
    let next = || {
        let last = rows[..TASK_ROWS.min(rows.len())].last()?.0;
        rows.split_off(..rows.partition_point(|row| row.0 <= last))
    };
    std::iter::from_fn(next).collect()
}
