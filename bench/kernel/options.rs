//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Parser, ValueEnum, value_parser};

use crate::rays::Kind;
use crate::world::{Named, Source};

/// A table of the report.
#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Section {
    /// Batches against Embree's best
    Cells,
    /// One ray a call
    Single,
    /// f64, map coordinates and Q16 against f32
    Formats,
    /// Build time and memory
    Build,
    /// Two threads against one
    Threads,
    /// Rays through the vertices and edges of a grid
    Grid,
    /// Rays from Hit::spawn
    Spawn,
    /// Escapes from a closed mesh, and bits that depend on the instruction set
    Faults,
}

/// Times Lantern's kernel against Embree 4.
#[derive(Parser)]
#[command(name = "cargo xtask bench", bin_name = "cargo xtask bench", after_help = EXAMPLES)]
pub struct Options {
    /// Scenes, ray kinds and sections to keep. Scenes or ray kinds alone imply `cells`
    #[arg(value_parser = words())]
    only: Vec<String>,
    /// Use this PLY, OBJ or STL mesh as a scene
    #[arg(long, value_name = "FILE")]
    mesh: Vec<PathBuf>,
    /// Time Lantern alone, without loading Embree
    #[arg(long)]
    pub alone: bool,
    /// Write every figure to this file
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Report the best of this many runs
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = value_parser!(u32).range(1..))]
    pub runs: u32,
    /// Give this many of Embree's variants a full run after the trial
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u32).range(1..))]
    pub finalists: u32,
    /// More settings for rtcNewDevice, such as max_isa=avx2
    #[arg(long, value_name = "TEXT", default_value = "", hide_default_value = true)]
    pub embree_config: String,
    /// Write a depth picture of each scene's camera rays to this folder
    #[arg(long, value_name = "DIR")]
    pub pictures: Option<PathBuf>,
    /// Where relative paths start, since Cargo runs a benchmark in its package's folder.
    #[arg(long, hide = true)]
    pub directory: Option<PathBuf>,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

const EXAMPLES: &str = "Examples:
  cargo xtask bench                          everything
  cargo xtask bench cells --json cells.json  the 16 cells
  cargo xtask bench render                   the renderer alone
  cargo xtask bench big forest shadow        two cells
  cargo xtask bench --alone bunny camera --runs 200   for a profiler";

impl Options {
    pub fn sections(&self) -> Vec<Section> {
        let is_filtered = !self.only.is_empty() || !self.mesh.is_empty();
        self.chosen(if is_filtered { &[Section::Cells] } else { Section::value_variants() })
    }

    pub fn kinds(&self) -> Vec<Kind> {
        self.chosen(Kind::value_variants())
    }

    /// The scenes to load: none if every chosen section brings its own.
    pub fn sources(&self) -> Vec<Source> {
        if self.sections().iter().all(|section| matches!(section, Section::Grid | Section::Faults))
        {
            return Vec::new();
        }
        let named = self.chosen(if self.mesh.is_empty() { &Named::STANDARD } else { &[] });
        let files = self.mesh.iter().cloned().map(Source::File);
        named.into_iter().map(Source::Named).chain(files).collect()
    }

    /// The values of `T` among the words, or `default` if there is none.
    fn chosen<T: ValueEnum>(&self, default: &[T]) -> Vec<T> {
        let is_named = |value: &&T| self.only.contains(&word(*value));
        let named: Vec<T> = T::value_variants().iter().filter(is_named).cloned().collect();
        if named.is_empty() { default.to_vec() } else { named }
    }
}

fn words() -> PossibleValuesParser {
    fn of<T: ValueEnum + 'static>() -> impl Iterator<Item = PossibleValue> {
        T::value_variants().iter().filter_map(T::to_possible_value)
    }
    PossibleValuesParser::new(of::<Named>().chain(of::<Kind>()).chain(of::<Section>()))
}

/// What users type for a value.
pub fn word(value: &impl ValueEnum) -> String {
    value.to_possible_value().expect("no value is hidden").get_name().to_owned()
}
