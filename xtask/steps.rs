//! A task as named steps, with a summary of how they went.

use std::time::Instant;

use crate::process::Result;

/// How a step ended, if it did not fail.
pub enum Outcome {
    Passed,
    /// With the reason.
    Skipped(&'static str),
}

pub type Step = (&'static str, fn() -> Result<Outcome>);

/// Runs the steps that are `chosen`, or all if none is. One that fails does not stop the others.
pub fn run(steps: &[Step], chosen: &[String]) -> Result {
    let names: Vec<_> = steps.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!("`{unknown}` is not one of {}", names.join(", ")).into());
    }
    let (mut summary, mut failed) = (String::new(), Vec::new());
    for &(name, step) in steps {
        if !chosen.is_empty() && !chosen.iter().any(|word| word == name) {
            continue;
        }
        eprintln!("\n== {name}");
        let start = Instant::now();
        let verdict = match step() {
            Ok(Outcome::Passed) => "passed".to_owned(),
            Ok(Outcome::Skipped(reason)) => format!("SKIPPED: {reason}"),
            Err(error) => {
                failed.push(name);
                format!("FAILED: {error}")
            }
        };
        summary += &format!("{name:<11} {:>4} s  {verdict}\n", start.elapsed().as_secs());
    }
    eprint!("\n{summary}");
    if failed.is_empty() { Ok(()) } else { Err(format!("failed: {}", failed.join(", ")).into()) }
}
