//! Reads the body of a PLY file, element after element.

use rayon::prelude::*;

use super::header::{Element, Encoding, Header, Property};
use super::records::{Kind, Layout, Records};
use super::source::{Binary, RESTART};
use crate::error::bail;
use crate::model::color;
use crate::model::cursor::Cursor;
use crate::model::polygons::{self, Polygons};
use crate::{Error, Result};

/// How many lines of ASCII one thread takes at a time.
const BLOCK_RECORDS: u64 = 4096;

/// The vertices and faces of a file, with linear colours and every index in range.
#[derive(Default)]
pub(super) struct Body {
    pub vertices: Records,
    pub faces: Records,
    /// A warning that the file holds more than its header declares.
    pub surplus: Option<Error>,
}

impl Body {
    pub fn read(header: &Header, mut text: Cursor) -> Result<Self> {
        check_size(header, text.rest().len())?;
        let named = |name| header.elements.iter().filter(move |element| element.name == name);
        if named("vertex").count() > 1 || named("face").count() > 1 {
            bail!("the header declares vertices or faces twice");
        }
        let vertices = named("vertex").map(|element| element.count).sum();
        let (mut little, mut big) = (Binary::<false>(text.rest()), Binary::<true>(text.rest()));
        let (mut body, mut strips) = (Self::default(), Polygons::default());
        for element in header.elements.iter().filter(|element| !element.properties.is_empty()) {
            let layout = Layout::of(element, vertices)?;
            let mut records = match header.encoding {
                Encoding::Ascii => read_ascii(&mut text, element, &layout)?,
                Encoding::LittleEndian => layout.read(&mut little, 0..element.count)?,
                Encoding::BigEndian => layout.read(&mut big, 0..element.count)?,
            };
            let full = layout.full_intensity();
            let full = full.unwrap_or_else(|| color::full_intensity(&records.colors));
            color::linearize(&mut records.colors, full);
            match layout.kind {
                Kind::Vertex => body.vertices = records,
                Kind::Face => body.faces = records,
                Kind::Strips => unstrip(&records.polygons, &mut strips),
                Kind::Other => {}
            }
        }
        if body.vertices.positions.len() as u64 != vertices {
            bail!("vertices need x, y and z properties");
        }
        if body.faces.polygons.sizes.is_empty() {
            body.faces.polygons = strips;
        }
        let rest = [text.rest(), little.0, big.0].into_iter().min_by_key(|rest| rest.len());
        body.surplus = rest.filter(|rest| rest.iter().any(|&byte| byte > b' ')).map(|rest| {
            Error::new(format!("ignored {} bytes beyond what the header declares", rest.len()))
        });
        Ok(body)
    }
}

/// Refuses a header whose counts could not fit in the bytes after it.
fn check_size(header: &Header, held: usize) -> Result<()> {
    let least = |property: &Property| match header.encoding {
        Encoding::Ascii => 1,
        _ => property.length.unwrap_or(property.scalar).bytes(),
    };
    let mut needed = 0_u64;
    for Element { name, count, properties } in &header.elements {
        needed = needed.saturating_add(count.saturating_mul(properties.iter().map(least).sum()));
        if needed > held as u64 {
            bail!(
                "the header claims {count} {name:?} records, more than the {held} bytes after it \
                 can hold; the file seems to be cut short"
            );
        }
    }
    Ok(())
}

fn read_ascii(text: &mut Cursor, element: &Element, layout: &Layout) -> Result<Records> {
    let Element { name, count, .. } = element;
    let mut blocks = Vec::new();
    for number in 0..*count {
        if !text.skip_space() {
            return Err(text.expected(&format!("{} more {name:?} records", count - number)));
        }
        if number % BLOCK_RECORDS == 0 {
            blocks.push((*text, number..(number + BLOCK_RECORDS).min(*count)));
        }
        text.next_line();
    }
    let read = |(mut text, numbers)| layout.read(&mut text, numbers);
    let mut records = Records::default();
    for block in blocks.into_par_iter().map(read).collect::<Vec<_>>() {
        records.append(block?);
    }
    Ok(records)
}

/// Adds the triangles of each strip as faces.
fn unstrip(strips: &Polygons, faces: &mut Polygons) {
    let lists = strips.ranges().map(|range| &strips.corners[range]);
    for strip in lists.flat_map(|list| list.split(|&vertex| vertex == RESTART)) {
        faces.corners.extend(polygons::strip(strip).flatten());
    }
    faces.sizes.resize(faces.corners.len() / 3, 3);
}
