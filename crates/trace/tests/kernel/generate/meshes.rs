//! Meshes. Those that take dice fill [−1, 1]³ with about `count` triangles.

use lantern_math::Vec3;

use super::dice::Dice;
use crate::world::{Corners, Point};

pub type Meshing = fn(&mut Dice, usize) -> Vec<Corners>;

pub fn flipped([a, b, c]: Corners) -> Corners {
    [a, c, b]
}

pub fn mapped(triangles: &[Corners], f: impl Fn(Point) -> Point) -> Vec<Corners> {
    triangles.iter().map(|corners| corners.map(&f)).collect()
}

/// A counter-clockwise quadrilateral, split from its first corner to its third.
pub fn quad([a, b, c, d]: [Point; 4]) -> [Corners; 2] {
    [[a, b, c], [a, c, d]]
}

/// The surface of the cube between `low` and `high` on each axis.
pub fn cube(low: f64, high: f64) -> Vec<Corners> {
    let face = |axis: usize, level| {
        quad([(low, low), (high, low), (high, high), (low, high)].map(|(u, v)| {
            let mut corner = Point::splat(level);
            (corner[(axis + 1) % 3], corner[(axis + 2) % 3]) = (u, v);
            corner
        }))
    };
    (0..3).flat_map(|axis| [face(axis, high), face(axis, low).map(flipped)]).flatten().collect()
}

/// Cells of side 1 over [0, `side`]², whose corners are at heights 0 and 1 like a chessboard.
pub fn chequered(side: u32) -> Vec<Corners> {
    let corner = |(i, j): (u32, u32)| Vec3::new(i, j, (i + j) % 2).map(f64::from);
    let cell = |i, j| quad([(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)].map(corner));
    (0..side * side).flat_map(|k| cell(k % side, k / side)).collect()
}

pub fn soup(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let size = 0.9 / libm::cbrt(count as f64);
    let mut triangle = || {
        let center = dice.point() * (1.0 - size);
        [(); 3].map(|()| center + dice.point() * size)
    };
    (0..count).map(|_| triangle()).collect()
}

/// So few places for corners that triangles share edges, overlap in a plane and degenerate.
pub fn lattice_soup(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let steps = (count as u32 / 16).isqrt().next_power_of_two() as i32;
    let size = 0.5 / f64::from(steps);
    let mut triangle = || {
        let center = dice.lattice(steps) * 0.5;
        [(); 3].map(|()| center + dice.lattice(1) * size)
    };
    (0..count).map(|_| triangle()).collect()
}

/// A chequered or flat grid that faces along any axis.
pub fn grid(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let side = (count as u32 / 2).isqrt().max(1);
    let cell = 2.0 / f64::from(side.next_power_of_two());
    let (height, axis) = (dice.pick(&[0.0, 0.5, 0.5]) * cell, dice.index(3));
    mapped(&chequered(side), |p| {
        let p = Point::new(p.x * cell - 1.0, p.y * cell - 1.0, p.z * height);
        Vec3::new(0, 1, 2).map(|k| p[(k + axis) % 3])
    })
}

/// Closed cubes that touch and overlap, a few of them inside out.
pub fn blocks(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let steps = (count as u32 / 64).isqrt().next_power_of_two() as i32;
    let mut block = || {
        let size = dice.pick(&[0.25, 0.25, 0.5, -0.25]) / f64::from(steps);
        let center = dice.lattice(steps) * 0.5;
        mapped(&cube(-size, size), |p| p + center)
    };
    (0..count.div_ceil(12)).flat_map(|_| block()).collect()
}

/// A closed, bumpy ball.
pub fn ball(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let mut triangles = cube(-1.0, 1.0);
    while triangles.len() * 2 < count {
        let quarters = |&[a, b, c]: &Corners| {
            let [p, q, r] = [a + b, b + c, c + a].map(|sum| sum * 0.5);
            [[a, p, r], [p, b, q], [r, q, c], [p, q, r]]
        };
        triangles = triangles.iter().flat_map(quarters).collect();
    }
    let wave = dice.point() * 9.0;
    mapped(&triangles, |p| p.normalize() * (0.8 + 0.2 * libm::sin(wave.dot(p))))
}

/// Triangles whose third corner all but lies on the line through the other two.
pub fn slivers(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let wide = soup(dice, count);
    let narrow = |[a, b, c]: Corners| {
        let on_edge = a + (b - a) * dice.pick(&[0.0, 0.5, 0.3, 1.0]);
        [a, b, on_edge + (c - on_edge) * dice.power(-56, -4)]
    };
    wide.into_iter().map(narrow).collect()
}

/// Thin triangles right across the cube, which the builder does best to split.
pub fn needles(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let mut needle = || {
        let [a, b] = [(); 2].map(|()| if dice.one_in(4) { dice.lattice(4) } else { dice.point() });
        [a, b, b * 0.99 + dice.point() * dice.power(-12, -7)]
    };
    (0..count).map(|_| needle()).collect()
}

/// Triangles that are repeated: as they are, turned, flipped, halved or barely moved.
pub fn coincident(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let originals = dice.pick::<Meshing>(&[soup, grid])(dice, count.div_ceil(4));
    let mut copy = || {
        let [a, b, c] = dice.pick(&originals);
        let shift = dice.point() * dice.power(-54, -12);
        let moved = [a, b, c].map(|p| p + shift);
        dice.pick(&[[a, b, c], [b, c, a], [a, c, b], [a, b, (b + c) * 0.5], moved])
    };
    (0..count).map(|_| copy()).collect()
}

pub fn any(dice: &mut Dice, count: usize) -> Vec<Corners> {
    let meshings = [soup, lattice_soup, grid, blocks, ball, slivers, needles, coincident];
    dice.pick::<Meshing>(&meshings)(dice, count)
}
