//! Rays at a sphere, a plane and a triangle, in every number format.

use lantern_rt::trace::{ShapeHit, TriangleHit};
use lantern_rt::{Number, Plane, Q16, Ray, Sphere, Triangle, Vec3};
use serde::Serialize;

use crate::digest::digest;
use crate::draws::{Draws, samples};
use crate::figure::text;
use crate::{Error, Report};

#[derive(Clone, Copy)]
enum Shape {
    Sphere,
    Plane,
    Triangle,
}

/// Each case's name, shape, origin and direction.
const CASES: [(&str, Shape, [f64; 3], [f64; 3]); 9] = [
    ("sphere/hit", Shape::Sphere, [0.0, 0.0, -3.0], [0.0, 0.0, 1.0]),
    ("sphere/miss", Shape::Sphere, [2.0, 0.0, -3.0], [0.0, 0.0, 1.0]),
    ("sphere/behind", Shape::Sphere, [0.0, 0.0, -3.0], [0.0, 0.0, -1.0]),
    ("plane/hit", Shape::Plane, [0.0, 1.0, -1.0], [0.0, -1.0, 0.0]),
    ("plane/parallel", Shape::Plane, [0.0, 1.0, -1.0], [1.0, 0.0, 0.0]),
    ("plane/behind", Shape::Plane, [0.0, 1.0, -1.0], [0.0, 1.0, 0.0]),
    ("triangle/hit", Shape::Triangle, [0.25, 0.25, -1.0], [0.0, 0.0, 1.0]),
    ("triangle/coplanar", Shape::Triangle, [0.25, 0.25, -1.0], [1.0, 0.0, 0.0]),
    ("triangle/outside", Shape::Triangle, [0.75, 0.75, -1.0], [0.0, 0.0, 1.0]),
];

/// What a case gives. Only a triangle's hit has `u` and `v`.
#[derive(Clone, Copy, Serialize)]
struct Outcome<T> {
    case: &'static str,
    t: Option<T>,
    u: Option<T>,
    v: Option<T>,
}

#[derive(Serialize)]
struct Results {
    f32: [Outcome<f32>; 9],
    f64: [Outcome<f64>; 9],
    q16: [Outcome<i32>; 9],
    hit_digest: String,
}

#[derive(Serialize)]
struct Row {
    case: &'static str,
    f32_t: Option<f32>,
    f64_t: Option<f64>,
    q16_t: Option<String>,
    q16_u: Option<String>,
    q16_v: Option<String>,
}

pub fn run() -> Result<Report, Error> {
    let results = Results {
        f32: outcomes(|x| x),
        f64: outcomes(|x| x),
        q16: outcomes(Q16::raw),
        hit_digest: digest(samples(random_hits).into_iter().flatten().flatten()),
    };
    let row = |((single, double), fixed): ((&Outcome<_>, &Outcome<_>), Outcome<_>)| {
        let Outcome { case, t: q16_t, u: q16_u, v: q16_v } = fixed;
        Row { case, f32_t: single.t, f64_t: double.t, q16_t, q16_u, q16_v }
    };
    let rows: Vec<_> = results.f32.iter().zip(&results.f64).zip(outcomes(text)).map(row).collect();
    let mut report = Report::default();
    report.json("primitives", &results)?;
    report.table("primitives", "Where each ray hits, if it does", &rows)?;
    report.note(format_args!("SHA-256 of 4096 random rays' hits in Q16\n  {}", results.hit_digest));
    Ok(report)
}

fn outcomes<N: Number, T>(state: fn(N) -> T) -> [Outcome<T>; 9] {
    CASES.map(|(case, shape, origin, direction)| {
        let hit = shape.intersect(&Ray::new(vector(origin), vector(direction)));
        let [u, v] = [0, 1].map(|k| Some(state(hit?.1?[k])));
        Outcome { case, t: hit.map(|(hit, _)| state(hit.t)), u, v }
    })
}

/// `t`, the side, `u` and `v` on each shape, for a ray whose hits need rounding.
fn random_hits(draws: &mut Draws) -> [[i32; 4]; 3] {
    let (half, target) = (draws.point(), draws.point());
    let ray = Ray::new(half + half, target - (half + half));
    [Shape::Sphere, Shape::Plane, Shape::Triangle].map(|shape| {
        shape.intersect(&ray).map_or([0; 4], |(hit, weights)| {
            let [u, v] = weights.unwrap_or_default();
            [hit.t.raw(), hit.front_face.into(), u.raw(), v.raw()]
        })
    })
}

impl Shape {
    fn intersect<N: Number>(self, ray: &Ray<N>) -> Option<(ShapeHit<N>, Option<[N; 2]>)> {
        let [origin, x, y] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(vector::<N>);
        Some(match self {
            Self::Sphere => (Sphere { center: origin, radius: N::ONE }.intersect(ray)?, None),
            Self::Plane => (Plane { normal: y, offset: N::ZERO }.intersect(ray)?, None),
            Self::Triangle => {
                let TriangleHit { t, front_face, barycentric } =
                    Triangle { a: origin, b: x, c: y }.intersect(ray)?;
                (ShapeHit { t, front_face }, Some(barycentric))
            }
        })
    }
}

fn vector<N: Number>(components: [f64; 3]) -> Vec3<N> {
    Vec3::from_f64(components.into())
}
