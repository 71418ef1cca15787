//! Building a model, and what it says about itself.

use std::collections::BTreeSet;

use lantern_math::{Transform, Vec3};
use lantern_model::{Mesh, Model, Node, Pose, Shape, octahedral_sphere};

fn triangle() -> Mesh {
    let positions = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [9.0, 9.0, 9.0]];
    Mesh::new(positions.map(Vec3::from).to_vec(), vec![[0, 1, 2]])
}

#[test]
fn octahedral_spheres_are_closed_outward_and_inscribed() {
    for level in 0..5 {
        let mesh = octahedral_sphere(level).unwrap();
        assert_eq!(mesh.triangles.len(), 8 << (2 * level));
        assert_eq!(mesh.positions.len(), mesh.triangles.len() / 2 + 2);
        assert!(mesh.positions.iter().all(|p| (p.length() - 1.0).abs() < 1e-15));
        assert_eq!(mesh.normals, mesh.positions);
        let edges: BTreeSet<_> =
            mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]).collect();
        assert_eq!(edges.len(), mesh.triangles.len() * 3);
        assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));
        // At level 2 the nearest face is √(8/9) from the centre.
        let least = [0.577, 0.816, 0.9428, 0.98, 0.99][level as usize];
        for [a, b, c] in mesh.triangles.iter().map(|t| t.map(|k| mesh.positions[k as usize])) {
            assert!((b - a).cross(c - a).normalize().dot(a) > least);
        }
    }
    assert!(octahedral_sphere(15).is_err());
}

#[test]
fn bounds_are_those_of_the_placed_triangles_and_not_of_their_boxes() {
    let mut model = Model::new();
    let shape = Some(model.add_shape(Shape::Mesh(triangle())).unwrap());
    let parent = Some(model.add_node(Node {
        pose: Transform::translate(Vec3::splat(10.0)).into(),
        ..Node::default()
    }));
    let turn =
        Transform { rows: [[1.0, -1.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]] };
    model.add_node(Node {
        parent,
        shape,
        copies: vec![turn, Transform::IDENTITY],
        ..Node::default()
    });
    assert_eq!(model.bounds().min, Vec3::new(9.0, 10.0, 10.0));
    assert_eq!(model.bounds().max, Vec3::new(11.0, 11.0, 10.0));
    let summary = model.summary();
    assert_eq!((summary.triangles, summary.stored_triangles, summary.instances), (2, 1, 2));
}

#[test]
fn a_faulty_mesh_is_refused_with_the_element_at_fault() {
    let fault = |edit: fn(&mut Mesh)| {
        let mut mesh = triangle();
        edit(&mut mesh);
        Model::new().add_shape(Shape::Mesh(mesh)).unwrap_err().to_string()
    };
    assert!(fault(|mesh| mesh.triangles[0][2] = 4).contains("triangle 0 uses vertex 4"));
    assert!(fault(|mesh| mesh.positions[1].y = f64::NAN).contains("vertex 1 is not finite"));
    assert!(fault(|mesh| mesh.normals.push(Vec3::ZERO)).contains("1 normals do not match 4"));
}

#[test]
fn look_at_points_minus_z_at_the_target() {
    let (eye, up) = (Vec3::new(5.0, 1.0, 0.0), Vec3::new(0.0, 1.0, 0.0));
    let pose = Pose::look_at(eye, up, up).transform();
    assert_eq!(pose.point(Vec3::new(0.0, 0.0, -5.0)), up);
    assert_eq!(pose.vector(up), up);
    assert!(!pose.is_mirror());
}
