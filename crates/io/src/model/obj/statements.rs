//! Parses the statements of an OBJ file, in parallel.

use std::borrow::Cow;

use lantern_math::Vec3;
use rayon::prelude::*;

use crate::Result;
use crate::model::cursor::Cursor;
use crate::model::polygons::Polygons;

/// In place of the index of a UV or normal that a corner lacks.
pub(super) const ABSENT: u32 = u32::MAX;

/// The colour of a vertex that has none, in a file where some do.
const NO_COLOR: [f32; 4] = [f32::NAN, f32::NAN, f32::NAN, 1.0];

/// What a file or a piece of one says. Every index counts from 0 and is in range for the file.
#[derive(Default)]
pub(super) struct Statements {
    pub positions: Vec<Vec3<f64>>,
    /// Empty, or a colour for each position, NaN where the file has none.
    pub colors: Vec<[f32; 4]>,
    pub uvs: Vec<[f64; 2]>,
    pub normals: Vec<Vec3<f64>>,
    pub polygons: Polygons,
    /// The UV and normal of each corner. Empty if the file has neither.
    pub attributes: Vec<[u32; 2]>,
    /// Each `usemtl` with the first face that it applies to.
    pub materials: Vec<(usize, String)>,
    /// Each `s` with the first face that it applies to. Group 0 is flat.
    pub smoothing: Vec<(usize, u32)>,
    pub libraries: Vec<String>,
    pub has_free_form: bool,
}

/// Numbers of positions, UVs and normals.
type Counts = [usize; 3];

pub(super) fn parse(text: &[u8]) -> Result<Statements> {
    let text = join_continued_lines(text);
    let pieces = Cursor::new(&text).pieces(|_| true);
    // An index may count back from its line, so a piece must know how much came before it.
    let counts: Vec<_> = pieces.par_iter().map(|&piece| count(piece)).collect();
    let mut total = [0; 3];
    let advance = |counts: Counts| {
        let before = total;
        total = [0, 1, 2].map(|k| before[k] + counts[k]);
        before
    };
    let starts: Vec<_> = counts.into_iter().map(advance).collect();
    let parse =
        |(piece, before)| Parser { before, total, said: Statements::default() }.parse(piece);
    let pieces: Vec<_> = pieces.into_par_iter().zip(starts).map(parse).collect();
    let mut all = Statements::default();
    for piece in pieces {
        all.append(piece?);
    }
    Ok(all)
}

/// Makes one line of those that a final backslash joins. The line ends move to after it, so that
/// later lines keep their numbers.
fn join_continued_lines(text: &[u8]) -> Cow<'_, [u8]> {
    if !memchr::memchr_iter(b'\\', text).any(|at| matches!(text.get(at + 1), Some(b'\n' | b'\r'))) {
        return text.into();
    }
    let (mut lines, mut joined, mut ends) = (Cursor::new(text), Vec::with_capacity(text.len()), 0);
    while !lines.rest().is_empty() {
        let line = lines.next_line();
        joined.extend_from_slice(line);
        ends += 1;
        if line.ends_with(b"\\") && !line.contains(&b'#') {
            joined.pop();
            joined.push(b' ');
        } else {
            joined.resize(joined.len() + std::mem::take(&mut ends), b'\n');
        }
    }
    joined.into()
}

/// Which of the [`Counts`] a statement adds to.
#[inline]
fn vertex_kind(keyword: &[u8]) -> Option<usize> {
    match keyword {
        [b'v' | b'V'] => Some(0),
        [b'v' | b'V', b't' | b'T'] => Some(1),
        [b'v' | b'V', b'n' | b'N'] => Some(2),
        _ => None,
    }
}

/// Whether a word is the keyword of a vertex or face, run together with what follows it.
fn lacks_space(word: &str) -> bool {
    let (keyword, rest) = word.split_at(word.bytes().take_while(u8::is_ascii_alphabetic).count());
    !rest.is_empty() && (keyword == "f" || vertex_kind(keyword.as_bytes()).is_some())
}

fn count(mut text: Cursor) -> Counts {
    let mut counts = [0; 3];
    while text.skip_space() {
        if let Some(kind) = vertex_kind(text.word()) {
            counts[kind] += 1;
        }
        text.next_line();
    }
    counts
}

struct Parser {
    /// What the file has before the current line, and in all.
    before: Counts,
    total: Counts,
    said: Statements,
}

impl Parser {
    fn parse(mut self, mut text: Cursor) -> Result<Statements> {
        while text.skip_space() {
            let line = text;
            let keyword = text.word();
            if let Some(kind) = vertex_kind(keyword) {
                self.vertex(kind, &mut text)?;
            } else if keyword.eq_ignore_ascii_case(b"f") {
                self.face(&mut text)?;
            } else if !keyword.is_empty() {
                self.setting(line)?;
            }
            text.next_line();
        }
        Ok(self.said)
    }

