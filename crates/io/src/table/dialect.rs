//! How a text table of rays is written: its separator, decimal mark and columns.

use std::borrow::Cow;

use super::ray_row::{DEFAULTS, NAMES, REQUIRED};
use crate::error::bail;
use crate::{Error, Place, Result};

/// In the order of trying. A space stands for any run of blanks.
const SEPARATORS: [u8; 5] = [b';', b'\t', b',', b'|', b' '];
/// How many lines are searched for a header, and then for the decimal mark.
const SURVEYED_LINES: usize = 1000;

/// How to read the rows of one table.
pub(super) struct Dialect {
    separator: u8,
    has_decimal_comma: bool,
    /// For each column, its place in [`NAMES`].
    roles: Vec<Option<usize>>,
}

impl Dialect {
    /// Works the dialect out from a table's first lines, and says how many come before its rows.
    pub fn detect<'a>(
        lines: impl Iterator<Item = &'a [u8]>,
        warnings: &mut Vec<Error>,
    ) -> Result<(Self, usize)> {
        let lines: Vec<_> = lines.take(SURVEYED_LINES).collect();
        let at = |index: usize| move |error: Error| error.at(Place::Line(index as u64 + 1));
        let first_row =
            (0..lines.len()).find_map(|i| Some((i, row_separator(lines[i], REQUIRED)?)));
        let width = first_row.map(|(index, separator)| cells(lines[index], separator).count());
        let above = 0..first_row.map_or(lines.len(), |(index, _)| index);
        let headers = above.filter_map(|i| Some((i, header_separator(lines[i], width)?)));
        let header = headers.max_by_key(|&(index, _)| !is_blank(lines[index]));

        let (separator, roles, start) = if let Some((index, separator)) = header {
            let (roles, unknown) = named_roles(lines[index], separator).map_err(at(index))?;
            if !unknown.is_empty() {
                warnings.push(at(index)(Error::new(format!("ignored the columns {unknown:?}"))));
            }
            // NumPy's header is free text, which need not use the separator of the rows.
            let own = first_row.filter(|_| is_blank(lines[index])).map(|(_, own)| own);
            (own.unwrap_or(separator), roles, index + 1)
        } else {
            // A damaged first row must be reported, and not passed over as a title.
            let mut rows = lines.iter().enumerate();
            let Some((start, separator)) =
                rows.find_map(|(i, line)| Some((i, row_separator(line, 1)?)))
            else {
                bail!("found no rays; each row needs the numbers ox,oy,oz,dx,dy,dz");
            };
            let roles = counted_roles(lines[start], separator).map_err(at(start))?;
            for (index, line) in
                lines[..start].iter().enumerate().filter(|(_, line)| !is_blank(line))
            {
                if filled(line, separator).count() >= REQUIRED {
                    return Err(at(index)(unusable_header(NAMES[0])));
                }
                warnings.push(at(index)(Error::new("ignored this line as a title")));
            }
            if cells(lines[start], separator).zip(b'0'..).all(|(cell, digit)| cell == [digit]) {
                let message = "read this line as a ray; if it numbers the columns, remove it";
                warnings.push(at(start)(Error::new(message)));
            }
            (separator, roles, start)
        };
        let rows = lines[start..].iter().filter(|line| !is_blank(line));
        let values = rows.flat_map(|line| cells(line, separator).zip(&roles));
        let values = values.filter_map(|(cell, role)| role.map(|_| cell));
        Ok((
            Self { separator, has_decimal_comma: has_decimal_comma(values, separator), roles },
            start,
        ))
    }

    /// The values of a line in the order of [`NAMES`], unless it is blank or a comment.
    #[inline]
    pub fn read<F: fast_float2::FastFloat + Into<f64>>(
        &self,
        line: &[u8],
    ) -> Result<Option<[f64; 8]>> {
        if !is_blank(line) {
            return self.values::<F>(line).map(Some);
        }
        if self.roles[0].is_none() && self.values::<F>(line).is_ok() {
            bail!("this may be a comment, or a ray whose label starts with #; remove it, or the #");
        }
        Ok(None)
    }

    #[inline]
    fn values<F: fast_float2::FastFloat + Into<f64>>(&self, line: &[u8]) -> Result<[f64; 8]> {
        let (mut values, mut cells) = (DEFAULTS, cells(line, self.separator));
        let miscounted = || {
            let (found, expected) = (self::cells(line, self.separator).count(), self.roles.len());
            Error::new(format!("expected {expected} columns, but found {found}"))
        };
        for &role in &self.roles {
            let (cell, Some(role)) = (cells.next(), role) else { continue };
            let cell = cell.ok_or_else(miscounted)?;
            if role < REQUIRED || !cell.is_empty() {
                let value = number::<F>(cell, self.has_decimal_comma);
                values[role] = value.ok_or_else(|| self.not_a_number(cell, NAMES[role]))?.into();
            }
        }
        if cells.any(|cell| !cell.is_empty()) { Err(miscounted()) } else { Ok(values) }
    }

    #[cold]
    fn not_a_number(&self, cell: &[u8], name: &str) -> Error {
        let text: String = String::from_utf8_lossy(cell).chars().take(40).collect();
        let (mark, other) = if self.has_decimal_comma { ("comma", '.') } else { ("point", ',') };
        Error::new(match () {
            () if text.is_empty() => format!("{name} is empty"),
            () if text.contains(other) => format!(
                "{name} is {text:?}, but this table is read with a decimal {mark}; \
                 use one decimal mark throughout, and no thousands separators"
            ),
            () => format!("{name} is {text:?}, which is not a plain number such as -1.5e3"),
        })
    }
}

