//! Reads words and numbers from lines of text, which may end in LF, CRLF or CR.

use std::borrow::Cow;
use std::fmt::Display;

use lantern_math::Vec3;

use crate::{Error, Place, Result};

/// How much text one thread takes at a time.
const PIECE_BYTES: usize = 1 << 17;

/// The text of a file as UTF-8, without a byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A place in a text. Only [`Cursor::next_line`] and [`Cursor::skip_space`] leave the line.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    /// The whole file, for counting lines when there is an error.
    file: &'a [u8],
    /// The part of `file` that this cursor has yet to read.
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self { file, rest: file }
    }

    /// What is left to read.
    #[inline]
    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// Cuts what is left into pieces to read in parallel, each from a line that `may_start` one.
    pub fn pieces(mut self, may_start: impl Fn(Self) -> bool) -> Vec<Self> {
        let mut pieces = Vec::new();
        while !self.rest.is_empty() {
            let start = self;
            self.rest = self.rest.get(PIECE_BYTES..).unwrap_or(&self.rest[self.rest.len()..]);
            self.next_line();
            while !self.rest.is_empty() && !may_start(self) {
                self.next_line();
            }
            pieces.push(Self { rest: &start.rest[..start.rest.len() - self.rest.len()], ..start });
        }
        pieces
    }

    /// Moves past the end of this line, and returns what was left of it.
    #[inline]
    pub fn next_line(&mut self) -> &'a [u8] {
        let length = match self.rest {
            [b'\n' | b'\r', ..] => 0,
            rest => memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len()),
        };
        let (line, end) = self.rest.split_at(length);
        self.rest = match end {
            [b'\r', b'\n', rest @ ..] | [_, rest @ ..] => rest,
            [] => end,
        };
        line
    }

    /// Moves to the next word, on whichever line, and tells whether there is one.
    #[inline]
    pub fn skip_space(&mut self) -> bool {
        self.take_while(|byte| byte <= b' ');
        !self.rest.is_empty()
    }

    /// Moves to the next word of this line, and tells whether there is one. A `#` starts a comment.
    #[inline]
    pub fn has_word(&mut self) -> bool {
        self.take_while(|byte| byte <= b' ' && byte != b'\n' && byte != b'\r');
        !matches!(self.rest, [] | [b'\n' | b'\r' | b'#', ..])
    }

    /// The next word, which is empty at the end of the line.
    #[inline]
    pub fn word(&mut self) -> &'a [u8] {
        if self.has_word() { self.take_while(|byte| byte > b' ') } else { &[] }
    }

    /// The next word in lower case.
    pub fn keyword(&mut self) -> String {
        String::from_utf8_lossy(self.word()).to_ascii_lowercase()
    }

    /// The rest of the line without the space around it: a name, which may have spaces within.
    pub fn name(mut self) -> String {
        String::from_utf8_lossy(self.next_line().trim_ascii()).into_owned()
    }

    /// Moves past `byte` if it is next.
    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.rest.first() == Some(&byte);
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    /// Whether the cursor is at the end of a word.
    #[inline]
    pub fn ends_word(&self) -> bool {
        self.rest.first().is_none_or(|&byte| byte <= b' ' || byte == b'#')
    }

    /// The integer that starts right here, if there is one of up to 18 digits.
    #[inline]
    pub fn integer(&mut self) -> Option<i64> {
        let is_negative = self.eat(b'-');
        let (mut value, mut length) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.rest.get(length).filter(|_| length < 18) {
            value = value * 10 + i64::from(digit - b'0');
            length += 1;
        }
        self.rest = &self.rest[length..];
        (length > 0).then_some(if is_negative { -value } else { value })
    }

    /// The next word as the nearest `f64`, if it is a number. Otherwise the word stays unread.
    #[inline]
    pub fn optional_number(&mut self) -> Option<f64> {
        if !self.has_word() {
            return None;
        }
        let (value, length) = fast_float2::parse_partial(self.rest).ok()?;
        let after = Self { rest: &self.rest[length..], ..*self };
        after.ends_word().then(|| {
            *self = after;
            value
        })
    }

    /// The next word as the nearest `f64`.
    #[inline]
    pub fn number(&mut self) -> Result<f64> {
        self.optional_number().ok_or_else(|| self.expected("a number"))
    }

    /// The next three words as a finite position.
    #[inline]
    pub fn position(&mut self) -> Result<Vec3<f64>> {
        let position = Vec3::new(self.number()?, self.number()?, self.number()?);
        if position.is_finite() { Ok(position) } else { Err(self.error("a vertex is not finite")) }
    }

    /// The error for when the next word is not `what` it should be.
    #[cold]
    pub fn expected(mut self, what: &str) -> Error {
        let word = self.word();
        let text = String::from_utf8_lossy(&word[..word.len().min(40)]);
        let found = if word.is_empty() && self.is_at_end_of_file() {
            "the file ends; it seems to be cut short".to_owned()
        } else if word.is_empty() {
            "the line ends".to_owned()
        } else if text.replace([',', ';'], "").parse::<f64>().is_ok() && text.contains([',', ';']) {
            format!("found {text:?}; write decimals with a point and put spaces between numbers")
        } else {
            format!("found {text:?}")
        };
        self.error(format_args!("expected {what}, but {found}"))
    }

    /// Whether not even a line end follows.
    pub fn is_at_end_of_file(&self) -> bool {
        self.offset() == self.file.len()
    }

    /// An error on this line.
    #[cold]
    pub fn error(&self, message: impl Display) -> Error {
        let before = &self.file[..self.offset()];
        let ends = memchr::memchr2_iter(b'\n', b'\r', before).count();
        let pairs = memchr::memmem::find_iter(before, b"\r\n").count();
        Error::new(message).at(Place::Line((1 + ends - pairs) as u64))
    }

    fn offset(&self) -> usize {
        self.rest.as_ptr().addr() - self.file.as_ptr().addr()
    }

    #[inline]
    fn take_while(&mut self, keep: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().position(|&byte| !keep(byte)).unwrap_or(self.rest.len());
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }
}
