//! `cargo xtask conformance`: the Python and TypeScript ports against `lantern lab`.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use crate::difference::differences;
use crate::process::{Result, cargo, execute, root};
use crate::{node, python};

const FULL_SIZE: &str = "320x240";
const FOLDER: &str = "target/conformance";

struct Experiment {
    name: &'static str,
    /// Odd sides send rays along the scene's middle, where they meet the terrain's edges.
    reduced_size: &'static str,
    /// What docs/q16.md asks of a port.
    keys: &'static str,
}

const EXPERIMENTS: [Experiment; 4] = [
    Experiment { name: "primitives", reduced_size: FULL_SIZE, keys: "q16 hit_digest" },
    Experiment {
        name: "optics",
        reduced_size: FULL_SIZE,
        keys: "reflect_max_unit_err reflect_mean_unit_err refract_ok refract_tir \
               refract_max_unit_err refract_mean_unit_err pow5_diff_count pow5_max_abs_diff \
               fmul_commutativity_diff fmul_associativity_diff reflect_digest refract_digest \
               pow5_chain_digest arithmetic_digest probes snell",
    },
    Experiment {
        name: "faceting",
        reduced_size: "161x121",
        keys: "size analytic_rays mesh_rays mean_diff_raw max_diff_raw mean_permille max_permille",
    },
    Experiment {
        name: "mirror",
        reduced_size: "49x37",
        keys: "size baseline_digest mirror_digest",
    },
];

pub fn run(options: &[String]) -> Result {
    let is_full = match options {
        [] => false,
        [option] if option == "--full" => true,
        _ => return Err("`conformance` has one option, `--full`".into()),
    };
    node::compile()?;
    let mut failed = Vec::new();
    for Experiment { name, reduced_size, keys } in EXPERIMENTS {
        let size = if is_full { FULL_SIZE } else { reduced_size };
        let keys: Vec<_> = keys.split_whitespace().collect();
        let lantern = lab(name, size)?;
        eprintln!("{name}");
        for key in &keys {
            if *key == "size" || key.ends_with("_digest") {
                eprintln!("  {key:<17} {}", lantern[key]);
            }
        }
        let ports = [
            ("Python", python::interpreter("conformance/python/main.py")?),
            ("TypeScript", node::interpreter("conformance/typescript/dist/main.js")?),
        ];
        let runs = ports.map(|(language, mut port)| {
            (language, thread::spawn(move || figures(port.args([name, size]))))
        });
        for (language, run) in runs {
            let (lines, time) = match run.join().expect("running a port does not panic") {
                Ok((port, time)) => (differences(&keys, &lantern, &port), time),
                Err(error) => (vec![error], Duration::ZERO),
            };
            if lines.is_empty() {
                eprintln!("  {language} agrees on {} keys, in {time:.1?}", keys.len());
            } else {
                eprintln!("  {language} DIFFERS\n    {}", lines.join("\n    "));
                failed.push(format!("{name} in {language}"));
            }
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(format!("differs: {}", failed.join(", ")).into()) }
}

/// Lantern's figures.
fn lab(name: &str, size: &str) -> Result<Value> {
    let file = root().join(format!("{FOLDER}/{name}.json"));
    // An earlier run's file must not stand in for one that is no longer written.
    if file.exists() {
        fs::remove_file(&file)?;
    }
    let words = format!("run --quiet --locked -- lab {name} --size {size} --out {FOLDER}");
    execute(cargo(&words).stdout(Stdio::null()))?;
    let bytes = fs::read(&file).map_err(|error| format!("{}: {error}", file.display()))?;
    Ok(serde_json::from_slice(&bytes)?)
}

/// A port's figures, and how long it took.
fn figures(port: &mut Command) -> std::result::Result<(Value, Duration), String> {
    let start = Instant::now();
    let output = port.stderr(Stdio::inherit()).output();
    let output = output.map_err(|error| format!("cannot start it: {error}"))?;
    if !output.status.success() {
        return Err(format!("it failed ({})", output.status));
    }
    let figures = serde_json::from_slice(&output.stdout);
    Ok((figures.map_err(|error| format!("its output is not JSON: {error}"))?, start.elapsed()))
}
