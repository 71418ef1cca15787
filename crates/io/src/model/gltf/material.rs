//! glTF materials and their textures.

use std::collections::HashMap;

use bytes::Bytes;
use lantern_math::{Number, Vec3};
use lantern_model::{AlphaMode, Filter, Mapping, Material, MaterialId, Walls, Wrap};

use super::document::{self, Document};
use super::schema::{self, Sampler, TextureInfo};
use crate::model::folder::Lookup;
use crate::model::loading::Loading;
use crate::model::textures::{Request, Slot};
use crate::{Error, Result};

const NEAREST: u32 = 9728;
const CLAMP_TO_EDGE: u32 = 33071;
const MIRRORED_REPEAT: u32 = 33648;

/// Adds materials to the model as primitives first use them.
#[derive(Default)]
pub(super) struct Materials {
    ids: HashMap<Option<usize>, MaterialId>,
    /// Keeps an image in a data URI from being unpacked for each texture that uses it.
    images: HashMap<usize, Bytes>,
}

impl Materials {
    /// The material with this index, or the specification's default.
    pub fn add(
        &mut self,
        index: Option<usize>,
        document: &Document,
        loading: &mut Loading,
    ) -> Result<MaterialId> {
        if let Some(&id) = self.ids.get(&index) {
            return Ok(id);
        }
        let id = match index {
            Some(index) => schema::with(&document.root.materials, "material", index, |source| {
                self.add_with_textures(source, document, loading)
            })?,
            None => loading.model.add_material(convert(&schema::Material::default())),
        };
        self.ids.insert(index, id);
        Ok(id)
    }

    fn add_with_textures(
        &mut self,
        source: &schema::Material,
        document: &Document,
        loading: &mut Loading,
    ) -> Result<MaterialId> {
        let (pbr, glossy) = (&source.pbr_metallic_roughness, source.extensions.glossy.as_ref());
        let material = convert(source);
        let base = glossy.map_or(&pbr.base_color_texture, |glossy| &glossy.diffuse_texture);
        let is_lit = !material.unlit;
        let wanted = [
            (Slot::BaseColor, base, true),
            (Slot::MetallicRoughness, &pbr.metallic_roughness_texture, is_lit && glossy.is_none()),
            (
                Slot::Transmission,
                &source.extensions.transmission.transmission_texture,
                material.transmission > 0.0,
            ),
            (Slot::Emissive, &source.emissive_texture, is_lit && material.emissive != Vec3::ZERO),
        ];
        let material = loading.model.add_material(material);
        for (slot, info, matters) in wanted {
            let Some(info) = info.as_ref().filter(|_| matters && !loading.skip_textures) else {
                continue;
            };
            schema::with(&document.root.textures, "texture", info.index, |texture| {
                let sampler =
                    texture.sampler.map(|k| schema::get(&document.root.samplers, "sampler", k));
                let mapping = mapping(info, sampler.transpose()?.unwrap_or(&Sampler::default()));
                let (name, bytes) = match texture.source.or(texture.extensions.webp.source) {
                    Some(image) => {
                        (format!("image {image}"), self.image(image, document, loading)?)
                    }
                    None => (
                        String::new(),
                        Err(Error::new(format!("texture {} has no image", info.index))),
                    ),
                };
                loading.textures.request(Request { material, slot, mapping }, name, bytes);
                Ok(())
            })?;
        }
        Ok(material)
    }

    fn image(
        &mut self,
        index: usize,
        document: &Document,
        loading: &mut Loading,
    ) -> Result<Lookup<Bytes>> {
        if let Some(bytes) = self.images.get(&index) {
            return Ok(Ok(bytes.clone()));
        }
        let bytes = schema::with(&document.root.images, "image", index, |image| {
            match (image.buffer_view, &image.uri) {
                (Some(view), _) => Ok(Ok(document.view(view)?.0)),
                (None, Some(uri)) => document::read_uri(uri, &mut loading.folder),
                (None, None) => Ok(Err(Error::new(format!("image {index} has no data")))),
            }
        })?;
        Ok(bytes.inspect(|bytes| _ = self.images.insert(index, bytes.clone())))
    }
}

/// Everything but the textures, with each number brought into its range.
fn convert(source: &schema::Material) -> Material {
    let (pbr, extensions) = (&source.pbr_metallic_roughness, &source.extensions);
    let unit = |value: f64| value.clamp(0.0, 1.0);
    let (color, metallic, roughness) = match &extensions.glossy {
        Some(glossy) => (glossy.diffuse_factor, 0.0, 1.0 - glossy.glossiness_factor.unwrap_or(1.0)),
        None => (
            pbr.base_color_factor,
            pbr.metallic_factor.unwrap_or(1.0),
            pbr.roughness_factor.unwrap_or(1.0),
        ),
    };
    let [red, green, blue, alpha] = color.unwrap_or([1.0; 4]).map(unit);
    let volume = &extensions.volume;
    let absorption = match (volume.attenuation_color, volume.attenuation_distance) {
        (Some(color), Some(distance)) if distance > 0.0 => {
            let rate = |kept: f64| libm::log(kept.clamp(f64::MIN_POSITIVE, 1.0)).abs() / distance;
            Vec3::from(color).map(|kept| rate(kept).lesser(f64::MAX))
        }
        _ => Vec3::ZERO,
    };
    let strength = extensions.emissive.emissive_strength.unwrap_or(1.0);
    Material {
        name: source.name.clone(),
        base_color: Vec3::new(red, green, blue),
        alpha,
        alpha_mode: match source.alpha_mode {
            schema::AlphaMode::Opaque => AlphaMode::Opaque,
            schema::AlphaMode::Mask => {
                AlphaMode::Mask { cutoff: source.alpha_cutoff.unwrap_or(0.5) }
            }
            schema::AlphaMode::Blend => AlphaMode::Blend,
        },
        metallic: unit(metallic),
        roughness: unit(roughness),
        transmission: unit(extensions.transmission.transmission_factor),
        ior: extensions.ior.ior.filter(|&ior| ior >= 1.0).unwrap_or(1.5),
        walls: if volume.thickness_factor > 0.0 { Walls::Solid } else { Walls::Thin },
        absorption,
        emissive: Vec3::from(source.emissive_factor).map(|c| (c * strength).clamp(0.0, f64::MAX)),
        unlit: extensions.unlit.is_some(),
        double_sided: source.double_sided,
        ..Material::default()
    }
}

fn mapping(info: &TextureInfo, sampler: &Sampler) -> Mapping {
    let transform = &info.extensions.transform;
    let ([x, y], [width, height]) = (transform.offset, transform.scale.unwrap_or([1.0; 2]));
    let (sin, cos) = libm::sincos(transform.rotation);
    let wrap = |code| match code {
        CLAMP_TO_EDGE => Wrap::Clamp,
        MIRRORED_REPEAT => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Mapping {
        uv_set: transform.tex_coord.unwrap_or(info.tex_coord),
        transform: [[cos * width, sin * height, x], [-sin * width, cos * height, y]],
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        filter: if sampler.mag_filter == NEAREST { Filter::Nearest } else { Filter::Linear },
    }
}
