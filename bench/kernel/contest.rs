//! Lantern's batch call against the fastest way to use Embree on the same rays.

use std::cell::OnceCell;

use lantern_trace::{Ray, Scene};

use crate::embree::{Build, Call, Device, Instancing, Mode, Quality, Tree};
use crate::options::Options;
use crate::rays::{Query, RaySet, SIDE};
use crate::report::Field;
use crate::timing::{Runner, least, race};
use crate::world::World;

/// Embree's trees for one world, built when first needed.
pub struct Rival<'a> {
    device: &'a Device,
    world: &'a World,
    default: OnceCell<Vec<Tree<'a>>>,
    robust: OnceCell<Vec<Tree<'a>>>,
}

/// The speeds in Mrays/s.
pub struct Outcome {
    lantern: f64,
    embree: f64,
    robust: f64,
    variant: String,
    /// The share of rays on which Embree's fastest variant gives another answer.
    pub differing: f64,
}

impl Outcome {
    pub fn ratio(&self) -> f64 {
        self.lantern / self.embree
    }

    pub fn fields(self) -> [Field; 6] {
        [
            Field::number("lantern", self.lantern),
            Field::number("embree", self.embree),
            Field::ratio("ratio", self.ratio()),
            Field::number("robust", self.robust),
            Field::share("differing", self.differing),
            Field::text("embree_variant", self.variant),
        ]
    }
}

impl<'a> Rival<'a> {
    pub fn new(device: &'a Device, world: &'a World) -> Self {
        Self { device, world, default: OnceCell::new(), robust: OnceCell::new() }
    }

    /// Every build of this mode.
    pub fn trees(&self, mode: Mode) -> &[Tree<'a>] {
        let instancings: &[_] = match self.world {
            World::Flat(_) => &[Instancing::Array],
            World::Instanced { .. } => &[Instancing::Array, Instancing::Separate],
        };
        let builds = instancings.iter().flat_map(|&instancing| {
            [Quality::Medium, Quality::High].map(|quality| Build { mode, quality, instancing })
        });
        let trees = if mode == Mode::Robust { &self.robust } else { &self.default };
        trees
            .get_or_init(|| builds.map(|build| Tree::new(self.device, self.world, build)).collect())
    }

    /// Hits agree if their `t` is within `tolerance`.
    pub fn contest(
        &self,
        scene: &Scene<f32>,
        set: &RaySet,
        tolerance: f64,
        options: &Options,
    ) -> Outcome {
        let orders = Order::all(set);
        let finalists = self.trial(Mode::Default, &orders, set.query, options.finalists);
        let robust = self.trial(Mode::Robust, &orders, set.query, options.finalists.div_ceil(2));

        let mut runners: Vec<Runner> = vec![set.batch(scene)];
        runners.extend(finalists.iter().chain(&robust).map(|v| v.runner(&v.order.rays, set.query)));
        let times = race(options.runs, &mut runners);
        let (default_times, robust_times) = times[1..].split_at(finalists.len());
        let (winner, best) = least(default_times);
        let Variant { tree, call, order } = finalists[winner];

        let expected = set.distances(scene);
        let answers = tree.answers(&order.rays, set.query, call);
        let agree = |a: f32, b: f32| a == b || f64::from((a - b).abs()) <= tolerance;
        let pairs = answers.iter().zip(&order.indices);
        let differing = pairs.filter(|&(found, &index)| !agree(found.t, expected[index])).count();
        Outcome {
            lantern: set.rate(times[0]),
            embree: set.rate(best),
            robust: set.rate(least(robust_times).1),
            variant: format!("{}, {call}, {}", tree.build, order.name),
            differing: differing as f64 / expected.len() as f64,
        }
    }

    /// The `keep` variants that are fastest on a sample of the rays, after two rounds.
    fn trial<'b>(
        &'b self,
        mode: Mode,
        orders: &'b [Order],
        query: Query,
        keep: u32,
    ) -> Vec<Variant<'b>> {
        let mut variants = Vec::new();
        for tree in self.trees(mode) {
            for order in orders {
                variants.extend(Call::all().map(|call| Variant { tree, call, order }));
            }
        }
        let keep = keep as usize;
        for (runs, keep) in [(1, keep.max(variants.len() / 4)), (2, keep)] {
            let mut runners: Vec<_> =
                variants.iter().map(|v| v.runner(&v.order.sample, query)).collect();
            let mut ranked: Vec<_> = race(runs, &mut runners).into_iter().zip(variants).collect();
            ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
            variants = ranked.into_iter().take(keep).map(|(_, variant)| variant).collect();
        }
        variants
    }
}

#[derive(Clone, Copy)]
struct Variant<'a> {
    tree: &'a Tree<'a>,
    call: Call,
    order: &'a Order,
}

impl<'a> Variant<'a> {
    fn runner(self, rays: &'a [Ray<f32>], query: Query) -> Runner<'a> {
        Box::new(move || self.tree.cast(rays, query, self.call, |_| ()))
    }
}

/// A set's rays, rearranged.
struct Order {
    name: &'static str,
    /// Where each ray is in the set.
    indices: Vec<usize>,
    rays: Vec<Ray<f32>>,
    /// A sixteenth of the rays, the same in every order: bands of 8 rows.
    sample: Vec<Ray<f32>>,
}

impl Order {
    fn all(set: &RaySet) -> Vec<Self> {
        let mut indices: Vec<usize> = (0..set.rays.len()).collect();
        let Some(pixels) = &set.pixels else {
            return vec![Self::new("as given", set, indices)];
        };
        let rows = Self::new("rows", set, indices.clone());
        // Along the Z curve, packets of 4, 8 and 16 are tiles of 2×2, 4×2 and 4×4 pixels.
        let spread = |at: u32| (0..16).map(|bit| (at >> bit & 1) << (2 * bit)).sum::<u32>();
        indices
            .sort_by_cached_key(|&index| spread(pixels[index][0]) | spread(pixels[index][1]) << 1);
        vec![rows, Self::new("tiles", set, indices)]
    }

    fn new(name: &'static str, set: &RaySet, indices: Vec<usize>) -> Self {
        let row =
            |index: usize| set.pixels.as_ref().map_or(index as u32 / SIDE, |all| all[index][1]);
        let sampled = indices.iter().filter(|&&index| (row(index) / 8).is_multiple_of(16));
        let sample = sampled.map(|&index| set.rays[index]).collect();
        Self { name, rays: indices.iter().map(|&index| set.rays[index]).collect(), indices, sample }
    }
}
