//! The reference scene: three spheres in a valley, built by integer arithmetic.
//!
//! `docs/q16.md` states the same construction for ports, so a change here is a change there.

use lantern_math::{Format, Number, Q16, SplitMix64, Vec3};
use lantern_model::{
    Camera, Error, Light, LightKind, Material, MaterialId, Mesh, Model, Node, Part, Pose, Shape,
    octahedral_sphere_in,
};
use lantern_trace::Sphere;

use crate::settings::{Lighting, Settings, View};
use crate::sky::Sky;

/// The seed of the terrain, and of the experiments' samples.
pub const SEED: u64 = 20261015;

/// The width and height of the published pictures.
pub const SIZE: [u32; 2] = [320, 240];

/// The spheres, which are instances 0 to 2. The terrain is instance 3.
pub const SPHERES: [Sphere<Q16>; 3] =
    [sphere([1, 3, -2], 2), sphere([-6, 4, 4], 4), sphere([6, 3, 8], 3)];

// Colours are linear, in 256ths.
const SPHERE_COLORS: [[u16; 3]; 3] = [[256, 160, 16], [224, 16, 12], [8, 88, 240]];
/// The zenith, the horizon and the nadir.
const SKY_COLORS: [[u16; 3]; 3] = [[0, 2, 32], [28, 56, 120], [12, 12, 16]];
/// Grass, rock and snow.
const TERRAIN_COLORS: [[u16; 3]; 3] = [[28, 72, 16], [96, 60, 36], [240, 240, 256]];
/// The sums of a triangle's three heights at which rock and snow begin.
const TERRAIN_BANDS: [i32; 2] = [12 << 16, 42 << 16];
const CELLS: i32 = 16;

/// How the spheres are represented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spheres {
    /// As flat-shaded octahedra, subdivided this many times.
    Mesh {
        /// Each level has four times the triangles of the last.
        level: u32,
    },
    /// As true spheres.
    Analytic,
}

/// A variant of the reference scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reference {
    /// How the spheres are represented.
    pub spheres: Spheres,
    /// The share of light that every surface mirrors.
    pub reflectivity: f64,
    /// The reflections that are followed.
    pub bounces: u32,
}

impl Reference {
    /// Matt surfaces, and spheres of 128 triangles.
    pub const BASELINE: Self =
        Self { spheres: Spheres::Mesh { level: 2 }, reflectivity: 0.0, bounces: 0 };
    /// The same with half mirrors and one bounce.
    pub const MIRROR: Self = Self { reflectivity: 0.5, bounces: 1, ..Self::BASELINE };

    /// The model, and the settings that render it in `Q16` with one ray for each pixel.
    ///
    /// # Errors
    /// If the level is too high for a mesh.
    pub fn build(&self) -> Result<(Model, Settings), Error> {
        let mut model = Model::new();
        let mut paint = |rgb| {
            let (base_color, reflectivity) = (color(rgb), self.reflectivity);
            let matt = Material { roughness: 1.0, ior: 1.0, ..Material::default() };
            model.add_material(Material { base_color, reflectivity, ..matt })
        };
        let (paints, ground) = (SPHERE_COLORS.map(&mut paint), TERRAIN_COLORS.map(&mut paint));
        let balls = SPHERES.iter().zip(paints).map(|(sphere, paint)| self.ball(sphere, paint));
        for shape in balls.chain([Ok(Shape::Mesh(terrain(ground)))]) {
            model.place(shape?, Pose::default())?;
        }
        for node in [sun(), lamp(), camera()] {
            model.add_node(node);
        }
        let [zenith, horizon, nadir] = SKY_COLORS.map(color);
        let settings = Settings {
            size: Some(SIZE),
            samples: 1,
            depth: self.bounces,
            number: Format::Q16,
            view: View::Camera("main".into()),
            lighting: Lighting::AsGiven(Sky { zenith, horizon, nadir, ambient: 0.75 }),
            ..Settings::default()
        };
        Ok((model, settings))
    }

