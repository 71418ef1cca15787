//! Choosing where a model is seen from.

use lantern_math::{Aabb, Number, Vec3};
use lantern_model::{Evaluated, Instance, Model, PlacedCamera, Projection, Shape};

use crate::error::Error;
use crate::lens::{Shot, survey};
use crate::settings::{Axis, Orbit, Settings, View};

/// The tangent of half the angle that the picture's shorter side spans, which is about 28°.
const HALF_VIEW: f64 = 0.25;
/// The share of the picture's width or height that the model fills.
const FILL: f64 = 0.88;
/// How far a framing camera can be from the middle of the bounds, in their half diagonals: along
/// the view `sqrt(1 + 1 / (FILL · HALF_VIEW)²)` < 4.7, and across it at most √2.
pub(crate) const FARTHEST: f64 = 5.0;
/// The most vertices that are framed one by one. Beyond that, each instance's box stands in.
const MOST_POINTS: u64 = 1 << 21;

/// What [`View::Camera`] calls a camera: its own name, or else its node's.
pub fn camera_name<'a>(model: &'a Model, placed: &'a PlacedCamera) -> Option<&'a str> {
    names(model, placed).into_iter().find(|name| !name.is_empty())
}

fn names<'a>(model: &'a Model, placed: &'a PlacedCamera) -> [&'a str; 2] {
    [&placed.camera.name, &model[placed.node].name]
}

/// The place among the model's cameras of the one that a view asks for, if any.
pub(crate) fn own_camera(model: &Model, view: &View) -> Result<Option<usize>, Error> {
    let cameras = model.cameras();
    let name = match view {
        View::Default => return Ok((!cameras.is_empty()).then_some(0)),
        View::Framed | View::Orbit(_) => return Ok(None),
        View::Camera(name) => name,
    };
    let named = cameras.iter().position(|placed| names(model, placed).contains(&&**name));
    if let Some(index) = named.or(name.parse().ok()).filter(|&index| index < cameras.len()) {
        return Ok(Some(index));
    }
    let label = |(index, placed)| match camera_name(model, placed) {
        Some(name) => format!("{index} {name:?}"),
        None => format!("{index}"),
    };
    let labels: Vec<_> = cameras.iter().enumerate().map(label).collect();
    let cameras = if labels.is_empty() { "none".into() } else { labels.join(", ") };
    Err(Error::NoSuchCamera { name: name.clone(), cameras })
}

/// The shot that the settings ask for, given what [`own_camera`] found.
pub(crate) fn shoot<N: Number>(
    model: &Model,
    evaluated: &Evaluated<N>,
    camera: Option<usize>,
    settings: &Settings,
) -> Result<Shot, Error> {
    let Evaluated { scene, bounds, cameras, .. } = evaluated;
    let own = camera.map(|index| Shot::through(&cameras[index], settings.size));
    // How many surveying rays meet back faces and front faces.
    let sides = |shot: &Shot| {
        let contacts = scene.cast_batch(&survey::<N>(shot));
        [false, true].map(|side| contacts.iter().flatten().filter(|c| c.front_face == side).count())
    };
    if let Some(shot) = own.filter(|shot| settings.view != View::Default || sides(shot) != [0, 0]) {
        return Ok(shot);
    }
    if bounds.is_empty() || bounds.min == bounds.max {
        return Err(Error::NothingToFrame);
    }
    let (points, size) = (outline(model, evaluated), settings.size.unwrap_or(Shot::DEFAULT_SIZE));
    let from = |orbit| frame(&points, bounds.size().max_abs(), orbit, settings.up, size);
    if let View::Orbit(orbit) = settings.view {
        return Ok(from(orbit));
    }
    let outsides = |shot: &Shot| {
        let [backs, fronts] = sides(shot);
        fronts.saturating_sub(backs)
    };
    let usual = from(broadside(bounds, settings.up));
    if outsides(&usual) > 0 {
        return Ok(usual);
    }
    // A room with one wall open, or a sheet that faces away, is meant to be seen from elsewhere.
    let others = [(0.0, 0.0), (180.0, 0.0), (90.0, 0.0), (270.0, 0.0), (0.0, 90.0), (0.0, -90.0)];
    let others = others.map(|(azimuth, elevation)| from(Orbit::degrees(azimuth, elevation)));
    Ok(others.into_iter().rev().chain([usual]).max_by_key(outsides).unwrap_or(usual))
}

