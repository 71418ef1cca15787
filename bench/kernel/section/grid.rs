//! Vertical rays at a height field, where every ray may tie between triangles.

use anyhow::Result;
use lantern_math::Vec3;
use lantern_trace::Ray;

use super::Bench;
use crate::contest::Rival;
use crate::rays::{RaySet, hit_share};
use crate::report::{Field, Report};
use crate::timing::race;
use crate::world::{Triangles, World, lattice};

const CELLS: u32 = 512;
/// Where in each cell a ray passes. The first meets no edge, and shows the usual speed.
const AIMS: [(&str, [f32; 2]); 4] = [
    ("faces", [0.3, 0.6]),
    ("vertices", [0.0, 0.0]),
    ("edges", [0.5, 0.0]),
    ("diagonals", [0.5, 0.5]),
];

pub fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    report.table("grid", "Vertical rays at a 512² height field, in Mrays/s");
    let world = World::Flat(terrain());
    let scene = world.clone().build()?;
    let rival = bench.embree.map(|device| Rival::new(device, &world));
    for (aim, [x, z]) in AIMS {
        let set = RaySet::image(CELLS, |[column, row]| {
            Ray::new(Vec3::new(column as f32 + x, 100.0, row as f32 + z), Vec3::new(0.0, -1.0, 0.0))
        });
        report.check(hit_share(&set.distances(&scene)) == 1.0, || {
            format!("rays pass through the grid's {aim}")
        });
        let mut row = vec![Field::text("through", aim)];
        if let Some(rival) = &rival {
            row.extend(rival.contest(&scene, &set, 1e-3, bench.options).fields());
        } else {
            row.push(Field::number(
                "lantern",
                set.rate(race(bench.options.runs, &mut [set.batch(&scene)])[0]),
            ));
        }
        report.row(row);
    }
    Ok(())
}

/// Hills over whole-numbered x and z, whose heights use all of their bits.
fn terrain() -> Triangles {
    let side = CELLS + 1;
    let vertex = |index: u32| {
        let (x, z) = (f64::from(index % side), f64::from(index / side));
        let height =
            20.0 * libm::sin(x / 41.0) * libm::cos(z / 59.0) + libm::sin((x + 2.0 * z) / 7.0);
        Vec3::new(x, height, z)
    };
    let mut mesh = Triangles::default();
    mesh.append((0..side * side).map(vertex), lattice(side, side));
    mesh
}
