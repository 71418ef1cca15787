//! Rays from a NumPy array.

use std::io::Read;

use lantern_math::Number;
use lantern_trace::Ray;
use rayon::prelude::*;

use super::npy::{Header, take};
use super::ray_row::{DEFAULTS, NAMES, REQUIRED, ray, unreadable};
use crate::error::bail;
use crate::{Place, Result};

const BATCH_ROWS: u64 = 1 << 17;
const TASK_ROWS: usize = 1 << 12;

/// The size of a type, and how to read one at the start of a slice.
type Element = (usize, fn(&[u8]) -> f64);

pub(super) struct NpyRays {
    stream: Box<dyn Read + Send>,
    element: Element,
    rows: u64,
    columns: usize,
    next_row: u64,
    /// The whole of an array in Fortran order, whose rows are not together in the file.
    by_column: Option<Vec<u8>>,
}

impl NpyRays {
    pub fn new(mut stream: Box<dyn Read + Send>) -> Result<Self> {
        let Header { descr, is_fortran_order, shape } = Header::read(&mut stream)?;
        let Some(element) = element(&descr) else {
            bail!("the array's type is {descr:?}; save it as float64, float32, int64 or int32");
        };
        let (columns, sides) =
            shape.split_last().map_or((0, &[][..]), |(&last, rest)| (last, rest));
        if ![REQUIRED, NAMES.len()].map(|n| n as u64).contains(&columns) {
            bail!("the array's shape is {shape:?}; rays need 6 columns, or 8 with t_min and t_max");
        }
        if is_fortran_order && sides.len() > 1 {
            bail!(
                "the array is in Fortran order with over two axes; reshape it to (-1, {columns})"
            );
        }
        let rows = sides.iter().fold(1, |rows: u64, &side| rows.saturating_mul(side));
        let len = rows.saturating_mul(columns * element.0 as u64);
        let by_column = is_fortran_order.then(|| take(&mut stream, len)).transpose()?;
        Ok(Self { stream, element, rows, columns: columns as usize, next_row: 0, by_column })
    }

    pub fn next_batch<N: Number>(&mut self) -> Result<Option<Vec<Ray<N>>>> {
        let (first, (size, read), columns) = (self.next_row, self.element, self.columns);
        let count = BATCH_ROWS.min(self.rows - first) as usize;
        if count == 0 {
            if self.stream.read(&mut [0]).map_err(unreadable)? > 0 {
                bail!("the file goes on after its array; save all the rays as one array");
            }
            return Ok(None);
        }
        self.next_row += count as u64;
        let by_row;
        let (bytes, down, across) = if let Some(all) = &self.by_column {
            (&all[first as usize * size..], size, self.rows as usize * size)
        } else {
            by_row = take(&mut self.stream, (count * columns * size) as u64)?;
            (&by_row[..], columns * size, size)
        };
        let task = |(task, rays): (usize, &mut [Ray<N>])| {
            for (row, slot) in (task * TASK_ROWS..).zip(rays) {
                let mut values = DEFAULTS;
                for (column, value) in values[..columns].iter_mut().enumerate() {
                    *value = read(&bytes[row * down + column * across..]);
                }
                *slot = ray(values)
                    .map_err(|error| error.at(Place::Item("row", first + row as u64)))?;
            }
            Ok(())
        };
        let mut rays = vec![Ray::new(Default::default(), Default::default()); count];
        let outcomes = rays.par_chunks_mut(TASK_ROWS).enumerate().map(task);
        outcomes.find_first(Result::is_err).unwrap_or(Ok(()))?;
        Ok(Some(rays))
    }
}

fn element(descr: &str) -> Option<Element> {
    macro_rules! either_order {
        ($type:ty) => {{
            const SIZE: usize = size_of::<$type>();
            fn bytes(from: &[u8]) -> [u8; SIZE] {
                std::array::from_fn(|k| from[k])
            }
            match descr.get(..1)? {
                "<" => Some((SIZE, |from| <$type>::from_le_bytes(bytes(from)) as f64)),
                ">" => Some((SIZE, |from| <$type>::from_be_bytes(bytes(from)) as f64)),
                _ => None,
            }
        }};
    }
    match descr.get(1..)? {
        "f8" => either_order!(f64),
        "f4" => either_order!(f32),
        "i8" => either_order!(i64),
        "i4" => either_order!(i32),
        _ => None,
    }
}
