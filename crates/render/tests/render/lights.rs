use lantern_math::Vec3;
use lantern_model::LightKind::{Directional, Point, Spot};
use lantern_render::Lighting;

use crate::set::{FORMATS, Set, extrude, matt, sheet};

fn floor() -> Set {
    let mut set = Set::new(0.0);
    set.add(sheet(0.0), matt(0.5));
    set
}

#[test]
fn a_matt_surface_follows_the_cosine_law() {
    floor().light(Directional, [4.0, 0.0, 3.0], 1.0).expect(&[0.5 * 0.6]);
    floor().light(Directional, [4.0, 0.0, -3.0], 1.0).expect(&[0.0]);
}

#[test]
fn a_point_light_falls_with_the_square_of_distances_whose_square_overflows_q16() {
    for distance in [0.5, 20.0, 9000.0] {
        floor().light(Point, [0.0, 0.0, distance], 0.8 * distance * distance).expect(&[0.4]);
    }
}

#[test]
fn a_spot_light_is_dark_outside_its_cone() {
    let spot = Spot { inner_angle: 0.3, outer_angle: 0.6 };
    floor().light(spot, [0.0, 0.0, 2.0], 4.0).expect(&[0.0, 0.5, 0.0]);
}

#[test]
fn only_what_is_between_a_point_and_a_light_casts_a_shadow() {
    let wall = |x| extrude(&[[x, 0.0], [x, 9.0]]);
    floor().add(wall(2.0), matt(0.5)).light(Point, [4.0, 0.0, 3.0], 25.0).expect(&[0.0]);
    floor().add(wall(5.0), matt(0.5)).light(Point, [4.0, 0.0, 3.0], 25.0).expect(&[0.3]);
}

#[test]
fn a_facet_lit_from_just_behind_is_shaded_like_the_smooth_surface() {
    let (side, rise) = (0.5, 0.75_f64.sqrt());
    let hexagon = [
        [-side, rise],
        [side, rise],
        [1.0, 0.0],
        [side, -rise],
        [-side, -rise],
        [-1.0, 0.0],
        [-side, rise],
    ];
    // The camera sees the top facet 0.4 from its middle.
    let mut prism = extrude(&hexagon.map(|[x, z]| [x - 0.4, z]));
    prism.normals = prism.positions.iter().map(|p| Vec3::new(p.x + 0.4, 0.0, p.z)).collect();
    let (normal, to_light) = (Vec3::new(0.4, 0.0, rise), Vec3::new(1.0, 0.0, -0.05));
    let cosine = normal.normalize().dot(to_light.normalize());
    let mut set = Set::new(0.0);
    set.add(prism, matt(1.0)).light(Directional, to_light.to_array(), 1.0).expect(&[cosine]);
    set.add(extrude(&[[3.0, -2.0], [3.0, 2.0]]), matt(1.0)).expect(&[0.0]);
}

#[test]
fn a_model_s_lights_are_exposed_alike_whatever_their_unit() {
    for number in FORMATS {
        let [dim, bright] = [1e-6, 1e12].map(|intensity| {
            let mut set = floor();
            set.light(Point, [1.0, 0.0, 3.0], intensity).settings.lighting = Lighting::Automatic;
            set.render(number).picture.bytes()[0]
        });
        assert!(dim.abs_diff(bright) <= 1 && (180..230).contains(&dim), "{dim} and {bright}");
    }
}
