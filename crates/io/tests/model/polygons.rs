use std::collections::BTreeMap;
use std::f64::consts::TAU;

use lantern_math::{SplitMix64, Vec3};
use lantern_model::Mesh;

use crate::sample::{Sample, corners};

fn face(points: &[[f64; 2]]) -> Sample {
    let vertices: String = points.iter().map(|[x, y]| format!("v {x} {y} {x}\n")).collect();
    let indices: String = (1..=points.len()).map(|k| format!(" {k}")).collect();
    Sample::new("a.obj", format!("{vertices}f{indices}\n"))
}

/// The directed edges that do not cancel must be exactly the face's own.
fn assert_keeps_its_edges(mesh: &Mesh) {
    let count = mesh.positions.len() as u32;
    assert_eq!(mesh.triangles.len() as u32, count - 2);
    let inside = mesh.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut balance = BTreeMap::new();
    for (from, to) in inside.chain((0..count).map(|k| ((k + 1) % count, k))) {
        *balance.entry((from.min(to), from.max(to))).or_insert(0) += if from < to { 1 } else { -1 };
    }
    assert!(balance.values().all(|&sum| sum == 0));
}

/// Triangles that keep the outline and are all wound one way cover the face exactly once.
fn assert_covered_once(points: &[[f64; 2]]) {
    for sense in [1.0, -1.0] {
        let mesh = face(&points.iter().map(|&[x, y]| [x, y * sense]).collect::<Vec<_>>()).mesh();
        assert_keeps_its_edges(&mesh);
        for [a, b, c] in corners(&mesh).iter().map(|t| t.map(Vec3::from)) {
            assert!((b - a).cross(c - a).z * sense >= 0.0, "{points:?}");
        }
    }
}

#[test]
fn concave_faces_are_covered_exactly_once() {
    let mut random = SplitMix64::new(1);
    for count in 4..120 {
        let spoke = |k| {
            let (sin, cos) = libm::sincos(TAU * f64::from(k) / f64::from(count));
            let radius = 0.1 + random.next_f64();
            [5e6 + radius * cos, radius * sin]
        };
        assert_covered_once(&(0..count).map(spoke).collect::<Vec<_>>());
    }
}

#[test]
fn collinear_corners_repeated_corners_and_keyholes_are_covered_exactly_once() {
    let outlines: [&[[u8; 2]]; 4] = [
        &[[0, 0], [2, 1], [4, 0], [2, 4]],
        &[[0, 0], [1, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 1]],
        &[[0, 0], [2, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2], [0, 0]],
        &[[0, 0], [3, 0], [3, 3], [0, 3], [0, 0], [1, 1], [1, 2], [2, 2], [2, 1], [1, 1]],
    ];
    for outline in outlines {
        let mut points: Vec<_> = outline.iter().map(|point| point.map(f64::from)).collect();
        for _ in outline {
            points.rotate_left(1);
            assert_covered_once(&points);
        }
    }
}

#[test]
fn faces_that_cross_themselves_keep_their_edges() {
    let mut random = SplitMix64::new(2);
    for count in 3..100 {
        let point = |_| [random.below(5), random.below(5)].map(f64::from);
        assert_keeps_its_edges(&face(&(0..count).map(point).collect::<Vec<_>>()).mesh());
    }
}

#[test]
fn a_concave_face_past_the_limit_is_refused() {
    let comb = (0..10_000).map(|k| [f64::from(k), f64::from(k % 2)]).chain([[0.0, 9.0]]);
    face(&comb.collect::<Vec<_>>()).assert_refused("face 0: a concave face has 10001 corners");
}
