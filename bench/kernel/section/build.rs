//! The time and memory of a build.

use super::Bench;
use crate::embree::{Build, Tree};
use crate::report::{Field, Report};
use crate::timing::{Runner, race, seconds};
use crate::world::World;

pub fn run(bench: &Bench, report: &mut Report) {
    report.table("build", "Building, against Embree's medium quality; bytes leave out the meshes");
    for (subject, _) in &bench.subjects {
        let world = &subject.world;
        let (element, count) = world.elements();
        let mut embree_bytes = 0.0;
        let mut runners: Vec<Runner> = vec![Box::new(|| time(world))];
        if let Some(device) = bench.embree {
            runners.push(Box::new(|| {
                let tree = Tree::new(device, world, Build::MEDIUM);
                embree_bytes = tree.bytes as f64 / count as f64;
                tree.seconds
            }));
        }
        let times = race(bench.fewer_runs(), &mut runners);
        drop(runners);
        let bytes = subject.scene.memory_bytes() as f64 / count as f64;
        let mut row = vec![
            Field::text("scene", &subject.name),
            Field::text("element", element),
            Field::count("count", count),
            Field::number("lantern_ms", 1e3 * times[0]),
            Field::number("lantern_bytes", bytes),
        ];
        if let Some(embree) = times.get(1) {
            row.extend([
                Field::number("embree_ms", 1e3 * embree),
                Field::number("embree_bytes", embree_bytes),
                Field::ratio("faster", embree / times[0]),
                Field::ratio("smaller", embree_bytes / bytes),
            ]);
        }
        report.row(row);
    }
}

/// The seconds from the caller's arrays to a scene, validation included.
pub fn time(world: &World) -> f64 {
    let copy = world.clone();
    seconds(|| copy.build().expect("this world was built before"))
}
