//! The one error type of this crate.

use std::path::{Path, PathBuf};
use std::{error, fmt, io, iter};

/// A value, or this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn error::Error + Send + Sync>;

/// What went wrong, in which file, where in it, and why.
///
/// The code that finds a fault says what it is, and its callers add what they know. `Display` prints
/// all of it, causes included, so [`source`](error::Error::source) is left empty to keep reporters
/// from repeating them; [`Error::causes`] has the chain.
///
/// ```
/// use lantern_io::{Error, Place};
///
/// let cause = "x".parse::<f64>().unwrap_err();
/// let error = Error::new("ox is not a number").because(cause).at(Place::Line(3)).in_file("a.csv");
/// assert_eq!(error.to_string(), "a.csv: line 3: ox is not a number: invalid float literal");
/// ```
#[derive(Debug)]
pub struct Error(Box<Details>);

#[derive(Debug)]
struct Details {
    file: Option<PathBuf>,
    place: Option<Place>,
    message: String,
    cause: Option<Cause>,
}

/// Where in a file a fault is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// A line of text, counted from 1.
    Line(u64),
    /// An offset in bytes.
    Byte(u64),
    /// One of the things that the format numbers, such as `Item("accessor", 3)`.
    Item(&'static str, u64),
}

impl Error {
    /// An error that says what is wrong and, if it can, what to do. The message starts in lower
    /// case and has no full stop. Quote text from a file with `{:?}`, which disarms control codes.
    #[cold]
    pub fn new(message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self(Box::new(Details { file: None, place: None, message, cause: None }))
    }

    /// Sets the error that led to this one.
    #[must_use]
    pub fn because(mut self, cause: impl Into<Cause>) -> Self {
        self.0.cause = Some(cause.into());
        self
    }

    /// Sets the place, unless the error already has a place or a file.
    #[must_use]
    pub fn at(mut self, place: Place) -> Self {
        if self.0.file.is_none() {
            self.0.place.get_or_insert(place);
        }
        self
    }

    /// Sets the file, unless the error already has one.
    #[must_use]
    pub fn in_file(mut self, file: impl AsRef<Path>) -> Self {
        self.0.file.get_or_insert_with(|| file.as_ref().to_owned());
        self
    }

    /// The file at fault.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// Where in the file the fault is.
    pub fn place(&self) -> Option<&Place> {
        self.0.place.as_ref()
    }

    /// The errors that led to this one, nearest first.
    pub fn causes(&self) -> impl Iterator<Item = &(dyn error::Error + 'static)> {
        iter::successors(self.direct_cause(), |cause| match cause.downcast_ref::<Self>() {
            Some(error) => error.direct_cause(),
            None => cause.source(),
        })
    }

    /// What the operating system reported, if that is among the causes.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.causes().find_map(|cause| cause.downcast_ref().map(io::Error::kind))
    }

    fn direct_cause(&self) -> Option<&(dyn error::Error + 'static)> {
        self.0.cause.as_deref().map(|cause| cause as _)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = self.file() {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(place) = self.place() {
            write!(f, "{place}: ")?;
        }
        let mut text = self.0.message.clone();
        for cause in iter::successors(self.direct_cause(), |cause| cause.source()) {
            // Some libraries print their source as well as returning it.
            let cause = cause.to_string();
            if !text.ends_with(&cause) {
                text = format!("{text}: {cause}");
            }
        }
        f.write_str(&text)
    }
}

impl error::Error for Error {}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(line) => write!(f, "line {line}"),
            Self::Byte(offset) => write!(f, "byte {offset}"),
            Self::Item(kind, index) => write!(f, "{kind} {index}"),
        }
    }
}
/// Returns an [`Error`] with a formatted message.
macro_rules! bail {
    ($($message:tt)+) => {
        return Err($crate::Error::new(format_args!($($message)+)))
    };
}

pub(crate) use bail;