/// The cells of a line, without blanks and quotes around them. Quotes hide separators.
#[inline]
fn cells(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let (by_blanks, has_quotes) = (separator == b' ', memchr::memchr(b'"', line).is_some());
    let mut rest = Some(line);
    let pieces = std::iter::from_fn(move || {
        let (text, mut is_quoted) = (rest?, false);
        let ends_cell = |&byte: &u8| {
            is_quoted ^= byte == b'"';
            !is_quoted && (byte == separator || by_blanks && byte == b'\t')
        };
        let end = if by_blanks || has_quotes {
            text.iter().position(ends_cell)
        } else {
            memchr::memchr(separator, text)
        };
        rest = end.map(|end| &text[end + 1..]);
        Some(text[..end.unwrap_or(text.len())].trim_ascii())
    });
    pieces.filter(move |cell| !(by_blanks && cell.is_empty())).map(|cell| match cell {
        [b'"', inner @ .., b'"'] => inner.trim_ascii(),
        _ => cell,
    })
}

fn filled(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    cells(line, separator).filter(|cell| !cell.is_empty())
}

/// Whether a line is a comment, or has nothing in any cell. `#N/A` and the like are cells.
#[inline]
fn is_blank(line: &[u8]) -> bool {
    const SPREADSHEET_ERRORS: [&[u8]; 6] =
        [b"N/A", b"NAME?", b"NUM!", b"REF!", b"DIV/0!", b"VALUE!"];
    match line.trim_ascii_start() {
        [b'#', rest @ ..] => !SPREADSHEET_ERRORS.iter().any(|error| rest.starts_with(error)),
        line => line.iter().all(|byte| SEPARATORS.contains(byte) || b"\"\r\n".contains(byte)),
    }
}

#[inline]
fn number<F: fast_float2::FastFloat>(cell: &[u8], has_decimal_comma: bool) -> Option<F> {
    let swap = |&byte: &u8| match byte {
        b',' => b'.',
        b'.' => b',',
        _ => byte,
    };
    let text =
        if has_decimal_comma { cell.iter().map(swap).collect() } else { Cow::Borrowed(cell) };
    fast_float2::parse(text).ok()
}

