//! Joins the primitives of a glTF mesh into one mesh, with a part for each.

use std::ops::{Range, RangeInclusive};

use lantern_math::Vec3;
use lantern_model::{MaterialId, Mesh, Part};

use super::accessor::Accessor;
use super::document::Document;
use super::schema::Primitive;
use crate::error::bail;
use crate::model::polygons;
use crate::{Error, Result};

const TRIANGLES: u32 = 4;
const STRIP: u32 = 5;
const FAN: u32 = 6;

const UV_SETS: [&str; 4] = ["TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2", "TEXCOORD_3"];

/// Whether a primitive is a surface, and not points, lines or nothing.
pub(super) fn is_surface(primitive: &Primitive) -> bool {
    primitive.mode.unwrap_or(TRIANGLES) >= TRIANGLES
        && primitive.attributes.contains_key("POSITION")
}

pub(super) fn read(document: &Document, primitives: &[(&Primitive, MaterialId)]) -> Result<Mesh> {
    let mut mesh = Mesh::default();
    for &(primitive, material) in primitives {
        append(&mut mesh, read_primitive(document, primitive)?, material);
    }
    Ok(mesh)
}

fn read_primitive(document: &Document, primitive: &Primitive) -> Result<Mesh> {
    let positions = Accessor::open(document, primitive.attributes["POSITION"], 3..=3)?;
    let stored = positions.count;
    let mut indices = match primitive.indices {
        Some(index) => Accessor::open(document, index, 1..=1)?.read_indices()?,
        None => (0..stored as u32).collect(),
    };
    let used = Used::renumber(&mut indices, stored)?;
    let mut mesh = Mesh::new(used.read(&positions, Vec3::from), assemble(indices, primitive.mode)?);

    let attribute = |name: &str, widths: RangeInclusive<usize>| {
        let Some(&index) = primitive.attributes.get(name) else { return Ok(None) };
        let accessor = Accessor::open(document, index, widths)?;
        if accessor.count < stored {
            bail!("{name} has {} elements for {stored} vertices", accessor.count);
        }
        Ok::<_, Error>(Some(accessor))
    };
    if let Some(normals) = attribute("NORMAL", 3..=3)? {
        mesh.normals = used.read(&normals, Vec3::from);
    }
    if let Some(colors) = attribute("COLOR_0", 3..=4)? {
        mesh.colors = used.read(&colors, |color: [f64; 4]| color.map(|channel| channel as f32));
    }
    for name in UV_SETS {
        let Some(uvs) = attribute(name, 2..=2)? else { break };
        mesh.uv_sets.push(used.read(&uvs, |uv| uv));
    }
    Ok(mesh)
}

fn assemble(mut indices: Vec<u32>, mode: Option<u32>) -> Result<Vec<[u32; 3]>> {
    Ok(match mode.unwrap_or(TRIANGLES) {
        TRIANGLES => {
            indices.truncate(indices.len() / 3 * 3);
            bytemuck::cast_slice_box(indices.into_boxed_slice()).into_vec()
        }
        STRIP => polygons::strip(&indices).collect(),
        FAN => indices.windows(2).skip(1).map(|edge| [edge[0], edge[1], indices[0]]).collect(),
        mode => bail!("{mode} is not a primitive mode"),
    })
}

/// The vertices to decode for a primitive. Some exporters give every primitive the accessors of the
/// whole model, so this is never more than it has indices.
enum Used {
    Span(Range<usize>),
    Scattered(Vec<u32>),
}

impl Used {
    /// Finds the vertices that `indices` use, and makes `indices` count among those.
    fn renumber(indices: &mut [u32], stored: usize) -> Result<Self> {
        let (Some(least), Some(most)) =
            (indices.iter().copied().min(), indices.iter().copied().max())
        else {
            return Ok(Self::Span(0..0));
        };
        if most as usize >= stored {
            bail!("a primitive uses vertex {most}, but has only {stored}");
        }
        if ((most - least) as usize) < indices.len() {
            indices.iter_mut().for_each(|index| *index -= least);
            return Ok(Self::Span(least as usize..most as usize + 1));
        }
        let mut used = indices.to_vec();
        used.sort_unstable();
        used.dedup();
        indices.iter_mut().for_each(|index| *index = used.partition_point(|k| k < index) as u32);
        Ok(Self::Scattered(used))
    }

    fn read<const N: usize, T>(
        &self,
        accessor: &Accessor,
        convert: impl Fn([f64; N]) -> T,
    ) -> Vec<T> {
        match self {
            Self::Span(span) => accessor.read(span.clone(), convert),
            Self::Scattered(used) => accessor.read(used.iter().map(|&k| k as usize), convert),
        }
    }
}

fn append(mesh: &mut Mesh, mut other: Mesh, material: MaterialId) {
    if mesh.parts.is_empty() {
        *mesh = other.with_material(material);
        return;
    }
    let vertices = mesh.positions.len()..mesh.positions.len() + other.positions.len();
    mesh.parts.push(Part { first_triangle: mesh.triangles.len() as u32, material });
    mesh.triangles.extend(other.triangles.iter().map(|t| t.map(|k| k + vertices.start as u32)));
    mesh.positions.extend(other.positions);
    extend(&mut mesh.normals, other.normals, &vertices, Vec3::ZERO);
    extend(&mut mesh.colors, other.colors, &vertices, [1.0; 4]);
    let sets = mesh.uv_sets.len().max(other.uv_sets.len());
    mesh.uv_sets.resize(sets, Vec::new());
    other.uv_sets.resize(sets, Vec::new());
    for (uvs, other) in mesh.uv_sets.iter_mut().zip(other.uv_sets) {
        extend(uvs, other, &vertices, [0.0; 2]);
        uvs.resize(vertices.end, [0.0; 2]);
    }
}

/// Adds the values of `vertices` to an attribute, which some primitives may lack.
fn extend<T: Copy>(attribute: &mut Vec<T>, values: Vec<T>, vertices: &Range<usize>, absent: T) {
    if !(attribute.is_empty() && values.is_empty()) {
        attribute.resize(vertices.start, absent);
        attribute.extend(values);
        attribute.resize(vertices.end, absent);
    }
}
