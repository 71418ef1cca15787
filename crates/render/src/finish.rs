//! A material's values at a hit.

use std::array;

use lantern_math::{Number, Vec3};
use lantern_model::{AlphaMode, Instance, Material, MaterialId, Mesh, Model, Texture, Walls};
use lantern_trace::{Contact, Hit};

use crate::medium::Medium;
use crate::optics::head_on_reflectance;
use crate::srgb::Srgb;
use crate::texture::sample;

/// A [`Material`] at one point, in the space and the number format of a scene. Every share is
/// within 0 to 1, so that no path gains light.
#[derive(Clone, Copy)]
pub(crate) struct Finish<N> {
    pub color: Vec3<N>,
    /// The share of a ray that meets the surface at all.
    pub coverage: N,
    pub emission: Vec3<N>,
    pub metallic: N,
    pub roughness: N,
    pub reflectivity: N,
    pub transmission: N,
    pub ior: N,
    /// What the dielectric reflects head on.
    pub head_on: N,
    pub medium: Medium<N>,
    pub walls: Walls,
    pub is_unlit: bool,
}

/// The finishes of a model's surfaces.
pub(crate) struct Finishes<'a, N> {
    model: &'a Model,
    instances: &'a [Instance],
    /// Each material without its textures, with its alpha as the coverage.
    factors: Vec<Finish<N>>,
    curve: Srgb<N>,
    linear: [N; 256],
    /// Whether any material has holes.
    pub has_cut_outs: bool,
    /// Whether any material is drawn from the front only.
    pub has_one_sided: bool,
    /// Whether any material lets light through.
    pub has_clear: bool,
}

/// `x` within 0 to 1.
#[inline]
pub(crate) fn share<N: Number>(x: N) -> N {
    x.greater(N::ZERO).lesser(N::ONE)
}

impl<N: Number> Finish<N> {
    fn new(material: &Material, scale: f64) -> Self {
        let bounded = |x: f64| N::from_f64(x.greater(0.0).lesser(N::FORMAT.greatest()));
        let ior = N::from_f64(material.ior.greater(1.0).lesser(MOST_IOR));
        Self {
            color: material.base_color.map(|x| bounded(share(x))),
            coverage: bounded(share(material.alpha)),
            emission: material.emissive.map(bounded),
            metallic: bounded(share(material.metallic)),
            roughness: bounded(share(material.roughness)),
            reflectivity: bounded(share(material.reflectivity)),
            transmission: bounded(share(material.transmission)),
            ior,
            head_on: head_on_reflectance(ior),
            medium: Medium::new(material.absorption / scale),
            walls: material.walls,
            is_unlit: material.unlit,
        }
    }
}

/// The greatest index of refraction, whose square fits `Q16`.
const MOST_IOR: f64 = 128.0;

impl<'a, N: Number> Finishes<'a, N> {
    pub fn new(model: &'a Model, instances: &'a [Instance], scale: f64) -> Self {
        let materials = model.materials();
        Self {
            model,
            instances,
            factors: materials.iter().map(|material| Finish::new(material, scale)).collect(),
            curve: Srgb::new(),
            linear: array::from_fn(|byte| N::from_f64(byte as f64 / 255.0)),
            has_cut_outs: materials.iter().any(|material| material.alpha_mode != AlphaMode::Opaque),
            has_one_sided: materials.iter().any(is_one_sided),
            has_clear: materials.iter().any(is_clear),
        }
    }

    /// Whether light may pass somewhere through the material that was hit.
    pub fn is_clear(&self, contact: &Contact<N>) -> bool {
        is_clear(&self.model[self.material(contact).0])
    }

    pub fn is_triangle(&self, contact: &Contact<N>) -> bool {
        self.model[self.instances[contact.inst_id.0 as usize].shape].as_mesh().is_some()
    }

    /// Whether there is a surface at a hit, rather than a hole.
    pub fn is_present(&self, hit: &Hit<'_, N>) -> bool {
        self.model[self.material(hit).0].alpha_mode == AlphaMode::Opaque
            || self.at(hit).coverage > N::ZERO
    }

