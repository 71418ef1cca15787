//! The rays of a tile, followed one bounce at a time.

use std::mem;

use lantern_math::{Number, Vec3};
use lantern_model::Walls;
use lantern_trace::{Hit, Ray};

use super::departure::Departure;
use super::scatter::{Incidence, Scatter};
use super::shadow::{Shadows, shadow_ray};
use super::{RayCounts, Whitted};
use crate::lamp::Lamp;
use crate::medium::Medium;
use crate::optics::reflect;

/// A ray that would add less than this share of what it sees is not traced.
///
/// In each channel a ray's children together weigh no more than it does, so a sample has at most
/// 3 / `FAINTEST` rays at any depth, however much glass there is.
const FAINTEST: f64 = 1.0 / 256.0;

/// What a ray is traced for.
#[derive(Clone, Copy)]
struct Path<N> {
    /// Its place in the tile.
    pixel: u32,
    /// The share of what the ray sees that reaches the pixel.
    weight: Vec3<N>,
    /// The body that it runs through.
    medium: Medium<N>,
}

/// A point that lamps may light.
struct Receiver<'a, N> {
    hit: Hit<'a, N>,
    incidence: Incidence<N>,
    departure: Departure<N>,
    pixel: u32,
    diffuse: Vec3<N>,
    highlight: Vec3<N>,
    roughness: N,
}

/// One sample of each pixel of a tile. No pixel's arithmetic depends on another's.
pub(super) struct Wave<'a, N> {
    whitted: &'a Whitted<'a, N>,
    rays: Vec<Ray<N>>,
    paths: Vec<Path<N>>,
    bounces_left: u32,
    receivers: Vec<Receiver<'a, N>>,
    shadows: Shadows<N>,
    colors: Vec<Vec3<N>>,
    pub counts: RayCounts,
}

impl<'a, N: Number> Wave<'a, N> {
    pub fn new(whitted: &'a Whitted<'a, N>) -> Self {
        let (rays, paths, receivers, shadows, colors, counts) = Default::default();
        Self { whitted, rays, paths, bounces_left: 0, receivers, shadows, colors, counts }
    }

    /// The light that comes back along each camera ray.
    pub fn trace(&mut self, camera_rays: impl Iterator<Item = Ray<N>>) -> &[Vec3<N>] {
        let Whitted { scene, finishes, rig, depth, .. } = self.whitted;
        self.rays.extend(camera_rays);
        let path = |pixel| Path { pixel, weight: Vec3::splat(N::ONE), medium: Medium::AIR };
        self.paths.extend((0..self.rays.len() as u32).map(path));
        self.colors.clear();
        self.colors.resize(self.rays.len(), Vec3::ZERO);
        self.counts.camera += self.rays.len() as u64;

        for bounces_left in (0..=*depth).rev() {
            self.bounces_left = bounces_left;
            let (rays, paths) = (mem::take(&mut self.rays), mem::take(&mut self.paths));
            let culls = finishes.has_one_sided && bounces_left == *depth;
            let contacts = if culls || finishes.has_cut_outs {
                scene.cast_batch_where(&rays, |_, hit| {
                    !(culls && finishes.is_culled(hit)) && finishes.is_present(hit)
                })
            } else {
                scene.cast_batch(&rays)
            };
            for ((ray, path), contact) in rays.iter().zip(paths).zip(contacts) {
                match contact {
                    Some(contact) => self.shade(ray.direction, path, scene.hit(ray, contact)),
                    None => self.escape(ray, path),
                }
            }
            for lamp in &rig.lamps {
                self.illuminate(lamp);
            }
            self.receivers.clear();
            if self.rays.is_empty() {
                break;
            }
        }
        &self.colors
    }

    #[inline]
    fn add(&mut self, path: &Path<N>, light: Vec3<N>) {
        let color = &mut self.colors[path.pixel as usize];
        *color = *color + path.weight.times(light);
    }

    /// Shows the sky, and on it the shadow that the model casts on a floor.
    fn escape(&mut self, ray: &Ray<N>, path: Path<N>) {
        let rig = &self.whitted.rig;
        let mut sky = rig.sky_along(ray.direction);
        if let Some((shadow_ray, shade)) = rig.floor_shadow(ray) {
            self.shadows.push(shadow_ray, path.pixel, path.weight.times(sky * shade));
            sky = sky - sky * shade;
        }
        self.add(&path, sky);
    }

