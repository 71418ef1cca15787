use lantern_model::{AlphaMode, Filter, Image, LightKind, Mapping, Material, Mesh, Texture};

use crate::set::{FORMATS, Set, extrude, glowing, matt, sheet};

#[test]
fn a_mirror_shows_what_is_in_the_mirror_direction_until_the_depth_runs_out() {
    let mut set = Set::new(0.2);
    set.add(extrude(&[[-1.0, 1.0], [1.0, -1.0]]), Material { reflectivity: 0.5, ..matt(0.0) });
    set.add(extrude(&[[3.0, -0.1], [3.0, 0.1]]), glowing(0.8)).expect(&[0.4]);
    let rays = set.render(FORMATS[1]).rays;
    assert_eq!([rays.camera, rays.reflection, rays.transmission, rays.shadow], [1, 1, 0, 0]);
    set.settings.depth = 0;
    set.expect(&[0.1]);
}

/// A sheet from x = −2 to 2 whose left and right halves have these texels.
fn decal(set: &mut Set, z: f64, texels: [[u8; 4]; 2], material: Material) {
    let image = set.model.add_image(Image::new(2, 1, texels.concat()).unwrap());
    let mapping = Mapping { filter: Filter::Nearest, ..Mapping::default() };
    let uv_sets = vec![vec![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]]];
    let mesh = Mesh { uv_sets, ..extrude(&[[-2.0, z], [2.0, z]]) };
    set.add(mesh, Material { base_color_texture: Some(Texture { image, mapping }), ..material });
}

#[test]
fn a_texture_s_colours_are_srgb() {
    let mut set = Set::new(0.0);
    decal(&mut set, 0.0, [[188; 4], [118; 4]], Material { unlit: true, ..matt(1.0) });
    set.expect(&[0.503, 0.181]);
}

#[test]
fn vertex_colours_are_interpolated() {
    let colors = [0.0, 0.0, 1.0, 1.0].map(|grey| [grey; 4]).into();
    let mesh = Mesh { colors, ..sheet(0.0) };
    Set::new(0.0).add(mesh, Material { unlit: true, ..matt(1.0) }).expect(&[0.375, 0.5, 0.625]);
}

#[test]
fn a_cut_out_lets_both_sight_and_light_through_at_any_depth() {
    let mut set = Set::new(0.0);
    let masked = Material { alpha_mode: AlphaMode::Mask { cutoff: 0.5 }, ..matt(0.25) };
    decal(&mut set, 1.0, [[255, 255, 255, 100], [255, 255, 255, 150]], masked);
    set.add(sheet(0.0), matt(0.75)).light(LightKind::Directional, [0.0, 0.0, 1.0], 1.0);
    set.settings.depth = 0;
    set.expect(&[0.75, 0.25]);
}

#[test]
fn a_blended_surface_covers_its_share() {
    let veil = Material { alpha_mode: AlphaMode::Blend, alpha: 0.25, ..glowing(0.8) };
    Set::new(0.0).add(sheet(1.0), veil).add(sheet(0.0), glowing(0.4)).expect(&[0.5]);
}

#[test]
fn the_camera_looks_through_the_back_of_a_one_sided_surface() {
    for (double_sided, seen) in [(true, 0.8), (false, 0.2)] {
        let turned = extrude(&[[8.0, 1.0], [-8.0, 1.0]]);
        Set::new(0.2).add(turned, Material { double_sided, ..glowing(0.8) }).expect(&[seen]);
    }
}

#[test]
fn samples_measure_how_much_of_a_pixel_is_covered() {
    let mut set = Set::new(0.0);
    set.add(extrude(&[[0.25, 0.0], [8.0, 0.0]]), glowing(50.0)).expect(&[0.0]);
    set.settings.samples = 8;
    set.expect(&[0.375]);
}
