//! The rays that both tracers get, and Lantern's way of casting them.

use clap::ValueEnum;
use lantern_math::{Number, SplitMix64, Vec3};
use lantern_trace::{Hit, Ray, Scene};

use crate::timing::{Runner, seconds};
use crate::world::{View, unit_vector};

/// The width and height of the image.
pub const SIDE: u32 = 1024;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// One ray for each of 1024² pixels
    Camera,
    /// The first diffuse bounce, in pixel order
    Bounce,
    /// Diffuse bounces 1 to 3, in random order
    Shuffled,
    /// From each camera hit that faces the area light to a random point on it
    Shadow,
}

/// What is asked about a ray.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Nearest,
    Occluded,
}

#[derive(Clone)]
pub struct RaySet<R = f32> {
    pub query: Query,
    pub rays: Vec<Ray<R>>,
    /// Each ray's column and row, if the rays are in the order of an image.
    pub pixels: Option<Vec<[u32; 2]>>,
}

impl RaySet {
    pub fn camera(view: &View) -> Self {
        Self::image(SIDE, |pixel| {
            let [x, y] = pixel.map(|at| (2.0 * f64::from(at) + 1.0) / f64::from(SIDE) - 1.0);
            Ray::new(Vec3::from_f64(view.eye), Vec3::from_f64(view.direction(x, -y)))
        })
    }

    /// A ray for each pixel of a square, row by row.
    pub fn image(side: u32, ray: impl Fn([u32; 2]) -> Ray<f32>) -> Self {
        let pixels: Vec<_> = (0..side * side).map(|index| [index % side, index / side]).collect();
        let rays = pixels.iter().copied().map(ray).collect();
        Self { query: Query::Nearest, rays, pixels: Some(pixels) }
    }

    /// Secondary rays start `offset` above their surface.
    pub fn new(kind: Kind, scene: &Scene<f32>, view: &View, offset: f64) -> Self {
        let lift =
            |hit: &Hit<'_, f32>, normal: Vec3<f64>| hit.position().to_f64() + normal * offset;
        let leave = |hit: &Hit<'_, f32>, normal, direction| {
            Ray::new(Vec3::from_f64(lift(hit, normal)), direction)
        };
        let mut random = SplitMix64::new(1);
        let camera = Self::camera(view);
        match kind {
            Kind::Camera => camera,
            Kind::Bounce => camera.bounce(scene, 1, leave),
            Kind::Shuffled => {
                let (mut last, mut rays) = (camera, Vec::new());
                for depth in 1..=3 {
                    last = last.bounce(scene, depth, leave);
                    rays.extend_from_slice(&last.rays);
                }
                for end in (1..rays.len()).rev() {
                    rays.swap(end, random.below(end as u32 + 1) as usize);
                }
                rays.truncate((SIDE * SIDE) as usize);
                Self { query: Query::Nearest, rays, pixels: None }
            }
            Kind::Shadow => camera.follow(scene, Query::Occluded, |hit, normal| {
                let origin = lift(hit, normal);
                let direction = view.light.sample(&mut random) - origin;
                let ray = Ray::new(Vec3::from_f64(origin), Vec3::from_f64(direction));
                (direction.dot(normal) > 0.0).then(|| ray.with_range(0.0, 1.0))
            }),
        }
    }

    /// A cosine-weighted bounce from each hit. `leave` gets the hit, its normal and the direction.
    pub fn bounce(
        &self,
        scene: &Scene<f32>,
        seed: u64,
        leave: impl Fn(&Hit<'_, f32>, Vec3<f64>, Vec3<f32>) -> Ray<f32>,
    ) -> Self {
        let mut random = SplitMix64::new(seed);
        self.follow(scene, Query::Nearest, |hit, normal| {
            let direction = (normal + unit_vector(&mut random)).normalize();
            Some(leave(hit, normal, Vec3::from_f64(direction)))
        })
    }

    /// The rays that `next` makes of each hit and its normal on the side that was hit.
    fn follow(
        &self,
        scene: &Scene<f32>,
        query: Query,
        mut next: impl FnMut(&Hit<'_, f32>, Vec3<f64>) -> Option<Ray<f32>>,
    ) -> Self {
        let contacts = scene.cast_batch(&self.rays).into_iter().enumerate();
        let followed = contacts.filter_map(|(index, contact)| {
            let hit = scene.hit(&self.rays[index], contact?);
            let normal = hit.normal_geom().to_f64();
            Some((index, next(&hit, if hit.front_face { normal } else { -normal })?))
        });
        let (kept, rays): (Vec<usize>, _) = followed.unzip();
        let pixels = self.pixels.as_ref().map(|all| kept.iter().map(|&index| all[index]).collect());
        Self { query, rays, pixels }
    }
}

impl<R: Number> RaySet<R> {
    /// Millions of rays a second.
    pub fn rate(&self, seconds: f64) -> f64 {
        self.rays.len() as f64 / seconds / 1e6
    }

    /// Each ray's `t`: infinity for a miss, and 0 for an occluded ray.
    pub fn distances(&self, scene: &Scene<R>) -> Vec<f32> {
        let found: Vec<Option<f32>> = match self.query {
            Query::Nearest => {
                let contacts = scene.cast_batch(&self.rays).into_iter();
                contacts.map(|contact| Some(contact?.t.to_f64() as f32)).collect()
            }
            Query::Occluded => {
                scene.occluded_batch(&self.rays).into_iter().map(|is| is.then_some(0.0)).collect()
            }
        };
        found.into_iter().map(|t| t.unwrap_or(f32::INFINITY)).collect()
    }

    /// Times one batch call.
    pub fn batch<'a>(&'a self, scene: &'a Scene<R>) -> Box<dyn FnMut() -> f64 + Send + 'a> {
        match self.query {
            Query::Nearest => self.timed(None, |rays, out| scene.cast_batch_into(rays, out)),
            Query::Occluded => self.timed(true, |rays, out| scene.occluded_batch_into(rays, out)),
        }
    }

    /// Times a call for each ray.
    pub fn one_by_one<'a>(&'a self, scene: &'a Scene<R>) -> Runner<'a> {
        fn each<R, T>(query: impl Fn(&Ray<R>) -> T) -> impl Fn(&[Ray<R>], &mut [T]) {
            move |rays, answers| rays.iter().zip(answers).for_each(|(ray, out)| *out = query(ray))
        }
        match self.query {
            Query::Nearest => self.timed(None, each(|ray| Some(scene.cast::<R>(ray)?.contact()))),
            Query::Occluded => self.timed(true, each(|ray| scene.occluded::<R>(ray))),
        }
    }

    fn timed<'a, T: Clone + Send + 'a>(
        &'a self,
        blank: T,
        work: impl Fn(&[Ray<R>], &mut [T]) + Send + 'a,
    ) -> Box<dyn FnMut() -> f64 + Send + 'a> {
        let mut answers = vec![blank; self.rays.len()];
        Box::new(move || seconds(|| work(&self.rays, std::hint::black_box(&mut answers))))
    }
}

/// The share of distances that are hits.
pub fn hit_share(distances: &[f32]) -> f64 {
    distances.iter().filter(|t| t.is_finite()).count() as f64 / distances.len() as f64
}
