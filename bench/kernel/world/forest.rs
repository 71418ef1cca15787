//! A million trees, in metres.

use std::f64::consts::TAU;

use lantern_math::{SplitMix64, Transform, Vec3};

use super::view::{Light, View};
use super::{Triangles, World, between, lattice, unit_vector, upright_rotation};

const SPECIES: u32 = 20;
const TREES_A_SIDE: u32 = 1000;
/// A little less than the width of a crown, so that neighbours overlap.
const SPACING: f64 = 5.0;
/// How often a trunk forks before its twigs bear leaves.
const FORKS: u32 = 3;
const BRANCH_SIDES: u32 = 5;

pub fn forest() -> (World, View) {
    let mut random = SplitMix64::new(20);
    let prototypes = (0..SPECIES).map(|_| tree(&mut random)).collect();
    let plant = |index: u32| {
        let [x, z] = [index % TREES_A_SIDE, index / TREES_A_SIDE].map(|cell| {
            (f64::from(cell) + random.next_f64() - f64::from(TREES_A_SIDE / 2)) * SPACING
        });
        let hills = 15.0 * libm::sin(x / 130.0) * libm::cos(z / 170.0);
        let transform = Transform::translate(Vec3::new(x, hills, z))
            * upright_rotation(&mut random, 0.04)
            * Transform::scale(Vec3::splat(between(&mut random, 0.7, 1.3)));
        (random.below(SPECIES), transform.map(|value| value as f32))
    };
    let instances = (0..TREES_A_SIDE * TREES_A_SIDE).map(plant).collect();
    let sun = Light { center: Vec3::new(2500.0, 4000.0, 1500.0), half_side: 100.0 };
    let view = View::new(Vec3::new(-600.0, 90.0, 900.0), Vec3::new(-480.0, 0.0, 720.0), 0.4, sun);
    (World::Instanced { prototypes, instances }, view)
}

fn tree(random: &mut SplitMix64) -> Triangles {
    let (spread, leaves) = (between(random, 0.6, 1.1), 14 + random.below(14));
    let trunk = Vec3::new(0.0, between(random, 3.0, 4.5), 0.0);
    let mut tree = Tree { mesh: Triangles::default(), random, spread, leaves };
    tree.branch(Vec3::ZERO, trunk, 0.2, FORKS);
    tree.mesh
}

struct Tree<'a> {
    mesh: Triangles,
    random: &'a mut SplitMix64,
    /// How far a branch strays from its parent's direction.
    spread: f64,
    /// The leaves on a twig.
    leaves: u32,
}

impl Tree<'_> {
    fn branch(&mut self, base: Vec3<f64>, along: Vec3<f64>, radius: f64, forks: u32) {
        let (tip, tip_radius) = (base + along, 0.55 * radius);
        let across = self.across(along);
        let ring = |center: Vec3<f64>, radius: f64| {
            (0..=BRANCH_SIDES).map(move |side| {
                let (sin, cos) =
                    libm::sincos(TAU * f64::from(side % BRANCH_SIDES) / f64::from(BRANCH_SIDES));
                center + (across * cos + along.normalize().cross(across) * sin) * radius
            })
        };
        self.mesh
            .append(ring(tip, tip_radius).chain(ring(base, radius)), lattice(BRANCH_SIDES + 1, 2));
        if forks == 0 {
            return (0..self.leaves).for_each(|_| self.leaf(tip));
        }
        for _ in 0..4 {
            let direction = (along.normalize() + self.across(along) * self.spread).normalize();
            let length = along.length() * between(self.random, 0.5, 0.7);
            self.branch(tip, direction * length, tip_radius, forks - 1);
        }
    }

    /// A rhombus somewhere near the tip of a twig.
    fn leaf(&mut self, tip: Vec3<f64>) {
        let center = tip + unit_vector(self.random) * between(self.random, 0.2, 0.9);
        let long = unit_vector(self.random) * 0.28;
        let wide = self.across(long) * 0.16;
        self.mesh
            .append([center - long, center + wide, center - wide, center + long], lattice(2, 2));
    }

    /// A random unit vector at a right angle to `axis`.
    fn across(&mut self, axis: Vec3<f64>) -> Vec3<f64> {
        axis.cross(unit_vector(self.random)).normalize()
    }
}
