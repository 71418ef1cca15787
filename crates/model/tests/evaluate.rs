//! Evaluation, checked by casting rays at the result.

use lantern_math::{Number, Q16, Transform, Vec3};
use lantern_model::{
    Error, Evaluated, Light, LightKind, Material, MaterialId, Mesh, Model, Node, Part, Placement,
    Pose, Shape, octahedral_sphere,
};
use lantern_trace::{Hit, Ray};

const CENTERED: Placement = Placement::Centered { scale: 1.0 };
const MAP: Vec3<f64> = Vec3::new(500_000.3, 5_400_000.7, 100.1);

fn model_of(shape: Shape, copies: &[Transform<f64>]) -> Model {
    let mut model = Model::new();
    let shape = Some(model.add_shape(shape).unwrap());
    model.add_node(Node { shape, copies: copies.to_vec(), ..Node::default() });
    model
}

/// A unit ball whose vertices, and normals, have gone through `transform`.
fn ball(transform: Transform<f64>) -> Shape {
    let mut mesh = octahedral_sphere(2).unwrap();
    mesh.positions.iter_mut().for_each(|p| *p = transform.point(*p));
    mesh.normals
        .iter_mut()
        .for_each(|n| *n = transform.linear().cofactors().map(|row| row.dot(*n)));
    Shape::Mesh(mesh)
}

/// Casts down from a point in the model's world.
fn cast_down<N: Number>(evaluated: &Evaluated<N>, from: Vec3<f64>) -> Hit<'_, N> {
    let origin = Vec3::from_f64(evaluated.frame.to_scene(from));
    let ray = Ray::new(origin, Vec3::new(N::ZERO, N::ZERO, -N::ONE));
    evaluated.scene.cast(&ray).expect("the ray points at the model")
}

/// Checks that, in `N`, the model looks like a ball of this radius at `center`.
fn assert_ball<N: Number>(model: &Model, placement: Placement, center: Vec3<f64>, radius: f64) {
    let plain =
        model_of(ball(Transform::IDENTITY), &[]).evaluate::<f64>(Placement::Original).unwrap();
    let evaluated = model.evaluate::<N>(placement).unwrap();
    let unit = radius * evaluated.frame.scale;
    for from in [Vec3::new(0.3, 0.2, 3.0), Vec3::new(-0.6, 0.1, 3.0)] {
        let (hit, expected) =
            (cast_down(&evaluated, center + from * radius), cast_down(&plain, from));
        assert!(hit.front_face);
        assert!((hit.t.to_f64() / unit - expected.t).abs() < 1e-3, "{}: t = {}", N::FORMAT, hit.t);
        assert!((hit.normal_shade().to_f64() - expected.normal_shade()).max_abs() < 1e-2);
    }
}

fn assert_ball_in_every_format(model: &Model, placement: Placement, center: Vec3<f64>) {
    assert_ball::<f32>(model, placement, center, 1.0);
    assert_ball::<f64>(model, placement, center, 1.0);
    assert_ball::<Q16>(model, placement, center, 1.0);
}

#[test]
fn map_coordinates_lose_nothing_whether_in_vertices_or_transforms() {
    let (far, aside) = (Transform::translate(MAP), Transform::translate(Vec3::new(9.0, 0.0, 0.0)));
    let flip = Transform::scale(Vec3::new(-1.0, 1.0, 1.0));
    let turn = Transform::rotate([0.1, 0.2, 0.3, 0.4]);
    let back = Transform::rotate([0.1, 0.2, 0.3, -0.4]);
    for model in [
        model_of(ball(far), &[]),
        model_of(ball(far), &[Transform::IDENTITY, aside]),
        model_of(ball(Transform::IDENTITY), &[far]),
        model_of(ball(Transform::IDENTITY), &[far * flip, far * aside]),
        model_of(ball(turn * far), &[back]),
    ] {
        assert_ball_in_every_format(&model, CENTERED, MAP);
        assert_ball_in_every_format(&model, Placement::Centered { scale: 40.0 }, MAP);
    }
}

#[test]
fn tiny_and_huge_vertices_survive_a_compensating_scale() {
    for size in [Vec3::splat(1e-9), Vec3::splat(1e9), Vec3::new(1e-7, 1.0, 1e7)] {
        let undo = Transform::scale(size.map(f64::recip));
        let aside = Transform::translate(Vec3::new(9.0, 0.0, 0.0)) * undo;
        for copies in [&[undo][..], &[undo, aside]] {
            let model = model_of(ball(Transform::scale(size)), copies);
            assert_ball_in_every_format(&model, CENTERED, Vec3::ZERO);
            assert_ball_in_every_format(&model, Placement::Original, Vec3::ZERO);
        }
    }
}

#[test]
fn instances_of_very_different_sizes_both_keep_their_detail_in_q16() {
    let center = Vec3::new(0.0, 0.0, -20_000.0);
    let large = Transform::translate(center) * Transform::scale(Vec3::splat(9_999.0));
    let model = model_of(ball(Transform::IDENTITY), &[Transform::IDENTITY, large]);
    assert_ball::<Q16>(&model, Placement::Original, Vec3::ZERO, 1.0);
    assert_ball::<Q16>(&model, Placement::Original, center, 9_999.0);
}

