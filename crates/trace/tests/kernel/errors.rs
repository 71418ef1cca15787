//! Geometry that is refused, and rays that are at fault.

use lantern_math::{Format, Number, Q16, Transform, Vec3};
use lantern_trace::{Error, Mesh, Plane, Ray, RayFault, SceneBuilder, Sphere};

use crate::effort::effort;
use crate::formats::{Formats, narrow, nudge};
use crate::generate::frame::{self, Frame};
use crate::generate::{meshes, transforms};
use crate::oracle::placement;
use crate::property::for_seeds;
use crate::world::{Corners, Point, mesh};

const CORNERS: Corners = [Point::ZERO, Point::new(0.0, 1.0, 0.0), Point::new(2.0, 0.0, 0.0)];
const NOT_FINITE: [f64; 3] = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];

fn message<T>(result: Result<T, Error>) -> String {
    result.err().expect("an error").to_string()
}

fn build_placed<N: Number>(triangles: &[Corners], transform: Transform<f64>) -> Result<(), Error> {
    let mut builder = SceneBuilder::<N>::new();
    let prototype = builder.add_mesh(mesh(triangles));
    builder.add_instance(prototype, Transform::IDENTITY);
    builder.add_instance(prototype, transform.map(narrow));
    builder.build().map(drop)
}

fn build_spheres<N: Number>(radii: [f64; 2], scale: f64) -> Result<(), Error> {
    let mut builder = SceneBuilder::<N>::new();
    let spheres = builder
        .add_spheres(radii.map(|r| Sphere { center: Vec3::splat(narrow(r)), radius: narrow(r) }));
    builder.add_instance(spheres, Transform::scale(Vec3::splat(narrow(scale))));
    builder.build().map(drop)
}

#[test]
fn a_value_that_is_not_finite_is_named() {
    for bad in NOT_FINITE {
        let spoiled = || vec![Point::ZERO, Point::new(0.0, bad, 0.0), Point::ZERO];
        let named = |element| format!("{element} 1 has a value that is not finite");
        assert_eq!(message(Mesh::new(spoiled(), Vec::new())), named("vertex"));
        assert_eq!(message(mesh(&[CORNERS]).with_normals(spoiled())), named("normal"));
        let uvs = vec![[0.0; 2], [0.0, bad], [0.0; 2]];
        assert_eq!(message(mesh(&[CORNERS]).with_uvs(uvs)), named("texture coordinate"));
        assert_eq!(message(build_spheres::<f32>([1.0, bad], 1.0)), named("sphere"));
        let moved = Transform::translate(Point::splat(bad));
        assert_eq!(
            message(build_placed::<f32>(&[CORNERS], moved)),
            named("the transform of instance")
        );

        let mut builder = SceneBuilder::new();
        builder.add_spheres([]);
        builder.add_plane(Plane { normal: Point::splat(1.0), offset: bad });
        assert_eq!(message(builder.build()), named("the plane of prototype"));
    }
}

#[test]
fn an_index_past_the_last_vertex_is_named() {
    let error = Mesh::new(CORNERS.to_vec(), vec![[0, 1, 2], [0, 1, 3]]).err();
    assert_eq!(error, Some(Error::NoSuchVertex { triangle: 1, vertex: 3, vertices: 3 }));
}

#[test]
fn attributes_need_one_value_for_each_vertex() {
    let count = |attribute, found| Some(Error::AttributeCount { attribute, found, vertices: 3 });
    assert_eq!(mesh(&[CORNERS]).with_normals(vec![Point::ZERO; 2]).err(), count("normals", 2));
    assert_eq!(mesh(&[CORNERS]).with_uvs(vec![[0.0; 2]; 4]).err(), count("texture coordinates", 4));
}

#[test]
fn a_negative_radius_is_refused_and_zero_is_not() {
    assert_eq!(build_spheres::<Q16>([0.0, -1.0], 1.0), Err(Error::NegativeRadius { sphere: 1 }));
    assert_eq!(build_spheres::<f32>([0.0, -0.0], 1.0), Ok(()));
}

