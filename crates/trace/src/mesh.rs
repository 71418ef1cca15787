//! Indexed triangle meshes.

use std::marker::PhantomData;
use std::sync::{Arc, OnceLock};

use lantern_math::{Number, Vec3};

use crate::column::Column;
use crate::error::Error;

/// Triangles that share vertices. The outside of a triangle is the side from which its corners
/// run counter-clockwise. Clones share their storage.
#[derive(Clone)]
pub struct Mesh<N> {
    pub(crate) data: MeshData,
    format: PhantomData<N>,
}

#[derive(Clone)]
pub(crate) struct MeshData {
    pub positions: Arc<Column<3>>,
    pub triangles: Arc<Vec<[u32; 3]>>,
    pub normals: Option<Arc<Column<3>>>,
    pub uvs: Option<Arc<Column<2>>>,
    is_closed: Arc<OnceLock<bool>>,
}

impl<N: Number> Mesh<N> {
    /// A mesh whose `prim_id`s are the indices of `triangles`, degenerate ones included.
    ///
    /// # Errors
    /// If a position is not finite, or a triangle uses a vertex that does not exist.
    pub fn new(positions: Vec<Vec3<N>>, triangles: Vec<[u32; 3]>) -> Result<Self, Error> {
        let vertices = positions.len();
        Error::check_count("triangles", triangles.len())?;
        Error::check_finite("vertex", &positions, |position| position.is_finite())?;
        let corners = triangles.as_flattened();
        if let Some(corner) = corners.iter().position(|&vertex| vertex as usize >= vertices) {
            let (triangle, vertex) = (corner / 3, corners[corner]);
            return Err(Error::NoSuchVertex { triangle, vertex, vertices });
        }
        let data = MeshData {
            positions: vectors(positions),
            triangles: Arc::new(triangles),
            normals: None,
            uvs: None,
            is_closed: Arc::default(),
        };
        Ok(Self { data, format: PhantomData })
    }

    /// This mesh with a shading normal for each vertex.
    ///
    /// # Errors
    /// If the count differs from that of the vertices, or a normal is not finite.
    pub fn with_normals(mut self, normals: Vec<Vec3<N>>) -> Result<Self, Error> {
        self.check_attribute("normals", normals.len())?;
        Error::check_finite("normal", &normals, |normal| normal.is_finite())?;
        self.data.normals = Some(vectors(normals));
        Ok(self)
    }

    /// This mesh with texture coordinates for each vertex. Repeat a vertex to make a seam.
    ///
    /// # Errors
    /// If the count differs from that of the vertices, or a coordinate is not finite.
    pub fn with_uvs(mut self, uvs: Vec<[N; 2]>) -> Result<Self, Error> {
        self.check_attribute("texture coordinates", uvs.len())?;
        let is_finite = |uv: &[N; 2]| uv.iter().all(|value| value.to_f64().is_finite());
        Error::check_finite("texture coordinate", &uvs, is_finite)?;
        self.data.uvs = Some(Arc::new(Column::new(uvs)));
        Ok(self)
    }

    /// The vertex indices of each triangle.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.data.triangles
    }

    /// Whether the directed edges cancel, with vertices compared by position.
    pub fn is_closed(&self) -> bool {
        self.data.is_closed()
    }

    fn check_attribute(&self, attribute: &'static str, found: usize) -> Result<(), Error> {
        let vertices = self.data.positions.len();
        if found == vertices {
            Ok(())
        } else {
            Err(Error::AttributeCount { attribute, found, vertices })
        }
    }
}

fn vectors<N: Number>(values: Vec<Vec3<N>>) -> Arc<Column<3>> {
    Arc::new(Column::new(values.into_iter().map(Vec3::to_array).collect()))
}

impl MeshData {
    #[inline(always)]
    pub fn position(&self, vertex: u32) -> Vec3<f64> {
        self.positions.get(vertex).into()
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vec3<f64>> {
        (0..self.positions.len() as u32).map(|vertex| self.position(vertex))
    }

    /// Runs on one thread: a batch's workers wait on the lock, and must not steal its work.
    pub fn is_closed(&self) -> bool {
        *self.is_closed.get_or_init(|| {
            let place = self.places();
            let (mut forward, mut backward) = (Vec::new(), Vec::new());
            for triangle in self.triangles.iter() {
                let [a, b, c] = triangle.map(|vertex| u64::from(place[vertex as usize]));
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    if from < to {
                        forward.push(from << 32 | to);
                    } else if to < from {
                        backward.push(to << 32 | from);
                    }
                }
            }
            forward.sort_unstable();
            backward.sort_unstable();
            forward == backward
        })
    }

    /// For each vertex, the first vertex at the same position.
    fn places(&self) -> Vec<u32> {
        let key = |vertex| self.positions.get(vertex).map(|value| (value + 0.0).to_bits());
        let mut sorted: Vec<_> = (0..self.positions.len() as u32).map(|v| (key(v), v)).collect();
        sorted.sort_unstable();
        let mut place = vec![0; sorted.len()];
        for same in sorted.chunk_by(|a, b| a.0 == b.0) {
            for &(_, vertex) in same {
                place[vertex as usize] = same[0].1;
            }
        }
        place
    }
}
