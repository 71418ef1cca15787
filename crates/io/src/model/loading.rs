//! What every reader works on: the model so far, and the files and warnings that go with it.

use std::path::Path;

use lantern_math::Vec3;
use lantern_model::{Material, MaterialId, Mesh, Model, Node, Shape, ShapeId};

use super::folder::Folder;
use super::textures::Textures;
use crate::{Error, Result};

pub(super) struct Loading {
    pub model: Model,
    pub folder: Folder,
    pub textures: Textures,
    pub warnings: Vec<Error>,
    pub skip_textures: bool,
    /// The file's name without its extension.
    name: String,
}

impl Loading {
    pub fn new(path: &Path, folder: Folder, skip_textures: bool) -> Self {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let (model, textures, warnings) = Default::default();
        Self { model, folder, textures, warnings, skip_textures, name }
    }

    /// Adds a mesh. Exporters write NaN for the normals and UVs of degenerate faces, and those
    /// become zero.
    pub fn add_mesh(&mut self, mut mesh: Mesh) -> Result<ShapeId> {
        let mut repaired = 0;
        for normal in mesh.normals.iter_mut().filter(|normal| !normal.is_finite()) {
            *normal = Vec3::ZERO;
            repaired += 1;
        }
        for uv in mesh.uv_sets.iter_mut().flatten() {
            if !(uv[0].is_finite() && uv[1].is_finite()) {
                *uv = [0.0; 2];
                repaired += 1;
            }
        }
        if repaired > 0 {
            let message = format!("ignored normals or UVs that are not finite ({repaired} in all)");
            self.warnings.push(Error::new(message));
        }
        self.model.add_shape(Shape::Mesh(mesh)).map_err(Error::new)
    }

    /// Adds the one mesh of a format that has no hierarchy, in a node named after the file.
    pub fn add_sole_mesh(&mut self, mesh: Mesh) -> Result<()> {
        let shape = Some(self.add_mesh(mesh)?);
        self.model.add_node(Node { name: self.name.clone(), shape, ..Node::default() });
        Ok(())
    }

    /// Adds a material that shows vertex colours or a texture untinted.
    pub fn add_white_material(&mut self) -> MaterialId {
        self.model.add_material(Material { base_color: Vec3::splat(1.0), ..Material::default() })
    }
}
