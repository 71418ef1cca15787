//! Opens a `.gltf` or `.glb` file: its JSON, and the buffers and URIs that it refers to.

use std::borrow::Cow;

use bytes::Bytes;

use super::schema::{self, Asset, Preamble, Root};
use crate::error::bail;
use crate::model::cursor;
use crate::model::folder::{Folder, Lookup};
use crate::{Error, Place, Result};

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_ior",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_materials_volume",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub(super) struct Document {
    pub root: Root,
    buffers: Vec<Bytes>,
}

impl Document {
    pub fn open(file: &Bytes, folder: &mut Folder) -> Result<Self> {
        let (json, mut binary) =
            if file.starts_with(b"glTF") { split_glb(file)? } else { (file.clone(), None) };
        let root = parse(&cursor::decode(&json))?;
        let mut buffers = Vec::new();
        for index in 0..root.buffers.len() {
            buffers.push(schema::with(&root.buffers, "buffer", index, |buffer| {
                match &buffer.uri {
                    Some(uri) => read_uri(uri, folder)?,
                    None => Ok(binary.take().unwrap_or_default()),
                }
            })?);
        }
        let uris = root.images.iter().filter_map(|image| image.uri.as_deref());
        for uri in uris.filter(|uri| !uri.starts_with("data:")) {
            folder.mention(&file_name(uri), None);
        }
        Ok(Self { root, buffers })
    }

    /// The length of all buffers together, counting once a file that several name.
    pub fn buffer_bytes(&self) -> u64 {
        let mut spans: Vec<_> = self.buffers.iter().map(|b| (b.as_ptr(), b.len() as u64)).collect();
        spans.sort_unstable();
        spans.dedup();
        spans.iter().map(|span| span.1).sum()
    }

    /// The bytes of a buffer view, and its stride if it has one.
    pub fn view(&self, index: usize) -> Result<(Bytes, Option<usize>)> {
        schema::with(&self.root.buffer_views, "buffer view", index, |view| {
            let buffer = schema::get(&self.buffers, "buffer", view.buffer)?;
            let (end, held) = (view.byte_offset.saturating_add(view.byte_length), buffer.len());
            if end > held {
                bail!(
                    "it ends at byte {end} of buffer {}, which has {held}; \
                     the data seems to be cut short",
                    view.buffer
                );
            }
            Ok((buffer.slice(view.byte_offset..end), view.byte_stride.filter(|&stride| stride > 0)))
        })
    }
}

/// The contents of a data URI, or of the file that any other URI names.
pub(super) fn read_uri(uri: &str, folder: &mut Folder) -> Result<Lookup<Bytes>> {
    let Some(data) = uri.strip_prefix("data:") else {
        return Ok(folder.read(&file_name(uri), None)?.map(|file| file.bytes));
    };
    let Some((_, data)) = data.split_once(";base64,") else {
        return Ok(Err(Error::new("a data URI must be in base64")));
    };
    let bytes = base64_simd::forgiving_decode_to_vec(data.as_bytes());
    Ok(bytes.map(Bytes::from).map_err(|_| Error::new("a data URI is not valid base64")))
}

fn file_name(uri: &str) -> Cow<'_, str> {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
}

fn parse(json: &str) -> Result<Root> {
    match serde_json::from_str::<Root>(json) {
        Ok(root) => check_support(&root.asset, &root.extensions_required).map(|()| root),
        Err(cause) => {
            // Another version or an extension would explain it better.
            if let Ok(preamble) = serde_json::from_str::<Preamble>(json) {
                check_support(&preamble.asset, &preamble.extensions_required)?;
            }
            let fault = if cause.is_eof() { "seems to be cut short" } else { "is not valid glTF" };
            Err(Error::new(format!("the file {fault}")).because(cause))
        }
    }
}

fn check_support(Asset { version }: &Asset, required: &[String]) -> Result<()> {
    if !version.starts_with('2') {
        bail!("asset.version is {version:?}, and only glTF 2 is supported");
    }
    match required.iter().find(|name| !SUPPORTED_EXTENSIONS.contains(&name.as_str())) {
        Some(name) => {
            bail!("it requires the extension {name:?}, which is not supported; export it without")
        }
        None => Ok(()),
    }
}

/// The JSON chunk, and the binary chunk if there is one.
fn split_glb(file: &Bytes) -> Result<(Bytes, Option<Bytes>)> {
    let span = |start: usize, length: usize| match start.checked_add(length) {
        Some(end) if end <= file.len() => Ok(file.slice(start..end)),
        _ => {
            let left = file.len().saturating_sub(start);
            let message = format!(
                "expected {length} bytes but {left} are left; the file seems to be cut short"
            );
            Err(Error::new(message).at(Place::Byte(start as u64)))
        }
    };
    let number = |at| span(at, 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);
    let (version, length) = (number(4)?, number(8)?);
    if version != 2 {
        bail!("this is GLB version {version}, and only version 2 is supported");
    }
    span(0, length)?;
    let chunk = |at: usize| Ok::<_, Error>((span(at + 4, 4)?, span(at + 8, number(at)?)?));
    let (kind, json) = chunk(12)?;
    if *kind != *b"JSON" {
        return Err(Error::new("the first chunk is not JSON").at(Place::Byte(16)));
    }
    let next = 20 + json.len();
    let second = if next < length { Some(chunk(next)?) } else { None };
    Ok((json, second.filter(|(kind, _)| **kind == *b"BIN\0").map(|(_, binary)| binary)))
}
