//! Triangle meshes.

use lantern_math::Vec3;

use crate::error::require;
use crate::{Error, MaterialId};

/// Triangles over shared vertices. Each attribute is either empty or has a value for every vertex,
/// so a vertex on a seam or crease is repeated.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    /// Where each vertex is.
    pub positions: Vec<Vec3<f64>>,
    /// Each triangle's vertices, anticlockwise as seen from outside.
    pub triangles: Vec<[u32; 3]>,
    /// Shading normals. Triangles whose vertices have zero normals are shaded flat.
    pub normals: Vec<Vec3<f64>>,
    /// Sets of texture coordinates, as the file had them. Hits report the first.
    pub uv_sets: Vec<Vec<[f64; 2]>>,
    /// Linear red, green, blue and alpha, which multiply the material's.
    pub colors: Vec<[f32; 4]>,
    /// Runs of triangles that share a material, in order. Triangles before the first are neutral.
    pub parts: Vec<Part>,
    /// For each triangle, the face of the file that it was cut from, counted from 0. Empty if every
    /// face was one triangle.
    pub faces: Vec<u32>,
}

/// A run of triangles with one material, which lasts until the next part starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// Where the run starts.
    pub first_triangle: u32,
    /// What it is made of.
    pub material: MaterialId,
}

impl Mesh {
    /// The mesh with no attributes and the neutral material.
    pub fn new(positions: Vec<Vec3<f64>>, triangles: Vec<[u32; 3]>) -> Self {
        Self { positions, triangles, ..Self::default() }
    }

    /// The same mesh, all of one material.
    #[must_use]
    pub fn with_material(self, material: MaterialId) -> Self {
        Self { parts: vec![Part { first_triangle: 0, material }], ..self }
    }

    /// What a triangle is made of.
    #[inline]
    pub fn material(&self, triangle: u32) -> MaterialId {
        let started = self.parts.partition_point(|part| part.first_triangle <= triangle);
        self.parts[..started].last().map_or(MaterialId::NEUTRAL, |part| part.material)
    }

    /// The face of the file that a triangle was cut from.
    #[inline]
    pub fn face(&self, triangle: u32) -> u32 {
        self.faces.get(triangle as usize).copied().unwrap_or(triangle)
    }

    /// For each vertex, whether some triangle uses it.
    pub(crate) fn used_vertices(&self) -> Vec<bool> {
        let mut used = vec![false; self.positions.len()];
        for &vertex in self.triangles.as_flattened() {
            used[vertex as usize] = true;
        }
        used
    }

    /// The positions that some triangle uses, each once.
    pub(crate) fn used_positions(&self) -> impl Iterator<Item = Vec3<f64>> {
        self.positions.iter().zip(self.used_vertices()).filter_map(|(&p, used)| used.then_some(p))
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        let (vertices, triangles) = (self.positions.len(), self.triangles.len());
        require!(u32::try_from(triangles).is_ok(), "a mesh cannot have {triangles} triangles");
        check_attribute("position", &self.positions, vertices, |p| p.is_finite())?;
        check_attribute("normal", &self.normals, vertices, |n| n.is_finite())?;
        check_attribute("colour", &self.colors, vertices, |c| c.iter().all(|c| c.is_finite()))?;
        for uvs in &self.uv_sets {
            require!(uvs.len() == vertices, "{} UVs do not match {vertices} vertices", uvs.len());
            check_attribute("UV", uvs, vertices, |[u, v]| u.is_finite() && v.is_finite())?;
        }
        for (corner, &vertex) in self.triangles.as_flattened().iter().enumerate() {
            require!(
                (vertex as usize) < vertices,
                "triangle {} uses vertex {vertex}, but there are only {vertices}",
                corner / 3
            );
        }
        require!(
            self.faces.is_empty() || self.faces.len() == triangles,
            "{} source faces do not match {triangles} triangles",
            self.faces.len()
        );
        require!(
            self.parts.is_sorted_by_key(|part| part.first_triangle),
            "a mesh's parts must be in the order of their triangles"
        );
        Ok(())
    }
}

fn check_attribute<T>(
    name: &str,
    values: &[T],
    vertices: usize,
    is_finite: impl Fn(&T) -> bool,
) -> Result<(), Error> {
    let count = values.len();
    require!(count == 0 || count == vertices, "{count} {name}s do not match {vertices} vertices");
    for (vertex, value) in values.iter().enumerate() {
        require!(is_finite(value), "the {name} of vertex {vertex} is not finite");
    }
    Ok(())
}
