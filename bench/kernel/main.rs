//! The kernel's benchmark: Lantern and Embree on the same rays, in turn, on one thread.

mod contest;
mod embree;
mod options;
mod picture;
mod rays;
mod report;
mod section;
mod subject;
mod timing;
mod world;

use std::env;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use lantern_trace::SimdLevel;
use rayon::ThreadPoolBuilder;

use crate::embree::Device;
use crate::options::Options;
use crate::report::Report;
use crate::section::Bench;
use crate::subject::Subject;

fn main() -> ExitCode {
    run(&Options::parse()).map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(options: &Options) -> Result<()> {
    if let Some(folder) = &options.directory {
        env::set_current_dir(folder)?;
    }
    ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let all_threads = ThreadPoolBuilder::new().build()?;

    let embree = (!options.alone).then(|| Device::open(&options.embree_config)).transpose()?;
    let mut report = Report::default();
    let simd = SimdLevel::default().name();
    println!("Lantern with {simd}");
    report.set("lantern_simd", simd);
    if let Some(device) = &embree {
        println!("{device}");
        report.set("embree", device.to_string());
    }

    let load = |source| all_threads.install(|| Subject::new(source, &options.kinds()));
    let subjects = options.sources().into_iter().map(load).collect::<Result<Vec<_>>>()?;
    if let Some(folder) = &options.pictures {
        for subject in &subjects {
            let path = folder.join(format!("{}.png", subject.name));
            picture::write_depth(subject, &path)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
    }

    let bench = Bench::new(options, &subjects, embree.as_ref());
    for section in options.sections() {
        bench.run(section, &mut report)?;
    }
    report.finish(options.json.as_deref())
}
