//! No ray escapes from a real closed model, even through its vertices and edges.

use std::f64::consts::PI;

use lantern_io::{LoadOptions, load_model};
use lantern_math::{Aabb, Number, Q16, SplitMix64, Vec3};
use lantern_model::Shape;
use lantern_trace::{CastsAt, Mesh, Ray, Scene};

const BATCH: usize = 10_000;

type Corners = [Vec3<f64>; 3];

/// How often the surface wraps around `point`, from solid angles, so that no ray decides it.
fn winding_number(triangles: &[Corners], point: Vec3<f64>) -> f64 {
    let half_angle = |corners: &Corners| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize());
        libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f64>() / (2.0 * PI)
}

fn no_ray_escapes<N: Number, R: CastsAt<N>>() {
    let Some(path) = lantern_testkit::asset("meshes/spot.obj") else { return };
    let model = load_model(path, &LoadOptions::default()).unwrap().model;
    let [Shape::Mesh(spot)] = model.shapes() else { panic!("the file holds one mesh") };
    let positions: Vec<Vec3<N>> = spot.positions.iter().map(|&p| Vec3::from_f64(p)).collect();
    let corners = |triangle: &[u32; 3]| triangle.map(|vertex| positions[vertex as usize].to_f64());
    let triangles: Vec<Corners> = spot.triangles.iter().map(corners).collect();
    let mesh = Mesh::new(positions, spot.triangles.clone()).unwrap();
    assert!(mesh.is_closed());
    let scene = Scene::from_mesh(mesh).unwrap();

    let mut random = SplitMix64::new(1);
    let bounds = Aabb::of(spot.positions.iter().copied());
    let anywhere =
        || bounds.min.zip(bounds.size(), |low, size| N::from_f64(low + size * random.next_f64()));
    let is_inside = |point: &Vec3<f64>| (winding_number(&triangles, *point) - 1.0).abs() < 1e-6;
    let rounded = |point: Vec3<N>| Vec3::<R>::from_f64(point.to_f64()).to_f64();
    let origins: Vec<_> =
        std::iter::repeat_with(anywhere).map(rounded).filter(is_inside).take(64).collect();

    let batches = match option_env!("LANTERN_TEST_EFFORT") {
        Some("low") => 1,
        Some("full") => 250,
        _ => 4,
    };
    for _ in 0..batches {
        let mut ray = || {
            let origin = origins[random.below(origins.len() as u32) as usize];
            let corners = triangles[random.below(triangles.len() as u32) as usize];
            let edge = random.below(3) as usize;
            let (from, to) = (corners[edge], corners[(edge + 1) % 3]);
            let along = [0.0, 0.5, random.next_f64()][random.below(3) as usize];
            let direction = from + (to - from) * along - origin;
            Ray::<R>::new(Vec3::from_f64(origin), Vec3::from_f64(direction))
        };
        let rays: Vec<_> = (0..BATCH).map(|_| ray()).collect();
        let mut exits_less_entries = vec![0; BATCH];
        for (ray, crossing) in scene.crossings_batch(&rays) {
            exits_less_entries[ray] += if crossing.front_face { -1 } else { 1 };
        }
        for ((ray, hit), balance) in
            rays.iter().zip(scene.cast_batch(&rays)).zip(exits_less_entries)
        {
            assert!(hit.is_some() && balance == 1, "{ray:?}: {hit:?}, and a balance of {balance}");
            assert_eq!(scene.cast(ray).map(|hit| hit.contact()), hit, "{ray:?}");
        }
    }
    println!("none of {} {} rays escaped from {}", batches * BATCH, R::FORMAT, N::FORMAT);
}

#[test]
fn no_f32_ray_escapes() {
    no_ray_escapes::<f32, f32>();
}

#[test]
fn no_f64_ray_escapes() {
    no_ray_escapes::<f64, f64>();
}

/// Differences of `f32` coordinates are exact in `f64`, so these rays pass right through vertices.
#[test]
fn no_f64_ray_escapes_from_an_f32_mesh() {
    no_ray_escapes::<f32, f64>();
}

#[test]
fn no_fixed_point_ray_escapes() {
    no_ray_escapes::<Q16, Q16>();
}
