//! Small inputs on which ray tracers are known to go wrong, with answers worked out by hand. The
//! oracle and every path must both give them.

use lantern_math::{Format, Q16, Transform, Vec3, pow2};
use lantern_trace::{CastsAt, Ray, Tuning};

use crate::formats::{Formats, narrow, narrow_ray, snap_all, typed};
use crate::generate::dice::Dice;
use crate::generate::meshes::{ball, chequered, cube, flipped, mapped, quad};
use crate::observe::{Record, records};
use crate::oracle::{Answer, Oracle};
use crate::paths::Trial;
use crate::world::{Corners, Point, Shape, World};

const TRIANGLE: Corners = [Point::ZERO, Point::new(4.0, 0.0, 0.0), Point::new(0.0, 4.0, 0.0)];
const UP: [f64; 3] = [0.0, 0.0, 1.0];
const DOWN: [f64; 3] = [0.0, 0.0, -1.0];
const ALONG_X: [f64; 3] = [1.0, 0.0, 0.0];
const FRONT: bool = true;
const BACK: bool = false;

fn ray(origin: [f64; 3], direction: [f64; 3]) -> Ray<f64> {
    Ray::new(origin.into(), direction.into())
}

fn from_above() -> Ray<f64> {
    ray([1.0, 1.0, 2.0], DOWN)
}

fn lifted(corners: Corners, by: f64) -> Corners {
    corners.map(|p| p + Point::from(UP) * by)
}

struct Case {
    formats: Formats,
    world: World,
}

/// The mesh under a transform, in every pair of formats.
fn placed(mesh: Vec<Corners>, transform: Transform<f64>) -> impl Iterator<Item = Case> {
    Formats::ALL.into_iter().map(move |formats| Case {
        formats,
        world: World::empty(formats.scene).with(Shape::Mesh(mesh.clone()), [transform]),
    })
}

fn cases(mesh: Vec<Corners>) -> impl Iterator<Item = Case> {
    placed(mesh, Transform::IDENTITY)
}

impl Case {
    fn is_float(&self) -> bool {
        self.formats.scene != Format::Q16
    }

    fn ask_all(&self, rays: &[Ray<f64>]) -> Vec<Answer> {
        let formats = self.formats;
        let answers = Oracle::new(&self.world).answers(rays, formats.ray);
        Trial { label: "by hand", formats, world: &self.world, rays, answers: &answers }.run();
        answers
    }

    fn ask(&self, ray: Ray<f64>) -> Answer {
        self.ask_all(&[ray]).remove(0)
    }

    fn record(&self, ray: Ray<f64>) -> Record {
        assert!(self.ask(ray).nearest().is_some());
        records(self.formats, &self.world, &[ray])[0].expect("a hit")
    }

    fn is_inside(&self, point: [f64; 3]) -> bool {
        exits_less_entries(&self.ask(ray(point, ALONG_X))) > 0
    }
}

fn t(answer: &Answer) -> Option<f64> {
    answer.nearest().map(|hit| hit.t)
}

fn crossings(answer: &Answer) -> Vec<(f64, bool)> {
    answer.crossings.iter().map(|crossing| (crossing.t, crossing.front_face)).collect()
}

fn exits_less_entries(answer: &Answer) -> i32 {
    answer.crossings.iter().map(|crossing| if crossing.front_face { -1 } else { 1 }).sum()
}

#[test]
fn no_ray_leaks_through_an_edge_or_vertex() {
    for formats in Formats::ALL {
        // Multiples of 2⁻¹², so that every format aims exactly.
        let coarse = |p: Point| p.map(|value| libm::round(value * 4096.0) / 4096.0);
        let mesh = mapped(&ball(&mut Dice::named("ball"), 48), coarse);
        let origin = Point::new(0.125, -0.0625, 0.0);
        let targets = mesh.iter().flat_map(|&[a, b, _]| [a, a * 0.75 + b * 0.25]);
        let rays: Vec<_> = targets.map(|target| Ray::new(origin, target - origin)).collect();
        let case = Case { formats, world: World::of(formats.scene, Shape::Mesh(mesh)) };
        for answer in case.ask_all(&rays) {
            assert!(answer.has_tie);
            assert_eq!(exits_less_entries(&answer), 1);
        }
    }
}

