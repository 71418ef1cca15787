//! Every way to put a question to the kernel, held against one set of answers.

use std::fmt::Debug;

use lantern_math::{Number, Transform};
use lantern_trace::{Batching, CastsAt, Contact, Hit, Ray, Scene, SimdLevel, Splits, Tuning};

use crate::effort::effort;
use crate::formats::{Formats, convert, narrow_ray, typed};
use crate::generate::dice::Dice;
use crate::generate::meshes::flipped;
use crate::oracle::{Answer, placement};
use crate::threads::Threads;
use crate::world::{Instance, Shape, World};

/// Rays, and what every query must say about each.
pub struct Trial<'a> {
    pub label: &'a str,
    pub formats: Formats,
    pub world: &'a World,
    pub rays: &'a [Ray<f64>],
    pub answers: &'a [Answer],
}

impl Trial<'_> {
    /// Asks everything of the world and of its flattened copy.
    pub fn run(&self) {
        typed!(self.formats, with_tunings(self, effort(1, 3, 6)));
        if let Some(world) = &flattened(self.world) {
            let label = &format!("{}, flattened", self.label);
            typed!(self.formats, with_tunings(&Trial { label, world, ..*self }, effort(1, 1, 2)));
        }
    }

    fn describe(&self, contact: &Contact<f64>) -> String {
        let instance = self.world.instances[contact.inst_id.0 as usize];
        let primitive = self.world.shapes[instance.shape].describe(contact.prim_id.0 as usize);
        format!("\n{contact:?} on {primitive} of {instance:?}")
    }
}

/// Each mesh instance as a mesh of its own in world space, or `None` if that changes nothing. An
/// open mesh that its transform closes up has other crossings, and stays as it is.
fn flattened(world: &World) -> Option<World> {
    let mut flat = world.clone();
    for Instance { shape, transform, .. } in &mut flat.instances {
        let Shape::Mesh(local) = &world.shapes[*shape] else { continue };
        let mut placed = placement::triangles(world.format, transform, local)?;
        if placement::is_mirror(transform) {
            placed = placed.into_iter().map(flipped).collect();
        }
        if *transform != Transform::IDENTITY
            && placement::is_closed(&placed) == placement::is_closed(local)
        {
            (*shape, *transform) = (flat.shapes.len(), Transform::IDENTITY);
            flat.shapes.push(Shape::Mesh(placed));
        }
    }
    (flat.shapes.len() > world.shapes.len()).then_some(flat)
}

/// Each SIMD level gets `builds` scenes. The trial decides where the other choices start, so the
/// many trials of a test go through all their combinations.
fn with_tunings<N: Number, R: CastsAt<N>>(trial: &Trial, builds: usize) {
    let rays: &Vec<Ray<R>> = &trial.rays.iter().map(narrow_ray).collect();
    let dice =
        &mut Dice::named(&format!("{} {:?} {:?}", trial.label, trial.formats, trial.rays.first()));
    let batchings = [Batching::Packets, Batching::Stream, Batching::Adaptive];
    let mut turn = dice.index(6);
    let levels = SimdLevel::available();
    let for_filters = dice.index(levels.len());
    for (level, simd) in levels.into_iter().enumerate() {
        for build in 0..builds {
            turn += 1;
            let splits = [Splits::Spatial, Splits::Object][turn % 2];
            let tuning = Tuning { simd, splits, batching: batchings[turn % 3] };
            let threads = dice.pick(&[Threads::One, Threads::Three]);
            threads.run(&|| {
                let scene = trial.world.build::<N>(tuning);
                let path = Path { trial, tuning, threads, scene, rays };
                path.batches();
                if build == level % builds {
                    path.single_rays();
                }
                if build == 0 && level == for_filters {
                    path.exits();
                    path.filtered();
                }
            });
        }
    }
}

struct Path<'a, N, R> {
    trial: &'a Trial<'a>,
    tuning: Tuning,
    threads: Threads,
    scene: Scene<N>,
    rays: &'a [Ray<R>],
}

/// An arbitrary filter, which depends on the ray too.
fn is_wanted<R>(ray: usize, contact: &Contact<R>) -> bool {
    (ray as u32 + contact.prim_id.0 + contact.inst_id.0 + u32::from(contact.front_face))
        .is_multiple_of(3)
}

