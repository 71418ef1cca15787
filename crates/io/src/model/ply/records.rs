//! Reads the records of one PLY element into the attributes that a mesh needs.

use std::ops::Range;

use lantern_math::Vec3;

use super::header::{Element, Scalar};
use super::source::{RESTART, Source};
use crate::error::bail;
use crate::model::polygons::Polygons;
use crate::{Place, Result};

// Where a record's single values go in a row. Those of no use all go to `UNUSED`.
const POSITION: usize = 0;
const NORMAL: usize = 3;
const UV: usize = 6;
const COLOR: usize = 8;
const TEXTURE: usize = 11;
const UNUSED: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Vertex,
    Face,
    Strips,
    Other,
}

/// What to do with one property.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Step {
    Value { scalar: Scalar, column: usize },
    Corners { length: Scalar, scalar: Scalar },
    CornerUvs { length: Scalar, scalar: Scalar },
    SkipList { length: Scalar, scalar: Scalar },
}

/// How to read an element's records.
pub(super) struct Layout {
    pub kind: Kind,
    steps: Vec<Step>,
    /// The type of each column that the element has.
    columns: [Option<Scalar>; UNUSED + 1],
    /// The number of vertices in the file.
    vertices: u64,
}

/// What the records of one element hold. Each list is empty or has an entry for every record.
#[derive(Default)]
pub(super) struct Records {
    pub positions: Vec<Vec3<f64>>,
    pub normals: Vec<Vec3<f64>>,
    pub uvs: Vec<[f64; 2]>,
    /// In sRGB, on the file's own scale.
    pub colors: Vec<[f32; 4]>,
    pub textures: Vec<u32>,
    /// Faces, or triangle strips.
    pub polygons: Polygons,
    /// Empty, or `u` and `v` for each corner.
    pub corner_uvs: Vec<f64>,
}

impl Layout {
    pub fn of(element: &Element, vertices: u64) -> Result<Self> {
        let kind = match element.name.as_str() {
            "vertex" => Kind::Vertex,
            "face" => Kind::Face,
            "tristrips" => Kind::Strips,
            _ => Kind::Other,
        };
        let mut layout = Self { kind, steps: Vec::new(), columns: [None; _], vertices };
        let mut has_corners = false;
        for property in &element.properties {
            let scalar = property.scalar;
            layout.steps.push(match (property.length, kind, property.name.as_str()) {
                (None, _, name) => {
                    let column = column(kind, name);
                    layout.columns[column] = Some(scalar);
                    Step::Value { scalar, column }
                }
                (Some(length), Kind::Face | Kind::Strips, "vertex_indices" | "vertex_index")
                    if !has_corners =>
                {
                    has_corners = true;
                    Step::Corners { length, scalar }
                }
                (Some(length), Kind::Face, "texcoord") => Step::CornerUvs { length, scalar },
                (Some(length), ..) => Step::SkipList { length, scalar },
            });
        }
        match kind {
            _ if element.count == 0 => {}
            Kind::Vertex if !layout.has(POSITION, 3) => {
                bail!("vertices need x, y and z properties")
            }
            Kind::Face | Kind::Strips if !has_corners => bail!("faces need a vertex_indices list"),
            _ => {}
        }
        Ok(layout)
    }

    /// The value of a colour channel at full intensity, unless its type leaves that open.
    pub fn full_intensity(&self) -> Option<f32> {
        match self.columns[COLOR]? {
            Scalar::F32 | Scalar::F64 => None,
            Scalar::U16 => Some(65535.0),
            _ => Some(255.0),
        }
    }

