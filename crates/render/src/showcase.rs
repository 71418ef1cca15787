//! The built-in scene.

use lantern_math::{Transform, Vec3};
use lantern_model::{
    Camera, Error, Light, LightKind, Material, MaterialId, Mesh, Model, Node, Part, Pose, Shape,
    Walls, octahedral_sphere,
};

use crate::settings::{Lighting, Settings};
use crate::sky::Sky;

const UP: Vec3<f64> = Vec3::new(0.0, 1.0, 0.0);

/// Mirror, glass and painted balls on a tiled terrace, and the settings that show them.
pub fn showcase() -> (Model, Settings) {
    let sky = Sky {
        zenith: Vec3::new(0.03, 0.13, 0.5),
        horizon: Vec3::new(0.42, 0.54, 0.72),
        nadir: Vec3::new(0.16, 0.2, 0.3),
        ambient: 0.5,
    };
    let settings = Settings { lighting: Lighting::AsGiven(sky), ..Settings::default() };
    (terrace().expect("every shape is valid"), settings)
}

fn terrace() -> Result<Model, Error> {
    let mut model = Model::new();
    let paint =
        |rgb: [f64; 3]| Material { base_color: rgb.into(), roughness: 0.08, ..Material::default() };
    let metal = |rgb| Material { metallic: 1.0, roughness: 0.0, ..paint(rgb) };
    let glass = |absorption: [f64; 3]| Material {
        transmission: 1.0,
        walls: Walls::Solid,
        absorption: absorption.into(),
        ..paint([1.0; 3])
    };

    let tiles =
        [[0.7, 0.62, 0.5], [0.2, 0.17, 0.15]].map(|rgb| Material { roughness: 0.55, ..paint(rgb) });
    let floor = Shape::Mesh(tiled_floor(tiles.map(|tile| model.add_material(tile))));
    model.place(floor, Pose::default())?;

    let balls = [
        ([-1.75, -1.3], 1.35, metal([0.9, 0.91, 0.93])),
        ([0.75, 1.0], 1.0, glass([0.06, 0.015, 0.02])),
        ([2.55, -1.5], 0.85, paint([0.62, 0.03, 0.015])),
        ([-1.15, 2.2], 0.42, glass([2.4, 0.7, 0.1])),
        ([2.45, 1.75], 0.36, paint([0.02, 0.33, 0.27])),
    ];
    for ([x, z], radius, material) in balls {
        let (center, material) = (Vec3::new(x, radius, z), model.add_material(material));
        model.place(Shape::Sphere { center, radius, material }, Pose::default())?;
    }
    let gold = model.add_material(metal([1.0, 0.71, 0.29]));
    let faceted = Mesh { normals: Vec::new(), ..octahedral_sphere(2)?.with_material(gold) };
    let pose =
        Transform::translate(Vec3::new(-2.75, 0.55, 1.2)) * Transform::scale(Vec3::splat(0.55));
    model.place(Shape::Mesh(faceted), pose.into())?;

    let lights = [
        (LightKind::Directional, [-7.0, 6.5, -0.5], [1.0, 0.88, 0.72], 1.4),
        (LightKind::Point, [3.0, 4.0, 7.0], [1.0, 0.95, 0.9], 12.0),
    ];
    for (kind, position, color, intensity) in lights {
        let light = Some(Light { kind, color: color.into(), intensity, range: None });
        let pose = Pose::look_at(position.into(), Vec3::ZERO, UP);
        model.add_node(Node { pose, light, ..Node::default() });
    }
    let camera = Some(Camera::perspective("main", 0.46, 1.6));
    let pose = Pose::look_at(Vec3::new(0.6, 4.6, 10.0), Vec3::new(0.05, 0.7, 0.0), UP);
    model.add_node(Node { pose, camera, ..Node::default() });
    Ok(model)
}

/// A chequerboard whose diagonals run along the axes.
fn tiled_floor(materials: [MaterialId; 2]) -> Mesh {
    const HALF_SIDE: i32 = 24;
    let mut mesh = Mesh::default();
    for (parity, material) in (0..).zip(materials) {
        mesh.parts.push(Part { first_triangle: mesh.triangles.len() as u32, material });
        let cells =
            (-HALF_SIDE..HALF_SIDE).flat_map(|i| (-HALF_SIDE..HALF_SIDE).map(move |j| (i, j)));
        for (i, j) in cells.filter(|(i, j)| (i + j) & 1 == parity) {
            let first = mesh.positions.len() as u32;
            let corner = |(i, j): (i32, i32)| Vec3::new(i + j, 0, j - i).map(f64::from) * 0.875;
            mesh.positions.extend([(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)].map(corner));
            mesh.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|k| first + k)));
        }
    }
    mesh
}
