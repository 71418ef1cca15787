//! The header of a NumPy `.npy` file.

use std::io::Read;

use super::ray_row::unreadable;
use crate::error::bail;
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

/// What a header says of an array of plain numbers.
pub(super) struct Header {
    /// The type, such as `<f8`.
    pub descr: String,
    pub is_fortran_order: bool,
    pub shape: Vec<u64>,
}

impl Header {
    /// Reads what follows [`MAGIC`], up to the data.
    pub fn read(stream: &mut dyn Read) -> Result<Self> {
        let width = match take(stream, 2)?[0] {
            1 => 2,
            2 | 3 => 4,
            version => bail!("version {version} of the .npy format is not supported"),
        };
        let len = take(stream, width)?.iter().rfold(0, |len, &byte| len << 8 | u64::from(byte));
        let text = String::from_utf8_lossy(&take(stream, len)?).replace('"', "'").replace(' ', "");
        if text.contains("'descr':[") {
            bail!("the array has named fields; save plain numbers, with a column for each field");
        }
        Self::parse(&text).ok_or_else(|| Error::new("the .npy header is malformed"))
    }

    /// Reads a Python dictionary without spaces.
    fn parse(text: &str) -> Option<Self> {
        let between =
            |start: &str, ends: &[char]| Some(text.split_once(start)?.1.split_once(ends)?.0);
        let sides = between("'shape':(", &[')'])?.split_terminator(',');
        Some(Self {
            descr: between("'descr':'", &['\''])?.into(),
            is_fortran_order: between("'fortran_order':", &[',', '}'])?
                .to_lowercase()
                .parse()
                .ok()?,
            shape: sides.map(|side| side.parse().ok()).collect::<Option<_>>()?,
        })
    }
}

/// Exactly `len` bytes. Memory grows only as they arrive, whatever a header claims.
pub(super) fn take(stream: &mut dyn Read, len: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(len.min(1 << 23) as usize);
    stream.take(len).read_to_end(&mut bytes).map_err(unreadable)?;
    if (bytes.len() as u64) < len {
        bail!("the file ends before its header says it should; it may have been cut short");
    }
    Ok(bytes)
}

/// The header of `rows` records with these fields and types. Its length does not depend on `rows`,
/// so it can be written again once they are counted.
pub(super) fn record_header<'a>(
    fields: impl Iterator<Item = (&'a str, &'a str)>,
    rows: u64,
) -> Vec<u8> {
    /// The magic, the version and the length.
    const PREAMBLE: usize = MAGIC.len() + 4;
    let fields: String = fields.map(|(name, descr)| format!("('{name}', '{descr}'), ")).collect();
    let text = format!("{{'descr': [{fields}], 'fortran_order': False, 'shape': ({rows:20},)}}");
    let len = (PREAMBLE + text.len() + 1).next_multiple_of(64) - PREAMBLE;
    let text = format!("{text:0$}\n", len - 1);
    [MAGIC, &[1, 0], &(len as u16).to_le_bytes(), text.as_bytes()].concat()
}
