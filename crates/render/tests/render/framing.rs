use lantern_math::{Format, Transform, Vec3};
use lantern_model::{Material, Model, Node, Shape, octahedral_sphere};
use lantern_render::{Axis, Error, Orbit, Picture, Settings, View, render};

use crate::set::{Set, extrude, matt};

fn red() -> Material {
    Material { base_color: Vec3::new(1.0, 0.0, 0.0), unlit: true, ..matt(0.0) }
}

fn egg(size: f64, center: [f64; 3]) -> Model {
    let mut model = Model::new();
    let material = model.add_material(red());
    let shape = Some(
        model
            .add_shape(Shape::Mesh(octahedral_sphere(3).unwrap().with_material(material)))
            .unwrap(),
    );
    let pose =
        Transform::translate(center.into()) * Transform::scale(Vec3::new(1.0, 2.0, 0.5) * size);
    model.add_node(Node { shape, pose: pose.into(), ..Node::default() });
    model
}

fn small() -> Settings {
    Settings { size: Some([80, 60]), samples: 1, ..Settings::default() }
}

/// Checks that the red pixels stay off the edges, and nearly span the width or the height.
#[track_caller]
fn assert_framed(picture: &Picture) {
    let size = picture.size();
    let red = (0..).zip(picture.pixels()).filter(|&(_, pixel)| pixel == [255, 0, 0, 255]);
    let places: Vec<[u32; 2]> = red.map(|(index, _)| [index % size[0], index / size[0]]).collect();
    let spans = [0, 1].map(|axis| {
        let along = || places.iter().map(|place| place[axis]);
        let (first, last) = (along().min().unwrap(), along().max().unwrap());
        assert!(first > 0 && last + 1 < size[axis]);
        f64::from(last + 1 - first) / f64::from(size[axis])
    });
    assert!(spans.iter().any(|&span| span > 0.8), "{spans:?}");
}

#[test]
fn a_model_fills_the_picture_at_any_size_and_place() {
    for model in [egg(1e-12, [0.0; 3]), egg(1e12, [0.0; 3]), egg(0.1, [5e5, 5.4e6, 100.0])] {
        assert_framed(&render(&model, &small()).unwrap().picture);
    }
}

#[test]
fn a_model_fills_the_picture_from_any_side_and_in_any_shape() {
    for (azimuth, elevation, up, size) in
        [(0.0, 90.0, Axis::Y, [40, 120]), (200.0, -30.0, Axis::Z, [120, 40])]
    {
        let view = View::Orbit(Orbit::degrees(azimuth, elevation));
        let settings = Settings { view, up, size: Some(size), ..small() };
        assert_framed(&render(&egg(1.0, [0.0; 3]), &settings).unwrap().picture);
    }
}

#[test]
fn a_camera_that_sees_nothing_is_passed_over_and_a_sheet_is_seen_from_its_front() {
    let mut set = Set::new(0.0);
    set.add(extrude(&[[30.0, 0.0], [20.0, 0.0]]), Material { double_sided: false, ..red() });
    assert_framed(&render(&set.model, &small()).unwrap().picture);
}

#[test]
fn an_unknown_camera_is_answered_with_the_known_ones() {
    let settings = Settings { view: View::Camera("1".into()), ..small() };
    let error = render(&Set::new(0.0).model, &settings).unwrap_err();
    assert_eq!(error.to_string(), r#"there is no camera "1"; the model has 0 "top""#);
}

#[test]
fn an_empty_model_is_refused() {
    assert!(matches!(render(&Model::new(), &small()), Err(Error::NothingToFrame)));
}

#[test]
fn a_model_too_large_or_too_fine_for_q16_renders_at_the_scale_that_its_error_names() {
    for (size, symptom) in [(1e5, "does not fit"), (1e-4, "collapse")] {
        let (model, settings) =
            (egg(size, [7e4, 0.0, 0.0]), Settings { number: Format::Q16, ..small() });
        let error = render(&model, &settings).unwrap_err();
        assert!(error.to_string().contains(symptom), "{error}");
        let Error::Q16Fit { fitting_scale: Some(scale), .. } = error else { panic!("{error}") };
        assert_framed(&render(&model, &Settings { scale, ..settings }).unwrap().picture);
    }
}
