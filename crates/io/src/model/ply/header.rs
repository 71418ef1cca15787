//! The header of a PLY file, which declares the layout of the rest.

use crate::Result;
use crate::model::cursor::Cursor;

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The names in `comment TextureFile` lines.
    pub textures: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

/// A run of records with the same properties. Names are in lower case.
pub(super) struct Element {
    pub name: String,
    pub count: u64,
    pub properties: Vec<Property>,
}

pub(super) struct Property {
    pub name: String,
    /// For a list, the type of its length.
    pub length: Option<Scalar>,
    pub scalar: Scalar,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn parse(text: &mut Cursor) -> Result<Self> {
        let start = *text;
        Ok(match text.keyword().as_str() {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return Err(start.expected("a type such as float or int")),
        })
    }

    pub fn bytes(self) -> u64 {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

impl Header {
    /// Reads the header, and leaves `text` at the first byte of the body.
    pub fn parse(text: &mut Cursor) -> Result<Self> {
        text.skip_space();
        if text.keyword().trim_start_matches('\u{feff}') != "ply" {
            return Err(text.error("not a PLY file, which starts with the word \"ply\""));
        }
        let uses_lone_cr = matches!(text.rest(), [b'\r', next, ..] if *next != b'\n');
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        loop {
            text.next_line();
            if !text.skip_space() {
                return Err(text.expected("\"end_header\""));
            }
            let line = *text;
            match text.keyword().as_str() {
                "format" => encoding = Some(Encoding::parse(text)?),
                "element" => {
                    let name = text.keyword();
                    let start = *text;
                    let count = text.keyword().parse().map_err(|_| start.expected("a count"))?;
                    elements.push(Element { name, count, properties: Vec::new() });
                }
                "property" => match elements.last_mut() {
                    Some(element) => element.properties.push(Property::parse(text)?),
                    None => return Err(line.expected("an element before any property")),
                },
                "comment" if text.keyword() == "texturefile" => textures.push(text.name()),
                "end_header" => break,
                other if other.starts_with("element") || other.starts_with("property") => {
                    return Err(line.expected("a plain space after the keyword"));
                }
                other if other.parse::<f64>().is_ok() => {
                    return Err(line.expected("\"end_header\""));
                }
                // Comments, `obj_info`, and the credit lines that some exporters write bare.
                _ => {}
            }
        }
        let encoding = encoding.ok_or_else(|| text.error("the header has no \"format\" line"))?;
        // After a lone CR, a byte that looks like LF is binary data.
        if !(uses_lone_cr && text.eat(b'\r')) {
            text.next_line();
        }
        Ok(Self { encoding, elements, textures })
    }
}

impl Encoding {
    fn parse(text: &mut Cursor) -> Result<Self> {
        let start = *text;
        match text.keyword().as_str() {
            "ascii" => Ok(Self::Ascii),
            "binary_little_endian" => Ok(Self::LittleEndian),
            "binary_big_endian" => Ok(Self::BigEndian),
            _ => Err(start.expected("ascii, binary_little_endian or binary_big_endian")),
        }
    }
}

impl Property {
    fn parse(text: &mut Cursor) -> Result<Self> {
        let mut after = *text;
        let mut length = None;
        if after.keyword() == "list" {
            *text = after;
            length = Some(Scalar::parse(text)?);
        }
        let scalar = Scalar::parse(text)?;
        Ok(Self { name: text.keyword(), length, scalar })
    }
}
