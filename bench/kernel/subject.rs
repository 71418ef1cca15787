//! A scene with its rays, ready to be timed.

use anyhow::{Context, Result, ensure};
use lantern_math::pow2;
use lantern_trace::Scene;

use crate::options::word;
use crate::rays::{Kind, RaySet};
use crate::world::{Source, View, World};

pub struct Subject {
    pub name: String,
    pub world: World,
    pub view: View,
    pub scene: Scene<f32>,
    /// How far above a surface secondary rays start.
    pub offset: f64,
    pub sets: Vec<(Kind, RaySet)>,
}

impl Subject {
    pub fn new(source: Source, kinds: &[Kind]) -> Result<Self> {
        let name = match &source {
            Source::Named(named) => word(named),
            Source::File(path) => path.file_stem().unwrap_or_default().display().to_string(),
        };
        let (world, view) = source.load()?;
        let scene = world.clone().build().with_context(|| format!("cannot build {name}"))?;
        // At least 64 units in the last place of any coordinate, which clears Embree's errors.
        let offset = world.bounds().magnitude().max_abs() * pow2(-17);
        let mut sets = Vec::new();
        for &kind in kinds {
            let set = RaySet::new(kind, &scene, &view, offset);
            ensure!(!set.rays.is_empty(), "the view of {name} gives no {} rays", word(&kind));
            sets.push((kind, set));
        }
        Ok(Self { name, world, view, scene, offset, sets })
    }
}
