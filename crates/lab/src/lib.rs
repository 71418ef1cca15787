//! The reference experiments, as clients of `lantern-rt`.
//!
//! ```
//! use lantern_lab::{Experiment, Size};
//!
//! let report = Experiment::Optics.run(Size::default())?;
//! assert!(report.to_string().contains("refract_tir"));
//! assert!(report.file("snell.csv").is_some());
//! # Ok::<(), lantern_lab::Error>(())
//! ```

#![forbid(unsafe_code)]

mod acne;
mod digest;
mod draws;
mod error;
mod faceting;
mod figure;
mod glass;
mod mirror;
mod optics;
mod primitives;
mod report;
mod sheet;
mod size;
mod snell;

pub use error::Error;
pub use report::Report;
pub use size::Size;

/// One of the experiments of `docs/experiments.md`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Experiment {
    /// Rays at a sphere, a plane and a triangle, in every number format.
    Primitives,
    /// How far a sphere of triangles is from a true one.
    Faceting,
    /// The rounding errors of reflection, refraction and the Fresnel term in `Q16`.
    Optics,
    /// The reference scene without and with mirrors.
    Mirror,
    /// Rays through a glass ball and a thin shell.
    Glass,
    /// Four ways to start a shadow ray, at several scales.
    Acne,
}

impl Experiment {
    /// Runs it on the current rayon pool. Those without pictures ignore `size`.
    ///
    /// # Errors
    /// If the library refuses a scene or cannot encode a picture.
    pub fn run(self, size: Size) -> Result<Report, Error> {
        match self {
            Self::Primitives => primitives::run(),
            Self::Faceting => faceting::run(size.get()),
            Self::Glass => glass::run(size.get()),
            Self::Acne => acne::run(size.get()),
            Self::Optics => optics::run(),
            Self::Mirror => mirror::run(size.get()),
        }
    }
}
