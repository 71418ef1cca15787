//! The geometry that both tracers get.

mod file;
mod forest;
mod source;
mod view;

use std::f64::consts::TAU;

use lantern_math::{Aabb, Number, SplitMix64, Transform, Vec3};
use lantern_trace::{Error, Mesh, Scene, SceneBuilder, Tuning};

pub use source::{Named, Source, asset};
pub use view::View;

#[derive(Clone, Default)]
pub struct Triangles<N = f32> {
    pub positions: Vec<Vec3<N>>,
    pub corners: Vec<[u32; 3]>,
}

impl Triangles {
    /// Adds triangles whose corners count from the first of these positions.
    pub fn append(
        &mut self,
        positions: impl IntoIterator<Item = Vec3<f64>>,
        corners: impl IntoIterator<Item = [u32; 3]>,
    ) {
        let first = self.positions.len() as u32;
        self.positions.extend(positions.into_iter().map(Vec3::<f32>::from_f64));
        self.corners.extend(corners.into_iter().map(|corners| corners.map(|at| first + at)));
    }

    pub fn points(&self) -> impl Iterator<Item = Vec3<f64>> {
        self.positions.iter().map(|position| position.to_f64())
    }
}

/// The triangles between vertices that are in rows of `columns`.
pub fn lattice(columns: u32, rows: u32) -> impl Iterator<Item = [u32; 3]> {
    let cells =
        (0..rows - 1).flat_map(move |row| (0..columns - 1).map(move |at| row * columns + at));
    cells.flat_map(move |at| [[at, at + columns, at + columns + 1], [at, at + columns + 1, at + 1]])
}

#[derive(Clone)]
pub enum World<N = f32> {
    Flat(Triangles<N>),
    Instanced { prototypes: Vec<Triangles<N>>, instances: Vec<(u32, Transform<N>)> },
}

impl World {
    /// The box of the vertices, or of the instances' origins.
    pub fn bounds(&self) -> Aabb {
        match self {
            Self::Flat(mesh) => Aabb::of(mesh.points()),
            Self::Instanced { instances, .. } => {
                Aabb::of(instances.iter().map(|(_, transform)| transform.translation().to_f64()))
            }
        }
    }

    /// What the cost of a build is divided by, and how many there are.
    pub fn elements(&self) -> (&'static str, usize) {
        match self {
            Self::Flat(mesh) => ("triangle", mesh.corners.len()),
            Self::Instanced { instances, .. } => ("instance", instances.len()),
        }
    }

    /// This world in another format, scaled and then shifted.
    pub fn convert<N: Number>(&self, scale: f64, shift: Vec3<f64>) -> World<N> {
        let convert = |mesh: &Triangles, shift| Triangles {
            positions: mesh.points().map(|p| Vec3::from_f64(p * scale + shift)).collect(),
            corners: mesh.corners.clone(),
        };
        let place = |&(prototype, transform): &(u32, Transform<f32>)| {
            let mut wide = transform.map(f64::from);
            for (row, shift) in wide.rows.iter_mut().zip(shift.to_array()) {
                row[3] = row[3] * scale + shift;
            }
            (prototype, wide.map(N::from_f64))
        };
        match self {
            Self::Flat(mesh) => World::Flat(convert(mesh, shift)),
            Self::Instanced { prototypes, instances } => World::Instanced {
                prototypes: prototypes.iter().map(|mesh| convert(mesh, Vec3::ZERO)).collect(),
                instances: instances.iter().map(place).collect(),
            },
        }
    }
}

impl<N: Number> World<N> {
    /// Lantern's default tree.
    pub fn build(self) -> Result<Scene<N>, Error> {
        self.build_with(Tuning::default())
    }

    pub fn build_with(self, tuning: Tuning) -> Result<Scene<N>, Error> {
        let (prototypes, instances) = match self {
            Self::Flat(mesh) => (vec![mesh], vec![(0, Transform::IDENTITY)]),
            Self::Instanced { prototypes, instances } => (prototypes, instances),
        };
        let mut builder = SceneBuilder::new();
        let mut ids = Vec::new();
        for mesh in prototypes {
            ids.push(builder.add_mesh(Mesh::new(mesh.positions, mesh.corners)?));
        }
        for (prototype, transform) in instances {
            builder.add_instance(ids[prototype as usize], transform);
        }
        builder.build_with(tuning)
    }
}

/// A uniform value from `low` to `high`.
pub fn between(random: &mut SplitMix64, low: f64, high: f64) -> f64 {
    low + (high - low) * random.next_f64()
}

/// A uniform point on the unit sphere.
pub fn unit_vector(random: &mut SplitMix64) -> Vec3<f64> {
    let z = between(random, -1.0, 1.0);
    let (sin, cos) = libm::sincos(between(random, 0.0, TAU));
    let radius = (1.0 - z * z).sqrt();
    Vec3::new(radius * cos, radius * sin, z)
}

/// A uniform turn about +y, leaning by up to about `2 × lean` radians.
fn upright_rotation(random: &mut SplitMix64, lean: f64) -> Transform<f64> {
    let (sin, cos) = libm::sincos(between(random, 0.0, TAU));
    Transform::rotate([between(random, -lean, lean), sin, between(random, -lean, lean), cos])
}