    /// Reads the records with these numbers, whose count must be one that the file could hold.
    pub fn read(&self, source: &mut impl Source, numbers: Range<u64>) -> Result<Records> {
        let count = (numbers.end - numbers.start) as usize;
        let has = [(POSITION, 3), (NORMAL, 3), (UV, 2), (COLOR, 3), (TEXTURE, 1)];
        let [position, normal, uv, color, texture] = has.map(|(first, n)| self.has(first, n));
        let mut records = Records::default();
        match self.kind {
            Kind::Vertex => records.positions.reserve(count),
            Kind::Face => {
                records.polygons.sizes.reserve(count);
                records.polygons.corners.reserve(count * 3);
            }
            _ => {}
        }
        let mut row = [0.0; UNUSED + 1];
        for number in numbers {
            let name = if self.kind == Kind::Vertex { "vertex" } else { "face" };
            let name = if self.kind == Kind::Other { "record" } else { name };
            let place = || Place::Item(name, number);
            self.read_one(source, &mut row, &mut records).map_err(|error| error.at(place()))?;
            let vector = |first: usize| Vec3::new(row[first], row[first + 1], row[first + 2]);
            if position {
                records.positions.push(vector(POSITION));
            }
            if normal {
                records.normals.push(vector(NORMAL));
            }
            if uv {
                records.uvs.push([row[UV], row[UV + 1]]);
            }
            if color {
                let Vec3 { x, y, z } = vector(COLOR).map(|channel| channel as f32);
                records.colors.push([x, y, z, 1.0]);
            }
            if texture {
                records.textures.push(row[TEXTURE] as u32);
            }
        }
        Ok(records)
    }

    #[inline(always)]
    fn read_one(
        &self,
        source: &mut impl Source,
        row: &mut [f64],
        into: &mut Records,
    ) -> Result<()> {
        let mut has_uvs = false;
        for &step in &self.steps {
            match step {
                Step::Value { scalar, column } => row[column] = source.value(scalar)?,
                Step::Corners { length, scalar } => {
                    let size = source.index(length)?;
                    into.polygons.sizes.push(size);
                    for _ in 0..size {
                        let vertex = source.index(scalar)?;
                        let is_restart = || vertex == RESTART && self.kind == Kind::Strips;
                        if u64::from(vertex) >= self.vertices && !is_restart() {
                            return Err(source.error(self.out_of_range(vertex)));
                        }
                        into.polygons.corners.push(vertex);
                    }
                }
                Step::CornerUvs { length, scalar } => {
                    has_uvs = true;
                    for _ in 0..source.index(length)? {
                        into.corner_uvs.push(source.value(scalar)?);
                    }
                }
                Step::SkipList { length, scalar } => {
                    for _ in 0..source.index(length)? {
                        source.value(scalar)?;
                    }
                }
            }
        }
        if has_uvs {
            // A face without a texture may have an empty list.
            into.corner_uvs.resize(into.polygons.corners.len() * 2, 0.0);
        }
        source.end_record()
    }

    #[cold]
    fn out_of_range(&self, vertex: u32) -> String {
        let vertex = if vertex == RESTART { -1 } else { i64::from(vertex) };
        format!("it uses vertex {vertex}, but there are {}, counted from 0", self.vertices)
    }

    fn has(&self, first: usize, count: usize) -> bool {
        self.columns[first..first + count].iter().all(Option::is_some)
    }
}

fn column(kind: Kind, name: &str) -> usize {
    match (kind, name) {
        (Kind::Vertex, "x") => POSITION,
        (Kind::Vertex, "y") => POSITION + 1,
        (Kind::Vertex, "z") => POSITION + 2,
        (Kind::Vertex, "nx") => NORMAL,
        (Kind::Vertex, "ny") => NORMAL + 1,
        (Kind::Vertex, "nz") => NORMAL + 2,
        (Kind::Vertex, "s" | "u" | "texture_u" | "texture_s") => UV,
        (Kind::Vertex, "t" | "v" | "texture_v" | "texture_t") => UV + 1,
        (Kind::Vertex | Kind::Face, "red" | "r" | "diffuse_red") => COLOR,
        (Kind::Vertex | Kind::Face, "green" | "g" | "diffuse_green") => COLOR + 1,
        (Kind::Vertex | Kind::Face, "blue" | "b" | "diffuse_blue") => COLOR + 2,
        (Kind::Face, "texnumber") => TEXTURE,
        _ => UNUSED,
    }
}

impl Records {
    pub fn append(&mut self, other: Self) {
        self.positions.extend(other.positions);
        self.normals.extend(other.normals);
        self.uvs.extend(other.uvs);
        self.colors.extend(other.colors);
        self.textures.extend(other.textures);
        self.polygons.append(&other.polygons);
        self.corner_uvs.extend(other.corner_uvs);
    }
}
