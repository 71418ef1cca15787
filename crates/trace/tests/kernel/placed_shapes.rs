//! Transformed spheres and planes, which are reproducible and close to the truth, but not exact.

use lantern_math::{Format, Transform};
use lantern_trace::{Plane, Ray, Sphere};

use crate::effort::effort;
use crate::formats::{Formats, snap};
use crate::generate::frame::{self, Frame};
use crate::generate::rays::Aim;
use crate::generate::{transforms, worlds};
use crate::observe;
use crate::oracle::{Answer, Oracle, placement};
use crate::paths::Trial;
use crate::property::{for_seeds, image, scattered};
use crate::world::{Instance, Point, Shape, World};

#[test]
fn every_path_gives_the_same_answer() {
    let mut hits = 0;
    for_seeds("placed shapes", effort(1, 3, 20), |label, dice, formats| {
        let world = &worlds::placed_shapes(dice, formats, transforms::any, frame::any);
        let aim = Aim::new(worlds::targets(dice, world), formats.ray);
        let rays = &[scattered(dice, &aim), image(dice, &aim)].concat();
        let answers = &observe::answers(formats, world, rays);
        hits += answers
            .iter()
            .flat_map(|answer| &answer.hits)
            .filter(|hit| hit.0.inst_id.0 > 0)
            .count();
        Trial { label, formats, world, rays, answers }.run();
    });
    assert!(hits > 50, "{hits} hits");
}

#[test]
fn normals_have_unit_length_under_any_transform() {
    for_seeds("unit normals", effort(1, 20, 2000), |label, dice, formats| {
        let world = worlds::placed_shapes(dice, formats, transforms::any, frame::any);
        let aim = Aim::new(worlds::targets(dice, &world), formats.ray);
        for record in
            observe::records(formats, &world, &scattered(dice, &aim)).into_iter().flatten()
        {
            let error = (record.normal_geom.length() - 1.0).abs();
            let instance = world.instances[record.contact.inst_id.0 as usize];
            assert!(error <= 4.0 * formats.ray.spacing(1.0), "{label}: {record:?} on {instance:?}");
        }
    });
}

/// A sphere alone has another tree, with another origin and scale.
#[test]
fn a_sphere_has_the_same_hits_alone_as_in_company() {
    let mut hits = 0;
    for_seeds("alone", effort(1, 10, 1000), |label, dice, formats| {
        let world = worlds::placed_shapes(dice, formats, transforms::any, frame::any);
        let aim = Aim::new(worlds::targets(dice, &world), formats.ray);
        let rays = scattered(dice, &aim);
        let together = observe::answers(formats, &world, &rays);
        for (inst_id, &instance) in (0..).zip(&world.instances) {
            let Shape::Spheres(spheres) = &world.shapes[instance.shape] else { continue };
            for (prim_id, &sphere) in (0..).zip(spheres) {
                let (shapes, instances) =
                    (vec![Shape::Spheres(vec![sphere])], vec![Instance { shape: 0, ..instance }]);
                let alone = observe::answers(formats, &World { shapes, instances, ..world }, &rays);
                let on = |answer: &Answer, ids| {
                    let own =
                        answer.hits.iter().filter(|(hit, _)| (hit.inst_id.0, hit.prim_id.0) == ids);
                    own.map(|(hit, _)| (hit.t, hit.front_face)).collect::<Vec<_>>()
                };
                for ((ray, alone), together) in rays.iter().zip(&alone).zip(&together) {
                    let found = on(together, (inst_id, prim_id));
                    assert_eq!(
                        found,
                        on(alone, (0, 0)),
                        "{label}, {formats:?}: {sphere:?} of {instance:?}, {ray:?}"
                    );
                    hits += found.len();
                }
            }
        }
    });
    assert!(hits > 10, "{hits} hits");
}