    #[inline]
    fn vertex(&mut self, kind: usize, text: &mut Cursor) -> Result<()> {
        let said = &mut self.said;
        self.before[kind] += 1;
        match kind {
            0 => {
                said.positions.push(text.position()?);
                // A lone fourth number is a weight, which only free-form surfaces use.
                if let Some(red) = text.optional_number()
                    && let (Some(green), Some(blue)) =
                        (text.optional_number(), text.optional_number())
                {
                    said.colors.resize(said.positions.len() - 1, NO_COLOR);
                    said.colors.push([red as f32, green as f32, blue as f32, 1.0]);
                }
            }
            1 => {
                said.uvs.push([text.number()?, if text.has_word() { text.number()? } else { 0.0 }])
            }
            _ => said.normals.push(Vec3::new(text.number()?, text.number()?, text.number()?)),
        }
        Ok(())
    }

    #[inline]
    fn face(&mut self, text: &mut Cursor) -> Result<()> {
        let mut size = 0;
        while text.has_word() {
            let start = *text;
            let position = text.integer();
            let uv = if text.eat(b'/') { text.integer() } else { None };
            let normal = if text.eat(b'/') { text.integer() } else { None };
            let Some(position) = position.filter(|_| text.ends_word()) else {
                return Err(start.expected("a corner such as 1, 1/2, 1//3 or 1/2/3"));
            };
            self.said.polygons.corners.push(self.resolve(0, position, text)?);
            if self.total[1] + self.total[2] > 0 {
                // Some exporters write 0 for "none", or refer to a list that they left out.
                let resolve = |kind: usize, index| match index {
                    Some(index) if index != 0 && self.total[kind] > 0 => {
                        self.resolve(kind, index, text)
                    }
                    _ => Ok(ABSENT),
                };
                let attributes = [resolve(1, uv)?, resolve(2, normal)?];
                self.said.attributes.push(attributes);
            }
            size += 1;
        }
        if size < 3 && text.is_at_end_of_file() {
            return Err(text.expected("a corner"));
        }
        self.said.polygons.sizes.push(size);
        Ok(())
    }

    #[inline]
    fn resolve(&self, kind: usize, index: i64, text: &Cursor) -> Result<u32> {
        let from_zero = if index < 0 { self.before[kind] as i64 + index } else { index - 1 };
        u32::try_from(from_zero).ok().filter(|&k| (k as usize) < self.total[kind]).ok_or_else(
            || {
                let name = ["vertex", "texture coordinate", "normal"][kind];
                text.error(match index {
                    ..0 => format!(
                        "a face uses {name} {index}, but {} come before it",
                        self.before[kind]
                    ),
                    0 => format!("a face uses {name} 0, but OBJ counts from 1"),
                    _ => {
                        format!("a face uses {name} {index}, but the file has {}", self.total[kind])
                    }
                })
            },
        )
    }

    fn setting(&mut self, mut text: Cursor) -> Result<()> {
        let (said, line) = (&mut self.said, text);
        let face = said.polygons.sizes.len();
        match text.keyword().as_str() {
            "usemtl" => said.materials.push((face, text.name())),
            "mtllib" => said.libraries.push(text.name()),
            "s" => {
                let group = text.keyword();
                said.smoothing.push((face, group.parse().unwrap_or(u32::from(group == "on"))));
            }
            "surf" => said.has_free_form = true,
            // Skipping these would silently lose or renumber geometry.
            other if lacks_space(other) => {
                return Err(line.expected("a space after the keyword"));
            }
            _ => {}
        }
        Ok(())
    }
}

impl Statements {
    fn append(&mut self, piece: Self) {
        let faces = self.polygons.sizes.len();
        if !piece.colors.is_empty() {
            self.colors.resize(self.positions.len(), NO_COLOR);
            self.colors.extend(piece.colors);
        }
        self.positions.extend(piece.positions);
        if !self.colors.is_empty() {
            self.colors.resize(self.positions.len(), NO_COLOR);
        }
        self.uvs.extend(piece.uvs);
        self.normals.extend(piece.normals);
        self.polygons.append(&piece.polygons);
        self.attributes.extend(piece.attributes);
        self.materials.extend(piece.materials.into_iter().map(|(k, name)| (faces + k, name)));
        self.smoothing.extend(piece.smoothing.into_iter().map(|(k, group)| (faces + k, group)));
        self.libraries.extend(piece.libraries);
        self.has_free_form |= piece.has_free_form;
    }
}
