//! Cuts faces into triangles.

use std::cmp::Reverse;
use std::ops::Range;

use earcut::Earcut;
use lantern_math::Vec3;
use lantern_model::{MaterialId, Mesh, Part};

use crate::error::bail;
use crate::{Place, Result};

/// The most corners of a face that a fan cannot cover. Ear clipping is at worst more than quadratic.
const MAX_CONCAVE_CORNERS: usize = 10_000;

/// Faces as a file lists them.
#[derive(Default)]
pub(super) struct Polygons {
    /// The vertex at each corner, face after face.
    pub corners: Vec<u32>,
    /// The number of corners of each face.
    pub sizes: Vec<u32>,
}

impl Polygons {
    pub fn append(&mut self, other: &Self) {
        self.corners.extend_from_slice(&other.corners);
        self.sizes.extend_from_slice(&other.sizes);
    }

    /// Where each face is in `corners`.
    pub fn ranges(&self) -> impl Iterator<Item = Range<usize>> {
        self.sizes.iter().scan(0, |end, &size| {
            *end += size as usize;
            Some(*end - size as usize..*end)
        })
    }

    /// Gives `mesh` these faces, in order. One of n corners becomes n − 2 triangles that have its
    /// winding and every one of its edges, so a closed mesh stays closed.
    ///
    /// Corners must be in range. `materials` has the first face of each run of one material.
    pub fn triangulate(self, mesh: &mut Mesh, materials: &[(usize, MaterialId)]) -> Result<()> {
        if self.sizes.iter().all(|&size| size == 3) {
            let corners = self.corners.into_boxed_slice();
            mesh.triangles = bytemuck::cast_slice_box(corners).into_vec();
        } else {
            let (mut cutter, mut points) = (Cutter::default(), Vec::new());
            for (face, range) in self.ranges().enumerate() {
                let corners = &self.corners[range];
                points.clear();
                points.extend(corners.iter().map(|&vertex| mesh.positions[vertex as usize]));
                let emit = |triangle: [usize; 3]| mesh.triangles.push(triangle.map(|k| corners[k]));
                cutter.cut(&points, emit).map_err(|e| e.at(Place::Item("face", face as u64)))?;
                mesh.faces.resize(mesh.triangles.len(), face as u32);
            }
        }
        let first_triangle = |first_face| match mesh.faces.as_slice() {
            [] => first_face,
            faces => faces.partition_point(|&face| (face as usize) < first_face),
        };
        let part =
            |&(face, material)| Part { first_triangle: first_triangle(face) as u32, material };
        mesh.parts = materials.iter().map(part).collect();
        Ok(())
    }
}

/// The triangles of a strip, all wound like the first.
pub(super) fn strip(vertices: &[u32]) -> impl Iterator<Item = [u32; 3]> {
    vertices.windows(3).enumerate().map(|(k, three)| [three[0], three[1 + k % 2], three[2 - k % 2]])
}

/// Twice the area of each triangle of the fan around the first point, as a vector along its normal.
/// They sum to the polygon's.
pub(super) fn fan_areas(points: &[Vec3<f64>]) -> impl Iterator<Item = Vec3<f64>> {
    points.windows(2).skip(1).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0]))
}

/// Memory that one face after another reuses.
#[derive(Default)]
struct Cutter {
    earcut: Earcut<f64>,
    ears: Vec<usize>,
    chords: Vec<(usize, Reverse<usize>)>,
    open: Vec<usize>,
}

impl Cutter {
    fn cut(&mut self, points: &[Vec3<f64>], mut emit: impl FnMut([usize; 3])) -> Result<()> {
        let count = points.len();
        let normal = fan_areas(points).fold(Vec3::ZERO, |sum, area| sum + area);
        if !normal.is_finite() || !fan_areas(points).any(|area| area.dot(normal) < 0.0) {
            (2..count).for_each(|k| emit([0, k - 1, k]));
            return Ok(());
        }
        if count > MAX_CONCAVE_CORNERS {
            bail!(
                "a concave face has {count} corners and the limit is {MAX_CONCAVE_CORNERS}; \
                 export the model as triangles"
            );
        }
        let dropped = (0..2).find(|&axis| normal[axis].abs() == normal.max_abs()).unwrap_or(2);
        let flatten = |&p: &Vec3<f64>| [1, 2].map(|k| (p - points[0])[(dropped + k) % 3]);
        self.earcut.earcut(points.iter().map(flatten), &[], &mut self.ears);

        // Ear clipping drops collinear and repeated corners and may give up on a face that crosses
        // itself, which would open the mesh. So take only its chords, innermost first, and cut off
        // whatever corners are still open under each.
        self.chords.clear();
        self.chords.push((count - 1, Reverse(0)));
        for &[a, b, c] in self.ears.as_chunks().0 {
            self.chords
                .extend([(a, b), (b, c), (c, a)].map(|(p, q)| (p.max(q), Reverse(p.min(q)))));
        }
        self.chords.sort_unstable();
        self.open.clear();
        let mut next = 0;
        for &(end, Reverse(start)) in &self.chords {
            self.open.extend(next..end);
            next = end;
            while let [.., before, last] = self.open[..]
                && last > start
            {
                emit([before, last, end]);
                self.open.pop();
            }
        }
        Ok(())
    }
}
