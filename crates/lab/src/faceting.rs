//! How far a sphere of triangles is from a true one.

use lantern_rt::model::{PlacedCamera, Placement, Projection};
use lantern_rt::render::camera_rays;
use lantern_rt::render::reference::{Reference, SPHERES, Spheres};
use lantern_rt::{InstanceId, Number, Q16, Ray, Sphere, Vec3};
use serde::Serialize;

use crate::figure::mean;
use crate::sheet::sheet;
use crate::{Error, Report};

const SPHERE: Sphere<Q16> = SPHERES[0];
const LEVELS: u32 = 7;
/// The level of the reference scene's own spheres.
const REFERENCE_LEVEL: usize = 2;

/// A difference is the mesh's `t` less the sphere's, for a ray that hits both.
#[derive(Serialize)]
struct Level {
    level: u32,
    triangles: u64,
    analytic_rays: usize,
    mesh_rays: usize,
    mean_diff_raw: u64,
    max_diff_raw: u64,
    mean_permille: f64,
    max_permille: f64,
    /// With its sign, unlike the others.
    min_diff_raw: Option<i32>,
}

#[derive(Serialize)]
struct Results<'a> {
    size: [u32; 2],
    #[serde(flatten)]
    reference: &'a Level,
    levels: &'a [Level],
}

/// The raw `t` of a ray on the true sphere and on the mesh.
type Pair = (Option<i32>, Option<i32>);

pub fn run(size: [u32; 2]) -> Result<Report, Error> {
    let panel = [size[1].div_ceil(2); 2];
    let (mut levels, mut panels) = (Vec::new(), Vec::new());
    for level in 0..LEVELS {
        let (model, _) =
            Reference { spheres: Spheres::Mesh { level }, ..Reference::BASELINE }.build()?;
        let evaluated = model.evaluate::<Q16>(Placement::Original)?;
        let pairs = |camera: &PlacedCamera, size| -> Vec<Pair> {
            let rays: Vec<Ray<Q16>> = camera_rays(camera, size).collect();
            let on_mesh =
                evaluated.scene.cast_batch_where(&rays, |_, hit| hit.inst_id == InstanceId(0));
            let on_sphere = rays.iter().map(|ray| SPHERE.intersect(ray).map(|hit| hit.t.raw()));
            on_sphere.zip(on_mesh.iter().map(|hit| hit.map(|hit| hit.t.raw()))).collect()
        };
        let camera = &evaluated.cameras[0];
        let mesh = model[evaluated.instances[0].shape].as_mesh();
        let triangles = mesh.map_or(0, |mesh| mesh.triangles.len() as u64);
        levels.push(measure(level, triangles, &pairs(camera, size)));
        panels.push(pairs(&close_up(camera), panel).into_iter().map(color).collect());
    }
    let mut report = Report::default();
    report.json(
        "faceting",
        &Results { size, reference: &levels[REFERENCE_LEVEL], levels: &levels },
    )?;
    let title = "The first sphere's t as a mesh, less its true t; the reference scene has level 2";
    report.table("faceting", title, &levels)?;
    report.picture("faceting", &sheet(&panels, panel, panels.len()))?;
    Ok(report)
}

fn measure(level: u32, triangles: u64, pairs: &[Pair]) -> Level {
    let differences = pairs.iter().filter_map(|&(sphere, mesh)| Some(mesh? - sphere?));
    let sizes: Vec<_> = differences.clone().map(|raw| u64::from(raw.unsigned_abs())).collect();
    let (sum, count) = (sizes.iter().sum::<u64>(), sizes.len() as u64);
    let (largest, radius) = (sizes.into_iter().fold(0, u64::max), SPHERE.radius.raw() as u64);
    Level {
        level,
        triangles,
        analytic_rays: pairs.iter().filter_map(|pair| pair.0).count(),
        mesh_rays: pairs.iter().filter_map(|pair| pair.1).count(),
        mean_diff_raw: sum.checked_div(count).unwrap_or(0),
        max_diff_raw: largest,
        mean_permille: mean(1000 * sum, count * radius),
        max_permille: mean(1000 * largest, radius),
        min_diff_raw: differences.min(),
    }
}

/// The camera, turned to the sphere and zoomed until that fills the picture.
fn close_up(camera: &PlacedCamera) -> PlacedCamera {
    let offset = SPHERE.center.to_f64() - camera.position;
    let (forward, mut close) = (offset.normalize(), camera.clone());
    let vertical_fov = 2.2 * SPHERE.radius.to_f64() / offset.length();
    close.camera.projection = Projection::Perspective { vertical_fov, aspect: None };
    PlacedCamera { forward, up: forward.cross(camera.up).cross(forward).normalize(), ..close }
}

/// From blue at 0.1‰ of the radius to yellow at all of it, and grey where the mesh is missed.
fn color(pair: Pair) -> [u8; 3] {
    const DECADES: [[f64; 3]; 5] = [
        [20., 24., 82.],
        [88., 40., 150.],
        [196., 56., 120.],
        [248., 140., 56.],
        [252., 244., 150.],
    ];
    let difference = match pair {
        (Some(sphere), Some(mesh)) => f64::from(mesh.abs_diff(sphere)),
        (None, None) => return [255; 3],
        _ => return [190; 3],
    };
    let place = (libm::log10(difference / f64::from(SPHERE.radius.raw())) + 4.0).clamp(0.0, 4.0);
    let index = (place as usize).min(3);
    let [low, high] = [index, index + 1].map(|k| Vec3::from(DECADES[k]));
    (low + (high - low) * (place - index as f64)).map(|channel| channel as u8).to_array()
}