    /// Whether a hit is on a side that the camera looks through.
    pub fn is_culled(&self, contact: &Contact<N>) -> bool {
        !contact.front_face && is_one_sided(&self.model[self.material(contact).0])
    }

    #[inline]
    pub fn at(&self, hit: &Hit<'_, N>) -> Finish<N> {
        let (id, mesh) = self.material(hit);
        let (material, mut finish) = (&self.model[id], self.factors[id.index()]);
        let mut tint = |[r, g, b, alpha]: [N; 4]| {
            finish.color = finish.color.times(Vec3::new(r, g, b));
            finish.coverage = finish.coverage * alpha;
        };
        if let Some(mesh) = mesh.filter(|mesh| !mesh.colors.is_empty()) {
            let color = |vertex: usize| mesh.colors[vertex].map(f64::from);
            tint(interpolate(mesh, hit, color).map(share));
        }
        let color = |[r, g, b, alpha]: [u8; 4]| {
            let [r, g, b] = [r, g, b].map(|byte| self.curve.decode(byte));
            [r, g, b, self.linear[usize::from(alpha)]]
        };
        let data = |texel: [u8; 4]| texel.map(|byte| self.linear[usize::from(byte)]);
        if let Some(texture) = &material.base_color_texture {
            tint(self.read(texture, mesh, hit, color));
        }
        if let Some(texture) = &material.metallic_roughness_texture {
            let [_, roughness, metallic, _] = self.read(texture, mesh, hit, data);
            finish.roughness = finish.roughness * roughness;
            finish.metallic = finish.metallic * metallic;
        }
        if let Some(texture) = &material.transmission_texture {
            finish.transmission = finish.transmission * self.read(texture, mesh, hit, data)[0];
        }
        if let Some(texture) = &material.emissive_texture {
            let [r, g, b, _] = self.read(texture, mesh, hit, color);
            finish.emission = finish.emission.times(Vec3::new(r, g, b));
        }
        finish.coverage = match material.alpha_mode {
            AlphaMode::Blend => finish.coverage,
            AlphaMode::Mask { cutoff } if finish.coverage < N::from_f64(cutoff) => N::ZERO,
            AlphaMode::Mask { .. } | AlphaMode::Opaque => N::ONE,
        };
        finish
    }

    #[inline]
    fn material(&self, contact: &Contact<N>) -> (MaterialId, Option<&'a Mesh>) {
        let shape = &self.model[self.instances[contact.inst_id.0 as usize].shape];
        (shape.material(contact.prim_id.0), shape.as_mesh())
    }

    fn read(
        &self,
        Texture { image, mapping }: &Texture,
        mesh: Option<&Mesh>,
        hit: &Hit<'_, N>,
        decode: impl Fn([u8; 4]) -> [N; 4],
    ) -> [N; 4] {
        let map = |[u, v]: [f64; 2]| mapping.transform.map(|[a, b, c]| a * u + b * v + c);
        let place = match mesh.and_then(|m| Some((m, m.uv_sets.get(mapping.uv_set as usize)?))) {
            Some((mesh, uvs)) => interpolate(mesh, hit, |vertex| map(uvs[vertex])),
            None => map([0.0; 2]).map(N::from_f64),
        };
        sample(&self.model[*image], mapping, place, decode)
    }
}

fn is_clear(material: &Material) -> bool {
    material.transmission > 0.0 || material.alpha_mode != AlphaMode::Opaque
}

/// Solid glass needs its back faces, whatever its file says.
fn is_one_sided(material: &Material) -> bool {
    !material.double_sided && material.walls == Walls::Thin
}

/// `a + (b − a)·u + (c − a)·v` over the corners' values, which keeps a constant exactly.
#[inline]
fn interpolate<N: Number, const K: usize>(
    mesh: &Mesh,
    hit: &Hit<'_, N>,
    value: impl Fn(usize) -> [f64; K],
) -> [N; K] {
    let corners = mesh.triangles[hit.prim_id.0 as usize];
    let [a, b, c] = corners.map(|vertex| value(vertex as usize).map(N::from_f64));
    let [u, v] = hit.barycentric();
    array::from_fn(|k| a[k] + (b[k] - a[k]) * u + (c[k] - a[k]) * v)
}
