//! How a surface divides the light along a ray.

use lantern_math::{Number, Vec3};
use lantern_model::Walls;
use lantern_trace::Hit;

use crate::finish::{Finish, share};
use crate::optics::{index_ratio, pow5, reflect, refract, schlick};

/// The roughness at which none of a reflection is sharp.
const FULLY_BLURRED: f64 = 1.0 / 3.0;
/// The share of the roughest metal that scatters as a matt surface does.
const MOST_MATT: f64 = 0.5;
/// The roughness below which highlights stop shrinking: a light without size would vanish.
const SHARPEST_HIGHLIGHT: f64 = 0.16;

/// A ray's meeting with a surface. Both normals point to the side that the ray came from.
#[derive(Clone, Copy)]
pub(super) struct Incidence<N> {
    pub direction: Vec3<N>,
    /// The geometric normal, which alone decides sides.
    pub facing: Vec3<N>,
    /// The shading normal.
    pub normal: Vec3<N>,
}

/// The shares in which a surface passes light back along a ray, by where the light comes from.
pub(super) struct Scatter<N> {
    /// From everywhere alike.
    pub diffuse: Vec3<N>,
    /// From lamps near the mirror direction.
    pub highlight: Vec3<N>,
    /// From the sky near the mirror direction.
    pub blurred: Vec3<N>,
    /// From the mirror direction.
    pub mirrored: Vec3<N>,
    /// From the other side, with the direction to follow.
    pub transmitted: Option<(Vec3<N>, Vec3<N>)>,
}

impl<N: Number> Incidence<N> {
    #[inline]
    pub fn new(direction: Vec3<N>, hit: &Hit<'_, N>) -> Self {
        let facing = if hit.front_face { hit.normal_geom() } else { -hit.normal_geom() };
        let normal = hit.normal_shade();
        Self {
            direction,
            facing,
            normal: if normal.dot(facing) < N::ZERO { -normal } else { normal },
        }
    }

    /// The cosine of the angle of incidence.
    #[inline]
    pub fn cosine(&self) -> N {
        share(-self.direction.dot(self.normal))
    }

    /// The mirror direction. Where the shading normal would send it under the surface, the
    /// geometric normal takes over.
    #[inline]
    pub fn reflected(&self) -> Vec3<N> {
        let shaded = reflect(self.direction, self.normal);
        let is_above = shaded.dot(self.facing) > N::ZERO;
        if is_above { shaded } else { reflect(self.direction, self.facing) }.normalize()
    }

    /// The share that glass reflects, and where the rest goes, if anywhere.
    fn cross(&self, finish: &Finish<N>, is_entering: bool) -> (N, Option<Vec3<N>>) {
        if finish.walls == Walls::Thin {
            return (pane_reflectance(finish.head_on, self.cosine()), Some(self.direction));
        }
        let eta = index_ratio(finish.ior, is_entering);
        let through = |normal: Vec3<N>| {
            let Some(refracted) = refract(self.direction, normal, eta) else {
                return (N::ONE, None);
            };
            let in_air = if is_entering { self.direction } else { refracted };
            (schlick(finish.head_on, share(-in_air.dot(normal))), Some(refracted.normalize()))
        };
        let shaded = through(self.normal);
        let turns_back = shaded.1.is_some_and(|refracted| refracted.dot(self.facing) >= N::ZERO);
        if turns_back || self.cosine() == N::ZERO { through(self.facing) } else { shaded }
    }

    /// How bright the highlight of a lamp is: π/4 times the GGX distribution at the half vector.
    #[inline]
    pub fn highlight(&self, to_lamp: Vec3<N>, roughness: N) -> N {
        let roughness = roughness.greater(N::from_f64(SHARPEST_HIGHLIGHT));
        let width = roughness * roughness;
        let cosine = share((to_lamp - self.direction).normalize().dot(self.normal));
        let root = width / (N::ONE - cosine * cosine + (cosine * width) * (cosine * width));
        root * root * N::from_f64(0.25)
    }
}

/// What both faces of a thin pane reflect, with all bounces between them: `2F / (1 + F)`.
pub(super) fn pane_reflectance<N: Number>(head_on: N, cosine: N) -> N {
    let face = schlick(head_on, cosine);
    (face + face) / (N::ONE + face)
}

impl<N: Number> Scatter<N> {
    /// Under its mirror coat a surface is part metal, part glass and part matt.
    #[inline]
    pub fn new(finish: &Finish<N>, incidence: &Incidence<N>, is_entering: bool) -> Self {
        let uncoated = N::ONE - finish.reflectivity;
        let metal = uncoated * finish.metallic;
        let glass = (uncoated - metal) * finish.transmission;
        let metal = metal - metal * (finish.roughness * finish.roughness) * N::from_f64(MOST_MATT);
        let matt = uncoated - metal - glass;

        let sheen = finish.color * metal + Vec3::splat(matt * finish.head_on);
        let sharp = share(N::ONE - finish.roughness * N::from_f64(1.0 / FULLY_BLURRED));
        let mut scatter = Self {
            diffuse: finish.color * (matt - matt * finish.head_on),
            highlight: sheen,
            blurred: sheen * (N::ONE - sharp),
            mirrored: Vec3::splat(finish.reflectivity),
            transmitted: None,
        };
        if sharp > N::ZERO {
            let grazing = pow5(N::ONE - incidence.cosine());
            let fresnel = sheen + (Vec3::splat(metal + matt) - sheen) * grazing;
            scatter.mirrored = scatter.mirrored + fresnel * sharp;
        }
        if glass > N::ZERO {
            let (reflectance, beyond) = incidence.cross(finish, is_entering);
            let reflected = glass * reflectance;
            scatter.mirrored = scatter.mirrored + Vec3::splat(reflected);
            scatter.transmitted = beyond.map(|beyond| (finish.color * (glass - reflected), beyond));
            if is_entering || finish.walls == Walls::Thin {
                scatter.highlight = sheen + Vec3::splat(glass * finish.head_on);
            }
        }
        scatter
    }
}
