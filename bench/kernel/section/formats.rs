//! The other number formats against `f32`.

use anyhow::Result;
use lantern_math::{Number, Q16, Vec3};
use lantern_trace::{Ray, Scene};

use super::{Bench, label};
use crate::options::word;
use crate::rays::{RaySet, hit_share};
use crate::report::{Field, Report};
use crate::timing::race;
use crate::world::World;

/// Metres east, up and north in a UTM zone, where neighbouring `f32`s are half a metre apart.
const MAP_ORIGIN: Vec3<f64> = Vec3::new(500_000.0, 300.0, 5_400_000.0);
/// The largest coordinate of a `Q16` scene, which leaves room for the camera, the light and `t`.
const Q16_REACH: f64 = 4096.0;

pub fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    report
        .table("formats", "Scenes and rays in other formats: f32 in Mrays/s, the rest against it");
    for (subject, _) in &bench.subjects {
        let world = &subject.world;
        let double = Converted::<f64>::new(world, 1.0, Vec3::ZERO)?;
        let map = Converted::<f64>::new(world, 1.0, MAP_ORIGIN)?;
        let scale = Q16_REACH / world.bounds().magnitude().max_abs();
        let fixed = Converted::<Q16>::new(world, scale, Vec3::ZERO)?;
        for (kind, set) in &subject.sets {
            let (doubles, maps, fixeds) = (double.rays(set), map.rays(set), fixed.rays(set));
            let times = race(
                bench.fewer_runs(),
                &mut [
                    set.batch(&subject.scene),
                    doubles.batch(&double.scene),
                    maps.batch(&map.scene),
                    fixeds.batch(&fixed.scene),
                ],
            );
            let expected = hit_share(&set.distances(&subject.scene));
            let others = [
                ("f64", doubles.distances(&double.scene)),
                ("f64_map", maps.distances(&map.scene)),
                ("q16", fixeds.distances(&fixed.scene)),
            ];
            let mut row = label(subject, *kind);
            row.push(Field::number("f32", set.rate(times[0])));
            for ((format, distances), time) in others.into_iter().zip(&times[1..]) {
                // Rounding moves single rays, but must leave the work as a whole the same.
                report.check((hit_share(&distances) - expected).abs() < 0.002, || {
                    format!(
                        "{} {}: {format} and f32 hit different shares",
                        subject.name,
                        word(kind)
                    )
                });
                row.push(Field::ratio(format, times[0] / time));
            }
            report.row(row);
        }
    }
    Ok(())
}

/// A world that was scaled, shifted and rounded to `N`.
struct Converted<N> {
    scene: Scene<N>,
    scale: f64,
    shift: Vec3<f64>,
}

impl<N: Number> Converted<N> {
    fn new(world: &World, scale: f64, shift: Vec3<f64>) -> Result<Self> {
        Ok(Self { scene: world.convert(scale, shift).build()?, scale, shift })
    }

    fn rays(&self, set: &RaySet) -> RaySet<N> {
        let convert = |ray: &Ray<f32>| {
            let origin = ray.origin.to_f64() * self.scale + self.shift;
            // A segment keeps its range and its end, and an endless ray its unit direction.
            let stretch = if ray.t_max.is_finite() { self.scale } else { 1.0 };
            Ray::new(Vec3::from_f64(origin), Vec3::from_f64(ray.direction.to_f64() * stretch))
                .with_range(N::ZERO, N::from_f64(ray.t_max.into()))
        };
        RaySet { query: set.query, rays: set.rays.iter().map(convert).collect(), pixels: None }
    }
}
