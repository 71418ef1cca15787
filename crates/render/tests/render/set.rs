//! Small scenes that an orthographic camera sees from +z.

use lantern_math::{Format, Vec3};
use lantern_model::{
    Camera, Light, LightKind, Material, Mesh, Model, Node, Pose, Projection, Shape,
};
use lantern_render::{Lighting, Rendered, Settings, Sky, View, render};

pub const FORMATS: [Format; 2] = [Format::F32, Format::Q16];

pub struct Set {
    pub model: Model,
    pub settings: Settings,
}

impl Set {
    /// A view of −1 ≤ x, y ≤ 1 from z = 10, in one pixel, under an even sky that lights nothing.
    pub fn new(sky: f64) -> Self {
        let mut model = Model::new();
        let projection = Projection::Orthographic { half_width: 1.0, half_height: 1.0 };
        let camera = Camera { name: "top".into(), projection, near: 0.0, far: f64::INFINITY };
        model.add_node(Node {
            camera: Some(camera),
            pose: toward_origin([0.0, 0.0, 10.0]),
            ..Node::default()
        });
        let color = Vec3::splat(sky);
        let settings = Settings {
            size: Some([1, 1]),
            samples: 1,
            view: View::Camera("top".into()),
            lighting: Lighting::AsGiven(Sky {
                zenith: color,
                horizon: color,
                nadir: color,
                ambient: 0.0,
            }),
            ..Settings::default()
        };
        Self { model, settings }
    }

    pub fn add(&mut self, mesh: Mesh, material: Material) -> &mut Self {
        let material = self.model.add_material(material);
        self.place(Shape::Mesh(mesh.with_material(material)))
    }

    pub fn place(&mut self, shape: Shape) -> &mut Self {
        let shape = Some(self.model.add_shape(shape).unwrap());
        self.model.add_node(Node { shape, ..Node::default() });
        self
    }

    /// Adds a white light that points at the origin.
    pub fn light(&mut self, kind: LightKind, from: [f64; 3], intensity: f64) -> &mut Self {
        let light = Some(Light { kind, color: Vec3::splat(1.0), intensity, range: None });
        self.model.add_node(Node { light, pose: toward_origin(from), ..Node::default() });
        self
    }

    pub fn render(&self, number: Format) -> Rendered {
        render(&self.model, &Settings { number, ..self.settings.clone() }).unwrap()
    }

    /// Checks the linear values of a row of grey pixels, to within one 8-bit level.
    #[track_caller]
    pub fn expect(&mut self, row: &[f64]) {
        self.settings.size = Some([row.len() as u32, 1]);
        let encode = |x: f64| {
            255.0
                * if x < 0.003_130_8 { 12.92 * x } else { 1.055 * libm::pow(x, 1.0 / 2.4) - 0.055 }
        };
        let expected: Vec<_> = row.iter().map(|&x| encode(x)).collect();
        for number in FORMATS {
            let picture = self.render(number).picture;
            let found = picture.bytes();
            let agrees = found
                .iter()
                .enumerate()
                .all(|(k, &byte)| (f64::from(byte) - expected[k / 3]).abs() <= 1.0);
            assert!(agrees, "{number}: found {found:?}, expected {expected:?}");
        }
    }
}

fn toward_origin(from: [f64; 3]) -> Pose {
    Pose::look_at(from.into(), Vec3::ZERO, Vec3::new(0.0, 1.0, 0.0))
}

/// A surface that scatters evenly and has no highlight.
pub fn matt(albedo: f64) -> Material {
    Material { base_color: Vec3::splat(albedo), roughness: 1.0, ior: 1.0, ..Material::default() }
}

pub fn glowing(radiance: f64) -> Material {
    Material { emissive: Vec3::splat(radiance), ..matt(0.0) }
}

/// A line of (x, z) points, drawn out along y. The outside is on top where it runs toward +x.
pub fn extrude(line: &[[f64; 2]]) -> Mesh {
    let positions = line.iter().flat_map(|&[x, z]| [-4.0, 5.0].map(|y| Vec3::new(x, y, z)));
    let quad = |k: u32| [[0, 2, 3], [0, 3, 1]].map(|corners| corners.map(|corner| 2 * k + corner));
    Mesh::new(positions.collect(), (0..line.len() as u32 - 1).flat_map(quad).collect())
}

/// A wide sheet at this height that faces the camera.
pub fn sheet(z: f64) -> Mesh {
    extrude(&[[-8.0, z], [8.0, z]])
}
