//! The `lantern` command line, as a function.

#![forbid(unsafe_code)]

mod cast;
mod compare;
mod info;
mod lab;
mod model_file;
mod number;
mod pair;
mod render;
mod terminal;

use std::ffi::OsString;
use std::io;

use anyhow::Context;
use clap::{Parser, Subcommand};

/// A ray tracer whose answers are exact and the same on every machine
#[derive(Parser)]
#[command(
    name = "lantern",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  lantern render                      the built-in scene, to lantern.png
  lantern render car.glb -o car.png
  lantern cast part.stl rays.csv -o hits.csv
  lantern info car.glb --json
  lantern compare a.png b.png
  lantern lab optics --out results

The exit status is 0 for success, 1 if compared pictures differ, and 2 for an error."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// How many threads to use, which changes no result [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 100, value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

#[derive(Subcommand)]
enum Command {
    Render(render::Render),
    Cast(cast::Cast),
    Info(info::Info),
    Compare(compare::Compare),
    Lab(lab::Lab),
}

const SUCCESS: u8 = 0;
const DIFFERENT: u8 = 1;
const FAILURE: u8 = 2;

/// Runs a command line, whose first word is the program's name, and gives its exit status.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    match Arguments::try_parse_from(words).map(execute) {
        Ok(Ok(status)) => status,
        Ok(Err(error)) if is_closed_pipe(&error) => SUCCESS,
        Ok(Err(error)) => {
            terminal::remark("error", format_args!("{error:#}"));
            FAILURE
        }
        Err(message) => {
            // There is nowhere left to report a failure to print.
            let _ = message.print();
            if message.use_stderr() { FAILURE } else { SUCCESS }
        }
    }
}

fn execute(Arguments { command, threads }: Arguments) -> anyhow::Result<u8> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    pool.context("cannot start the threads; ask for fewer with --threads")?.install(
        || match command {
            Command::Render(render) => render.run().map(|()| SUCCESS),
            Command::Cast(cast) => cast.run().map(|()| SUCCESS),
            Command::Info(info) => info.run().map(|()| SUCCESS),
            Command::Lab(lab) => lab.run().map(|()| SUCCESS),
            Command::Compare(compare) => {
                compare.run().map(|agree| if agree { SUCCESS } else { DIFFERENT })
            }
        },
    )
}

/// Whether the reader of a table, such as `head`, has seen enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().and_then(lantern_rt::io::Error::io_kind);
    kind == Some(io::ErrorKind::BrokenPipe)
}
