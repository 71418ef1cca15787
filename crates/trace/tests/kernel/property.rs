//! Holding the kernel against the oracle on many seeded worlds.

use lantern_trace::Ray;

use crate::effort::effort;
use crate::formats::Formats;
use crate::generate::dice::Dice;
use crate::generate::rays::{Aim, clipped, spoiled};
use crate::generate::worlds::targets;
use crate::oracle::{Answer, Oracle};
use crate::paths::Trial;
use crate::world::World;

/// How many rays of each kind a test has cast.
#[derive(Debug, Default)]
pub struct Tally {
    pub hits: usize,
    pub misses: usize,
    /// Rays with two hits at one true `t`.
    pub ties: usize,
    /// Rays with a hit that is no crossing.
    pub touches: usize,
}

impl Tally {
    fn count(&mut self, answer: &Answer) {
        self.hits += usize::from(!answer.hits.is_empty());
        self.misses += usize::from(answer.hits.is_empty());
        self.ties += usize::from(answer.has_tie);
        self.touches += usize::from(answer.crossings.len() < answer.hits.len());
    }

    pub fn assert_ties_and_touches(&self) {
        let rays = self.hits + self.misses;
        assert!(self.ties * 100 > rays && self.touches * 100 > rays, "too tame: {self:?}");
    }
}

/// Calls `test` with a label and dice, `rounds` times for each pair of formats. The seeds follow
/// from `name`.
pub fn for_seeds(name: &str, rounds: usize, mut test: impl FnMut(&str, &mut Dice, Formats)) {
    for (number, formats) in (0..rounds).flat_map(|_| Formats::ALL).enumerate() {
        let label = format!("{name} {number}");
        test(&label, &mut Dice::named(&label), formats);
    }
}

/// Rays with nothing in common.
pub fn scattered(dice: &mut Dice, aim: &Aim) -> Vec<Ray<f64>> {
    (0..effort(24, 90, 150)).map(|_| aim.ray(dice)).collect()
}

/// Scattered rays for large scenes, without those that no filter could help with.
pub fn nearby(dice: &mut Dice, aim: &Aim) -> Vec<Ray<f64>> {
    scattered(dice, aim).into_iter().filter(|ray| aim.is_moderate(ray)).collect()
}

/// An image whose width is odd.
pub fn image(dice: &mut Dice, aim: &Aim) -> Vec<Ray<f64>> {
    let width = dice.pick(&[9, 13, 17, 31, 67]);
    aim.image(dice, width, effort(80, 300, 1200) as i32 / width)
}

/// Checks every path on `rounds` worlds in each pair of formats, and that the rays both hit and
/// miss. Some rays get a range that ends at a hit, and a few are spoiled.
pub fn agree(
    name: &str,
    rounds: usize,
    world: impl Fn(&mut Dice, Formats) -> World,
    rays: fn(&mut Dice, &Aim) -> Vec<Ray<f64>>,
) -> Tally {
    let mut tally = Tally::default();
    for_seeds(name, rounds, |label, dice, formats| {
        let world = &world(dice, formats);
        let (oracle, aim) = (Oracle::new(world), Aim::new(targets(dice, world), formats.ray));
        let mut rays = rays(dice, &aim);
        let is_varied = !dice.one_in(3);
        let mut answer = |ray: &mut Ray<f64>| {
            let answer = oracle.answer(ray, formats.ray);
            let distances: Vec<_> = answer.hits.iter().map(|(hit, _)| hit.t).collect();
            *ray = match dice.between(0, 39) {
                0 if is_varied => spoiled(dice, formats.ray, *ray),
                1..12 if is_varied && !distances.is_empty() => {
                    clipped(dice, formats.ray, *ray, &distances)
                }
                _ => return answer,
            };
            oracle.answer(ray, formats.ray)
        };
        let answers: &Vec<_> = &rays.iter_mut().map(&mut answer).collect();
        answers.iter().for_each(|answer| tally.count(answer));
        Trial { label, formats, world, rays: &rays, answers }.run();
    });
    assert!(
        tally.hits * 20 > tally.misses && tally.misses * 50 > tally.hits,
        "lopsided: {tally:?}"
    );
    println!("{name}: {tally:?}");
    tally
}
