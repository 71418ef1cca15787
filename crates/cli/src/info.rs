//! `lantern info`.

use std::path::PathBuf;

use serde_json::json;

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
        let names: Vec<_> =
            cameras.iter().map(|placed| [&placed.camera.name, &model[placed.node].name]).collect();
        let names: Vec<_> =
            names.iter().map(|names| names.iter().find(|name| !name.is_empty())).collect();
        let facts = json!({
            "triangles": summary.triangles,
            "stored_triangles": summary.stored_triangles,
            "instances": summary.instances,
            "shapes": summary.shapes,
            "nodes": summary.nodes,
            "materials": summary.materials,
            "images": summary.images,
            "lights": summary.lights,
            "cameras": summary.cameras,
            "camera_names": names,
            "bounds": [bounds.min.to_array(), bounds.max.to_array()],
            "size": bounds.size().to_array(),
        });
        if self.json {
            return terminal::print(facts);
        }
        let mut facts = facts.as_object().into_iter().flatten();
        facts.try_for_each(|(key, value)| terminal::print(format_args!("{key:18}{value}")))
    }
}
