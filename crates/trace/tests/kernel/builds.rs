//! Scenes that are hard on the builder, and batches large enough to be shared between threads.

use lantern_math::{Format, Transform};
use lantern_trace::Ray;

use crate::effort::effort;
use crate::formats::{Formats, exponents, snap_all};
use crate::generate::dice::Dice;
use crate::generate::frame::{self, Frame};
use crate::generate::meshes::{self, Meshing};
use crate::generate::rays::Aim;
use crate::generate::{transforms, worlds};
use crate::observe;
use crate::oracle::Oracle;
use crate::paths::Trial;
use crate::property::{agree, for_seeds, nearby, scattered};
use crate::world::{Corners, Point, Shape, World};

/// Each of these rays meets much of the scene.
fn few(dice: &mut Dice, aim: &Aim) -> Vec<Ray<f64>> {
    (0..effort(4, 8, 24)).map(|_| aim.ray(dice)).collect()
}

fn crowd() -> usize {
    effort(40, 400, 1500)
}

/// Powers of two spread over a format's whole range.
fn powers(format: Format, count: usize) -> impl Iterator<Item = f64> {
    let (least, greatest) = exponents(format);
    let step = ((greatest - least) as usize).div_ceil(count);
    (least + 2..greatest).step_by(step).map(|exponent| libm::scalbn(1.0, exponent))
}

fn receding() -> Corners {
    [[1.0, 0.0, 0.0], [1.0, 0.5, 0.0], [1.0, 0.0, 0.5]].map(Point::from)
}

#[test]
fn exponentially_spaced_triangles_are_all_found() {
    let world = |_: &mut Dice, Formats { scene, .. }| {
        let triangles = powers(scene, crowd()).map(|scale| receding().map(|p| p * scale));
        World::of(scene, Shape::Mesh(triangles.collect()))
    };
    agree("exponential", 1, world, few);
}

#[test]
fn exponentially_spaced_instances_are_all_found() {
    let world = |_: &mut Dice, Formats { scene, .. }| {
        let scales = powers(scene, crowd()).map(|scale| Transform::scale(Point::splat(scale)));
        World::empty(scene).with(Shape::Mesh(vec![receding()]), scales)
    };
    agree("exponential instances", 1, world, few);
}

#[test]
fn identical_triangles_are_all_found() {
    let world = |dice: &mut Dice, formats| {
        worlds::mesh(
            dice,
            formats,
            |dice, count| meshes::soup(dice, 1).repeat(count),
            frame::everyday,
            crowd(),
        )
    };
    agree("identical", 1, world, few).assert_ties_and_touches();
}

#[test]
fn identical_instances_are_all_found() {
    let world = |dice: &mut Dice, Formats { scene, .. }| {
        let frame = Frame::scaled(scene, 1.0);
        let transform = transforms::between(&frame, transforms::skewed(dice, scene), &frame);
        World::empty(scene).with(Shape::Mesh(vec![receding()]), vec![transform; crowd() / 2])
    };
    agree("identical instances", 1, world, few);
}

#[test]
fn triangles_that_all_overlap_are_all_found() {
    let tangle: Meshing =
        |dice, count| (0..count).map(|_| [(); 3].map(|()| dice.point())).collect();
    let fan: Meshing =
        |dice, count| (0..count).map(|_| [Point::ZERO, dice.point(), dice.point()]).collect();
    for (name, meshing) in [("tangle", tangle), ("fan", fan)] {
        agree(
            name,
            1,
            |dice, formats| worlds::mesh(dice, formats, meshing, frame::everyday, crowd()),
            few,
        );
    }
}

#[test]
fn empty_scenes_and_empty_prototypes_are_missed() {
    for_seeds("empty", 1, |label, dice, formats| {
        let everywhere = [Transform::IDENTITY, Transform::translate(Point::splat(1.0))];
        let nothing = World::empty(formats.scene);
        let unplaced = nothing.clone().with(Shape::Mesh(meshes::cube(-1.0, 1.0)), []);
        let hollow = unplaced
            .clone()
            .with(Shape::Mesh(Vec::new()), everywhere)
            .with(Shape::Spheres(Vec::new()), [Transform::IDENTITY]);
        let beside = hollow.clone().with(Shape::Mesh(meshes::cube(0.0, 1.0)), everywhere);
        let rays = &scattered(dice, &Aim::new(meshes::cube(-1.0, 1.0), formats.ray));
        for (world, is_empty) in
            [(&nothing, true), (&unplaced, true), (&hollow, true), (&beside, false)]
        {
            let answers = &Oracle::new(world).answers(rays, formats.ray);
            assert_eq!(answers.iter().all(|answer| answer.hits.is_empty()), is_empty);
            Trial { label, formats, world, rays, answers }.run();
        }
    });
}

/// Large enough for the builder to divide between threads.
#[test]
fn a_large_mesh_equals_the_oracle() {
    let dice = &mut Dice::named("large mesh");
    let formats = Formats::both(Format::F32);
    let count = effort(1500, 40_000, 400_000);
    let parts = [
        meshes::soup(dice, count / 2),
        meshes::grid(dice, count / 2),
        meshes::needles(dice, count / 50),
    ];
    let triangles = meshes::mapped(&parts.concat(), |p| snap_all(formats.scene, p));
    let aim = Aim::new(triangles.clone(), formats.ray);
    let rays = &nearby(dice, &aim);
    let world = &World::of(formats.scene, Shape::Mesh(triangles));
    let answers = &Oracle::new(world).answers(rays, formats.ray);
    assert!(answers.iter().filter(|answer| answer.nearest().is_some()).count() * 4 > rays.len());
    Trial { label: "large mesh", formats, world, rays, answers }.run();
}

/// The oracle would be slow, so single rays, which it checks elsewhere, stand in for it.
#[test]
fn large_batches_equal_single_rays() {
    let dice = &mut Dice::named("large batches");
    for (formats, width) in
        Formats::ALL.into_iter().zip([161, 203, 64, 1001, 5]).take(effort(1, 2, 5))
    {
        let frame = Frame::scaled(formats.scene, 1.0);
        let placed: Vec<_> = (0..4)
            .map(|_| transforms::between(&frame, transforms::rigid(dice, formats.scene), &frame))
            .collect();
        let world = &World::empty(formats.scene)
            .with(Shape::Mesh(frame.triangles(&meshes::ball(dice, 200))), placed);
        let count = effort(1500, 20_000, 300_000) as i32;
        let pixel = |k: i32| {
            Point::new(
                f64::from(k % width) / f64::from(width),
                f64::from(k) / f64::from(count),
                1.0,
            )
        };
        let ray = |from, along| Ray::new(snap_all(formats.ray, from), snap_all(formats.ray, along));
        let rays: Vec<_> = if width == 203 {
            (0..count).map(|_| ray(dice.point() * 3.0, dice.point())).collect()
        } else {
            (0..count).map(|k| ray(Point::new(-3.0, -3.0, -6.0), pixel(k))).collect()
        };
        let answers = &observe::answers(formats, world, &rays);
        let hits = answers.iter().filter(|answer| answer.nearest().is_some()).count();
        assert!(hits * 50 > rays.len() && hits < rays.len(), "{hits} hits");
        Trial { label: "large batch", formats, world, rays: &rays, answers }.run();
    }
}
