//! Values at the ends of `Q16`, which must come out right or be refused.

use lantern_math::{Format, Transform, Vec3};
use lantern_model::{
    Camera, Image, Light, LightKind, Mapping, Material, MaterialId, Mesh, Node, Shape, Texture,
    Walls,
};
use lantern_render::{Error, Settings, View, render};

use crate::set::{Set, extrude, glowing, matt, sheet};

fn refusal(set: &Set) -> Option<Error> {
    render(&set.model, &Settings { number: Format::Q16, ..set.settings.clone() }).err()
}

fn above(z: f64) -> Node {
    Node { pose: Transform::translate(Vec3::new(0.0, 0.0, z)).into(), ..Node::default() }
}

#[test]
fn weak_absorption_survives_a_large_scale() {
    let absorption = Vec3::splat(0.02);
    let tinted = Material { transmission: 1.0, walls: Walls::Solid, absorption, ..matt(1.0) };
    let block = extrude(&[[-8.0, 9.0], [8.0, 9.0], [8.0, 1.0], [-8.0, 1.0], [-8.0, 9.0]]);
    let mut set = Set::new(0.0);
    set.settings.scale = 1000.0;
    set.add(sheet(0.0), glowing(1.0)).add(block, tinted).expect(&[libm::exp(-0.16)]);
}

#[test]
fn a_lamp_is_right_when_its_colour_reach_or_range_does_not_fit() {
    for (color, intensity, range, albedo, expected) in [
        (1e-7, 0.5e9, None, 1.0, 0.5),
        (1.0, 1e4, None, 1.0 / 256.0, 100.0 / 256.0),
        (1.0, 50.0, Some(1e6), 1.0, 0.5),
    ] {
        let light = Light { kind: LightKind::Point, color: Vec3::splat(color), intensity, range };
        let mut set = Set::new(0.0);
        set.settings.scale = 1000.0;
        set.model.add_node(Node { light: Some(light), ..above(10.0) });
        set.add(sheet(0.0), matt(albedo)).expect(&[expected]);
    }
}

#[test]
fn a_view_finer_than_directions_is_told_a_size_that_works() {
    let mut set = Set::new(0.0);
    set.model
        .add_node(Node { camera: Some(Camera::perspective("far", 0.001, 1.0)), ..above(99.0) });
    set.add(sheet(0.0), matt(1.0)).settings.view = View::Camera("far".into());
    set.settings.size = Some([100, 100]);
    let Some(Error::Q16Pixels { most_rows }) = refusal(&set) else { panic!("it was rendered") };
    set.settings.size = Some([100, most_rows]);
    assert!(most_rows == 65 && refusal(&set).is_none());
}

#[test]
fn a_close_up_is_told_a_scale_that_works() {
    let mut set = Set::new(0.0);
    let camera = Some(Camera::perspective("close", 0.8, 1.0));
    set.model.add_node(Node { camera, ..above(0.001) });
    set.add(sheet(0.0), matt(1.0)).settings.view = View::Camera("close".into());
    let Some(Error::Q16Fit { fitting_scale: Some(scale), .. }) = refusal(&set) else {
        panic!("it was rendered, or no scale was named")
    };
    set.settings.scale = scale;
    assert!(refusal(&set).is_none());
}

#[test]
fn a_speck_of_a_sphere_is_told_a_scale_that_works() {
    let mut set = Set::new(0.0);
    for x in [0.0, 0.5] {
        let (center, material) = (Vec3::new(x, 0.0, 0.0), MaterialId::NEUTRAL);
        set.place(Shape::Sphere { center, radius: 1e-5, material });
    }
    let Some(Error::Q16Fit { fitting_scale: Some(scale), .. }) = refusal(&set) else {
        panic!("no scale was named")
    };
    set.settings.scale = scale;
    assert!(refusal(&set).is_none());
}

#[test]
fn texture_coordinates_that_a_mapping_takes_out_of_range_are_refused() {
    let mut set = Set::new(0.0);
    let image = set.model.add_image(Image::new(1, 1, vec![255; 4]).unwrap());
    let mapping = Mapping { transform: [[1e5, 0.0, 0.0], [0.0, 1.0, 0.0]], ..Mapping::default() };
    let material = Material { base_color_texture: Some(Texture { image, mapping }), ..matt(1.0) };
    set.add(Mesh { uv_sets: vec![vec![[1.0, 1.0]; 4]], ..sheet(0.0) }, material);
    assert!(matches!(refusal(&set), Some(Error::Q16Texture { .. })));
}
