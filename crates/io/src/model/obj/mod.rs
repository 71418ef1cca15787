//! Wavefront OBJ. The whole file is one mesh, with its faces in order.

mod mtl;
mod smoothing;
mod statements;

use std::collections::{HashMap, HashSet};
use std::mem;

use bytes::Bytes;
use lantern_math::Vec3;
use lantern_model::{MaterialId, Mesh};

use self::mtl::Library;
use self::statements::{ABSENT, Statements};
use super::loading::Loading;
use super::{color, cursor, seams};
use crate::{Error, Result};

pub(super) fn read(bytes: &Bytes, loading: &mut Loading) -> Result<()> {
    let mut file = statements::parse(cursor::decode(bytes).as_bytes())?;
    if file.has_free_form {
        loading.warnings.push(Error::new("free-form surfaces are left out; export them as faces"));
    }
    let materials = add_materials(&file, loading)?;
    smoothing::add_normals(&mut file);

    let mut mesh = Mesh::new(mem::take(&mut file.positions), Vec::new());
    let full = color::full_intensity(&file.colors);
    color::linearize(&mut file.colors, full);
    mesh.colors = file.colors;
    mesh.colors.as_flattened_mut().iter_mut().filter(|c| c.is_nan()).for_each(|c| *c = 1.0);

    let is_used = |kind: usize| file.attributes.iter().any(|corner| corner[kind] != ABSENT);
    let (has_uvs, has_normals) = (is_used(0), is_used(1));
    if has_uvs || has_normals {
        let keys = seams::split(&mut mesh, &mut file.polygons.corners, |k| file.attributes[k]);
        let indices = |kind: usize| keys.iter().map(move |key| key.map_or(ABSENT, |key| key[kind]));
        if has_uvs {
            mesh.uv_sets.push(gather(&file.uvs, indices(0), [0.0; 2]));
        }
        if has_normals {
            mesh.normals = gather(&file.normals, indices(1), Vec3::ZERO);
        }
    }
    file.polygons.triangulate(&mut mesh, &materials)?;
    loading.add_sole_mesh(mesh)
}

fn gather<T: Copy>(values: &[T], indices: impl Iterator<Item = u32>, absent: T) -> Vec<T> {
    indices.map(|index| values.get(index as usize).copied().unwrap_or(absent)).collect()
}

/// Adds the materials that faces use, and returns the first face of each run of one.
fn add_materials(file: &Statements, loading: &mut Loading) -> Result<Vec<(usize, MaterialId)>> {
    let (mut library, mut seen) = (Library::default(), HashSet::new());
    for names in file.libraries.iter().filter(|names| !names.is_empty() && seen.insert(*names)) {
        library.read(names, loading)?;
    }
    let plain =
        if file.colors.is_empty() { MaterialId::NEUTRAL } else { loading.add_white_material() };
    let (mut runs, mut ids) = (vec![(0, plain)], HashMap::from([("", plain)]));
    let ends = file.materials.iter().skip(1).map(|next| next.0).chain([file.polygons.sizes.len()]);
    for ((face, name), _) in file.materials.iter().zip(ends).filter(|(run, end)| run.0 < *end) {
        if !ids.contains_key(name.as_str()) {
            ids.insert(name, library.add_material(name, loading)?.unwrap_or(plain));
        }
        runs.pop_if(|run| run.0 == *face);
        runs.push((*face, ids[name.as_str()]));
    }
    Ok(runs)
}
