//! The renderer's benchmark: the reference scene on one thread, from the model to the bytes.

#[path = "../kernel/report.rs"]
#[expect(dead_code, reason = "the kernel's benchmark uses the rest")]
mod report;
#[path = "../kernel/timing.rs"]
mod timing;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, value_parser};
use lantern_math::Format;
use lantern_render::reference::Reference;
use lantern_render::{Settings, render};
use rayon::ThreadPoolBuilder;
use serde_json::{Map, Value};

use crate::report::{Field, Report};
use crate::timing::{race, seconds};

/// Times the reference scene's pictures on one thread.
#[derive(Parser)]
#[command(name = "cargo xtask bench render", bin_name = "cargo xtask bench render")]
struct Options {
    /// Write every figure to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Report the best of this many runs
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u32).range(1..))]
    runs: u32,
    /// Keep the figures that the kernel's benchmark has just written to the file.
    #[arg(long, hide = true)]
    append: bool,
    /// Where relative paths start, since Cargo runs a benchmark in its package's folder.
    #[arg(long, hide = true, default_value = ".")]
    directory: PathBuf,
    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let (json, mut report) =
        (options.json.map(|path| options.directory.join(path)), Report::default());
    if let Some(path) = json.as_ref().filter(|_| options.append) {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        for (key, value) in serde_json::from_slice::<Map<String, Value>>(&bytes)? {
            report.set(&key, value);
        }
    }
    report.table("render", "The reference scene at 320×240 on one thread, with its tree's build");
    for (image, variant) in [("baseline", Reference::BASELINE), ("mirror", Reference::MIRROR)] {
        let (model, settings) = variant.build()?;
        for number in [Format::Q16, Format::F32] {
            let settings = Settings { number, ..settings.clone() };
            let rays = render(&model, &settings)?.rays.total();
            let time =
                race(options.runs, &mut [Box::new(|| seconds(|| render(&model, &settings)))])[0];
            report.row(vec![
                Field::text("image", image),
                Field::text("number", number.to_string()),
                Field::count("rays", rays as usize),
                Field::number("ms", 1e3 * time),
                Field::number("mrays_per_s", rays as f64 / time / 1e6),
            ]);
        }
    }
    report.finish(json.as_deref())
}
