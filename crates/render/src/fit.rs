//! Whether a model can be rendered in `Q16`, and at what scale.

use lantern_math::{Format, Number, Vec3};
use lantern_model::{LightKind, Model};

use crate::error::Error;
use crate::framing::FARTHEST;
use crate::lens::Shot;
use crate::settings::{Settings, View};

/// Within this distance of the origin, the distance between any two points fits.
const RADIUS: f64 = 16000.0;
/// The least width of a typical triangle. Rounding its corners tilts it by about 2°.
const LEAST_DETAIL: f64 = 16.0 * Format::Q16.least();
/// A model of a few large triangles still needs its extent resolved: this much of it counts as
/// detail, so that a spawned ray's step stays below a pixel.
const EXTENT_AS_DETAIL: f64 = 1.0 / 128.0;
/// About how many instances, and triangles of each, are measured.
const SAMPLED: usize = 256;

/// Refuses a model that is too large or too fine for `Q16` at the scale of the settings.
pub(crate) fn check_q16(
    model: &Model,
    camera: Option<usize>,
    settings: &Settings,
) -> Result<(), Error> {
    let bounds = model.bounds();
    if bounds.is_empty() || bounds.min == bounds.max {
        return Ok(());
    }
    let distance = |point: Vec3<f64>| (point - bounds.center()).length();
    let may_be_framed = !matches!(settings.view, View::Camera(_));
    let radius = distance(bounds.max) * if may_be_framed { FARTHEST } else { 1.0 };
    let lights =
        model.lights().into_iter().filter(|placed| placed.light.kind != LightKind::Directional);
    let camera = camera.map(|index| {
        let shot = Shot::through(&model.cameras()[index], settings.size);
        let window =
            if shot.is_parallel() { shot.half_height() * (1.0 + shot.aspect()) } else { 0.0 };
        distance(shot.position) + window
    });
    let reach =
        lights.map(|light| distance(light.position)).chain(camera).fold(radius, f64::greater);
    let detail = typical_width(model).lesser(bounds.size().max_abs() * EXTENT_AS_DETAIL);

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

/// Numbers below `limit` that are easy to type: a power of ten, then a multiple of it.
fn round_below(limit: f64) -> Vec<f64> {
    let exponent = libm::log10(limit).floor();
    let digits = [1.0, (limit / libm::exp10(exponent)).floor()];
    digits.iter().filter_map(|digit| format!("{digit}e{exponent}").parse().ok()).collect()
}

/// The median of the triangles' least heights in world space, or infinity without any.
fn typical_width(model: &Model) -> f64 {
    let stride = |len: usize| len.div_ceil(SAMPLED).max(1);
    let (instances, mut widths) = (model.instances(), Vec::new());
    for instance in instances.iter().step_by(stride(instances.len())) {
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