impl<N: Number, R: CastsAt<N>> Path<'_, N, R> {
    fn expect<T: PartialEq + Debug>(
        &self,
        query: &str,
        found: impl IntoIterator<Item = T>,
        expected: impl Fn(usize, &Answer) -> T,
    ) {
        let Self { trial, tuning, threads, .. } = self;
        let found: Vec<T> = found.into_iter().collect();
        assert_eq!(found.len(), trial.rays.len(), "{query}");
        for (index, (found, answer)) in found.into_iter().zip(trial.answers).enumerate() {
            assert_eq!(
                found,
                expected(index, answer),
                "{query}: {}, {:?}, {tuning:?}, {threads:?}\nray {index}: {:?}{}",
                trial.label,
                trial.formats,
                trial.rays[index],
                answer.hits.iter().take(4).map(|(hit, _)| trial.describe(hit)).collect::<String>(),
            );
        }
    }

    fn single_rays(&self) {
        let Self { scene, rays, .. } = self;
        let nearest = rays.iter().map(|ray| scene.cast(ray).map(|hit| convert(hit.contact())));
        self.expect("cast", nearest, |_, answer| answer.nearest());
        let occluded = rays.iter().map(|ray| scene.occluded(ray));
        self.expect("occluded", occluded, |_, answer| !answer.hits.is_empty());
        let crossings =
            rays.iter().map(|ray| scene.crossings(ray).into_iter().map(convert).collect());
        self.expect("crossings", crossings, |_, answer| answer.crossings.clone());
    }

    fn batches(&self) {
        let Self { scene, rays, .. } = self;
        let nearest = scene.cast_batch(rays).into_iter().map(|contact| contact.map(convert));
        self.expect("cast_batch", nearest, |_, answer| answer.nearest());
        self.expect("occluded_batch", scene.occluded_batch(rays), |_, answer| {
            !answer.hits.is_empty()
        });

        let found = scene.crossings_batch(rays);
        assert!(found.is_sorted_by_key(|(ray, _)| ray), "crossings come ray by ray");
        let mut crossings = vec![Vec::new(); rays.len()];
        for (ray, contact) in found {
            crossings[ray].push(convert(contact));
        }
        self.expect("crossings_batch", crossings, |_, answer| answer.crossings.clone());
    }

    fn exits(&self) {
        let exits = self.rays.iter().zip(self.trial.answers).map(|(ray, answer)| {
            let exit =
                |(contact, _): &(Contact<f64>, _)| self.scene.hit(ray, convert(*contact)).t_exit();
            answer.hits.iter().take(3).map(|hit| exit(hit).map(R::to_f64)).collect::<Vec<_>>()
        });
        self.expect("t_exit", exits, |_, answer| {
            answer.hits.iter().take(3).map(|hit| hit.1).collect()
        });

        let exits = self.rays.iter().zip(self.trial.answers).map(|(ray, answer)| {
            let contacts: Vec<_> = answer.hits.iter().map(|hit| convert(hit.0)).collect();
            self.scene
                .exits(ray, &contacts)
                .into_iter()
                .map(|t| t.map(R::to_f64))
                .collect::<Vec<_>>()
        });
        self.expect("exits", exits, |_, answer| answer.hits.iter().map(|hit| hit.1).collect());
    }

    fn filtered(&self) {
        let Self { scene, rays, .. } = self;
        let hits = |answer: &Answer| answer.hits.iter().map(|hit| hit.0).collect::<Vec<_>>();
        let wanted =
            |ray, answer: &Answer| hits(answer).into_iter().find(|hit| is_wanted(ray, hit));
        let accept = |ray, hit: &Hit<'_, R>| is_wanted(ray, hit);

        let offered = rays.iter().map(|ray| {
            let mut offered = Vec::new();
            let refuse = |hit: &Hit<'_, R>| {
                offered.push(convert(hit.contact()));
                false
            };
            assert!(scene.cast_where(ray, refuse).is_none());
            offered
        });
        self.expect("the hits offered to a filter", offered, |_, answer| hits(answer));

        let cast = |(index, ray)| scene.cast_where(ray, |hit| accept(index, hit));
        let found = rays.iter().enumerate().map(|ray| cast(ray).map(|hit| convert(hit.contact())));
        self.expect("cast_where", found, wanted);
        let found = scene.cast_batch_where(rays, accept).into_iter().map(|hit| hit.map(convert));
        self.expect("cast_batch_where", found, wanted);

        let is_occluded = |ray, answer: &Answer| wanted(ray, answer).is_some();
        let occluded = |(index, ray)| scene.occluded_where(ray, |hit| accept(index, hit));
        self.expect("occluded_where", rays.iter().enumerate().map(occluded), is_occluded);
        self.expect("occluded_batch_where", scene.occluded_batch_where(rays, accept), is_occluded);
    }
}
