//! glTF 2, as JSON or GLB. Only what the default scene uses is decoded.

mod accessor;
mod budget;
mod document;
mod material;
mod mesh;
mod node;
mod schema;

use std::collections::BTreeMap;

use bytes::Bytes;
use lantern_model::{Node, ShapeId};
use rayon::prelude::*;

use self::document::Document;
use self::material::Materials;
use self::schema::Primitive;
use super::loading::Loading;
use crate::{Error, Place, Result};

pub(super) fn read(bytes: &Bytes, loading: &mut Loading) -> Result<()> {
    let document = Document::open(bytes, &mut loading.folder)?;
    let root = &document.root;
    let visits = node::visit(root)?;

    let mut surfaces = BTreeMap::new();
    for visit in &visits {
        schema::with(&root.nodes, "node", visit.node, |node| {
            if let Some(index) = node.mesh {
                let primitives = schema::get(&root.meshes, "mesh", index)?.primitives.iter();
                let collect = || primitives.filter(|p| mesh::is_surface(p)).collect::<Vec<_>>();
                surfaces.entry(index).or_insert_with(collect);
            }
            Ok(())
        })?;
    }
    let nodes = visits.iter().map(|visit| &root.nodes[visit.node]);
    budget::check(&document, surfaces.values().flatten().copied(), nodes)?;
    let shapes = add_meshes(&document, surfaces, loading)?;

    let mut ids = Vec::with_capacity(visits.len());
    for visit in &visits {
        let node = schema::with(&root.nodes, "node", visit.node, |node| {
            let parent = visit.parent.map(|parent| ids[parent]);
            let shape = node.mesh.and_then(|mesh| shapes.get(&mesh).copied());
            Ok(Node { parent, shape, ..node::read(&document, node, &mut loading.warnings)? })
        })?;
        ids.push(loading.model.add_node(node));
    }
    for ((_, _, world), visit) in loading.model.placed_nodes().zip(visits) {
        node::finite(world).map_err(|error| error.at(Place::Item("node", visit.node as u64)))?;
    }
    Ok(())
}

/// Decodes meshes in parallel, and adds those that have triangles.
fn add_meshes(
    document: &Document,
    surfaces: BTreeMap<usize, Vec<&Primitive>>,
    loading: &mut Loading,
) -> Result<BTreeMap<usize, ShapeId>> {
    let in_mesh = |index: usize| move |error: Error| error.at(Place::Item("mesh", index as u64));
    let (mut materials, mut jobs) = (Materials::default(), Vec::new());
    for (index, primitives) in surfaces {
        let mut parts = Vec::new();
        for primitive in primitives {
            let material = materials.add(primitive.material, document, loading);
            parts.push((primitive, material.map_err(in_mesh(index))?));
        }
        jobs.push((index, parts));
    }
    let meshes: Vec<_> =
        jobs.par_iter().map(|(index, parts)| (*index, mesh::read(document, parts))).collect();
    let mut shapes = BTreeMap::new();
    for (index, mesh) in meshes {
        let mesh = mesh.map_err(in_mesh(index))?;
        if !mesh.triangles.is_empty() {
            shapes.insert(index, loading.add_mesh(mesh).map_err(in_mesh(index))?);
        }
    }
    Ok(shapes)
}
