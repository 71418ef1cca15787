//! Rays from a text table, a block at a time.

use std::io::Read;
use std::{iter, mem};

use encoding_rs_io::DecodeReaderBytesBuilder;
use lantern_math::{Format, Number};
use lantern_trace::Ray;
use rayon::prelude::*;

use super::dialect::Dialect;
use super::ray_row::{ray, unreadable};
use crate::error::bail;
use crate::{Error, Place, Result};

/// The text that is held at once, and so the longest line.
const BLOCK_BYTES: usize = 4 << 20;
const TASK_BYTES: usize = 128 << 10;

pub(super) struct CsvRays {
    text: Blocks,
    dialect: Dialect,
    /// The rows that were read along with the header.
    first_block: Option<Vec<u8>>,
    done: Tally,
}

/// Text in pieces that end where lines do, with a line feed at the end of each line.
struct Blocks {
    stream: Box<dyn Read + Send>,
    rest: Vec<u8>,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    lines: u64,
    rays: u64,
}

impl CsvRays {
    pub fn new(stream: impl Read + Send + 'static, warnings: &mut Vec<Error>) -> Result<Self> {
        let decoded =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(stream);
        let mut text = Blocks { stream: Box::new(decoded), rest: Vec::new() };
        let Some(mut block) = text.next()? else { bail!("the file is empty") };
        let (dialect, skipped) = Dialect::detect(split(&block, 0), warnings)?;
        let start: usize = split(&block, 0).take(skipped).map(<[u8]>::len).sum();
        block.drain(..start);
        Ok(Self {
            text,
            dialect,
            first_block: Some(block),
            done: Tally { lines: skipped as u64, rays: 0 },
        })
    }

    pub fn next_batch<N: Number>(&mut self) -> Result<Option<Vec<Ray<N>>>> {
        let block =
            self.first_block.take().map_or_else(|| self.text.next(), |block| Ok(Some(block)))?;
        let Some(block) = block else { return Ok(None) };
        let tasks: Vec<_> = split(&block, TASK_BYTES).collect();
        let parsed: Vec<_> =
            tasks.into_par_iter().map(|text| parse::<N>(text, &self.dialect)).collect();
        let mut batch = Vec::with_capacity(parsed.iter().map(|(rays, ..)| rays.len()).sum());
        for (rays, lines, outcome) in parsed {
            self.done.lines += lines;
            self.done.rays += rays.len() as u64;
            let Tally { lines, rays: index } = self.done;
            outcome.map_err(|cause| {
                Error::new(format!("ray {index}")).because(cause).at(Place::Line(lines))
            })?;
            batch.extend(rays);
        }
        Ok(Some(batch))
    }
}

/// The rays up to the first fault, and the number of lines read, the faulty one included.
fn parse<N: Number>(text: &[u8], dialect: &Dialect) -> (Vec<Ray<N>>, u64, Result<()>) {
    let (mut rays, mut lines) = (Vec::new(), 0);
    let outcome = split(text, 0).try_for_each(|line| {
        lines += 1;
        // Going through f64 would round twice.
        let row = if N::FORMAT == Format::F32 {
            dialect.read::<f32>(line)
        } else {
            dialect.read::<f64>(line)
        };
        rays.extend(row?.map(ray).transpose()?);
        Ok(())
    });
    (rays, lines, outcome)
}

/// Pieces that each run to the first line end after `least` bytes.
fn split(mut text: &[u8], least: usize) -> impl Iterator<Item = &[u8]> {
    iter::from_fn(move || {
        let from = least.min(text.len().checked_sub(1)?);
        let end = memchr::memchr(b'\n', &text[from..]).map_or(text.len(), |found| from + found + 1);
        text.split_off(..end)
    })
}

impl Blocks {
    fn next(&mut self) -> Result<Option<Vec<u8>>> {
        let mut block = mem::take(&mut self.rest);
        let room = BLOCK_BYTES - block.len();
        block.reserve_exact(room);
        self.stream.by_ref().take(room as u64).read_to_end(&mut block).map_err(unreadable)?;
        // A return at the very end may be half of a pair. It is seen again with the next block.
        let is_lone = |&at: &usize| block.get(at + 1).is_some_and(|&next| next != b'\n');
        let lone_returns: Vec<_> = memchr::memchr_iter(b'\r', &block).filter(is_lone).collect();
        lone_returns.into_iter().for_each(|at| block[at] = b'\n');
        if block.len() == BLOCK_BYTES {
            let Some(last) = memchr::memrchr(b'\n', &block) else {
                bail!("a line is longer than {} MiB; put each ray on its own", BLOCK_BYTES >> 20);
            };
            self.rest = block.split_off(last + 1);
        }
        Ok((!block.is_empty()).then_some(block))
    }
}
