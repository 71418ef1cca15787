//! Rays through a glass ball and a thin shell, in `Q16`.

use std::iter;

use lantern_rt::model::{
    Camera, Filter, Image, Light, LightKind, Mapping, Material, MaterialId, Mesh, Model, Node,
    Placement, Pose, Shape, Texture, Walls, octahedral_sphere,
};
use lantern_rt::render::optics::{index_ratio, reflect, refract};
use lantern_rt::render::{Lighting, Picture, Settings, Sky, render};
use lantern_rt::{Format, Hit, Number, Q16, Ray, Scene, Vec3};
use serde::Serialize;

use crate::figure::four_decimals;
use crate::{Error, Report};

const IOR: f64 = 1.5;
/// The radius of the shell's hollow. Both bodies are unit spheres outside.
const HOLLOW: f64 = 15.0 / 16.0;
/// Each ray's distance from the axis. The last meets the hollow past the critical angle.
const RAYS: [(&str, f64); 3] = [("axial", 0.0), ("oblique", 0.5), ("grazing", 31.0 / 32.0)];
/// A path that is caught in the glass ends after this many surfaces.
const LONGEST_PATH: usize = 8;

/// A stretch of a straight ray inside the glass.
#[derive(Serialize)]
struct Interval {
    body: &'static str,
    ray: &'static str,
    t: f64,
    t_exit: Option<f64>,
}

/// A surface on a refracted path. `t` counts from the surface before.
#[derive(Serialize)]
struct Step {
    body: &'static str,
    ray: &'static str,
    t: f64,
    front_face: bool,
    eta: f64,
    incidence_deg: f64,
    total_reflection: bool,
}

#[derive(Default, Serialize)]
struct Results {
    intervals: Vec<Interval>,
    paths: Vec<Step>,
}

pub fn run(size: [u32; 2]) -> Result<Report, Error> {
    let (mut report, mut results) = (Report::default(), Results::default());
    let decimals = |value: Q16| four_decimals(value.to_f64());
    for (body, make) in [("ball", ball as fn(_) -> _), ("shell", shell)] {
        let mut model = Model::new();
        let glass = model.add_material(glass());
        model.place(make(glass)?, Pose::default())?;
        let scene = model.evaluate::<Q16>(Placement::Original)?.scene;
        for (name, aside) in RAYS {
            let [origin, direction] = [[aside, 0.0, -5.0], [0.0, 0.0, 1.0]].map(Vec3::from);
            let ray = Ray::<Q16>::new(Vec3::from_f64(origin), Vec3::from_f64(direction));
            for entry in scene.crossings(&ray).into_iter().filter(|contact| contact.front_face) {
                let (t, t_exit) =
                    (decimals(entry.t), scene.hit(&ray, entry).t_exit().map(decimals));
                results.intervals.push(Interval { body, ray: name, t, t_exit });
            }
            results.paths.extend(path(&scene, ray).map(|meeting| Step {
                body,
                ray: name,
                t: decimals(meeting.hit.t),
                front_face: meeting.hit.front_face,
                eta: decimals(meeting.eta),
                incidence_deg: four_decimals(libm::acos(meeting.cosine.to_f64()).to_degrees()),
                total_reflection: meeting.is_reflected,
            }));
        }
        report.picture(body, &portrait(model, size)?)?;
    }
    report.json("glass", &results)?;
    report.table("glass-intervals", "Where straight rays are in the glass", &results.intervals)?;
    report.table("glass-paths", "The surfaces that refracted rays meet", &results.paths)?;
    Ok(report)
}

struct Meeting<'a> {
    hit: Hit<'a, Q16>,
    eta: Q16,
    cosine: Q16,
    is_reflected: bool,
}

/// Follows a ray through each surface that lets it pass, and back from the others.
fn path(scene: &Scene<Q16>, mut ray: Ray<Q16>) -> impl Iterator<Item = Meeting<'_>> {
    let step = move || {
        let (hit, d) = (scene.cast(&ray)?, ray.direction);
        let n = if hit.front_face { hit.normal_shade() } else { -hit.normal_shade() };
        let eta = index_ratio(Q16::from_f64(IOR), hit.front_face);
        let refracted = refract(d, n, eta);
        ray = hit.spawn(refracted.unwrap_or_else(|| reflect(d, n)).normalize());
        let cosine = (-d.dot(n)).lesser(Q16::ONE);
        Some(Meeting { hit, eta, cosine, is_reflected: refracted.is_none() })
    };
    iter::from_fn(step).take(LONGEST_PATH)
}

fn glass() -> Material {
    Material {
        base_color: Vec3::splat(1.0),
        roughness: 0.0,
        transmission: 1.0,
        ior: IOR,
        walls: Walls::Solid,
        absorption: Vec3::new(0.5, 0.12, 0.08),
        ..Material::default()
    }
}

fn ball(material: MaterialId) -> Result<Shape, Error> {
    Ok(Shape::Sphere { center: Vec3::ZERO, radius: 1.0, material })
}

/// A mesh, since a true sphere cannot face inward.
fn shell(material: MaterialId) -> Result<Shape, Error> {
    let outer = octahedral_sphere(6)?;
    let (mut mesh, first) = (outer.clone(), outer.positions.len() as u32);
    mesh.positions.extend(outer.positions.iter().map(|&point| point * HOLLOW));
    mesh.normals.extend(outer.normals.iter().map(|&normal| -normal));
    mesh.triangles.extend(outer.triangles.iter().map(|&[a, b, c]| [a, c, b].map(|k| first + k)));
    Ok(Shape::Mesh(mesh.with_material(material)))
}

/// The body on a chequered floor.
fn portrait(mut model: Model, size: [u32; 2]) -> Result<Picture, Error> {
    let (light, dark) = ([235, 228, 215, 255], [96, 84, 80, 255]);
    let image = model.add_image(Image::new(2, 2, [light, dark, dark, light].concat())?);
    let mapping = Mapping {
        filter: Filter::Nearest,
        transform: [[1.25, 0.0, 0.0], [0.0, 1.25, 0.0]],
        ..Mapping::default()
    };
    let base_color_texture = Some(Texture { image, mapping });
    let tiles = model.add_material(Material { base_color_texture, ..Material::default() });
    let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|c| c.map(|x| x * 64.0));
    let positions = corners.map(|[u, v]| Vec3::new(u, -1.0 - 1.0 / 256.0, v));
    let floor = Mesh::new(positions.into(), vec![[0, 1, 2], [0, 2, 3]]).with_material(tiles);
    model.place(Shape::Mesh(Mesh { uv_sets: vec![corners.into()], ..floor }), Pose::default())?;

    let from = |eye: [f64; 3]| Pose::look_at(eye.into(), Vec3::ZERO, Vec3::new(0.0, 1.0, 0.0));
    let color = Vec3::new(1.0, 0.95, 0.85);
    let light = Some(Light { kind: LightKind::Directional, color, intensity: 1.2, range: None });
    model.add_node(Node { pose: from([-5.0, 6.0, 0.0]), light, ..Node::default() });
    let camera = Some(Camera::perspective("main", 0.6, 4.0 / 3.0));
    model.add_node(Node { pose: from([2.4, 1.9, 4.0]), camera, ..Node::default() });
    let [zenith, horizon] = [[0.1, 0.25, 0.7], [0.55, 0.65, 0.8]].map(Vec3::from);
    let lighting = Lighting::AsGiven(Sky { zenith, horizon, nadir: horizon, ambient: 0.5 });
    let settings =
        Settings { size: Some(size), number: Format::Q16, lighting, ..Settings::default() };
    Ok(render(&model, &settings)?.picture)
}
