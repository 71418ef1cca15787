//! A spawned ray never hits the surface that it leaves, and starts close to it.

use lantern_math::{Format, Number, pow2};
use lantern_trace::{CastsAt, Hit, Ray, Scene, Tuning};

use crate::effort::effort;
use crate::formats::{Formats, exponents, narrow, narrow_ray, precision, snap_all, typed};
use crate::generate::dice::Dice;
use crate::generate::frame::{self, Framing};
use crate::generate::rays::Aim;
use crate::generate::transforms::{self, Placing};
use crate::generate::{meshes, worlds};
use crate::oracle::placement;
use crate::property::for_seeds;
use crate::world::{Point, Shape, World};

/// The rays spawned from triangles, spheres and planes, and the chords of spheres among them.
#[derive(Debug, Default)]
struct Counts {
    spawned: [usize; 3],
    chords: usize,
}

/// Any direction, and more often than not one that grazes the surface.
fn leaving(dice: &mut Dice, format: Format, normal: Point, incoming: Point) -> Point {
    let tangent = normal.cross(dice.point());
    let lift = normal * dice.power(-precision(format) - 2, -2) * dice.pick(&[1.0, -1.0]);
    let choices =
        [dice.point(), dice.axis(), incoming.normalize(), tangent, tangent + lift, tangent + lift];
    let (least, greatest) = exponents(format);
    let length = if dice.one_in(8) { dice.power(least + 2, greatest) } else { 1.0 };
    snap_all(format, dice.pick(&choices) * length)
}

struct Departure<'a, N, R> {
    world: &'a World,
    scene: &'a Scene<N>,
    hit: &'a Hit<'a, R>,
    label: &'a str,
}

impl<N: Number, R: CastsAt<N>> Departure<'_, N, R> {
    fn check(&self, direction: Point, counts: &mut Counts) {
        let Self { world, scene, hit, label } = *self;
        let (instance, index) = (world.instances[hit.inst_id.0 as usize], hit.prim_id.0 as usize);
        let shape = &world.shapes[instance.shape];
        let ray = hit.spawn(direction.map(narrow));
        let is_own =
            |other: &Hit<'_, R>| (other.inst_id, other.prim_id) == (hit.inst_id, hit.prim_id);
        let again = scene.cast_where(&ray, is_own).map(|again| again.contact());
        let context = || {
            format!(
                "{label}: {hit:?} on {} of {instance:?} spawned {ray:?}, with {again:?}",
                shape.describe(index)
            )
        };
        assert!(ray.fault().is_none() && ray.direction.to_f64() == direction, "{}", context());

        let position = hit.position().to_f64();
        let step = (ray.origin.to_f64() - position).max_abs();
        let rounding = R::FORMAT.spacing(position.max_abs());
        match shape {
            Shape::Mesh(triangles) => {
                assert_eq!(again, None, "{}", context());
                let image = |p| {
                    placement::point(world.format, &instance.transform, p).expect("no overflow")
                };
                let size = triangles[index]
                    .map(|p| image(p).max_abs())
                    .into_iter()
                    .fold(0.0, f64::greater);
                let bound = if R::FORMAT == Format::Q16 {
                    2.0 * rounding
                } else {
                    16.0 * rounding + size * pow2(-42)
                };
                assert!(step <= bound, "a step of {step:e}: {}", context());
                counts.spawned[0] += 1;
            }
            Shape::Spheres(spheres) => {
                let cosine = hit.normal_geom().to_f64().dot(direction.normalize());
                let is_far_side =
                    |front_face: bool| !front_face && cosine < 4.0 * R::FORMAT.spacing(1.0);
                assert!(again.is_none_or(|again| is_far_side(again.front_face)), "{}", context());

                // Into a round sphere that the format resolves, the ray must cross the whole chord.
                let radius = spheres[index].radius;
                let is_round = instance.transform == lantern_math::Transform::IDENTITY;
                let longest = direction.max_abs();
                let chord = -2.0 * cosine * (radius / longest) / (direction / longest).length();
                let is_held =
                    chord > 256.0 * R::FORMAT.least() && chord < 0.5 * R::FORMAT.greatest();
                let has_room = position.max_abs() < R::FORMAT.greatest() * 0.99;
                if is_round && is_held && has_room && cosine < -0.2 && radius > 4096.0 * rounding {
                    let t = again.map_or(0.0, |again| again.t.to_f64());
                    assert!((t / chord - 1.0).abs() < 0.1, "a chord of {chord:e}: {}", context());
                    counts.chords += 1;
                }
                counts.spawned[1] += 1;
            }
            Shape::Plane(_) => {
                assert_eq!(again, None, "{}", context());
                counts.spawned[2] += 1;
            }
        }
    }
}

fn spawn_all<N: Number, R: CastsAt<N>>(
    label: &str,
    dice: &mut Dice,
    world: &World,
    counts: &mut Counts,
) {
    let scene = &world.build::<N>(Tuning::default());
    let aim = Aim::new(worlds::targets(dice, world), R::FORMAT);
    for _ in 0..effort(20, 60, 200) {
        let ray: Ray<f64> = aim.ray(dice);
        let Some(hit) = &scene.cast(&narrow_ray::<R>(&ray)) else { continue };
        // A point that the ray's format cannot hold is no place to start from.
        if hit.position().to_f64().max_abs() >= R::FORMAT.greatest() {
            continue;
        }
        for _ in 0..8 {
            let direction = leaving(dice, R::FORMAT, hit.normal_geom().to_f64(), ray.direction);
            if direction != Point::ZERO {
                Departure { world, scene, hit, label }.check(direction, counts);
            }
        }
    }
}

/// With full effort, the three tests spawn more than ten million rays.
fn spawn_in(name: &str, world: impl Fn(&mut Dice, Formats) -> World) -> Counts {
    let mut counts = Counts::default();
    for_seeds(name, effort(3, 50, 1500), |label, dice, formats| {
        let world = &world(dice, formats);
        typed!(formats, spawn_all(label, dice, world, &mut counts));
    });
    println!("{name}: {counts:?}");
    assert!(counts.spawned.iter().sum::<usize>() > effort(300, 30_000, 3_400_000), "{counts:?}");
    counts
}

fn placing(dice: &mut Dice) -> Placing {
    dice.pick::<Placing>(&[transforms::skewed, transforms::distant, transforms::any])
}

#[test]
fn no_ray_returns_to_its_triangle() {
    spawn_in("spawn from triangles", |dice, formats| {
        if dice.one_in(3) {
            return worlds::mesh(dice, formats, meshes::any, frame::any, 30);
        }
        let placing = placing(dice);
        worlds::instanced(dice, formats, placing, 12, 2)
    });
}

#[test]
fn no_ray_returns_to_its_sphere_or_plane() {
    let counts = spawn_in("spawn from shapes", |dice, formats| {
        worlds::all_shapes(dice, formats, frame::any)
    });
    assert!(counts.chords > 0 && counts.spawned[2] > 0, "{counts:?}");
}

#[test]
fn no_ray_returns_to_its_transformed_sphere_or_plane() {
    let counts = spawn_in("spawn from placed shapes", |dice, formats| {
        let (placing, framing) =
            (placing(dice), dice.pick::<Framing>(&[frame::everyday, frame::any]));
        worlds::placed_shapes(dice, formats, placing, framing)
    });
    assert!(counts.spawned.iter().all(|&count| count > 0), "{counts:?}");
}
