//! The tables of the report.

mod build;
mod cells;
mod faults;
mod formats;
mod grid;
mod single;
mod spawn;
mod threads;

use anyhow::Result;

use crate::contest::Rival;
use crate::embree::Device;
use crate::options::{Options, Section, word};
use crate::rays::Kind;
use crate::report::{Field, Report};
use crate::subject::Subject;

/// What the sections share.
pub struct Bench<'a> {
    options: &'a Options,
    embree: Option<&'a Device>,
    subjects: Vec<(&'a Subject, Option<Rival<'a>>)>,
}

impl<'a> Bench<'a> {
    pub fn new(options: &'a Options, subjects: &'a [Subject], embree: Option<&'a Device>) -> Self {
        let pair = |subject: &'a Subject| {
            (subject, embree.map(|device| Rival::new(device, &subject.world)))
        };
        Self { options, embree, subjects: subjects.iter().map(pair).collect() }
    }

    pub fn run(&self, section: Section, report: &mut Report) -> Result<()> {
        match section {
            Section::Cells => cells::run(self, report),
            Section::Single => single::run(self, report),
            Section::Formats => formats::run(self, report)?,
            Section::Build => build::run(self, report),
            Section::Threads => threads::run(self, report)?,
            Section::Grid => grid::run(self, report)?,
            Section::Spawn => spawn::run(self, report),
            Section::Faults => faults::run(self, report)?,
        }
        Ok(())
    }

    /// The runs for work that takes seconds, or that is repeated for many rows.
    fn fewer_runs(&self) -> u32 {
        self.options.runs.div_ceil(2)
    }
}

/// The fields that start a row about one scene and one kind of ray.
fn label(subject: &Subject, kind: Kind) -> Vec<Field> {
    vec![Field::text("scene", &subject.name), Field::text("rays", word(&kind))]
}