/// The vector that the linear part takes to `image`, by Cramer's rule.
fn preimage(transform: &Transform<f64>, image: Point) -> Point {
    let [a, b, c] = [0, 1, 2].map(|k| transform.linear().map(|row| row[k]));
    let volume = |a: Point, b: Point, c| a.dot(b.cross(c));
    Point::new(volume(image, b, c), volume(a, image, c), volume(a, b, image)) / volume(a, b, c)
}

#[test]
fn hits_are_close_to_the_truth() {
    let mut hits = [0; 2];
    for_seeds("near the truth", effort(2, 10, 1000), |label, dice, formats| {
        let frame = Frame::scaled(formats.scene, 1.0);
        let transform =
            transforms::between(&frame, transforms::skewed(dice, formats.scene), &frame);
        let (center, radius) =
            (frame.point(dice.point()), snap(formats.scene, 0.5 + dice.fraction()));
        let shapes = [
            Shape::Spheres(vec![Sphere { center, radius }]),
            Shape::Plane(Plane { normal: center, offset: radius }),
        ];
        let for_rays = Frame::scaled(formats.ray, 1.0);
        let mut ray = || {
            let origin = dice.point() * 4.0;
            let direction = transform.point(center + dice.point()) - origin;
            Ray::new(for_rays.point(origin), for_rays.point(direction * dice.power(0, 10)))
        };
        let rays = [(); 20].map(|()| ray());
        for (shape, hits) in shapes.into_iter().zip(&mut hits) {
            let is_plane = matches!(shape, Shape::Plane(_));
            let oracle = Oracle::new(&World::of(Format::F64, shape.clone()));
            let world = World::empty(formats.scene).with(shape, [transform]);
            for (ray, record) in rays.iter().zip(observe::records(formats, &world, &rays)) {
                let context = format!("{label}: {world:?}, {ray:?}, {record:?}");
                let [origin, direction] = [ray.origin - transform.translation(), ray.direction]
                    .map(|v| preimage(&transform, v));
                let truth = oracle.answer(&Ray::new(origin, direction), Format::F64).nearest();
                if truth.is_some_and(|truth| truth.t * ray.direction.max_abs() > 1000.0) {
                    continue;
                }
                assert_eq!(
                    record.map(|r| r.contact.front_face),
                    truth.map(|hit| hit.front_face),
                    "{context}"
                );
                let Some((record, truth)) = record.zip(truth) else { continue };
                let tolerance = |size: f64| 1e-7 * size + 2.0 * formats.ray.spacing(size);
                let position = ray.origin + ray.direction * truth.t;
                assert!((record.contact.t - truth.t).abs() <= tolerance(truth.t), "{context}");
                assert!(
                    (record.position - position).max_abs() <= tolerance(position.max_abs() + 1.0),
                    "{context}"
                );
                let outward = if is_plane { center } else { origin + direction * truth.t - center };
                let normal = placement::normal(&transform, outward);
                assert!(
                    (record.normal_geom - normal).max_abs() <= 32.0 * tolerance(1.0),
                    "{context}"
                );
                *hits += 1;
            }
        }
    });
    assert!(hits.iter().all(|&count| count > 20), "{hits:?}");
}

#[test]
fn a_flattened_sphere_or_plane_is_legal_and_is_missed() {
    // The third row is the sum of the others, which a rounded determinant does not show.
    let slanted = [[-23.0, -1.0, 27.0, 0.0], [-24.0, 18.0, 7.0, 0.0], [-47.0, 17.0, 34.0, 0.0]];
    let flatten = [Transform::scale(Point::new(1.0, 1.0, 0.0)), Transform { rows: slanted }];
    let ray = Ray::new(Point::new(0.0, 0.0, 2.0), Point::new(0.0, 0.0, -1.0));
    for formats in Formats::ALL {
        let world = &World::empty(formats.scene)
            .with(Shape::Spheres(vec![Sphere { center: Point::ZERO, radius: 1.0 }]), flatten)
            .with(Shape::Plane(Plane { normal: ray.origin, offset: 0.0 }), flatten);
        Trial { label: "singular", formats, world, rays: &[ray], answers: &[Answer::default()] }
            .run();
    }
}
