//! Every file format that Lantern reads or writes.

#![forbid(unsafe_code)]

mod error;
mod model;

pub use error::{Error, Place, Result};
pub use model::{LoadOptions, Loaded, load_model};
