//! Spheres made of triangles.

use std::collections::HashMap;

use lantern_math::{Number, Vec3};

use crate::error::require;
use crate::{Error, Mesh};

/// The last level whose 8 · 4ⁿ triangles can be counted in 32 bits.
const MAX_LEVEL: u32 = 14;

/// A closed mesh of 8 · 4^`level` triangles inscribed in the unit sphere, with radial normals.
///
/// Level 0 is the octahedron. Each further level cuts every triangle into four at the midpoints of
/// its edges and moves those out to the sphere.
///
/// # Errors
/// If `level` is above 14, which would give more triangles than a mesh can have.
pub fn octahedral_sphere(level: u32) -> Result<Mesh, Error> {
    octahedral_sphere_in::<f64>(level)
}

/// [`octahedral_sphere`] with its vertices computed in the format `N`.
///
/// # Errors
/// As for [`octahedral_sphere`].
pub fn octahedral_sphere_in<N: Number>(level: u32) -> Result<Mesh, Error> {
    require!(
        level <= MAX_LEVEL,
        "an octahedral sphere's level is at most {MAX_LEVEL}, not {level}"
    );
    let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
    let axes = axes.map(|axis| Vec3::<N>::from_f64(axis.into()));
    let mut positions: Vec<_> =
        axes.into_iter().flat_map(|axis| [axis, Vec3::ZERO - axis]).collect();
    let mut triangles = vec![
        [0, 2, 4],
        [2, 1, 4],
        [1, 3, 4],
        [3, 0, 4],
        [2, 0, 5],
        [1, 2, 5],
        [3, 1, 5],
        [0, 3, 5],
    ];
    for _ in 0..level {
        let mut midpoints = HashMap::with_capacity(triangles.len() / 2 * 3);
        let mut midpoint = |a: u32, b: u32| {
            *midpoints.entry((a.min(b), a.max(b))).or_insert_with(|| {
                positions.push((positions[a as usize] + positions[b as usize]).normalize());
                positions.len() as u32 - 1
            })
        };
        let quarter = |[a, b, c]: [u32; 3]| {
            let (ab, bc, ca) = (midpoint(a, b), midpoint(b, c), midpoint(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        triangles = triangles.into_iter().flat_map(quarter).collect();
    }
    let positions: Vec<_> = positions.into_iter().map(Vec3::to_f64).collect();
    Ok(Mesh { normals: positions.clone(), ..Mesh::new(positions, triangles) })
}
