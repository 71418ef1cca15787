//! Whether a model can be rendered in `Q16`, and at what scale.

use lantern_math::{Format, Number, Vec3};
use lantern_model::{LightKind, Material, Mesh, Model, Placement, Shape, Walls};

use crate::error::Error;
use crate::framing::FARTHEST;
use crate::lens::{Shot, survey};
use crate::settings::{Settings, View};

/// Within this distance of the origin, the distance between any two points fits.
const RADIUS: f64 = 16000.0;
/// The least width of a typical triangle. Rounding its corners tilts it by about 2°.
const LEAST_DETAIL: f64 = 16.0 * Format::Q16.least();
/// Solid glass needs this much more, since each refraction magnifies the error of the last.
const GLASS_MARGIN: f64 = 16.0;
/// A pixel of a parallel view counts as detail of this many times its width.
const PIXEL_AS_DETAIL: f64 = 4.0;
/// A model of a few large triangles still needs its extent resolved, or the part of it that a
/// camera sees: this much of that counts as detail, so that a spawned ray's step stays below a pixel.
const EXTENT_AS_DETAIL: f64 = 1.0 / 128.0;
/// About how many instances, and triangles of each, are measured.
const SAMPLED: usize = 256;

/// Refuses a model that is too large or too fine for `Q16` at the scale of the settings.
pub(crate) fn check_q16(
    model: &Model,
    camera: Option<usize>,
    settings: &Settings,
) -> Result<(), Error> {
    model.shapes().iter().filter_map(Shape::as_mesh).try_for_each(|m| check_textures(model, m))?;
    let shot = camera.map(|index| Shot::through(&model.cameras()[index], settings.size));
    shot.iter().try_for_each(check_pixels)?;
    let bounds = model.bounds();
    if bounds.is_empty() || bounds.min == bounds.max {
        return Ok(());
    }
    let distance = |point: Vec3<f64>| (point - bounds.center()).length();
    let may_be_framed = !matches!(settings.view, View::Camera(_));
    let radius = distance(bounds.max) * if may_be_framed { FARTHEST } else { 1.0 };
    let lights =
        model.lights().into_iter().filter(|placed| placed.light.kind != LightKind::Directional);
    let camera = shot.map(|shot| {
        let window =
            if shot.is_parallel() { shot.half_height() * (1.0 + shot.aspect()) } else { 0.0 };
        distance(shot.position) + window
    });
    let reach =
        lights.map(|light| distance(light.position)).chain(camera).fold(radius, f64::greater);
    let is_glass =
        |material: &Material| material.walls == Walls::Solid && material.transmission > 0.0;
    let margin = if model.materials().iter().any(is_glass) { GLASS_MARGIN } else { 1.0 };
    let seen = shot.filter(|shot| !shot.is_parallel()).and_then(|shot| seen_height(model, &shot));
    let extent = bounds.size().max_abs().lesser(seen.unwrap_or(f64::INFINITY));
    let shape = typical_width(model).lesser(extent * EXTENT_AS_DETAIL) / margin;
    let pixel = shot
        .filter(Shot::is_parallel)
        .map(|shot| 2.0 * shot.half_height().abs() / f64::from(shot.size[1]));
    let detail = pixel.map_or(shape, |pixel| shape.lesser(pixel * PIXEL_AS_DETAIL));

    let fault = |scale: f64| match () {
        () if reach * scale > RADIUS => Some("it does not fit Q16 with its camera and lights"),
        () if detail * scale < LEAST_DETAIL => Some("its detail would collapse in Q16"),
        () => None,
    };
    let Some(found) = fault(settings.scale) else { return Ok(()) };
    let fitting_scale =
        round_below(RADIUS / reach).into_iter().find(|&scale| fault(scale).is_none());
    Err(Error::Q16Fit {
        extent: bounds.size().to_array(),
        scale: settings.scale,
        fault: found,
        fitting_scale,
    })
}