#[test]
fn a_prototype_that_the_builder_lacks_is_refused() {
    let foreign = SceneBuilder::<f32>::new().add_spheres([]);
    let mut builder = SceneBuilder::<f32>::new();
    builder.add_instance(foreign, Transform::IDENTITY);
    assert_eq!(builder.build().err(), Some(Error::NoSuchPrototype { instance: 0 }));
}

#[test]
fn overflow_starts_just_past_the_greatest_value_and_is_named() {
    fn check<N: Number>() {
        let format = N::FORMAT;
        let too_large = libm::scalbn(1.0, libm::ilogb(format.greatest()));
        let stretched =
            |x| build_placed::<N>(&[CORNERS], Transform::scale(Point::new(x, 1.0, 1.0)));
        assert_eq!(stretched(nudge(format, too_large, -1)), Ok(()));
        let overflow =
            |instance, element, index| Err(Error::Overflow { instance, element, index, format });
        assert_eq!(stretched(too_large), overflow(1, "vertex", 2));
        assert_eq!(build_spheres::<N>([0.25, 4.0], too_large), overflow(0, "sphere", 1));
    }
    check::<f32>();
    check::<f64>();
    check::<Q16>();
}

#[test]
fn a_vertex_that_no_ray_can_hit_may_not_overflow_either() {
    let triangles = [CORNERS.map(|p| p * 0.25), [Point::new(2.0, 0.0, 0.0); 3]];
    let expected =
        Error::Overflow { instance: 1, element: "vertex", index: 3, format: Format::Q16 };
    for scale in [Point::new(16384.0, 1.0, 1.0), Point::splat(16384.0)] {
        assert_eq!(build_placed::<Q16>(&triangles, Transform::scale(scale)), Err(expected.clone()));
    }
}

#[test]
fn an_instance_is_refused_exactly_when_a_vertex_overflows() {
    let mut refusals = [0; 2];
    for_seeds("overflow", effort(5, 40, 2000), |label, dice, Formats { scene: format, .. }| {
        let from = frame::any(dice, Formats::both(format));
        let to = Frame::scaled(format, format.greatest() * dice.power(-3, 0));
        let local = from.triangles(&meshes::any(dice, 4));
        let transform = transforms::between(&from, transforms::any(dice, format), &to);
        let overflows = |p: &Point| placement::point(format, &transform, *p).is_none();
        let index = local.as_flattened().iter().position(overflows);
        let expected =
            index.map(|index| Error::Overflow { instance: 1, element: "vertex", index, format });
        let found = match format {
            Format::F32 => build_placed::<f32>(&local, transform),
            Format::F64 => build_placed::<f64>(&local, transform),
            Format::Q16 => build_placed::<Q16>(&local, transform),
        };
        assert_eq!(found.err(), expected, "{label}: {local:?} under {transform:?}");
        refusals[usize::from(index.is_some())] += 1;
    });
    assert!(refusals.iter().all(|&count| count > 0), "{refusals:?}");
}

#[test]
fn a_ray_names_its_fault() {
    let ray = Ray::new(Point::ZERO, Point::new(0.0, f64::from_bits(1), 0.0));
    assert_eq!([ray.fault(), ray.with_range(2.0, -1.0).fault()], [None; 2]);
    for bad in NOT_FINITE.map(|value| Point::new(0.0, 0.0, value)) {
        assert_eq!(Ray { origin: bad, ..ray }.fault(), Some(RayFault::Origin));
        assert_eq!(Ray { direction: bad, ..ray }.fault(), Some(RayFault::Direction));
    }
    assert_eq!(Ray { direction: -Point::ZERO, ..ray }.fault(), Some(RayFault::ZeroDirection));
    assert_eq!(ray.with_range(f64::NAN, 1.0).fault(), Some(RayFault::Range));
    assert_eq!(ray.with_range(0.0, f64::NAN).fault(), Some(RayFault::Range));
}
