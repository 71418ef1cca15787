use lantern_math::Vec3;
use lantern_model::{LightKind, Material, Mesh, Walls, octahedral_sphere};

use crate::set::{FORMATS, Set, extrude, glowing, matt, sheet};

/// What a face of index 1.5 reflects head on, and what two of them pass.
const FACE: f64 = 0.04;
const PANE: f64 = (1.0 - FACE) / (1.0 + FACE);

fn glass(walls: Walls) -> Material {
    Material { transmission: 1.0, ior: 1.5, roughness: 0.0, walls, ..matt(1.0) }
}

fn slab(top: f64, bottom: f64) -> Mesh {
    extrude(&[[-8.0, top], [8.0, top], [8.0, bottom], [-8.0, bottom], [-8.0, top]])
}

#[test]
fn a_thin_wall_and_a_thin_solid_pass_what_two_faces_do() {
    Set::new(0.0)
        .add(sheet(0.0), glowing(0.5))
        .add(sheet(1.0), glass(Walls::Thin))
        .expect(&[0.5 * PANE]);
    Set::new(0.0)
        .add(sheet(0.0), glowing(0.5))
        .add(slab(1.001, 1.0), glass(Walls::Solid))
        .expect(&[0.5 * PANE]);
}

#[test]
fn glass_absorbs_along_the_path_inside_it_only() {
    let tinted = || Material { absorption: Vec3::splat(0.5), ..glass(Walls::Solid) };
    let mut set = Set::new(0.0);
    set.add(sheet(0.0), glowing(1.0)).add(slab(5.0, 2.0), tinted());
    set.expect(&[(1.0 - FACE) * (1.0 - FACE) * libm::exp(-1.5)]);
    set.settings.scale = 100.0;
    set.add(sheet(4.0), glowing(1.0)).expect(&[(1.0 - FACE) * libm::exp(-0.5)]);
}

#[test]
fn a_ray_leaves_a_wedge_by_snell_s_law() {
    // It meets the sloping face at sine 0.5 from inside, at (0, 2), and leaves at sine 0.75.
    let slope = 1.0 / 3.0_f64.sqrt();
    let wedge =
        extrude(&[[-1.0, 5.0], [1.0, 5.0], [1.0, 2.0 + slope], [-1.0, 2.0 - slope], [-1.0, 5.0]]);
    let x = -2.0 * libm::tan(libm::asin(0.75) - libm::asin(0.5));
    let exit = FACE + (1.0 - FACE) * libm::pow(1.0 - (1.0 - 0.75 * 0.75_f64).sqrt(), 5.0);
    let target = extrude(&[[x - 0.01, 0.0], [x + 0.01, 0.0]]);
    Set::new(0.0)
        .add(wedge, glass(Walls::Solid))
        .add(target, glowing(1.0))
        .expect(&[(1.0 - FACE) * (1.0 - exit)]);
}

#[test]
fn a_right_angled_prism_reflects_totally() {
    let prism = extrude(&[[-1.0, 3.0], [1.0, 3.0], [1.0, 1.0], [-1.0, 3.0]]);
    let mut set = Set::new(0.0);
    set.add(prism, glass(Walls::Solid)).add(sheet(0.0), glowing(1.0)).expect(&[0.0]);
    set.add(extrude(&[[2.0, 1.5], [2.0, 2.5]]), glowing(0.5)).expect(&[0.5 * PANE]);
}

#[test]
fn clear_glass_vanishes_under_an_even_sky() {
    let mut set = Set::new(0.5);
    set.add(octahedral_sphere(1).unwrap(), glass(Walls::Solid)).settings.size = Some([48, 48]);
    for number in FORMATS {
        assert!(set.render(number).picture.bytes().iter().all(|byte| byte.abs_diff(188) <= 1));
    }
}

#[test]
fn light_reaches_what_is_behind_a_window() {
    let window = extrude(&[[2.5, 5.0], [5.5, 1.0]]);
    let mut set = Set::new(0.0);
    set.add(sheet(0.0), matt(1.0))
        .add(window, Material { base_color: Vec3::splat(0.5), ..glass(Walls::Thin) });
    set.light(LightKind::Directional, [4.0, 0.0, 3.0], 1.0).expect(&[0.6 * 0.5 * PANE]);
}

#[test]
fn a_stack_of_half_mirrors_costs_no_more_than_a_multiple_of_the_depth() {
    let mut set = Set::new(0.5);
    for layer in 0..64 {
        set.add(
            sheet(f64::from(layer) / 8.0),
            Material { reflectivity: 0.5, ..glass(Walls::Thin) },
        );
    }
    set.settings.depth = 256;
    set.expect(&[0.5]);
    assert!(set.render(FORMATS[0]).rays.total() < 1000);
}
