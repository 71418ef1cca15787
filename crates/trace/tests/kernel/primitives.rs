//! The shapes' own `intersect` functions.

use lantern_math::Number;
use lantern_trace::{CastsAt, Plane, Ray, Sphere, Triangle};

use crate::effort::effort;
use crate::formats::{Formats, narrow, narrow_ray, typed};
use crate::generate::rays::{Aim, clipped, spoiled};
use crate::generate::{frame, meshes, worlds};
use crate::oracle::Oracle;
use crate::property::for_seeds;
use crate::world::{Point, Shape, World, plane, sphere};

/// `t` and the side, on a shape's first primitive.
fn intersect<N: Number, R: CastsAt<N>>(shape: &Shape, ray: &Ray<f64>) -> Option<(f64, bool)> {
    let ray = &narrow_ray::<R>(ray);
    let (t, front_face) = match shape {
        Shape::Mesh(triangles) => {
            let [a, b, c] = triangles[0].map(|p| p.map(narrow::<N>));
            Triangle { a, b, c }.intersect(ray).map(|hit| (hit.t, hit.front_face))
        }
        Shape::Spheres(all) => {
            sphere::<N>(&all[0]).intersect(ray).map(|hit| (hit.t, hit.front_face))
        }
        Shape::Plane(wide) => plane::<N>(wide).intersect(ray).map(|hit| (hit.t, hit.front_face)),
    }?;
    Some((t.to_f64(), front_face))
}

#[test]
fn the_reference_table_holds_in_every_format() {
    fn barycentric<N: Number, R: CastsAt<N>>(ray: &Ray<f64>) -> Option<[f64; 2]> {
        let [a, b, c] = [Point::ZERO, X, Y].map(|p| p.map(narrow::<N>));
        Triangle { a, b, c }
            .intersect(&narrow_ray::<R>(ray))
            .map(|hit| hit.barycentric.map(R::to_f64))
    }
    const X: Point = Point::new(1.0, 0.0, 0.0);
    const Y: Point = Point::new(0.0, 1.0, 0.0);
    const Z: Point = Point::new(0.0, 0.0, 1.0);
    let ball = &Shape::Spheres(vec![Sphere { center: Point::ZERO, radius: 1.0 }]);
    let floor = &Shape::Plane(Plane { normal: Y, offset: 0.0 });
    let triangle = &Shape::Mesh(vec![[Point::ZERO, X, Y]]);
    let table = [
        (ball, [0.0, 0.0, -3.0], Z, Some((2.0, true))),
        (ball, [2.0, 0.0, -3.0], Z, None),
        (ball, [0.0, 0.0, -3.0], -Z, None),
        (ball, [1.0, 0.0, -3.0], Z, Some((3.0, true))),
        (ball, [0.0, 0.0, -1.0], Z, Some((2.0, false))),
        (floor, [0.0, 1.0, -1.0], -Y, Some((1.0, true))),
        (floor, [0.0, 1.0, -1.0], X, None),
        (floor, [0.0, 1.0, -1.0], Y, None),
        (triangle, [0.25, 0.25, -1.0], Z, Some((1.0, false))),
        (triangle, [0.25, 0.25, -1.0], X, None),
        (triangle, [0.25, 0.25, 0.0], X, None),
        (triangle, [0.75, 0.75, -1.0], Z, None),
    ];
    for formats in Formats::ALL {
        for (shape, origin, direction, expected) in table {
            let ray = Ray::new(origin.into(), direction);
            assert_eq!(typed!(formats, intersect(shape, &ray)), expected, "{shape:?} {ray:?}");
        }
        let ray = Ray::new(Point::new(0.25, 0.25, -1.0), Z);
        assert_eq!(typed!(formats, barycentric(&ray)), Some([0.25; 2]));
    }
}

#[test]
fn each_shape_equals_the_oracle() {
    let mut outcomes = [[0; 3]; 3];
    for_seeds("shapes alone", effort(5, 100, 5000), |label, dice, formats| {
        let frame = frame::any(dice, formats);
        let mesh = frame.triangles(&meshes::any(dice, 4));
        let corners = dice.pick(&mesh);
        let shapes = [
            Shape::Mesh(vec![corners]),
            worlds::spheres(dice, &frame, 1),
            worlds::plane(dice, &frame, corners),
        ];
        for (shape, outcomes) in shapes.iter().zip(&mut outcomes) {
            let world = World::of(formats.scene, shape.clone());
            let targets = [worlds::targets(dice, &world), vec![corners]].concat();
            let (oracle, aim) = (Oracle::new(&world), Aim::new(targets, formats.ray));
            let mut check = |ray: Ray<f64>| {
                let expected =
                    oracle.answer(&ray, formats.ray).nearest().map(|hit| (hit.t, hit.front_face));
                let found = typed!(formats, intersect(shape, &ray));
                assert_eq!(found, expected, "{label}, {formats:?}: {shape:?}, {ray:?}");
                outcomes[expected.map_or(2, |hit| usize::from(hit.1))] += 1;
                expected
            };
            for _ in 0..12 {
                let ray = aim.ray(dice).with_mask(u32::MAX);
                if let Some((t, _)) = check(ray) {
                    check(clipped(dice, formats.ray, ray, &[t]));
                    check(spoiled(dice, formats.ray, ray));
                }
            }
        }
    });
    assert!(outcomes.as_flattened().iter().all(|&count| count > 10), "{outcomes:?}");
}

#[test]
fn a_shape_that_is_not_valid_is_missed() {
    let ray = Ray::new(Point::new(0.25, 0.25, 2.0), Point::new(0.0, 0.0, -1.0));
    let unit = |axis| Point::new(f64::from(axis == 0), f64::from(axis == 1), f64::from(axis == 2));
    for bad in [f64::NAN, f64::INFINITY] {
        assert_eq!(Triangle { a: Point::ZERO, b: unit(0) * bad, c: unit(1) }.intersect(&ray), None);
        assert_eq!(Sphere { center: Point::ZERO, radius: bad }.intersect(&ray), None);
        assert_eq!(Plane { normal: unit(2), offset: bad }.intersect(&ray), None);
    }
    assert_eq!(Sphere { center: Point::ZERO, radius: -1.0 }.intersect(&ray), None);
    assert_eq!(Plane { normal: Point::ZERO, offset: 0.0 }.intersect(&ray), None);
}