/// The height of a perspective view at the median distance of what it sees, if it sees anything.
fn seen_height(model: &Model, shot: &Shot) -> Option<f64> {
    let scene = model.evaluate::<f64>(Placement::Original).ok()?.scene;
    let contacts = scene.cast_batch(&survey::<f64>(shot));
    let mut distances: Vec<f64> = contacts.into_iter().flatten().map(|contact| contact.t).collect();
    distances.sort_by(f64::total_cmp);
    Some(distances.get(distances.len() / 2)? * 2.0 * shot.half_height().abs())
}

/// Refuses a view so narrow that neighbouring pixels would share a direction.
fn check_pixels(shot: &Shot) -> Result<(), Error> {
    let most_rows = (2.0 * shot.half_height().abs() / Format::Q16.least()) as u32;
    let is_resolved = shot.is_parallel() || shot.size[1] <= most_rows;
    is_resolved.then_some(()).ok_or(Error::Q16Pixels { most_rows })
}

/// Refuses texture coordinates whose differences may overflow once a material has mapped them.
fn check_textures(model: &Model, mesh: &Mesh) -> Result<(), Error> {
    let largest =
        |uvs: &Vec<[f64; 2]>| uvs.as_flattened().iter().map(|x| x.abs()).fold(0.0, f64::greater);
    let largest: Vec<f64> = mesh.uv_sets.iter().map(largest).collect();
    for material in mesh.parts.iter().map(|part| &model[part.material]) {
        for mapping in material.textures().map(|texture| &texture.mapping) {
            let size = largest.get(mapping.uv_set as usize).copied().unwrap_or(0.0);
            let [u, v] = mapping.transform.map(|[a, b, c]| (a.abs() + b.abs()) * size + c.abs());
            if u.greater(v) > RADIUS {
                return Err(Error::Q16Texture {
                    material: material.name.clone(),
                    reach: u.greater(v),
                });
            }
        }
    }
    Ok(())
}

/// Numbers below `limit` that are easy to type: a power of ten, then ever more digits of `limit`.
fn round_below(limit: f64) -> Vec<f64> {
    let exponent = libm::log10(limit).floor();
    let truncated = [exponent, exponent - 1.0, exponent - 2.0]
        .map(|place| format!("{}e{place}", (limit / libm::exp10(place)).floor()));
    [format!("1e{exponent}")].iter().chain(&truncated).filter_map(|x| x.parse().ok()).collect()
}

/// The median of the triangles' least heights and the spheres' radii in world space, or infinity without any.
fn typical_width(model: &Model) -> f64 {
    let stride = |len: usize| len.div_ceil(SAMPLED).max(1);
    let (instances, mut widths) = (model.instances(), Vec::new());
    for instance in instances.iter().step_by(stride(instances.len())) {
        if let Shape::Sphere { radius, .. } = model[instance.shape] {
            widths.push((radius * instance.transform.linear().map(Vec3::length).max_abs(), 1));
        }
        let Some(mesh) = model[instance.shape].as_mesh() else { continue };
        let step = stride(mesh.triangles.len());
        for triangle in mesh.triangles.iter().step_by(step) {
            let [a, b, c] =
                triangle.map(|vertex| instance.transform.point(mesh.positions[vertex as usize]));
            let longest = Vec3::new(b - a, c - b, a - c).map(Vec3::length).max_abs();
            widths.push(((b - a).cross(c - a).length() / longest, step as u64));
        }
    }
    widths.retain(|&(width, _)| width > 0.0);
    widths.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut narrower = widths.iter().map(|&(_, count)| count).sum::<u64>() / 2;
    let is_median = |&(_, count): &(f64, u64)| {
        narrower.checked_sub(count).map(|rest| narrower = rest).is_none()
    };
    widths.into_iter().find(is_median).map_or(f64::INFINITY, |(width, _)| width)
}
