//! Results on standard output, and remarks on standard error.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::Context;

/// Prints a result. A reader that has gone away changes nothing, not even the exit status.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write the output"),
    }
}

/// Prints an error, a warning or a note, if anyone is listening.
pub fn remark(kind: &str, text: impl Display) {
    let _ = writeln!(io::stderr(), "{kind}: {text}");
}

pub fn warn(warnings: &[lantern_rt::io::Error]) {
    warnings.iter().for_each(|warning| remark("warning", warning));
}
