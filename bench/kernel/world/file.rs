//! The triangles of a mesh file. Larger faces become fans.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lantern_math::Vec3;
use ply_rs_bw::parser::Parser;
use ply_rs_bw::ply::{DefaultElement, Property};

use super::Triangles;

pub fn read(path: &Path) -> Result<Triangles> {
    let read = || {
        let mut file = BufReader::new(File::open(path)?);
        let mesh = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("obj") => obj(&mut file)?,
            Some("ply") => ply(&mut file)?,
            Some("stl") => stl(&mut file)?,
            _ => bail!("the benchmark reads .obj, .ply and .stl files"),
        };
        ensure!(!mesh.corners.is_empty(), "it has no faces");
        Ok(mesh)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn obj(file: &mut BufReader<File>) -> Result<Triangles> {
    let options = tobj::LoadOptions { single_index: false, ..tobj::GPU_LOAD_OPTIONS };
    let (models, _) = tobj::load_obj_buf(file, &options, |_| Ok(Default::default()))?;
    let mut all = Triangles::default();
    for tobj::Model { mesh, .. } in models {
        let positions = mesh.positions.as_chunks().0.iter().map(|&p| Vec3::from(p).to_f64());
        all.append(positions, mesh.indices.as_chunks().0.iter().copied());
    }
    Ok(all)
}

fn stl(file: &mut BufReader<File>) -> Result<Triangles> {
    let mesh = stl_io::read_stl(file)?;
    Ok(Triangles {
        positions: mesh.vertices.iter().map(|vertex| vertex.0.into()).collect(),
        corners: mesh.faces.iter().map(|face| face.vertices.map(|at| at as u32)).collect(),
    })
}

fn ply(file: &mut BufReader<File>) -> Result<Triangles> {
    let ply = Parser::<DefaultElement>::new().read_ply(file)?;
    let elements = |name: &str| ply.payload.get(name).into_iter().flatten();
    let mut mesh = Triangles::default();
    for vertex in elements("vertex") {
        let coordinate = |axis: &str| match vertex.get(axis) {
            Some(&Property::Float(value)) => Ok(value),
            Some(&Property::Double(value)) => Ok(value as f32),
            _ => bail!("a vertex needs a float or double {axis}"),
        };
        mesh.positions.push(Vec3::new(coordinate("x")?, coordinate("y")?, coordinate("z")?));
    }
    for face in elements("face") {
        let corners = match face.get("vertex_indices").or(face.get("vertex_index")) {
            Some(Property::ListInt(list)) => list.iter().map(|&at| at as u32).collect(),
            Some(Property::ListUInt(list)) => list.clone(),
            _ => bail!("a face needs a list of int or uint vertex_indices"),
        };
        mesh.corners.extend(corners.windows(2).skip(1).map(|edge| [corners[0], edge[0], edge[1]]));
    }
    Ok(mesh)
}
