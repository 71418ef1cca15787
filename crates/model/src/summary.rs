//! A model's counts and bounds.

use lantern_math::{Aabb, Vec3};
use rayon::prelude::*;

use crate::{Instance, Model, Shape};

/// How much a model holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// Triangles in the world: a mesh counts once for each instance.
    pub triangles: u64,
    /// Triangles in memory: a mesh counts once.
    pub stored_triangles: u64,
    /// Appearances of shapes.
    pub instances: usize,
    /// Meshes, spheres and planes.
    pub shapes: usize,
    /// Nodes.
    pub nodes: usize,
    /// Materials other than the neutral one.
    pub materials: usize,
    /// Decoded images.
    pub images: usize,
    /// Lights.
    pub lights: usize,
    /// Cameras.
    pub cameras: usize,
}

impl Model {
    /// Counts what the model holds.
    pub fn summary(&self) -> Summary {
        let triangles = |shape: &Shape| shape.as_mesh().map_or(0, |m| m.triangles.len() as u64);
        let mut summary = Summary {
            stored_triangles: self.shapes().iter().map(triangles).sum(),
            shapes: self.shapes().len(),
            nodes: self.nodes().len(),
            materials: self.materials().len() - 1,
            images: self.images().len(),
            ..Summary::default()
        };
        for node in self.nodes() {
            if let Some(shape) = node.shape {
                let instances = node.copies.len().max(1);
                summary.instances += instances;
                summary.triangles += instances as u64 * triangles(&self[shape]);
            }
            summary.lights += usize::from(node.light.is_some());
            summary.cameras += usize::from(node.camera.is_some());
        }
        summary
    }

    /// The least box in world space around every triangle and sphere. Planes are left out.
    pub fn bounds(&self) -> Aabb {
        let used = |shape: &Shape| {
            shape.as_mesh().map(|m| Vec::from_iter(m.used_positions())).unwrap_or_default()
        };
        let points: Vec<_> = self.shapes().par_iter().map(used).collect();
        let bounds = |Instance { shape, transform, .. }| match self[shape] {
            Shape::Mesh(_) => Aabb::of(points[shape.index()].iter().map(|&p| transform.point(p))),
            Shape::Sphere { center, radius, .. } => {
                Aabb::around(transform.point(center), transform.linear().map(Vec3::length) * radius)
            }
            Shape::Plane { .. } => Aabb::EMPTY,
        };
        self.instances().into_par_iter().map(bounds).reduce(|| Aabb::EMPTY, Aabb::union)
    }
}
