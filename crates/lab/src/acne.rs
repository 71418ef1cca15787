//! Four ways to start a shadow ray, at several scales.

use lantern_rt::model::{Camera, Mesh, Model, Node, Placement, Pose, Shape, octahedral_sphere};
use lantern_rt::render::camera_rays;
use lantern_rt::{Hit, Number, Q16, Ray, Scene, Transform, Vec3};
use serde::Serialize;

use crate::sheet::sheet;
use crate::{Error, Report};

/// The fixed `t_min` and the fixed offset: a usual choice, which suits a scene of unit size.
const EPSILON: f64 = 1e-4;
const TO_LIGHT: Vec3<f64> = Vec3::new(-0.6, 0.64, 0.48);

#[derive(Clone, Copy)]
enum Start {
    HitPoint,
    FixedTMin,
    NormalOffset,
    Spawn,
}

const STARTS: [Start; 4] = [Start::HitPoint, Start::FixedTMin, Start::NormalOffset, Start::Spawn];

/// For each start, the shadow rays that hit the triangle that they left.
#[derive(Serialize)]
struct Row {
    number: String,
    scale: f64,
    /// From the origin, on each axis.
    distance: f64,
    shadow_rays: usize,
    hit_point: usize,
    fixed_t_min: usize,
    normal_offset: usize,
    spawn: usize,
}

#[derive(Serialize)]
struct Results<'a> {
    size: [u32; 2],
    epsilon: f64,
    scenes: &'a [Row],
}

/// What a pixel shows.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Nothing,
    /// A surface that faces away from the light, and needs no shadow ray.
    Averted,
    Shadowed,
    /// With the cosine of the light's incidence.
    Lit(f64),
    Acne,
}

pub fn run(size: [u32; 2]) -> Result<Report, Error> {
    let panel = size.map(|side| side.div_ceil(2));
    let mut panels = Vec::new();
    let rows = [
        trial::<f32>(1e-4, 0.0, panel, &mut panels)?,
        trial::<f32>(1.0, 0.0, panel, &mut panels)?,
        trial::<f32>(1e4, 0.0, panel, &mut panels)?,
        trial::<f32>(1.0, 1e4, panel, &mut panels)?,
        trial::<Q16>(1.0, 0.0, panel, &mut panels)?,
    ];
    let mut report = Report::default();
    report.json("acne", &Results { size: panel, epsilon: EPSILON, scenes: &rows })?;
    report.table(
        "acne",
        "Shadow rays that hit the triangle they left, by how they start",
        &rows,
    )?;
    report.picture("acne", &sheet(&panels, panel, STARTS.len()))?;
    Ok(report)
}

/// Counts the acne of each start, and adds a picture of it to `panels`.
fn trial<N: Number>(
    scale: f64,
    distance: f64,
    size: [u32; 2],
    panels: &mut Vec<Vec<[u8; 3]>>,
) -> Result<Row, Error> {
    let pose = Transform::translate(Vec3::splat(distance)) * Transform::scale(Vec3::splat(scale));
    let evaluated = ball_on_slope(pose)?.evaluate::<N>(Placement::Original)?;
    let (scene, mut shadow_rays) = (&evaluated.scene, 0);
    let rays: Vec<Ray<N>> = camera_rays(&evaluated.cameras[0], size).collect();
    let contacts = scene.cast_batch(&rays);
    let [hit_point, fixed_t_min, normal_offset, spawn] = STARTS.map(|start| {
        let hits =
            rays.iter().zip(&contacts).map(|(ray, contact)| Some(scene.hit(ray, (*contact)?)));
        let sights: Vec<_> =
            hits.map(|hit| hit.map_or(Sight::Nothing, |hit| look(scene, &hit, start))).collect();
        shadow_rays =
            sights.iter().filter(|s| !matches!(s, Sight::Nothing | Sight::Averted)).count();
        panels.push(sights.iter().map(|sight| sight.color()).collect());
        sights.iter().filter(|&&sight| sight == Sight::Acne).count()
    });
    let number = N::FORMAT.to_string();
    Ok(Row { number, scale, distance, shadow_rays, hit_point, fixed_t_min, normal_offset, spawn })
}

fn look<N: Number>(scene: &Scene<N>, hit: &Hit<'_, N>, start: Start) -> Sight {
    let (to_light, epsilon) = (Vec3::<N>::from_f64(TO_LIGHT), N::from_f64(EPSILON));
    if hit.normal_geom().dot(to_light) <= N::ZERO {
        return Sight::Averted;
    }
    let ray = match start {
        Start::HitPoint => Ray::new(hit.position(), to_light),
        Start::FixedTMin => Ray::new(hit.position(), to_light).with_range(epsilon, N::INFINITY),
        Start::NormalOffset => Ray::new(hit.position() + hit.normal_shade() * epsilon, to_light),
        Start::Spawn => hit.spawn(to_light),
    };
    if !scene.occluded(&ray) {
        return Sight::Lit(hit.normal_shade().dot(to_light).to_f64());
    }
    let is_own = |other: &Hit<'_, N>| (other.inst_id, other.prim_id) == (hit.inst_id, hit.prim_id);
    if scene.occluded_where(&ray, is_own) { Sight::Acne } else { Sight::Shadowed }
}

impl Sight {
    fn color(self) -> [u8; 3] {
        match self {
            Self::Nothing => [255; 3],
            Self::Averted | Self::Shadowed => [64, 68, 80],
            Self::Lit(cosine) => [90.0, 92.0, 98.0].map(|dark| (dark + 150.0 * cosine) as u8),
            Self::Acne => [230, 40, 40],
        }
    }
}

/// The ground slopes, since a point of a level plane would lie exactly in it.
fn ball_on_slope(pose: Transform<f64>) -> Result<Model, Error> {
    let mut model = Model::new();
    let corner = |[x, z]: [f64; 2]| Vec3::new(x, 0.07 * x - 0.11 * z - 1.03, z);
    let corners = [[-1.9, -2.3], [-1.9, 1.4], [2.7, 1.4], [2.7, -2.3]].map(corner);
    model.place(Shape::Mesh(Mesh::new(corners.into(), vec![[0, 1, 2], [0, 2, 3]])), pose.into())?;
    model.place(Shape::Mesh(octahedral_sphere(3)?), pose.into())?;
    let [eye, target] = [[0.6, 3.2, 6.0], [0.4, -0.4, 0.0]].map(|point| pose.point(point.into()));
    let pose = Pose::look_at(eye, target, Vec3::new(0.0, 1.0, 0.0));
    let camera = Some(Camera::perspective("main", 0.6, 4.0 / 3.0));
    model.add_node(Node { pose, camera, ..Node::default() });
    Ok(model)
}
