//! A scene as plain data, which both the oracle and the kernel can be given.

use lantern_math::{Format, Number, Transform, Vec3};
use lantern_trace::{Mesh, Plane, Scene, SceneBuilder, Sphere, Tuning};

use crate::formats::narrow;

pub type Point = Vec3<f64>;
pub type Corners = [Point; 3];

#[derive(Clone, Debug)]
pub enum Shape {
    Mesh(Vec<Corners>),
    Spheres(Vec<Sphere<f64>>),
    Plane(Plane<f64>),
}

impl Shape {
    /// One primitive, for a failure's message.
    pub fn describe(&self, index: usize) -> String {
        match self {
            Self::Mesh(triangles) => format!("{:?}", triangles[index]),
            Self::Spheres(spheres) => format!("{:?}", spheres[index]),
            Self::Plane(plane) => format!("{plane:?}"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Instance {
    pub shape: usize,
    pub transform: Transform<f64>,
    pub mask: u32,
}

#[derive(Clone, Debug)]
pub struct World {
    pub format: Format,
    pub shapes: Vec<Shape>,
    pub instances: Vec<Instance>,
}

impl World {
    pub fn empty(format: Format) -> Self {
        Self { format, shapes: Vec::new(), instances: Vec::new() }
    }

    pub fn of(format: Format, shape: Shape) -> Self {
        Self::empty(format).with(shape, [Transform::IDENTITY])
    }

    /// This world with another shape, and an instance of it for each transform.
    pub fn with(mut self, shape: Shape, at: impl IntoIterator<Item = Transform<f64>>) -> Self {
        let instance = |transform| Instance { shape: self.shapes.len(), transform, mask: u32::MAX };
        self.instances.extend(at.into_iter().map(instance));
        self.shapes.push(shape);
        self
    }

    pub fn build<N: Number>(&self, tuning: Tuning) -> Scene<N> {
        let mut builder = SceneBuilder::new();
        let add = |shape: &Shape| match shape {
            Shape::Mesh(triangles) => builder.add_mesh(mesh(triangles)),
            Shape::Spheres(spheres) => builder.add_spheres(spheres.iter().map(sphere)),
            Shape::Plane(wide) => builder.add_plane(plane(wide)),
        };
        let prototypes: Vec<_> = self.shapes.iter().map(add).collect();
        for Instance { shape, transform, mask } in &self.instances {
            builder.add_masked_instance(prototypes[*shape], transform.map(narrow), *mask);
        }
        builder.build_with(tuning).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// A mesh in which no two triangles share an index.
pub fn mesh<N: Number>(triangles: &[Corners]) -> Mesh<N> {
    let positions = triangles.as_flattened().iter().map(|p| p.map(narrow)).collect();
    let indices = (0..triangles.len() as u32).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    Mesh::new(positions, indices).expect("the corners are finite")
}

pub fn sphere<N: Number>(wide: &Sphere<f64>) -> Sphere<N> {
    Sphere { center: wide.center.map(narrow), radius: narrow(wide.radius) }
}

pub fn plane<N: Number>(wide: &Plane<f64>) -> Plane<N> {
    Plane { normal: wide.normal.map(narrow), offset: narrow(wide.offset) }
}
