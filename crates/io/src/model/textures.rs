//! Collects the images that materials ask for, then decodes each once, in parallel.

use std::collections::{HashMap, HashSet};
use std::io::Cursor;

use bytes::Bytes;
use image::{ImageFormat, ImageReader};
use lantern_math::Vec3;
use lantern_model::{Image, Mapping, Material, MaterialId, Model, Texture};
use rayon::prelude::*;

use super::folder::Lookup;
use crate::error::bail;
use crate::{Error, Result, jpeg};

/// The longest side of an image.
const MAX_SIDE: u32 = 16_384;
/// The most texels in a model, which take 4 GiB.
const MAX_TEXELS: u64 = 1 << 30;
/// The densest PNG has one bit a texel, deflated 1032 times. A header that claims more than that is
/// believed only up to [`CHEAP_TEXELS`], since other formats can store a plain colour in less.
const MAX_TEXELS_PER_BYTE: u64 = 8 * 1032;
const CHEAP_TEXELS: u64 = 4096 * 4096;

/// The mapping of formats whose `v` points up.
pub(super) fn upward_mapping([u, v]: [f64; 2], [width, height]: [f64; 2]) -> Mapping {
    Mapping { transform: [[width, 0.0, u], [0.0, -height, 1.0 - v]], ..Mapping::default() }
}

/// Which of a material's textures.
#[derive(Clone, Copy)]
pub(super) enum Slot {
    BaseColor,
    MetallicRoughness,
    Transmission,
    Emissive,
}

/// A material's wish for a texture.
pub(super) struct Request {
    pub material: MaterialId,
    pub slot: Slot,
    pub mapping: Mapping,
}

#[derive(Default)]
pub(super) struct Textures {
    /// Each image's name for messages, and its encoded bytes.
    sources: Vec<(String, Lookup<Bytes>)>,
    /// Finds a source by the address and length of its bytes.
    known: HashMap<(usize, usize), usize>,
    requests: Vec<(Request, usize)>,
}

impl Textures {
    pub fn request(&mut self, request: Request, name: String, bytes: Lookup<Bytes>) {
        let next = self.sources.len();
        let source = bytes.as_ref().map_or(next, |bytes| {
            *self.known.entry((bytes.as_ptr().addr(), bytes.len())).or_insert(next)
        });
        if source == next {
            self.sources.push((name, bytes));
        }
        self.requests.push((request, source));
    }

    /// Gives each material its textures, and returns a warning for each image that cannot be had.
    pub fn decode_into(self, model: &mut Model) -> Result<Vec<Error>> {
        let measure = |(name, bytes): (String, Lookup<Bytes>)| {
            let bytes = bytes?;
            let texels = count_texels(&bytes).map_err(|cause| undecodable(&name, cause))?;
            Ok((name, bytes, texels))
        };
        let sources: Vec<Lookup<_>> = self.sources.into_iter().map(measure).collect();
        let total: u64 = sources.iter().flatten().map(|(_, _, texels)| texels).sum();
        if total > MAX_TEXELS {
            bail!("the textures have {total} texels and the limit is {MAX_TEXELS}; shrink them");
        }
        let decode = |source: Lookup<(String, Bytes, u64)>| {
            let (name, bytes, _) = source?;
            decode(&bytes).map_err(|cause| undecodable(&name, cause))
        };
        let images: Vec<_> = sources.into_par_iter().with_max_len(1).map(decode).collect();

        let (mut ids, mut warnings, mut said) = (Vec::new(), Vec::new(), HashSet::new());
        for image in images {
            ids.push(match image {
                Ok(image) => Some(model.add_image(image)),
                Err(cause) => {
                    if said.insert(cause.to_string()) {
                        warnings.push(Error::new("a texture is left out").because(cause));
                    }
                    None
                }
            });
        }
        for (Request { material, slot, mapping }, source) in self.requests {
            let material = model.material_mut(material);
            match ids[source] {
                Some(image) => *slot.of(material) = Some(Texture { image, mapping }),
                None => slot.neutralize(material),
            }
        }
        Ok(warnings)
    }
}

impl Slot {
    fn of(self, material: &mut Material) -> &mut Option<Texture> {
        match self {
            Self::BaseColor => &mut material.base_color_texture,
            Self::MetallicRoughness => &mut material.metallic_roughness_texture,
            Self::Transmission => &mut material.transmission_texture,
            Self::Emissive => &mut material.emissive_texture,
        }
    }

    /// Stands in for a missing texture. Its factor, often 1, would be far too strong alone.
    fn neutralize(self, material: &mut Material) {
        let neutral = Material::default();
        match self {
            Self::BaseColor => material.base_color = material.base_color.times(neutral.base_color),
            Self::MetallicRoughness => {
                (material.metallic, material.roughness) = (neutral.metallic, neutral.roughness);
            }
            Self::Transmission => material.transmission = 0.0,
            Self::Emissive => material.emissive = Vec3::ZERO,
        }
    }
}

fn undecodable(name: &str, cause: Error) -> Error {
    Error::new(format!("cannot decode {name}")).because(cause)
}

fn reader(bytes: &[u8]) -> ImageReader<Cursor<&[u8]>> {
    // TGA is the one supported format that has no signature.
    let format = image::guess_format(bytes).unwrap_or(ImageFormat::Tga);
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(u64::from(MAX_SIDE).pow(2) * 8);
    reader.limits(limits);
    reader
}

fn count_texels(bytes: &[u8]) -> Result<u64> {
    let unknown = |cause| Error::new("not a sound PNG, JPEG, WebP, BMP or TGA file").because(cause);
    let (width, height) = reader(bytes).into_dimensions().map_err(unknown)?;
    let texels = u64::from(width) * u64::from(height);
    if width.max(height) > MAX_SIDE {
        bail!("it is {width}×{height}, and the limit is {MAX_SIDE} a side");
    }
    if texels > CHEAP_TEXELS.max(bytes.len() as u64 * MAX_TEXELS_PER_BYTE) {
        bail!("it claims {width}×{height} texels in only {} bytes", bytes.len());
    }
    Ok(texels)
}

fn decode(bytes: &[u8]) -> Result<Image> {
    jpeg::check_whole(bytes)?;
    let rgba = reader(bytes).decode().map_err(Error::new)?.into_rgba8();
    Image::new(rgba.width(), rgba.height(), rgba.into_raw()).map_err(Error::new)
}
