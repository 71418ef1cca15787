//! The parts of glTF's JSON that are read, named as in the specification.
//!
//! The `gltf` crate's types are not used because they narrow node transforms to `f32`, which moves
//! a model in map coordinates by up to a quarter of a metre.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::error::bail;
use crate::{Place, Result};

/// Runs `read` on the item that an index refers to, and names that item in any error.
pub(super) fn with<'a, T, U>(
    items: &'a [T],
    kind: &'static str,
    index: usize,
    read: impl FnOnce(&'a T) -> Result<U>,
) -> Result<U> {
    read(get(items, kind, index)?).map_err(|error| error.at(Place::Item(kind, index as u64)))
}

/// The item that an index refers to.
pub(super) fn get<'a, T>(items: &'a [T], kind: &str, index: usize) -> Result<&'a T> {
    match items.get(index) {
        Some(item) => Ok(item),
        None => bail!("there is no {kind} {index}; the file has {}", items.len()),
    }
}

/// Declares JSON objects whose every property may be absent.
macro_rules! optional {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })+) => {$(
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$attribute])* pub $field: $type),* }
    )+};
}

/// Declares JSON objects whose properties are required unless marked or an `Option`.
macro_rules! required {
    ($(struct $name:ident { $($(#[$attribute:meta])* $field:ident: $type:ty),* $(,)? })+) => {$(
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        pub(super) struct $name { $($(#[$attribute])* pub $field: $type),* }
    )+};
}

optional! {
    struct Preamble { asset: Asset, extensions_required: Vec<String> }
    struct Asset { version: String }

    struct Root {
        asset: Asset,
        extensions_required: Vec<String>,
        scene: Option<usize>,
        scenes: Vec<Scene>,
        nodes: Vec<Node>,
        meshes: Vec<Mesh>,
        accessors: Vec<Accessor>,
        buffer_views: Vec<BufferView>,
        buffers: Vec<Buffer>,
        materials: Vec<Material>,
        textures: Vec<Texture>,
        samplers: Vec<Sampler>,
        images: Vec<Image>,
        cameras: Vec<Camera>,
        extensions: RootExtensions,
    }
    struct RootExtensions { #[serde(rename = "KHR_lights_punctual")] lights: Lights }
    struct Lights { lights: Vec<Light> }
    struct Spot { inner_cone_angle: f64, outer_cone_angle: Option<f64> }

    struct Scene { nodes: Vec<usize> }
    struct Node {
        name: String,
        children: Vec<usize>,
        matrix: Option<[f64; 16]>,
        translation: [f64; 3],
        rotation: Option<[f64; 4]>,
        scale: Option<[f64; 3]>,
        mesh: Option<usize>,
        camera: Option<usize>,
        extensions: NodeExtensions,
    }
    struct NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")] light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")] instancing: Option<Instancing>,
    }
    struct Instancing { attributes: BTreeMap<String, usize> }
    struct Camera {
        name: String,
        perspective: Option<Perspective>,
        orthographic: Option<Orthographic>,
    }

    struct Mesh { primitives: Vec<Primitive> }
    struct Primitive {
        attributes: BTreeMap<String, usize>,
        indices: Option<usize>,
        material: Option<usize>,
        mode: Option<u32>,
    }
    struct Buffer { uri: Option<String> }

    struct Material {
        name: String,
        pbr_metallic_roughness: MetallicRoughness,
        emissive_factor: [f64; 3],
        emissive_texture: Option<TextureInfo>,
        alpha_mode: AlphaMode,
        alpha_cutoff: Option<f64>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    struct MetallicRoughness {
        base_color_factor: Option<[f64; 4]>,
        base_color_texture: Option<TextureInfo>,
        metallic_factor: Option<f64>,
        roughness_factor: Option<f64>,
        metallic_roughness_texture: Option<TextureInfo>,
    }
    struct MaterialExtensions {
        #[serde(rename = "KHR_materials_transmission")] transmission: Transmission,
        #[serde(rename = "KHR_materials_volume")] volume: Volume,
        #[serde(rename = "KHR_materials_ior")] ior: Ior,
        #[serde(rename = "KHR_materials_emissive_strength")] emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_unlit")] unlit: Option<IgnoredAny>,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")] glossy: Option<SpecularGlossiness>,
    }
    struct Transmission { transmission_factor: f64, transmission_texture: Option<TextureInfo> }
    struct Volume {
        thickness_factor: f64,
        attenuation_distance: Option<f64>,
        attenuation_color: Option<[f64; 3]>,
    }
    struct Ior { ior: Option<f64> }
    struct EmissiveStrength { emissive_strength: Option<f64> }
    struct SpecularGlossiness {
        diffuse_factor: Option<[f64; 4]>,
        diffuse_texture: Option<TextureInfo>,
        glossiness_factor: Option<f64>,
    }

    struct TextureInfoExtensions {
        #[serde(rename = "KHR_texture_transform")] transform: TextureTransform,
    }
    struct TextureTransform {
        offset: [f64; 2],
        rotation: f64,
        scale: Option<[f64; 2]>,
        tex_coord: Option<u32>,
    }
    struct Texture { sampler: Option<usize>, source: Option<usize>, extensions: TextureExtensions }
    struct TextureExtensions { #[serde(rename = "EXT_texture_webp")] webp: TextureSource }
    struct TextureSource { source: Option<usize> }
    struct Sampler { mag_filter: u32, wrap_s: u32, wrap_t: u32 }
    struct Image { uri: Option<String>, buffer_view: Option<usize> }
}

required! {
    struct Accessor {
        buffer_view: Option<usize>,
        #[serde(default)] byte_offset: usize,
        component_type: u32,
        #[serde(default)] normalized: bool,
        count: usize,
        r#type: String,
        sparse: Option<Sparse>,
    }
    struct Sparse { count: usize, indices: SparseIndices, values: SparseValues }
    struct SparseIndices {
        buffer_view: usize,
        #[serde(default)] byte_offset: usize,
        component_type: u32,
    }
    struct SparseValues { buffer_view: usize, #[serde(default)] byte_offset: usize }
    struct BufferView {
        buffer: usize,
        #[serde(default)] byte_offset: usize,
        byte_length: usize,
        byte_stride: Option<usize>,
    }

    struct TextureInfo {
        index: usize,
        #[serde(default)] tex_coord: u32,
        #[serde(default)] extensions: TextureInfoExtensions,
    }

    struct NodeLight { light: usize }
    struct Light {
        r#type: LightType,
        color: Option<[f64; 3]>,
        intensity: Option<f64>,
        range: Option<f64>,
        #[serde(default)] spot: Spot,
    }
    struct Perspective { yfov: f64, aspect_ratio: Option<f64>, znear: f64, zfar: Option<f64> }
    struct Orthographic { xmag: f64, ymag: f64, znear: f64, zfar: f64 }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum AlphaMode {
    #[default]
    Opaque,
    Mask,
    Blend,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum LightType {
    Directional,
    Point,
    Spot,
}
