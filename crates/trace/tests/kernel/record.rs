//! The fields of the hit record, against mathematics.

use lantern_math::{Format, Number, Transform, Vec3, pow2};
use lantern_trace::{CastsAt, Ray, SceneBuilder, Sphere};
use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive};

use crate::effort::effort;
use crate::formats::{narrow, narrow_ray, snap, typed};
use crate::generate::frame::Frame;
use crate::generate::rays::Aim;
use crate::generate::{meshes, transforms, worlds};
use crate::observe::{Record, records};
use crate::oracle::real::{Real, whole};
use crate::oracle::shapes::{self, Meeting, cross, minus};
use crate::oracle::{Oracle, placement};
use crate::property::{for_seeds, scattered};
use crate::world::{Corners, Point, Shape, mesh};

/// How far the `f64` formulas for barycentrics and normals may be from the truth.
const FORMULA_ERROR: f64 = pow2(-29);

/// A record and the ray that it is for.
struct Check<'a> {
    format: Format,
    ray: &'a Ray<f64>,
    record: Record,
    context: &'a dyn Fn() -> String,
}

fn unit(v: [BigInt; 3]) -> Point {
    let norm: BigInt = v.iter().map(BigInt::abs).sum();
    let v =
        Point::from(v.map(|c| BigRational::new_raw(c, norm.clone()).to_f64().expect("not zero")));
    v / v.dot(v).sqrt()
}

impl Check<'_> {
    fn near(&self, field: &str, found: Point, truth: Point, tolerance: f64) {
        let error = found - truth;
        let is_near = error.to_array().iter().all(|error| error.abs() <= tolerance);
        assert!(
            is_near,
            "{field} is {found:?}, not {truth:?} ± {tolerance:e}: {}",
            (self.context)()
        );
    }

    fn point(&self, meeting: &Meeting) -> Vec3<Real> {
        self.ray.origin.zip(self.ray.direction, |start, step| meeting.t.along(start, step))
    }

    /// `Q16` has the exact point, rounded once. Floats may be off by `error` before they round.
    fn position(&self, meeting: &Meeting, error: f64) {
        let Vec3 { x: Some(x), y: Some(y), z: Some(z) } =
            self.point(meeting).map(|c| c.nearest(self.format))
        else {
            return;
        };
        let truth = Point::new(x, y, z);
        let error = error + 4.0 * self.format.spacing(truth.max_abs());
        if self.format == Format::Q16 {
            self.near("position", self.record.position, truth, 0.0);
        } else if truth.max_abs() + error < self.format.greatest() {
            self.near("position", self.record.position, truth, error);
        }
    }

    fn normal(&self, truth: Point, error: f64) {
        let Record { normal_geom, normal_shade, .. } = self.record;
        let rounding = 2.0 * self.format.spacing(1.0);
        self.near("normal_geom", normal_geom, truth, error + rounding);
        self.near(
            "the normal's length",
            Point::splat(normal_geom.length()),
            Point::splat(1.0),
            2.0 * rounding,
        );
        self.near("normal_shade", normal_shade, normal_geom, 0.0);
    }

    fn triangle(&self, corners: Corners, is_mirrored: bool) {
        let meeting = shapes::triangle(corners, self.ray).expect("a hit");
        let weights = meeting.barycentric.as_ref().expect("a triangle");
        let [u, v] = weights.each_ref().map(|w| w.as_quotient(self.format).expect("at most 1"));
        let error =
            if self.format == Format::Q16 { 0.0 } else { FORMULA_ERROR + self.format.spacing(1.0) };
        let [found_u, found_v] = self.record.barycentric;
        self.near("barycentric", Point::new(found_u, found_v, 0.0), Point::new(u, v, 0.0), error);
        assert_eq!(self.record.uv, self.record.barycentric);

        let [a, b, c] = corners.map(|p| p * FORMULA_ERROR);
        let edges = (b - a).max_abs() + (c - a).max_abs();
        self.position(&meeting, edges + a.max_abs() * pow2(-20) + pow2(-1022) * pow2(-22));
        let [a, b, c] = whole(corners.map(Point::to_array));
        let normal = unit(cross::<BigInt>(&minus::<BigInt>(&b, &a), &minus::<BigInt>(&c, &a)));
        self.normal(if is_mirrored { -normal } else { normal }, FORMULA_ERROR);
    }

    fn sphere(&self, sphere: &Sphere<f64>) {
        let mut roots = shapes::sphere(sphere, self.ray).into_iter();
        let meeting =
            roots.find(|root| root.front_face == self.record.contact.front_face).expect("a hit");
        if sphere.radius == 0.0 {
            self.position(&meeting, 0.0);
            return self.normal(Point::ZERO, 1.0);
        }
        // Near the silhouette a small error across the ray makes one of its square root along it.
        let distance = (self.ray.origin * 0.5 - sphere.center * 0.5).max_abs();
        let angle = ((pow2(-46) * distance + pow2(-1022) * pow2(-48)) / sphere.radius + pow2(-46))
            .sqrt()
            .lesser(2.0);
        self.position(
            &meeting,
            angle * sphere.radius + Format::F64.spacing(sphere.center.max_abs()),
        );
        let enlarge = libm::scalbn(1.0, -libm::ilogb(sphere.radius).max(-1000));
        let outward = self.point(&meeting).zip(sphere.center, |point, center| {
            point.along(-center, 1.0).along(0.0, enlarge).nearest(Format::F64).expect("at most 2")
        });
        let fixed = if self.format == Format::Q16 {
            2.0 * self.format.least() / sphere.radius
        } else {
            0.0
        };
        self.normal(outward.normalize(), angle + fixed);
    }

    fn plane(&self, plane: &lantern_trace::Plane<f64>) {
        let meeting = shapes::plane(plane, self.ray).expect("a hit");
        let reach = self.ray.origin.max_abs().greater(self.record.position.max_abs());
        self.position(&meeting, 16.0 * Format::F64.spacing(reach));
        let [normal] = whole([plane.normal.to_array()]);
        self.normal(unit(normal), FORMULA_ERROR);
    }
}

