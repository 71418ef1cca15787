//! How surfaces look.

use lantern_math::Vec3;

use crate::Texture;

/// The metal-roughness material of glTF, on to which other formats are mapped. Colours are linear,
/// and each texture multiplies its factor. The default is a matt light grey.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// The name in the file, or empty.
    pub name: String,
    /// The colour of diffuse and metallic reflection and of transmitted light. A mesh's vertex
    /// colours multiply it.
    pub base_color: Vec3<f64>,
    /// Coverage from 0 to 1, which [`alpha_mode`](Self::alpha_mode) interprets.
    pub alpha: f64,
    /// The base colour in sRGB, and linear alpha.
    pub base_color_texture: Option<Texture>,
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// From 0 for a dielectric to 1 for a metal.
    pub metallic: f64,
    /// From 0 for polished to 1 for matt.
    pub roughness: f64,
    /// Roughness in green and metalness in blue, both linear.
    pub metallic_roughness_texture: Option<Texture>,
    /// The share of light, from 0 to 1, that an ideal untinted mirror coat reflects at every angle.
    /// The rest reaches the material below. It is 0 for glTF, whose mirrors are smooth metals.
    pub reflectivity: f64,
    /// The share of the dielectric's light, from 0 to 1, that passes through instead of diffusing.
    pub transmission: f64,
    /// Transmission in red, linear.
    pub transmission_texture: Option<Texture>,
    /// The index of refraction, at least 1.
    pub ior: f64,
    /// What transmitted light finds behind the surface.
    pub walls: Walls,
    /// For [`Walls::Solid`]: a path of length `d` inside, in world units, keeps
    /// `exp(−absorption · d)` of each channel.
    pub absorption: Vec3<f64>,
    /// The radiance that the surface gives off. It may exceed 1.
    pub emissive: Vec3<f64>,
    /// Emission in sRGB.
    pub emissive_texture: Option<Texture>,
    /// Whether the surface shows its base colour whatever the light.
    pub unlit: bool,
    /// Whether the file asks for the back to be drawn too. Rays hit both sides regardless.
    pub double_sided: bool,
}

impl Material {
    /// Every texture that the material has.
    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        [
            &self.base_color_texture,
            &self.metallic_roughness_texture,
            &self.transmission_texture,
            &self.emissive_texture,
        ]
        .into_iter()
        .flatten()
    }
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: Vec3::splat(0.7),
            alpha: 1.0,
            base_color_texture: None,
            alpha_mode: AlphaMode::Opaque,
            metallic: 0.0,
            roughness: 0.6,
            metallic_roughness_texture: None,
            reflectivity: 0.0,
            transmission: 0.0,
            transmission_texture: None,
            ior: 1.5,
            walls: Walls::Thin,
            absorption: Vec3::ZERO,
            emissive: Vec3::ZERO,
            emissive_texture: None,
            unlit: false,
            double_sided: true,
        }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    /// Nothing.
    Opaque,
    /// The surface is absent wherever alpha is below the cutoff.
    Mask {
        /// The least alpha at which the surface is present.
        cutoff: f64,
    },
    /// The surface covers that share of what is behind it.
    Blend,
}

/// What transmitted light finds behind a surface.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Walls {
    /// The outside again, as behind a window pane: light goes straight on.
    Thin,
    /// The inside of a body: light refracts and is absorbed.
    Solid,
}