/// A three-quarter view that leans toward the larger faces of the bounds, so that a card is seen
/// from the front, a car from the side and a floor plan from above.
fn broadside(bounds: &Aabb, up: Axis) -> Orbit {
    let [right, upward, front] = up.basis();
    let size = bounds.size() / bounds.size().max_abs();
    let lean =
        |axis: Vec3<f64>, weight: f64| axis * (weight / (size.dot(axis).abs() + 0.02).sqrt());
    Orbit::toward(lean(right, 0.5) + lean(upward, 0.4) + lean(front, 0.87), up)
}

/// Points of the scene whose convex hull holds the model.
fn outline<N: Number>(model: &Model, evaluated: &Evaluated<N>) -> Vec<Vec3<f64>> {
    let Evaluated { instances, frame, bounds, .. } = evaluated;
    let vertices = |instance: &Instance| {
        model[instance.shape].as_mesh().map_or(0, |m| m.positions.len() as u64)
    };
    let is_detailed = instances.iter().map(vertices).sum::<u64>() <= MOST_POINTS;
    let hull = |shape: &Shape| match (shape, shape.bounds()) {
        (Shape::Mesh(mesh), used) if is_detailed => {
            mesh.positions.iter().copied().filter(|&p| inside(p, &used) == p).collect()
        }
        (_, bounds) => corners(bounds),
    };
    let (hulls, mut points): (Vec<_>, Vec<_>) =
        (model.shapes().iter().map(hull).collect(), Vec::new());
    for Instance { shape, transform, .. } in instances {
        points.extend(
            hulls[shape.index()]
                .iter()
                .map(|&p| inside(frame.to_scene(transform.point(p)), bounds)),
        );
    }
    points
}

/// The point of a box that is nearest to `point`.
fn inside(point: Vec3<f64>, bounds: &Aabb) -> Vec3<f64> {
    point.zip(bounds.min, f64::greater).zip(bounds.max, f64::lesser)
}

fn corners(bounds: Aabb) -> Vec<Vec3<f64>> {
    let ends = [bounds.min, bounds.max];
    let corner = |bits: usize| Vec3::new(0, 1, 2).map(|axis| ends[bits >> axis & 1][axis]);
    if bounds.is_empty() { Vec::new() } else { (0..8).map(corner).collect() }
}

/// The nearest camera in this direction that sees every point, with the model in the middle.
fn frame(points: &[Vec3<f64>], extent: f64, orbit: Orbit, up: Axis, size: [u32; 2]) -> Shot {
    let back = orbit.direction(up);
    let quarter_turn = std::f64::consts::FRAC_PI_2;
    let up = Orbit { elevation: orbit.elevation + quarter_turn, ..orbit }.direction(up);
    let right = up.cross(back);
    let half_view = size.map(|side| HALF_VIEW * f64::from(side) / f64::from(size[0].min(size[1])));
    let reach =
        |toward: Vec3<f64>| points.iter().map(|p| p.dot(toward)).fold(f64::MIN, f64::greater);

    // Two opposite sides of the view, each pushed against the model, meet at the camera.
    let apex = |axis: Vec3<f64>, half_view: f64| {
        let slope = half_view * FILL;
        let [high, low] = [axis, -axis].map(|side| reach(side + back * slope));
        ((high - low) / 2.0, (high + low) / 2.0 / slope)
    };
    let ((x, wide), (y, tall)) = (apex(right, half_view[0]), apex(up, half_view[1]));
    let clear = reach(back) + extent / 64.0;
    Shot {
        position: right * x + up * y + back * wide.greater(tall).greater(clear),
        forward: -back,
        up,
        projection: Projection::Perspective {
            vertical_fov: 2.0 * libm::atan(half_view[1]),
            aspect: None,
        },
        clip: [0.0, f64::INFINITY],
        size,
    }
}
