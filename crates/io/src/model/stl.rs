//! STL, binary and ASCII. Each facet has its own three vertices, and its stated normal is ignored.

use bytes::Bytes;
use lantern_math::Vec3;
use lantern_model::Mesh;
use rayon::prelude::*;

use super::cursor::{self, Cursor};
use super::loading::Loading;
use crate::error::bail;
use crate::{Error, Place, Result};

/// A comment of 80 bytes and the number of facets.
const HEADER_BYTES: usize = 84;
/// A normal, three vertices and two spare bytes.
const FACET_BYTES: usize = 50;

pub(super) fn read(bytes: &Bytes, loading: &mut Loading) -> Result<()> {
    let positions = if is_ascii(bytes) { read_ascii(bytes)? } else { read_binary(bytes, loading)? };
    let triangles =
        (0..positions.len() as u32 / 3).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    loading.add_sole_mesh(Mesh::new(positions, triangles))
}

/// The number of facets that a binary header claims, and the bytes after it.
fn split_header(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (&[.., a, b, c, d], body) = bytes.split_first_chunk::<HEADER_BYTES>()?;
    Some((u32::from_le_bytes([a, b, c, d]) as usize, body))
}

/// Binary files may start with `solid` too, but have the stated length or at least some zero bytes.
fn is_ascii(bytes: &[u8]) -> bool {
    let fits = |(count, body): (usize, &[u8])| count.checked_mul(FACET_BYTES) == Some(body.len());
    let start = cursor::decode(&bytes[..bytes.len().min(256)]).to_ascii_lowercase();
    !split_header(bytes).is_some_and(fits) && start.contains("solid") && !start.contains('\0')
}

fn read_binary(bytes: &[u8], loading: &mut Loading) -> Result<Vec<Vec3<f64>>> {
    let Some((count, body)) = split_header(bytes) else {
        bail!("not STL: too short to be binary, and it does not start with \"solid\"");
    };
    let facets = body.as_chunks::<FACET_BYTES>().0;
    let held = facets.len();
    if held < count {
        bail!(
            "the header claims {count} facets but the file holds {held}; it is cut short or not STL"
        );
    }
    if held > count {
        let message =
            format!("read the {count} facets that the header claims; the file has room for {held}");
        loading.warnings.push(Error::new(message));
    }
    let vertices = |facet: &[u8; FACET_BYTES]| {
        let numbers = facet.as_chunks().0;
        let number = |k: usize| f64::from(f32::from_le_bytes(numbers[k]));
        [3, 6, 9].map(|k| Vec3::new(number(k), number(k + 1), number(k + 2)))
    };
    let facets: Vec<_> = facets[..count].par_iter().with_min_len(1 << 14).map(vertices).collect();
    match facets.iter().position(|facet| !facet.iter().all(|vertex| vertex.is_finite())) {
        Some(k) => Err(Error::new("a vertex is not finite").at(Place::Item("facet", k as u64))),
        None => Ok(facets.into_flattened()),
    }
}

fn read_ascii(bytes: &[u8]) -> Result<Vec<Vec3<f64>>> {
    let text = cursor::decode(bytes);
    let starts_facet = |mut line: Cursor| line.word().eq_ignore_ascii_case(b"facet");
    let pieces = Cursor::new(text.as_bytes()).pieces(starts_facet);
    let pieces: Vec<_> = pieces.into_par_iter().map(read_facets).collect();
    Ok(pieces.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

fn read_facets(mut text: Cursor) -> Result<Vec<Vec3<f64>>> {
    let (mut positions, mut is_closed) = (Vec::new(), false);
    while text.skip_space() {
        let line = text;
        let word = text.word();
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        if is("facet") {
            is_closed = false;
            if accept(&mut text, "normal") {
                (0..3).for_each(|_| _ = text.word());
            }
            expect(&mut text, "outer")?;
            expect(&mut text, "loop")?;
            for _ in 0..3 {
                expect(&mut text, "vertex")?;
                positions.push(text.position()?);
            }
            expect(&mut text, "endloop")?;
            expect(&mut text, "endfacet")?;
        } else if is("endsolid") || is("end") {
            is_closed = true;
            text.next_line();
        } else if is("solid") || is("color") || word.is_empty() {
            text.next_line();
        } else {
            return Err(line.expected("\"solid\", \"facet\" or \"endsolid\""));
        }
    }
    if text.is_at_end_of_file() && !is_closed {
        return Err(text.expected("\"endsolid\""));
    }
    Ok(positions)
}

/// Moves past `keyword` if it is the next word.
#[inline]
fn accept(text: &mut Cursor, keyword: &str) -> bool {
    text.skip_space();
    let mut after = *text;
    let found = after.word().eq_ignore_ascii_case(keyword.as_bytes());
    if found {
        *text = after;
    }
    found
}

#[inline]
fn expect(text: &mut Cursor, keyword: &str) -> Result<()> {
    if accept(text, keyword) { Ok(()) } else { Err(text.expected(&format!("{keyword:?}"))) }
}
