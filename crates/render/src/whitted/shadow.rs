//! Shadow rays, and the light that gets past what they meet.

use lantern_math::{Number, Vec3};
use lantern_model::Walls;
use lantern_trace::{Hit, Ray, Scene};

use super::departure::Departure;
use super::scatter::{Incidence, pane_reflectance};
use crate::finish::Finishes;
use crate::lamp::Beam;
use crate::optics::schlick;

/// Light that pixels get if their shadow rays are clear.
#[derive(Default)]
pub(super) struct Shadows<N> {
    rays: Vec<Ray<N>>,
    stakes: Vec<(u32, Vec3<N>)>,
}

impl<N: Number> Shadows<N> {
    #[inline]
    pub fn push(&mut self, ray: Ray<N>, pixel: u32, light: Vec3<N>) {
        self.rays.push(ray);
        self.stakes.push((pixel, light));
    }

    /// Traces the rays, adds the light that arrives to `colors`, and says how many there were.
    pub fn settle(
        &mut self,
        scene: &Scene<N>,
        finishes: &Finishes<N>,
        colors: &mut [Vec3<N>],
    ) -> u64 {
        let count = self.rays.len() as u64;
        let mut add = |pixel: u32, light| colors[pixel as usize] = colors[pixel as usize] + light;
        if finishes.has_clear {
            let nearest = self.rays.iter().zip(scene.cast_batch(&self.rays));
            for ((pixel, light), (ray, contact)) in self.stakes.drain(..).zip(nearest) {
                match contact {
                    None => add(pixel, light),
                    Some(contact) if finishes.is_clear(&contact) => {
                        add(pixel, filter(light, ray, scene, finishes));
                    }
                    Some(_) => {}
                }
            }
        } else {
            let outcomes = self.stakes.drain(..).zip(scene.occluded_batch(&self.rays));
            outcomes
                .filter(|(_, is_dark)| !is_dark)
                .for_each(|((pixel, light), _)| add(pixel, light));
        }
        self.rays.clear();
        count
    }
}

/// The ray from a hit to a lamp.
///
/// A smooth surface can face a lamp that its flat facet does not. The ray then starts under the
/// facet, and the place where it comes out of the same instance is no obstacle.
#[inline]
pub(super) fn shadow_ray<N: Number>(
    scene: &Scene<N>,
    hit: &Hit<'_, N>,
    incidence: &Incidence<N>,
    departure: &mut Departure<N>,
    beam: &Beam<N>,
) -> Ray<N> {
    let mut ray = Ray { t_max: beam.distance, ..departure.ray(hit, beam.direction) };
    if beam.direction.dot(incidence.facing) <= N::ZERO
        && let Some(next) = scene.cast(&ray)
        && next.inst_id == hit.inst_id
        && next.front_face != hit.front_face
    {
        ray.t_min = next.t;
    }
    ray
}

/// What is left of `light` after every surface along a straight ray.
///
/// Solid glass would bend the ray, most of all near its outline. Each of its faces therefore passes
/// only the cosine of incidence, which gives its shadow a dark rim and a bright middle.
fn filter<N: Number>(
    mut light: Vec3<N>,
    ray: &Ray<N>,
    scene: &Scene<N>,
    finishes: &Finishes<N>,
) -> Vec3<N> {
    let mut entry = N::ZERO;
    scene.occluded_where(ray, |hit| {
        let finish = finishes.at(hit);
        let glass =
            (N::ONE - finish.reflectivity) * (N::ONE - finish.metallic) * finish.transmission;
        let mut passed = Vec3::ZERO;
        if glass > N::ZERO {
            let cosine = Incidence::new(ray.direction, hit).cosine();
            let share = match finish.walls {
                Walls::Thin => N::ONE - pane_reflectance(finish.head_on, cosine),
                Walls::Solid => (N::ONE - schlick(finish.head_on, cosine)) * cosine,
            };
            passed = finish.color * (glass * share);
            if finish.walls == Walls::Solid {
                if !hit.front_face {
                    passed = finish.medium.attenuate(passed, hit.t - entry);
                }
                entry = hit.t;
            }
        }
        light = light.times(Vec3::splat(N::ONE - finish.coverage) + passed * finish.coverage);
        light == Vec3::ZERO
    });
    light
}