#[test]
fn positions_normals_and_barycentrics_are_right_at_every_scale() {
    let mut counts = [0; 3];
    for_seeds("records", effort(4, 40, 600), |label, dice, formats| {
        let world = worlds::any(dice, formats);
        let aim = Aim::new(worlds::targets(dice, &world), formats.ray);
        let (oracle, rays) = (Oracle::new(&world), scattered(dice, &aim));
        for (ray, record) in rays.iter().zip(records(formats, &world, &rays)) {
            let Some(record) = record else { continue };
            let instance = &oracle.instances[record.contact.inst_id.0 as usize];
            let index = record.contact.prim_id.0 as usize;
            let context = &|| {
                format!(
                    "{label}, {formats:?}, {ray:?}, {record:?} on {}",
                    instance.shape.describe(index)
                )
            };
            let check = Check { format: formats.ray, ray, record, context };
            match &instance.shape {
                Shape::Mesh(triangles) => {
                    (check.triangle(triangles[index], instance.is_mirrored), counts[0] += 1)
                }
                Shape::Spheres(spheres) => (check.sphere(&spheres[index]), counts[1] += 1),
                Shape::Plane(plane) => (check.plane(plane), counts[2] += 1),
            };
        }
    });
    assert!(counts.iter().all(|&count| count > 0), "{counts:?}");
}

/// A mesh with a normal and a texture coordinate at each corner, under a transform.
struct Dressed {
    triangles: Vec<Corners>,
    normals: Vec<Point>,
    uvs: Vec<[f64; 2]>,
    transform: Transform<f64>,
}

fn cast<N: Number, R: CastsAt<N>>(dressed: &Dressed, rays: &[Ray<f64>]) -> Vec<Record> {
    let normals = dressed.normals.iter().map(|normal| normal.map(narrow)).collect();
    let uvs = dressed.uvs.iter().map(|uv| uv.map(narrow)).collect();
    let mesh =
        mesh::<N>(&dressed.triangles).with_normals(normals).and_then(|mesh| mesh.with_uvs(uvs));
    let mut builder = SceneBuilder::new();
    let prototype = builder.add_mesh(mesh.expect("one of each for each corner"));
    builder.add_instance(prototype, dressed.transform.map(narrow));
    let scene = builder.build().expect("no overflow");
    rays.iter()
        .filter_map(|ray| scene.cast(&narrow_ray::<R>(ray)).as_ref().map(Record::of))
        .collect()
}

#[test]
fn attributes_come_from_the_triangles_own_corners_and_follow_the_transform() {
    let mut count = 0;
    for_seeds("attributes", effort(2, 10, 200), |label, dice, formats| {
        let (format, frame) = (formats.scene, Frame::scaled(formats.scene, 1.0));
        let triangles = frame.triangles(&meshes::ball(dice, 12));
        let corners = triangles.as_flattened();
        let dressed = Dressed {
            normals: corners
                .iter()
                .map(|&p| frame.point((p + dice.point() * 0.1).normalize()))
                .collect(),
            uvs: corners.iter().map(|_| [(); 2].map(|()| snap(format, dice.fraction()))).collect(),
            transform: transforms::between(&frame, transforms::skewed(dice, format), &frame),
            triangles,
        };
        let placed = placement::triangles(format, &dressed.transform, &dressed.triangles);
        let rays = scattered(dice, &Aim::new(placed.expect("no overflow"), formats.ray));
        for record in typed!(formats, cast(&dressed, &rays)) {
            let ([u, v], first) = (record.barycentric, 3 * record.contact.prim_id.0 as usize);
            let blend = |at: &dyn Fn(usize) -> Point| {
                at(first) * (1.0 - u - v) + at(first + 1) * u + at(first + 2) * v
            };
            let check = Check {
                format,
                ray: &rays[0],
                record,
                context: &|| format!("{label}, {record:?}"),
            };
            let rounding = 4.0 * formats.ray.spacing(1.0) + pow2(-40);
            let flat = |[u, v]: [f64; 2]| Point::new(u, v, 0.0);
            check.near("uv", flat(record.uv), blend(&|k| flat(dressed.uvs[k])), rounding);
            let normal = placement::normal(&dressed.transform, blend(&|k| dressed.normals[k]));
            check.near("normal_shade", record.normal_shade, normal, 64.0 * rounding);
            count += 1;
        }
    });
    assert!(count > 50, "{count} hits");
}

#[test]
fn vertex_normals_that_cancel_give_the_geometric_normal() {
    let [x, y, z] = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]].map(Point::from);
    let (normals, uvs) = (vec![x, -x, -x], vec![[0.0; 2]; 3]);
    let dressed = Dressed {
        triangles: vec![[Point::ZERO, x, y]],
        normals,
        uvs,
        transform: Transform::IDENTITY,
    };
    for formats in crate::formats::Formats::ALL {
        let found = typed!(formats, cast(&dressed, &[Ray::new((x + y) * 0.25 + z, -z)]));
        assert_eq!(found[0].normal_shade, z);
    }
}
