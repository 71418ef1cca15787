//! Where a ray's line meets one primitive, by the textbook formulas in whole numbers.

use std::array::from_fn;
use std::ops::{Add, Mul, Sub};

use lantern_trace::{Plane, Ray, Sphere};
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::real::{Real, whole};
use crate::world::{Corners, Point};

pub fn minus<T>(a: &[T; 3], b: &[T; 3]) -> [T; 3]
where
    for<'a> &'a T: Sub<Output = T>,
{
    from_fn(|k| &a[k] - &b[k])
}

pub fn dot<T: Add<Output = T>>(a: &[T; 3], b: &[T; 3]) -> T
where
    for<'a> &'a T: Mul<Output = T>,
{
    &a[0] * &b[0] + &a[1] * &b[1] + &a[2] * &b[2]
}

pub fn cross<T: Sub<Output = T>>(a: &[T; 3], b: &[T; 3]) -> [T; 3]
where
    for<'a> &'a T: Mul<Output = T>,
{
    [(1, 2), (2, 0), (0, 1)].map(|(i, j)| &a[i] * &b[j] - &a[j] * &b[i])
}

pub struct Meeting {
    pub t: Real,
    pub front_face: bool,
    /// Whether the line shifted by (ε, ε², ε³) meets it too, other than as a tangent.
    pub survives_shift: bool,
    /// The weights of a triangle's second and third corner.
    pub barycentric: Option<[Real; 2]>,
}

/// Möller and Trumbore's `[det, t, u, v]`, unless the line misses.
fn determinants([a, b, c, origin, direction]: &[[BigInt; 3]; 5]) -> Option<[BigInt; 4]> {
    let (first, second, away) =
        (minus::<BigInt>(b, a), minus::<BigInt>(c, a), minus::<BigInt>(origin, a));
    let (p, q) = (cross::<BigInt>(direction, &second), cross::<BigInt>(&away, &first));
    let [det, u, v] =
        [(&first, &p), (&away, &p), (direction, &q)].map(|(a, b)| dot::<BigInt>(a, b));
    let is_inside = [&u, &v, &(&det - &u - &v)].iter().all(|weight| weight.sign() != -det.sign());
    (is_inside && !det.is_zero()).then(|| [det, dot::<BigInt>(&second, &q), u, v])
}

pub fn triangle([a, b, c]: Corners, ray: &Ray<f64>) -> Option<Meeting> {
    let vectors = whole([a, b, c, ray.origin, ray.direction].map(Point::to_array));
    let [det, t, u, v] = determinants(&vectors)?;
    let is_on_edge = u.is_zero() || v.is_zero() || &u + &v == det;
    Some(Meeting {
        front_face: det.is_positive(),
        survives_shift: !is_on_edge || determinants(&shifted(vectors)).is_some(),
        barycentric: Some([u, v].map(|weight| Real::quotient(weight, det.clone()))),
        t: Real::quotient(t, det),
    })
}

/// Moves the origin by (ε, ε², ε³), in units of ε³. Each weight is linear in the origin, with whole
/// coefficients far below 1/ε, so no smaller ε would give it another sign.
fn shifted(vectors: [[BigInt; 3]; 5]) -> [[BigInt; 3]; 5] {
    let bits = 2 * vectors.as_flattened().iter().map(BigInt::bits).max().unwrap_or(0) + 8;
    let [a, b, c, origin, direction] = vectors;
    let [a, b, c, origin] = [a, b, c, origin].map(|v| v.map(|value| value << (3 * bits)));
    let origin = from_fn(|k| &origin[k] + (BigInt::from(1) << ((2 - k as u64) * bits)));
    [a, b, c, origin, direction]
}

pub fn sphere(sphere: &Sphere<f64>, ray: &Ray<f64>) -> Vec<Meeting> {
    let vectors = [sphere.center, Point::splat(sphere.radius), ray.origin, ray.direction];
    let [center, [radius, ..], origin, direction] = whole(vectors.map(Point::to_array));
    let to_center = minus::<BigInt>(&center, &origin);
    let (a, b) = (dot::<BigInt>(&direction, &direction), dot::<BigInt>(&direction, &to_center));
    let discriminant = &b * &b - &a * (dot::<BigInt>(&to_center, &to_center) - &radius * &radius);
    let root = |front_face: bool| Meeting {
        t: Real::new(b.clone(), &discriminant * if front_face { -1 } else { 1 }, a.clone()),
        front_face,
        survives_shift: discriminant.is_positive(),
        barycentric: None,
    };
    let roots = [(true, !discriminant.is_negative()), (false, discriminant.is_positive())];
    roots
        .into_iter()
        .filter(|(_, exists)| *exists)
        .map(|(front_face, _)| root(front_face))
        .collect()
}

pub fn plane(plane: &Plane<f64>, ray: &Ray<f64>) -> Option<Meeting> {
    let vectors = [plane.normal, Point::new(plane.offset, 1.0, 0.0), ray.origin, ray.direction];
    let [normal, [offset, one, _], origin, direction] = whole(vectors.map(Point::to_array));
    let slope = dot::<BigInt>(&normal, &direction);
    (!slope.is_zero()).then(|| Meeting {
        front_face: slope.is_negative(),
        t: Real::quotient(-(dot::<BigInt>(&normal, &origin) + offset * one), slope),
        survives_shift: true,
        barycentric: None,
    })
}

/// Whether the line passes two edges on opposite sides, by a hundred times what `f64` could be
/// wrong by. It only saves time: an overflow makes the margin infinite, and the answer no.
pub fn is_plainly_missed(corners: &Corners, ray: &Ray<f64>) -> bool {
    let norm = |v: &[f64; 3]| v[0].abs() + v[1].abs() + v[2].abs();
    let (origin, direction) = (ray.origin.to_array(), ray.direction.to_array());
    let sides = [(0, 1), (1, 2), (2, 0)].map(|(from, to)| {
        let (from, to) = (corners[from].to_array(), corners[to].to_array());
        let (away, edge) = (minus::<f64>(&from, &origin), minus::<f64>(&to, &from));
        let margin = (2.0 * norm(&away) * norm(&edge) + 1e-280) * norm(&direction) * 1e-13 + 1e-300;
        let volume = dot::<f64>(&cross::<f64>(&away, &edge), &direction);
        i32::from(volume > margin) - i32::from(volume < -margin)
    });
    sides.contains(&1) && sides.contains(&-1)
}
