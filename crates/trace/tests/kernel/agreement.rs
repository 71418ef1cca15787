//! Every path equals the oracle, on each kind of scene.

use lantern_math::Transform;

use crate::effort::effort;
use crate::formats::Formats;
use crate::generate::dice::Dice;
use crate::generate::frame::{self, Framing};
use crate::generate::meshes::{self, Meshing};
use crate::generate::transforms::{self, Placing};
use crate::generate::worlds;
use crate::property::{Tally, agree, image, nearby, scattered};
use crate::world::World;

fn on_meshes(name: &str, meshing: Meshing, framing: Framing) -> Tally {
    let world = |dice: &mut Dice, formats| {
        let count = dice.pick(&[2, 12, 30, 60]);
        worlds::mesh(dice, formats, meshing, framing, count)
    };
    agree(name, effort(1, 3, 20), world, scattered)
}

fn on_instances(name: &str, placing: Placing) -> Tally {
    let world = |dice: &mut Dice, formats| {
        let copies = dice.pick(&[1, 2, 6]);
        worlds::instanced(dice, formats, placing, 12, copies)
    };
    agree(name, effort(1, 2, 20), world, scattered)
}

#[test]
fn on_scattered_triangles() {
    on_meshes("soup", meshes::soup, frame::everyday);
}

#[test]
fn on_triangles_that_share_corners_and_planes() {
    on_meshes("lattice", meshes::lattice_soup, frame::everyday).assert_ties_and_touches();
}

#[test]
fn on_grids() {
    on_meshes("grid", meshes::grid, frame::everyday).assert_ties_and_touches();
}

#[test]
fn on_solids_that_touch_and_overlap() {
    on_meshes("blocks", meshes::blocks, frame::everyday).assert_ties_and_touches();
}

#[test]
fn on_slivers() {
    on_meshes("slivers", meshes::slivers, frame::everyday);
}

#[test]
fn on_coincident_faces() {
    on_meshes("coincident", meshes::coincident, frame::everyday).assert_ties_and_touches();
}

#[test]
fn at_any_scale() {
    on_meshes("any scale", meshes::any, frame::any_scale).assert_ties_and_touches();
}

#[test]
fn at_the_smallest_scale() {
    on_meshes("tiniest", meshes::any, frame::tiniest).assert_ties_and_touches();
}

#[test]
fn at_the_largest_scale() {
    on_meshes("hugest", meshes::any, frame::hugest);
}

#[test]
fn in_map_coordinates() {
    on_meshes("map", meshes::any, frame::on_a_map).assert_ties_and_touches();
}

#[test]
fn with_many_scales_in_one_scene() {
    agree("mixed scales", effort(1, 2, 20), worlds::mixed_scales, scattered);
}

#[test]
fn on_instances_that_meet_exactly() {
    on_instances("aligned", transforms::aligned).assert_ties_and_touches();
}

#[test]
fn on_skewed_and_mirrored_instances() {
    on_instances("skewed", transforms::skewed);
}

#[test]
fn on_singular_instances() {
    on_instances("singular", transforms::singular);
}

#[test]
fn on_ill_conditioned_instances() {
    on_instances("ill-conditioned", transforms::ill_conditioned);
}

#[test]
fn on_tiny_instances() {
    on_instances("tiny", transforms::tiny);
}

#[test]
fn on_distant_instances() {
    on_instances("distant", transforms::distant);
}

#[test]
fn on_spheres_and_planes_among_triangles() {
    for (name, framing) in [("shapes", frame::everyday as Framing), ("shapes anywhere", frame::any)]
    {
        let world = |dice: &mut Dice, formats| worlds::all_shapes(dice, formats, framing);
        agree(name, effort(1, 2, 20), world, scattered).assert_ties_and_touches();
    }
}

#[test]
fn for_images_of_small_scenes() {
    agree("images", effort(1, 3, 20), worlds::any, image);
}

#[test]
fn for_images_of_grids() {
    let world =
        |dice: &mut Dice, formats| worlds::mesh(dice, formats, meshes::grid, frame::everyday, 128);
    agree("grid images", effort(1, 2, 8), world, image);
}

fn deep(name: &str, world: impl Fn(&mut Dice, Formats, usize) -> World) {
    let world = |dice: &mut Dice, formats| world(dice, formats, effort(200, 3000, 5000));
    let rays = |dice: &mut Dice, aim: &_| [image(dice, aim), nearby(dice, aim)].concat();
    agree(name, effort(1, 1, 3), world, rays);
}

/// Extreme scales would leave every triangle to the oracle's slowest arithmetic.
fn moderate(dice: &mut Dice, formats: Formats) -> frame::Frame {
    dice.pick::<Framing>(&[frame::everyday, frame::everyday, frame::on_a_map])(dice, formats)
}

#[test]
fn in_deep_trees() {
    deep("deep", |dice, formats, count| worlds::mesh(dice, formats, meshes::any, moderate, count));
}

#[test]
fn in_deep_trees_of_long_thin_triangles() {
    deep("needles", |dice, formats, count| {
        worlds::mesh(dice, formats, meshes::needles, moderate, count / 2)
    });
}

#[test]
fn in_deep_trees_of_instances() {
    deep("crowd", |dice, formats, count| {
        let frame = moderate(dice, formats);
        let local = frame.triangles(&meshes::any(dice, 30));
        let placed = (0..count / 30).map(|_| {
            let spread = Transform::translate(dice.lattice(4) * 6.0);
            // A distant one would put the rays so far out that all the rest need exact arithmetic.
            let placings = [
                transforms::aligned,
                transforms::aligned,
                transforms::skewed,
                transforms::skewed,
                transforms::tiny,
                transforms::singular,
                transforms::ill_conditioned,
            ];
            let unit = spread * dice.pick::<Placing>(&placings)(dice, formats.scene);
            transforms::between(&frame, unit, &frame)
        });
        worlds::with_those_that_fit(World::empty(formats.scene), local, placed)
    });
}

#[test]
fn in_deep_trees_of_spheres() {
    deep("many spheres", |dice, formats, count| {
        let frame = moderate(dice, formats);
        World::of(formats.scene, worlds::spheres(dice, &frame, count / 20))
    });
}
