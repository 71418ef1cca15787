//! The scenes that can be asked for.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::ValueEnum;
use lantern_math::{Aabb, SplitMix64, Transform, Vec3};

use super::view::{Light, View};
use super::{Triangles, World, file, forest, upright_rotation};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Named {
    /// A scan of 69,451 triangles
    Bunny,
    /// A furnished flat of 177,934 triangles, from inside
    Apartment,
    /// 64 bunnies as one mesh
    Big,
    /// 1,000,000 instances of 20 trees
    Forest,
    /// A larger scan; only on request, and never for tuning
    Dragon,
    /// A CAD assembly with slivers; only on request, and never for tuning
    Cycloidal,
}

impl Named {
    pub const STANDARD: [Self; 4] = [Self::Bunny, Self::Apartment, Self::Big, Self::Forest];
}

pub enum Source {
    Named(Named),
    File(PathBuf),
}

impl Source {
    pub fn load(&self) -> Result<(World, View)> {
        let mesh = match self {
            Self::Named(Named::Apartment) => {
                return Ok((World::Flat(asset("apartment.ply")?), kitchen()));
            }
            Self::Named(Named::Forest) => return Ok(forest::forest()),
            Self::Named(Named::Bunny) => asset("bunny.ply")?,
            Self::Named(Named::Big) => stack(&asset("bunny.ply")?),
            Self::Named(Named::Dragon) => asset("dragon.ply")?,
            Self::Named(Named::Cycloidal) => asset("cycloidal.ply")?,
            Self::File(path) => file::read(path)?,
        };
        let view = View::framing(&mesh);
        Ok((World::Flat(mesh), view))
    }
}

/// A mesh from the assets folder.
pub fn asset(name: &str) -> Result<Triangles> {
    let path = lantern_testkit::asset(&format!("meshes/{name}")).with_context(|| {
        format!("{name} is not among the assets; `forest`, `grid` and `--mesh FILE` need none")
    })?;
    file::read(&path)
}

/// 4 × 4 × 4 copies, each turned its own way.
fn stack(mesh: &Triangles) -> Triangles {
    let bounds = Aabb::of(mesh.points());
    let mut random = SplitMix64::new(64);
    let mut all = Triangles::default();
    for copy in 0..64 {
        let cell = Vec3::new(copy % 4, copy / 4 % 4, copy / 16).map(|at| f64::from(at) - 1.5);
        let transform = Transform::translate(cell * bounds.size().max_abs())
            * upright_rotation(&mut random, 0.0)
            * Transform::translate(-bounds.center());
        all.append(mesh.points().map(|point| transform.point(point)), mesh.corners.iter().copied());
    }
    all
}

/// Looks down into the room, since the flat has no ceiling.
fn kitchen() -> View {
    let light = Light { center: Vec3::new(9.3, 2.3, -5.0), half_side: 0.3 };
    View::new(Vec3::new(8.3, 1.7, -7.3), Vec3::new(10.8, 0.2, -4.9), 0.65, light)
}
