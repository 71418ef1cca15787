//! The values of `--number`.

use lantern_rt::Format;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum NumberName {
    /// Single precision
    F32,
    /// Double precision
    F64,
    /// Q16.16 fixed point
    Q16,
}

impl From<NumberName> for Format {
    fn from(name: NumberName) -> Self {
        match name {
            NumberName::F32 => Self::F32,
            NumberName::F64 => Self::F64,
            NumberName::Q16 => Self::Q16,
        }
    }
}