    fn ball(&self, sphere: &Sphere<Q16>, material: MaterialId) -> Result<Shape, Error> {
        let Sphere { center, radius } = *sphere;
        let Spheres::Mesh { level } = self.spheres else {
            return Ok(Shape::Sphere {
                center: center.to_f64(),
                radius: radius.to_f64(),
                material,
            });
        };
        let Mesh { positions, triangles, .. } = octahedral_sphere_in::<Q16>(level)?;
        let place = |unit| (center + Vec3::from_f64(unit) * radius).to_f64();
        let mesh = Mesh::new(positions.into_iter().map(place).collect(), triangles);
        Ok(Shape::Mesh(mesh.with_material(material)))
    }
}

const fn sphere([x, y, z]: [i32; 3], radius: i32) -> Sphere<Q16> {
    Sphere { center: Vec3::new(whole(x), whole(y), whole(z)), radius: whole(radius) }
}

const fn whole(value: i32) -> Q16 {
    Q16::from_raw(value << 16)
}

fn color(rgb: [u16; 3]) -> Vec3<f64> {
    Vec3::from(rgb).map(f64::from) / 256.0
}

/// A grid of random heights, which grow with the squared distance from the spheres.
fn terrain(materials: [MaterialId; 3]) -> Mesh {
    let mut random = SplitMix64::new(SEED);
    let grid = |side: i32| (0..side).flat_map(move |j| (0..side).map(move |i| (i, j)));
    let vertex = |(i, j): (i32, i32)| {
        let draw = (random.next_u64() >> 48) as i32;
        let remoteness = (i - 8) * (i - 8) + (j - 12) * (j - 12);
        let height = (remoteness * (draw + 24576)) >> 3;
        Vec3::new(whole(6 * (i - 8)), Q16::from_raw(height), whole(5 * (j - 11)))
    };
    let vertices: Vec<_> = grid(CELLS + 1).map(vertex).collect();
    let mut mesh = Mesh::new(vertices.iter().map(|v| v.to_f64()).collect(), Vec::new());
    for (i, j) in grid(CELLS) {
        let [a, b, c, d] = [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]
            .map(|(i, j)| (j * (CELLS + 1) + i) as u32);
        for triangle in [[a, b, c], [a, c, d]] {
            let height: i32 = triangle.iter().map(|&k| vertices[k as usize].y.raw()).sum();
            let material = materials[TERRAIN_BANDS.partition_point(|&start| start <= height)];
            if mesh.parts.last().is_none_or(|part| part.material != material) {
                mesh.parts.push(Part { first_triangle: mesh.triangles.len() as u32, material });
            }
            mesh.triangles.push(triangle);
        }
    }
    mesh
}

fn sun() -> Node {
    light(LightKind::Directional, [-6.0, 3.0, 2.0], [416, 336, 240], 1.0)
}

fn lamp() -> Node {
    light(LightKind::Point, [3.0, 9.0, 15.0], [256, 224, 192], 64.0)
}

fn light(kind: LightKind, position: [f64; 3], rgb: [u16; 3], intensity: f64) -> Node {
    let light = Some(Light { kind, color: color(rgb), intensity, range: None });
    Node { pose: look(position, [0.0; 3]), light, ..Node::default() }
}

fn camera() -> Node {
    let aspect = f64::from(SIZE[0]) / f64::from(SIZE[1]);
    let camera = Some(Camera::perspective("main", 60_f64.to_radians(), aspect));
    Node { pose: look([0.0, 6.0, 22.0], [0.0, 4.0, 0.0]), camera, ..Node::default() }
}

fn look(eye: [f64; 3], target: [f64; 3]) -> Pose {
    Pose::look_at(eye.into(), target.into(), Vec3::new(0.0, 1.0, 0.0))
}
