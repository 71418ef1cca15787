//! Rays at a scene's triangles.

use lantern_math::{Aabb, Format, Number};
use lantern_trace::Ray;

use super::dice::Dice;
use crate::formats::{exponents, nudge, precision, snap, snap_all};
use crate::world::{Corners, Point};

pub struct Aim {
    targets: Vec<Corners>,
    pub format: Format,
    extent: f64,
}

/// A power of two near the size of a set of points.
fn extent(format: Format, points: &[Point]) -> f64 {
    let bounds = Aabb::of(points.iter().copied());
    let size = bounds.size().max_abs().greater(format.spacing(bounds.magnitude().max_abs()));
    libm::scalbn(1.0, libm::ilogb(snap(format, size)))
}

impl Aim {
    pub fn new(targets: Vec<Corners>, format: Format) -> Self {
        Self { extent: extent(format, targets.as_flattened()), targets, format }
    }

    /// A ray at a corner, an edge, the inside or the surroundings of a triangle.
    pub fn ray(&self, dice: &mut Dice) -> Ray<f64> {
        let mut corners = dice.pick(&self.targets);
        corners.rotate_left(dice.pick(&[0, 0, 1, 2]));
        let [a, b, c] = corners;
        let at = |(u, v): (f64, f64)| a * (1.0 - u - v) + b * u + c * v;
        let (u, v) = (dice.fraction(), dice.fraction());
        let places = [(0.0, 0.0), (0.0, 0.0), (0.5, 0.0), (u, 0.0), (0.25, 0.25), (u, v), (-u, v)];
        let target = at(dice.pick(&places));
        let own = extent(self.format, &corners);
        let (size, bits) = (dice.pick(&[own, own, self.extent]), precision(self.format));
        let in_plane = at((dice.between(-2, 2).into(), dice.between(-2, 2).into()));
        let origin = match dice.between(0, 12) {
            0 | 1 => target + dice.point() * size,
            2 | 3 => target + dice.axis() * size,
            4 => target + dice.lattice(2) * size,
            5 => target + dice.point() * size * dice.power(2, bits + 8),
            6 => target + dice.axis() * size * dice.power(2, exponents(self.format).1),
            7 => target + dice.point() * size * dice.power(-bits, -2),
            8 => self.corner(dice),
            9 => target * dice.pick(&[0.0, 2.0, -1.0]),
            10 => in_plane,
            11 => in_plane + dice.point() * own * dice.power(-bits - 2, -4),
            _ => target,
        };
        let origin = snap_all(self.format, origin);
        let direction = match snap_all(self.format, target) - origin {
            Point::ZERO => dice.lattice(4) * size,
            _ if dice.one_in(2) => target - origin,
            snapped => snapped,
        };
        self.perturbed(dice, Ray::new(origin, snap_all(self.format, direction)))
    }

    pub fn corner(&self, dice: &mut Dice) -> Point {
        dice.pick(&self.targets)[dice.index(3)]
    }

    pub fn is_moderate(&self, ray: &Ray<f64>) -> bool {
        let distance = (ray.origin - self.targets[0][0]).max_abs();
        distance < 1e9 * self.extent && (1e-60..1e60).contains(&ray.direction.max_abs())
    }

    /// Now and then: another length, a step of one place, a tiny component, or a mask.
    fn perturbed(&self, dice: &mut Dice, mut ray: Ray<f64>) -> Ray<f64> {
        let (least, greatest) = exponents(self.format);
        let (axis, step) = (dice.index(3), dice.pick(&[-1, 1]));
        match dice.between(0, 9) {
            0 => ray.origin[axis] = nudge(self.format, ray.origin[axis], step),
            1 => ray.direction[axis] = nudge(self.format, ray.direction[axis], step),
            2 => ray.direction[axis] += ray.direction.max_abs() * dice.power(least, -8),
            3 => ray.direction = ray.direction.normalize(),
            4 => ray.mask = dice.pick(&[1, 2, 4, 1 << 31, 0]),
            _ => {}
        }
        if dice.one_in(5) && ray.direction.is_finite() && ray.direction != Point::ZERO {
            let exponents = [dice.between(least, greatest), least + 3, greatest];
            let shift = dice.pick(&exponents) - libm::ilogb(ray.direction.max_abs());
            ray.direction = ray.direction.map(|value| libm::scalbn(value, shift));
        }
        Ray { direction: snap_all(self.format, ray.direction), ..ray }
    }

    /// The rays of an image in row order, from a pinhole or in parallel, with the middle one at a
    /// corner. Some images span the scene, and some a few units in the last place.
    pub fn image(&self, dice: &mut Dice, width: i32, height: i32) -> Vec<Ray<f64>> {
        let corners = dice.pick(&self.targets);
        let size = dice.pick(&[extent(self.format, &corners), self.extent]);
        let forward = if dice.one_in(2) { dice.axis() } else { dice.point().normalize() };
        let right = Point::new(forward.y, forward.z, -forward.x).cross(forward);
        let zoom = if dice.one_in(3) { dice.power(-precision(self.format), -4) } else { 1.0 };
        let pitch = size * zoom * 2.0 / f64::from((width as u32).next_power_of_two());
        let back = forward * size * dice.pick(&[0.25, 2.0, 2.0, 4096.0]);
        let eye = snap_all(self.format, corners[0] - back);
        let (is_parallel, is_reversed) = (dice.one_in(3), dice.one_in(4));
        let ray = |pixel: i32| {
            let (x, y) = (pixel % width - width / 2, pixel / width - height / 2);
            let offset = (right * f64::from(x) + forward.cross(right) * f64::from(y)) * pitch;
            let (origin, direction) = match (is_parallel, is_reversed) {
                (true, _) => (eye + offset, corners[0] - eye),
                (false, true) => (eye + offset, corners[0] - eye - offset),
                (false, false) => (eye, corners[0] - eye + offset),
            };
            Ray::new(snap_all(self.format, origin), snap_all(self.format, direction))
        };
        (0..width * height).map(ray).collect()
    }
}

/// The ray with an end of its range, or both, at one of `distances` or one place from it.
pub fn clipped(dice: &mut Dice, format: Format, ray: Ray<f64>, distances: &[f64]) -> Ray<f64> {
    let [a, b] = [(); 2].map(|()| nudge(format, dice.pick(distances), dice.between(-1, 1)));
    let (t_min, t_max) =
        dice.pick(&[(a, f64::INFINITY), (0.0, b), (-1.0, b), (a.lesser(b), a.greater(b))]);
    ray.with_range(t_min, t_max)
}

/// The ray changed so that it can hit nothing.
pub fn spoiled(dice: &mut Dice, format: Format, mut ray: Ray<f64>) -> Ray<f64> {
    let not_finite = dice.pick(&[f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
    match dice.between(0, if format == Format::Q16 { 3 } else { 7 }) {
        0 => ray.direction = dice.axis() * 0.0,
        1 => ray.t_max = dice.pick(&[0.0, -0.0, -1.0, f64::NEG_INFINITY]),
        2 => (ray.t_min, ray.t_max) = (2.0, dice.pick(&[0.5, 2.0])),
        3 => ray.t_min = f64::INFINITY,
        4 => ray.origin[dice.index(3)] = not_finite,
        5 => ray.direction[dice.index(3)] = not_finite,
        6 => ray.t_min = f64::NAN,
        _ => ray.t_max = f64::NAN,
    }
    ray
}
