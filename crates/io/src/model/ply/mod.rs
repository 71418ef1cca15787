//! Stanford PLY, ASCII and binary. The whole file is one mesh, with its faces in order.

mod body;
mod header;
mod records;
mod source;

use std::collections::HashMap;
use std::iter;

use bytes::Bytes;
use lantern_model::{MaterialId, Mesh};

use self::body::Body;
use self::header::Header;
use self::records::Records;
use super::cursor::Cursor;
use super::loading::Loading;
use super::seams;
use super::textures::{Request, Slot, upward_mapping};
use crate::Result;

pub(super) fn read(bytes: &Bytes, loading: &mut Loading) -> Result<()> {
    let mut text = Cursor::new(bytes);
    let header = Header::parse(&mut text)?;
    let Body { vertices, mut faces, surplus } = Body::read(&header, text)?;
    loading.warnings.extend(surplus);
    header.textures.iter().for_each(|name| loading.folder.mention(name, None));

    let mut mesh = Mesh { normals: vertices.normals, ..Mesh::new(vertices.positions, Vec::new()) };
    let has_uvs = !(vertices.uvs.is_empty() && faces.corner_uvs.is_empty());
    // Exporters fill the colours of a textured mesh with a placeholder, or with the texture again.
    let is_textured = has_uvs && !header.textures.is_empty();
    if !is_textured {
        mesh.colors = vertices.colors;
    }
    if !faces.corner_uvs.is_empty() {
        let uvs = faces.corner_uvs.as_chunks::<2>().0;
        let keys =
            seams::split(&mut mesh, &mut faces.polygons.corners, |k| uvs[k].map(f64::to_bits));
        let uv = |key: Option<[u64; 2]>| key.unwrap_or_default().map(f64::from_bits);
        mesh.uv_sets.push(keys.into_iter().map(uv).collect());
    } else if has_uvs {
        mesh.uv_sets.push(vertices.uvs);
    }
    if !is_textured && mesh.colors.is_empty() && !faces.colors.is_empty() {
        paint_faces(&mut mesh, &mut faces);
    }

    let materials = if is_textured {
        add_textured_materials(&header.textures, &faces.textures, loading)?
    } else if mesh.colors.is_empty() {
        Vec::new()
    } else {
        vec![(0, loading.add_white_material())]
    };
    faces.polygons.triangulate(&mut mesh, &materials)?;
    loading.add_sole_mesh(mesh)
}

/// Turns the colours of faces into colours of vertices.
fn paint_faces(mesh: &mut Mesh, faces: &mut Records) {
    let spread = |(color, &size): (&[f32; 4], &u32)| iter::repeat_n(*color, size as usize);
    let colors: Vec<_> = faces.colors.iter().zip(&faces.polygons.sizes).flat_map(spread).collect();
    let keys = seams::split(mesh, &mut faces.polygons.corners, |k| colors[k].map(f32::to_bits));
    mesh.colors = keys.iter().map(|key| key.unwrap_or_default().map(f32::from_bits)).collect();
}

/// Adds a material for each texture that faces use, and returns the first face of each run of one.
/// `numbers` has each face's texture, or is empty if all use the first.
fn add_textured_materials(
    names: &[String],
    numbers: &[u32],
    loading: &mut Loading,
) -> Result<Vec<(usize, MaterialId)>> {
    let numbers = if numbers.is_empty() { &[0] } else { numbers };
    let (mut runs, mut ids, mut face) = (Vec::new(), HashMap::new(), 0);
    for run in numbers.chunk_by(u32::eq) {
        if let Some(name) = names.get(run[0] as usize).filter(|_| !ids.contains_key(&run[0])) {
            let material = loading.add_white_material();
            ids.insert(run[0], material);
            if !loading.skip_textures {
                let bytes = loading.folder.read(name, None)?.map(|file| file.bytes);
                let mapping = upward_mapping([0.0; 2], [1.0; 2]);
                let request = Request { material, slot: Slot::BaseColor, mapping };
                loading.textures.request(request, format!("{name:?}"), bytes);
            }
        }
        runs.push((face, ids.get(&run[0]).copied().unwrap_or(MaterialId::NEUTRAL)));
        face += run.len();
    }
    Ok(runs)
}
