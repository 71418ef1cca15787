//! Every file format that Lantern reads or writes.

#![forbid(unsafe_code)]

mod error;

pub use error::{Error, Place, Result};