#[test]
fn a_hit_on_a_diagonal_is_listed_once() {
    for case in cases(cube(0.0, 2.0)) {
        assert_eq!(
            crossings(&case.ask(ray([-1.0, 1.0, 1.0], ALONG_X))),
            [(1.0, FRONT), (3.0, BACK)]
        );
    }
}

#[test]
fn crossings_have_no_cap_and_no_least_distance() {
    let large = TRIANGLE.map(|p| p * 1024.0);
    let heights = || (0..150).map(|k| f64::from(k) / 1024.0);
    for case in cases(heights().map(|z| lifted(large, z)).collect()) {
        let expected: Vec<_> = heights().map(|z| (1.0 + z, BACK)).collect();
        assert_eq!(crossings(&case.ask(ray([1.0, 1.0, -1.0], UP))), expected);
    }
}

#[test]
fn a_touch_does_not_put_the_origin_inside() {
    for case in cases(cube(0.0, 2.0)) {
        let answer = case.ask(ray([-1.0, -0.5, 1.0], [1.0; 3]));
        assert!([0, 2].contains(&answer.crossings.len()));
        assert_eq!((exits_less_entries(&answer), t(&answer)), (0, Some(1.0)));
        assert_eq!(answer.hits[0].1, Some(1.0), "a touch exits where it enters");
    }
}

#[test]
fn a_cavity_is_not_solid() {
    for case in
        cases(cube(0.0, 6.0).into_iter().chain(cube(2.0, 4.0).into_iter().map(flipped)).collect())
    {
        let answer = case.ask(ray([-1.0, 3.0, 3.0], ALONG_X));
        assert_eq!(crossings(&answer), [(1.0, FRONT), (3.0, BACK), (5.0, FRONT), (7.0, BACK)]);
        assert_eq!(answer.hits[0].1, Some(3.0));
        assert!(!case.is_inside([3.0, 3.0, 3.0]) && case.is_inside([1.0, 3.0, 3.0]));
    }
}

#[test]
fn the_sign_of_a_zero_changes_nothing() {
    let zeros = [(0.0, 0.0), (-0.0, 0.0), (0.0, -0.0), (-0.0, -0.0)];
    for case in cases(chequered(8)) {
        let answers = case.ask_all(&zeros.map(|(x, y)| ray([2.5, 3.25, 5.0], [x, y, -1.0])));
        assert!(answers.iter().all(|answer| t(answer) == Some(4.25)));
    }
}

#[test]
fn a_ray_in_the_faces_of_boxes_crosses_once() {
    let corners = || (0..81).map(|k| (f64::from(k % 9), f64::from(k / 9)));
    let rays: Vec<_> = corners().map(|(i, j)| ray([i, j, 5.0], DOWN)).collect();
    for case in cases(chequered(8)) {
        for ((i, j), answer) in corners().zip(case.ask_all(&rays)) {
            assert_eq!(crossings(&answer), [(5.0 - (i + j) % 2.0, FRONT)]);
        }
    }
}

#[test]
fn map_coordinates_keep_their_detail() {
    let small = TRIANGLE.map(|p| p / 16.0 + Point::new(500_000.0, 5_400_000.125, 100.0));
    let case = Case {
        formats: Formats::both(Format::F64),
        world: World::of(Format::F64, Shape::Mesh(vec![small])),
    };
    let at = |y| t(&case.ask(ray([500_000.062_5, y, 130.0], DOWN)));
    assert_eq!([at(5_400_000.187_5), at(5_400_000.062_5)], [Some(30.0), None]);
}