/// The separator that finds the most numbers in a line, if those are `least` or more and at least
/// half of its cells.
fn row_separator(line: &[u8], least: usize) -> Option<u8> {
    let numbers = |separator: u8| {
        let is_number =
            |cell: &&[u8]| [false, true].iter().any(|&mark| number::<f64>(cell, mark).is_some());
        let count = filled(line, separator).filter(is_number).count();
        (count >= least && 2 * count >= filled(line, separator).count())
            .then_some((count, separator))
    };
    let candidates = SEPARATORS.into_iter().rev().filter_map(numbers);
    candidates
        .max_by_key(|&(count, _)| count.min(REQUIRED))
        .filter(|_| !is_blank(line))
        .map(|(_, separator)| separator)
}

/// The separator that finds the most column names in a line. NumPy writes its header as a
/// comment, which counts if it is made of names alone, or has them all and the rows' `width`.
fn header_separator(line: &[u8], width: Option<usize>) -> Option<u8> {
    let names = |separator: u8| {
        let count = header_cells(line, separator).filter_map(role).count();
        let all = header_cells(line, separator).count();
        let is_prose = is_blank(line) && all > count && (count < REQUIRED || Some(all) != width);
        (count >= 2 && !is_prose).then_some((count, separator))
    };
    SEPARATORS
        .into_iter()
        .rev()
        .filter_map(names)
        .max_by_key(|&(count, _)| count)
        .map(|(_, separator)| separator)
}

/// Leaves out the start of a comment, such as `#` or `# columns:`.
fn header_cells(line: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let lead = line.starts_with(b"#").then(|| memchr::memchr(b':', line).unwrap_or(0) + 1);
    cells(&line[lead.unwrap_or(0)..], separator)
}

/// The place in [`NAMES`] of a column name, whatever its case and punctuation.
fn role(name: &[u8]) -> Option<usize> {
    let letters = |name: &[u8]| -> Vec<u8> {
        name.iter()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .map(u8::to_ascii_lowercase)
            .collect()
    };
    let name = letters(name);
    NAMES.iter().position(|known| letters(known.as_bytes()) == name)
}

/// The roles that a header gives, and the names that it has besides.
fn named_roles(header: &[u8], separator: u8) -> Result<(Vec<Option<usize>>, Vec<String>)> {
    let roles: Vec<_> = header_cells(header, separator).map(role).collect();
    for (index, name) in NAMES.iter().enumerate() {
        match roles.iter().filter(|&&role| role == Some(index)).count() {
            0 if index < REQUIRED => return Err(unusable_header(name)),
            0 | 1 => {}
            _ => bail!("the header has the column {name} more than once"),
        }
    }
    let unknown =
        header_cells(header, separator).filter(|name| !name.is_empty() && role(name).is_none());
    Ok((roles, unknown.map(|name| String::from_utf8_lossy(name).into()).collect()))
}

fn unusable_header(missing: &str) -> Error {
    Error::new(format!(
        "the header has no column {missing}; it needs ox,oy,oz,dx,dy,dz, and may have t_min,t_max"
    ))
}

/// The roles of a table without a header, from its first row.
fn counted_roles(row: &[u8], separator: u8) -> Result<Vec<Option<usize>>> {
    let cells: Vec<_> = cells(row, separator).collect();
    let used = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    let columns = match used {
        REQUIRED..=8 if cells.len() >= NAMES.len() => NAMES.len(),
        REQUIRED => REQUIRED,
        _ => bail!(
            "found {used} columns; a table without a header needs ox,oy,oz,dx,dy,dz, \
             or those and t_min,t_max"
        ),
    };
    Ok((0..columns).map(Some).collect())
}

/// Semicolons go with decimal commas unless the values show otherwise. With other separators a
/// comma that could be grouping thousands is not trusted.
fn has_decimal_comma<'a>(values: impl Iterator<Item = &'a [u8]>, separator: u8) -> bool {
    let may_group = |cell: &[u8]| match cell.strip_prefix(b"-").unwrap_or(cell) {
        [first, lead @ .., b',', _, _, _] => *first != b'0' && lead.len() < 3,
        _ => false,
    };
    let mark = |cell: &[u8]| match (cell.contains(&b'.'), cell.contains(&b',')) {
        (true, _) => Some(false),
        (_, true) if !may_group(cell) => Some(true),
        _ => None,
    };
    values.filter_map(mark).next().unwrap_or(separator == b';')
}