#[test]
fn the_original_placement_keeps_every_bit() {
    let corners = [[0.0, 0.0, 0.0], [0.25, 0.0, 0.0], [0.0, 0.25, 0.0]];
    let mesh = Mesh::new(corners.map(|p| Vec3::from(p) + MAP).to_vec(), vec![[0, 1, 2]]);
    let evaluated = model_of(Shape::Mesh(mesh), &[]).evaluate::<f64>(Placement::Original).unwrap();
    let hit = cast_down(&evaluated, Vec3::new(MAP.x, MAP.y, 130.0));
    assert_eq!((hit.t, hit.barycentric()), (130.0 - MAP.z, [0.0; 2]));
}

#[test]
fn spheres_planes_and_lights_move_with_the_frame() {
    fn check<N: Number>(model: &Model) {
        let evaluated = model.evaluate::<N>(Placement::Centered { scale: 4.0 }).unwrap();
        let t = |x| cast_down(&evaluated, MAP + Vec3::new(x, 0.0, 5.0)).t.to_f64();
        assert!((t(0.0) - 4.0 * 3.0).abs() < 1e-4 && (t(3.0) - 4.0 * 7.0).abs() < 1e-4);
        let light = evaluated.lights[0];
        // In `Q16` the middle moves by under two raw units.
        let slack = 1e-6 + 2.0 * N::FORMAT.least();
        assert!((light.position - Vec3::new(0.0, 0.0, 12.0)).max_abs() < slack);
        assert_eq!((light.light.intensity, light.light.range), (16.0, Some(40.0)));
    }
    let material = MaterialId::NEUTRAL;
    let place = Transform::translate(MAP) * Transform::scale(Vec3::splat(1e-6));
    let mut model = model_of(Shape::Sphere { center: Vec3::ZERO, radius: 2e6, material }, &[place]);
    let floor =
        Shape::Plane { normal: Vec3::new(0.0, 0.0, 1e6), offset: (2.0 - MAP.z) * 1e6, material };
    let shape = Some(model.add_shape(floor).unwrap());
    model.add_node(Node { shape, ..Node::default() });
    let light = Light {
        kind: LightKind::Point,
        color: Vec3::splat(1.0),
        intensity: 1.0,
        range: Some(10.0),
    };
    let pose = Pose::from(Transform::translate(MAP + Vec3::new(0.0, 0.0, 3.0)));
    model.add_node(Node { pose, light: Some(light), ..Node::default() });
    check::<f32>(&model);
    check::<f64>(&model);
    check::<Q16>(&model);
}

#[test]
fn a_hit_leads_back_to_its_node_material_and_face() {
    let mut model = Model::new();
    let red = model.add_material(Material::default());
    let mut mesh = octahedral_sphere(0).unwrap();
    mesh.parts = vec![Part { first_triangle: 1, material: red }];
    mesh.faces = vec![0, 7, 7, 8, 9, 9, 9, 9];
    let shape = Some(model.add_shape(Shape::Mesh(mesh)).unwrap());
    let nodes = [0.0, 10.0].map(|x| {
        let pose = Transform::translate(Vec3::new(x, 0.0, 0.0)).into();
        model.add_node(Node { pose, shape, ..Node::default() })
    });
    let evaluated = model.evaluate::<f64>(Placement::Original).unwrap();
    for (x, expected) in [(0.25, (nodes[0], MaterialId::NEUTRAL, 0)), (9.75, (nodes[1], red, 7))] {
        let hit = cast_down(&evaluated, Vec3::new(x, 0.25, 2.0));
        let source = evaluated.source(&model, hit.inst_id, hit.prim_id);
        assert_eq!((source.node, source.material, source.face), expected);
        assert_eq!((hit.t, hit.t_exit()), (1.5, Some(2.5)));
    }
}

#[test]
fn a_model_that_does_not_fit_is_refused_with_its_extent() {
    let model = model_of(ball(Transform::scale(Vec3::splat(40_000.0))), &[]);
    let error = model.evaluate::<Q16>(CENTERED).err().unwrap();
    assert!(matches!(error, Error::OutOfRange { .. }));
    assert!(
        error.to_string().contains("[40000.0, 40000.0, 40000.0], but Q16 ends at ±32768"),
        "{error}"
    );
    assert!(model.evaluate::<Q16>(Placement::Centered { scale: 0.8 }).is_ok());
    assert!(model.evaluate::<f32>(Placement::Centered { scale: 1e35 }).is_err());
    assert!(model.evaluate::<f32>(Placement::Centered { scale: f64::NAN }).is_err());
}

#[test]
fn an_unused_vertex_or_a_flattened_axis_need_not_fit() {
    let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 1e9], [0.0, 4.0, 0.0], [1e30, 0.0, 0.0]];
    let mesh = Mesh::new(corners.map(Vec3::from).to_vec(), vec![[0, 1, 2]]);
    let model = model_of(Shape::Mesh(mesh), &[Transform::scale(Vec3::new(1.0, 1.0, 0.0))]);
    let evaluated = model.evaluate::<Q16>(Placement::Original).unwrap();
    assert_eq!(cast_down(&evaluated, Vec3::new(1.0, 1.0, 2.0)).t.to_f64(), 2.0);
}

#[test]
fn an_empty_model_is_an_empty_scene() {
    let evaluated = Model::new().evaluate::<f32>(CENTERED).unwrap();
    assert!(evaluated.bounds.is_empty());
    assert!(!evaluated.scene.occluded(&Ray::<f32>::new(Vec3::ZERO, Vec3::splat(1.0))));
}