#[test]
fn there_is_no_absolute_epsilon() {
    for exponent in [-40, -14, 40] {
        let scale = pow2(exponent);
        let scaled = cases(vec![TRIANGLE.map(|p| p * scale)]);
        for case in scaled.filter(|case| case.is_float() || exponent == -14) {
            let record = case.record(ray([scale, scale, 2.0 * scale], DOWN));
            assert_eq!((record.contact.t, record.barycentric), (2.0 * scale, [0.25; 2]));
        }
    }
}

#[test]
fn all_queries_count_t_in_direction_lengths() {
    let long = ray([1.0, 1.0, 2.0], [0.0, 0.0, -8.0]);
    for case in cases(vec![TRIANGLE]) {
        let found =
            [f64::INFINITY, 0.125, 0.25].map(|t_max| t(&case.ask(long.with_range(0.0, t_max))));
        assert_eq!(found, [Some(0.25), None, Some(0.25)]);
    }
}

#[test]
fn a_mirror_keeps_the_outside_outside() {
    for case in placed(vec![TRIANGLE], Transform::scale(Point::new(-1.0, 1.0, 1.0))) {
        let Record { contact, normal_geom, .. } = case.record(ray([-1.0, 1.0, 2.0], DOWN));
        assert_eq!((contact.t, contact.front_face, normal_geom), (2.0, FRONT, UP.into()));
    }
}

#[test]
fn a_stretched_face_has_the_normal_of_its_image() {
    let slanted = [ALONG_X, [0.0, 1.0, 0.0], UP].map(Point::from);
    for case in placed(vec![slanted], Transform::scale(Point::new(2.0, 1.0, 4.0))) {
        let record = case.record(ray([0.5, 0.25, 10.0], DOWN));
        let error = record.normal_geom - Point::new(2.0, 4.0, 1.0) / 21.0_f64.sqrt();
        assert_eq!(record.contact.t, 8.0);
        assert!(error.max_abs() <= 2.0 * case.formats.ray.spacing(1.0), "{record:?}");
    }
}

#[test]
fn degenerate_faces_are_missed_and_keep_their_ids() {
    let on_ray = Point::new(1.0, 1.0, 1.0);
    let line = [-1.0, 1.0, 2.0].map(|x| on_ray + Point::from(ALONG_X) * x);
    for case in cases(vec![[on_ray; 3], line, TRIANGLE]) {
        let contact = case.record(from_above()).contact;
        assert_eq!((contact.t, contact.prim_id.0), (2.0, 2));
    }
}

#[test]
fn no_faces_give_a_miss_and_no_rays_give_nothing() {
    for case in cases(Vec::new()) {
        assert_eq!(t(&case.ask(from_above())), None);
    }
    for case in cases(vec![TRIANGLE]) {
        assert!(case.ask_all(&[]).is_empty());
    }
}

#[test]
fn the_lowest_id_wins_among_copies() {
    for case in cases(vec![TRIANGLE; 64]) {
        let ids: Vec<_> =
            case.ask(from_above()).crossings.iter().map(|hit| hit.prim_id.0).collect();
        assert_eq!(ids, Vec::from_iter(0..64));
        assert_eq!(case.record(from_above()).contact.prim_id.0, 0);
    }
}

#[test]
fn a_spawned_ray_hits_a_surface_that_is_very_close() {
    fn next_hit<N: lantern_math::Number, R: CastsAt<N>>(world: &World) -> [Option<u32>; 2] {
        let scene = world.build::<N>(Tuning::default());
        let lower = scene.cast(&narrow_ray::<R>(&ray([1.0, 1.0, -1.0], UP)));
        let upper =
            lower.as_ref().and_then(|hit| scene.cast(&hit.spawn(Vec3::from(UP).map(narrow))));
        [lower, upper].map(|hit| hit.map(|hit| hit.prim_id.0))
    }
    for case in cases(vec![TRIANGLE, lifted(TRIANGLE, pow2(-14))]) {
        assert_eq!(typed!(case.formats, next_hit(&case.world)), [Some(0), Some(1)]);
    }
}

