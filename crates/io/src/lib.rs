//! Every file format that Lantern reads or writes.

#![forbid(unsafe_code)]

mod error;
mod jpeg;
mod model;
mod output;
mod picture;
mod table;

pub use error::{Error, Place, Result};
pub use model::{LoadOptions, Loaded, load_model};
pub use output::Output;
pub use picture::{PictureOutput, encode_png, load_picture};
pub use table::{HitColumn, HitTable, RayReader};
