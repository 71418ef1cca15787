//! `lantern lab`.

use std::path::PathBuf;

use lantern_lab::{Experiment, Size};

use crate::{pair, terminal};

/// Run a reference experiment, print its tables and write its JSON, CSV and PNG files
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lantern lab optics
  lantern lab mirror --size 80x60 --out results")]
pub struct Lab {
    /// Which experiment
    #[arg(ignore_case = true)]
    experiment: Name,
    /// The folder for its files, which is created if need be
    #[arg(long, short, value_name = "DIR", default_value = "lantern-lab")]
    out: PathBuf,
    /// Width and height of its pictures, in pixels
    #[arg(long, value_name = "WxH", default_value = "320x240", value_parser = pair::size)]
    size: [u32; 2],
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Rays at a sphere, a plane and a triangle, in every number format
    Primitives,
    /// How far a sphere of triangles is from a true one
    Faceting,
    /// The rounding errors of reflection, refraction and the Fresnel term in Q16
    Optics,
    /// The reference scene without and with mirrors
    Mirror,
    /// Rays through a glass ball and a thin shell
    Glass,
    /// Four ways to start a shadow ray, at several scales
    Acne,
}

impl Lab {
    pub fn run(self) -> anyhow::Result<()> {
        let experiment = match self.experiment {
            Name::Primitives => Experiment::Primitives,
            Name::Faceting => Experiment::Faceting,
            Name::Optics => Experiment::Optics,
            Name::Mirror => Experiment::Mirror,
            Name::Glass => Experiment::Glass,
            Name::Acne => Experiment::Acne,
        };
        let report = experiment.run(Size::new(self.size)?)?;
        report.save(&self.out)?;
        let names: Vec<_> = report.file_names().collect();
        terminal::print(format_args!(
            "{report}Wrote to {}: {}",
            self.out.display(),
            names.join(", ")
        ))
    }
}