#[test]
fn a_rounded_t_does_not_pick_a_hidden_face() {
    for case in cases(vec![TRIANGLE, lifted(TRIANGLE, pow2(-14))]) {
        assert_eq!(case.record(ray([1.0, 1.0, 4096.0], DOWN)).contact.prim_id.0, 1);
    }
}

#[test]
fn t_never_rounds_to_zero() {
    for case in cases(cube(0.0, 2.0)).filter(|case| !case.is_float()) {
        let contact = case.record(ray([1.75, 1.0, 0.5], [20000.0, 0.0, 0.0])).contact;
        assert_eq!((narrow(contact.t), contact.front_face), (Q16::from_raw(1), BACK));
    }
    for case in cases(cube(-2.0, 0.0)) {
        let (least, greatest) = (case.formats.ray.least(), case.formats.ray.greatest());
        assert_eq!(t(&case.ask(ray([-least, -1.0, -0.5], [greatest, 0.0, 0.0]))), Some(least));
    }
}

#[test]
fn sliding_along_a_face_is_a_hit_but_no_crossing() {
    let profile = [(0.0, 0.0), (4.0, 0.0), (4.0, 2.0), (2.0, 2.0), (2.0, 1.0), (0.0, 1.0)];
    let at = |corner: usize, z| Point::new(profile[corner % 6].0, profile[corner % 6].1, z);
    let walls = (0..6).map(|k| quad([at(k, 0.0), at(k + 1, 0.0), at(k + 1, 2.0), at(k, 2.0)]));
    let cap = |k, z| [at(4, z), at(k, z), at(k + 1, z)];
    let caps = (5..9).map(|k| [cap(k, 2.0), flipped(cap(k, 0.0))]);
    for case in cases(walls.chain(caps).flatten().collect()) {
        let answer = case.ask(ray([-1.0, 1.0, 0.5], ALONG_X));
        assert_eq!((t(&answer), crossings(&answer)), (Some(1.0), vec![(3.0, FRONT), (5.0, BACK)]));
    }
}

#[test]
fn t_exit_leaves_the_solid_that_was_entered() {
    let neighbour = mapped(&cube(0.0, 2.0), |p| p + Point::new(2.0, 0.0, 0.0));
    for case in cases([cube(0.0, 2.0), neighbour].concat()) {
        let (hit, t_exit) = case.ask(ray([1.0, 1.0, 0.5], ALONG_X)).hits[0];
        assert_eq!((hit.t, hit.front_face, t_exit), (1.0, FRONT, Some(3.0)));
    }
}

#[test]
fn the_overlap_of_two_parts_is_inside() {
    for case in cases([cube(0.0, 2.0), cube(1.0, 3.0)].concat()) {
        assert!(case.is_inside([1.5; 3]));
    }
}

#[test]
fn a_small_distant_instance_has_the_hits_of_its_rounded_corners() {
    let shift = Point::new(100_000.0, 0.0, 0.0);
    let transform = Transform::translate(shift) * Transform::scale(Point::splat(3.0 / 2048.0));
    let at = |k: i32| Point::new(f64::from(k % 3 - 1) / 128.0, f64::from(k / 3 - 1) / 1024.0, 1.0);
    let rays: Vec<_> =
        (0..30).map(|k| Ray::new(snap_all(Format::F32, at(k) + shift), DOWN.into())).collect();
    for case in placed(vec![TRIANGLE], transform).filter(|case| case.formats.scene == Format::F32) {
        // The second corner rounds from 3/512 out to 1/128, the next `f32`, where ray 5 meets it.
        let answers = case.ask_all(&rays);
        let hits: Vec<_> = (0..30).filter(|&k| t(&answers[k]) == Some(1.0)).collect();
        assert_eq!(hits, [4, 5, 7, 10, 13, 16, 19, 22]);
    }
}

#[test]
fn fixed_point_products_do_not_overflow() {
    for case in cases(vec![TRIANGLE.map(|p| p * 7500.0)]) {
        let found = t(&case.ask(ray([100.0, 100.0, 200.0], DOWN)));
        assert_eq!(found.map(narrow), Some(Q16::from_raw(13_107_200)));
    }
}