    fn shade(&mut self, direction: Vec3<N>, mut path: Path<N>, hit: Hit<'a, N>) {
        let (finish, rig) = (self.whitted.finishes.at(&hit), &self.whitted.rig);
        let is_solid = finish.walls == Walls::Solid;
        if is_solid && !hit.front_face {
            path.medium = finish.medium;
        }
        path.weight = path.medium.attenuate(path.weight, hit.t);
        let beyond = match (is_solid, hit.front_face) {
            (false, _) => path,
            (true, true) => Path { medium: finish.medium, ..path },
            (true, false) => Path { medium: Medium::AIR, ..path },
        };
        let part = |path: Path<N>, share| Path { weight: path.weight.times(share), ..path };
        let covered = Vec3::splat(finish.coverage);
        if finish.coverage < N::ONE {
            let uncovered = part(beyond, Vec3::splat(N::ONE) - covered);
            self.counts.transmission += self.follow(direction, uncovered, |d| hit.spawn(d));
        }
        let (path, beyond) = (part(path, covered), part(beyond, covered));
        if finish.is_unlit {
            return self.add(&path, finish.color);
        }

        let incidence = Incidence::new(direction, &hit);
        let mut departure =
            Departure::new(incidence.facing, self.whitted.finishes.is_triangle(&hit));
        let scatter = Scatter::new(&finish, &incidence, hit.front_face);
        let mut light = finish.emission + scatter.diffuse.times(rig.sky_light(incidence.normal));
        if scatter.blurred != Vec3::ZERO {
            let sharp = reflect(direction, incidence.normal);
            let blurred = sharp + (incidence.normal - sharp) * finish.roughness;
            light = light + scatter.blurred.times(rig.sky_along(blurred));
        }
        self.add(&path, light);
        if scatter.mirrored != Vec3::ZERO {
            let mirrored = part(path, scatter.mirrored);
            self.counts.reflection +=
                self.follow(incidence.reflected(), mirrored, |d| departure.ray(&hit, d));
        }
        if let Some((share, direction)) = scatter.transmitted {
            self.counts.transmission +=
                self.follow(direction, part(beyond, share), |d| hit.spawn(d));
        }
        let [diffuse, highlight] =
            [scatter.diffuse, scatter.highlight].map(|s| path.weight.times(s));
        let (pixel, roughness) = (path.pixel, finish.roughness);
        self.receivers.push(Receiver {
            hit,
            incidence,
            departure,
            pixel,
            diffuse,
            highlight,
            roughness,
        });
    }

    /// Adds a ray to the next bounce, and returns how many that was. One that is too deep or too
    /// faint to trace sees the sky.
    #[inline]
    fn follow(
        &mut self,
        direction: Vec3<N>,
        path: Path<N>,
        spawn: impl FnOnce(Vec3<N>) -> Ray<N>,
    ) -> u64 {
        if self.bounces_left == 0 || path.weight.max_abs() < N::from_f64(FAINTEST) {
            self.add(&path, self.whitted.rig.sky_along(direction));
            return 0;
        }
        self.rays.push(spawn(direction));
        self.paths.push(path);
        1
    }

    /// Lamps take turns, which keeps each batch of shadow rays coherent.
    fn illuminate(&mut self, lamp: &Lamp<N>) {
        let Whitted { scene, finishes, .. } = self.whitted;
        for receiver in &mut self.receivers {
            let Receiver { hit, incidence, departure, pixel, diffuse, highlight, roughness } =
                receiver;
            let beam = lamp.beam(hit.position());
            let cosine = beam.direction.dot(incidence.normal);
            if cosine <= N::ZERO {
                continue;
            }
            let mut response = *diffuse;
            if *highlight != Vec3::ZERO {
                response = response + *highlight * incidence.highlight(beam.direction, *roughness);
            }
            let light = response.times(beam.color * cosine);
            if light != Vec3::ZERO {
                self.shadows.push(
                    shadow_ray(scene, hit, incidence, departure, &beam),
                    *pixel,
                    light,
                );
            }
        }
        self.counts.shadow += self.shadows.settle(scene, finishes, &mut self.colors);
    }
}
