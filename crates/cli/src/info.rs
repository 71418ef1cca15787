//! `lantern info`.

use std::path::PathBuf;

use lantern_rt::render::camera_name;
use serde_json::{Value, json};

use crate::model_file::ModelOptions;
use crate::terminal;

/// Count what a model holds, and measure it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lantern info car.glb
  lantern info car.glb --json | jq .bounds")]
pub struct Info {
    /// An OBJ, PLY, STL, glTF or GLB file
    model: PathBuf,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    options: ModelOptions,
}

impl Info {
    pub fn run(self) -> anyhow::Result<()> {
        let model = self.options.load(&self.model)?.model;
        let (summary, bounds, cameras) = (model.summary(), model.bounds(), model.cameras());
        let names: Vec<_> = cameras.iter().map(|placed| camera_name(&model, placed)).collect();
        let facts = [
            ("triangles", json!(summary.triangles)),
            ("stored_triangles", json!(summary.stored_triangles)),
            ("instances", json!(summary.instances)),
            ("shapes", json!(summary.shapes)),
            ("nodes", json!(summary.nodes)),
            ("materials", json!(summary.materials)),
            ("images", json!(summary.images)),
            ("lights", json!(summary.lights)),
            ("cameras", json!(summary.cameras)),
            ("camera_names", json!(names)),
            ("bounds", json!([bounds.min.to_array(), bounds.max.to_array()])),
            ("size", json!(bounds.size().to_array())),
        ];
        if self.json {
            return terminal::print(Value::from_iter(facts));
        }
        terminal::print(facts.map(|(key, value)| format!("{key:18}{value}")).join("\n"))
    }
}
