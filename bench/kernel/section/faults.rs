//! What Embree gets wrong, and the same counts for Lantern.

use anyhow::Result;
use lantern_math::{Aabb, SplitMix64, Vec3};
use lantern_trace::{Ray, Scene, SimdLevel, Tuning};

use super::Bench;
use crate::embree::{Build, Call, Device, Found, Mode, Tree};
use crate::rays::Query;
use crate::report::{Field, Report};
use crate::world::{World, asset, unit_vector};

const RAYS: usize = 1_000_000;

pub fn run(bench: &Bench, report: &mut Report) -> Result<()> {
    report.table("faults", "Wrong answers to 1,000,000 rays from inside the closed mesh spot.obj");
    let mesh = asset("spot.obj")?;
    let world = World::Flat(mesh.clone());
    let scene = world.clone().build()?;
    let mut random = SplitMix64::new(7);
    let origins = inside(&scene, world.bounds(), &mut random);
    let mut aim = |weights: fn(&mut SplitMix64) -> [f64; 2]| -> Vec<Ray<f32>> {
        let ray = |&origin: &Vec3<f32>| {
            let triangle = mesh.corners[random.below(mesh.corners.len() as u32) as usize];
            let [a, b, c] = triangle.map(|vertex| mesh.positions[vertex as usize].to_f64());
            let [u, v] = weights(&mut random);
            Ray::new(origin, Vec3::from_f64(a + (b - a) * u + (c - a) * v - origin.to_f64()))
        };
        origins.iter().cycle().take(RAYS).map(ray).collect()
    };
    let at_vertices = aim(|_| [0.0, 0.0]);
    let at_edges = aim(|random| [random.next_f64(), 0.0]);
    let at_faces = aim(|random| [0.5 * random.next_f64(), 0.5 * random.next_f64()]);

    let mut row = |fault: &str, lantern: usize, embree: &dyn Fn(&Device, Mode) -> Result<usize>| {
        report.check(lantern == 0, || format!("{fault}: {lantern} rays"));
        let mut row = vec![
            Field::text("what_went_wrong_with_a_ray", fault),
            Field::count("lantern", lantern),
        ];
        if let Some(device) = bench.embree {
            row.push(Field::count("embree", embree(device, Mode::Default)?));
            row.push(Field::count("robust", embree(device, Mode::Robust)?));
        }
        report.row(row);
        anyhow::Ok(())
    };
    let answers = |device: &Device, mode, rays: &[Ray<f32>]| {
        Tree::new(device, &world, Build { mode, ..Build::MEDIUM }).answers(
            rays,
            Query::Nearest,
            Call::SINGLE,
        )
    };

    for (fault, rays) in [("escapes at a vertex", at_vertices), ("escapes at an edge", at_edges)] {
        let escapes = scene.cast_batch(&rays).iter().filter(|contact| contact.is_none()).count();
        row(fault, escapes, &|device, mode| {
            Ok(answers(device, mode, &rays).iter().filter(|found| found.t.is_infinite()).count())
        })?;
    }
    let level = |name| SimdLevel::available().into_iter().find(|level| level.name() == name);
    let (Some(sse2), Some(avx2)) = (level("SSE2"), level("AVX2")) else {
        println!("  SSE2 and AVX2 were not compared: this processor does not have both");
        return Ok(());
    };
    let lantern = |simd| -> Result<Vec<Found>> {
        let scene = world.clone().build_with(Tuning { simd, ..Tuning::default() })?;
        let hits = at_faces.iter().filter_map(|ray| scene.cast(ray));
        Ok(hits
            .map(|hit| Found { t: hit.t, barycentric: hit.barycentric(), primitive: hit.prim_id.0 })
            .collect())
    };
    let differing = count_differing(&lantern(sse2)?, &lantern(avx2)?);
    row("SSE2 and AVX2 bits differ", differing, &|_, mode| {
        let with = |isa| anyhow::Ok(answers(&Device::open(isa)?, mode, &at_faces));
        Ok(count_differing(&with("isa=sse2")?, &with("isa=avx2")?))
    })
}

/// Points from which 16 random rays all meet a back face first.
fn inside(scene: &Scene<f32>, bounds: Aabb, random: &mut SplitMix64) -> Vec<Vec3<f32>> {
    let candidate = |_| {
        let point = Vec3::from_f64(bounds.min + bounds.size().map(|side| side * random.next_f64()));
        let mut rays = (0..16).map(|_| Ray::<f32>::new(point, Vec3::from_f64(unit_vector(random))));
        rays.all(|ray| scene.cast(&ray).is_some_and(|hit| !hit.front_face)).then_some(point)
    };
    let points: Vec<_> = (0..4096).filter_map(candidate).collect();
    assert!(!points.is_empty(), "no point is inside the mesh");
    points
}

/// The rays whose triangle, `t` or barycentrics differ in some bit.
fn count_differing(a: &[Found], b: &[Found]) -> usize {
    let bits =
        |found: &Found| (found.primitive, found.t.to_bits(), found.barycentric.map(f32::to_bits));
    a.iter().zip(b).filter(|(a, b)| bits(a) != bits(b)).count() + a.len().abs_diff(b.len())
}
