//! Choosing and exposing the light for a shot.

use lantern_math::{Aabb, Number, Vec3};
use lantern_model::{Evaluated, PlacedLight};
use lantern_trace::{Hit, Scene};
use rayon::prelude::*;

use crate::lamp::Lamp;
use crate::lens::{Shot, survey};
use crate::rig::{Floor, Rig};
use crate::settings::{Axis, Lighting, Orbit, Settings};
use crate::sky::Sky;

const STUDIO_SKY: Sky = Sky {
    zenith: Vec3::new(0.95, 0.98, 1.05),
    horizon: Vec3::new(0.19, 0.21, 0.25),
    nadir: Vec3::new(0.11, 0.115, 0.13),
    ambient: 0.42,
};

/// The key, fill and rim lights: degrees around from the camera, degrees up, and colour.
const STUDIO_LAMPS: [(f64, f64, Vec3<f64>); 3] = [
    (-55.0, 46.0, Vec3::new(0.9, 0.84, 0.75)),
    (30.0, 10.0, Vec3::new(0.17, 0.19, 0.22)),
    (140.0, 30.0, Vec3::new(0.16, 0.16, 0.18)),
];

const FLOOR_SHADE: f64 = 0.5;

/// A model's own lights are scaled until this share of the lit points in view gets at most
/// [`EXPOSURE`]. The rest, such as the wall beside a bulb, may burn out.
const METERED_SHARE: f64 = 0.9;
const EXPOSURE: f64 = 1.0;

/// The rig that the settings ask for.
pub(crate) fn light<N: Number>(
    evaluated: &Evaluated<N>,
    shot: &Shot,
    settings: &Settings,
) -> Rig<N> {
    let Evaluated { scene, lights, bounds, .. } = evaluated;
    let own = match settings.lighting {
        Lighting::AsGiven(sky) => Some((1.0, sky)),
        Lighting::Automatic => meter(scene, lights, shot).map(|gain| (gain, STUDIO_SKY)),
    };
    let Some((gain, sky)) = own else { return studio(bounds, shot, settings.up) };
    let lamps = lights.iter().map(|light| Lamp::new(light, gain)).collect();
    Rig { lamps, sky: sky.convert(), up: Vec3::from_f64(settings.up.vector()), floor: None }
}

/// Three lamps that move with the camera, and a floor under the model.
fn studio<N: Number>(bounds: &Aabb, shot: &Shot, up: Axis) -> Rig<N> {
    let view = Orbit::toward(-shot.forward, up);
    let lamps = STUDIO_LAMPS.map(|(around, above, color)| {
        let Orbit { azimuth, elevation } = Orbit::degrees(around, above);
        let elevation = elevation + view.elevation.lesser(0.0);
        (Orbit { azimuth: view.azimuth + azimuth, elevation }.direction(up), color)
    });
    let floor = Floor {
        height: N::from_f64(bounds.min.dot(up.vector())),
        to_light: Vec3::from_f64(lamps[0].0),
        shade: N::from_f64(FLOOR_SHADE),
    };
    Rig {
        lamps: lamps.map(|(back, color)| Lamp::distant(back, color)).into(),
        sky: STUDIO_SKY.convert(),
        up: Vec3::from_f64(up.vector()),
        floor: Some(floor),
    }
}

/// The factor that exposes a model's lights well, unless they light nothing in view. Shadows are
/// left out, so that a picture that is mostly shadow does not burn out the rest.
fn meter<N: Number>(scene: &Scene<N>, lights: &[PlacedLight], shot: &Shot) -> Option<f64> {
    if lights.is_empty() {
        return None;
    }
    let lamps: Vec<Lamp<f64>> = lights.iter().map(|light| Lamp::new(light, 1.0)).collect();
    let received = |hit: Hit<'_, N>| {
        let (position, normal) = (hit.position().to_f64(), hit.normal_geom().to_f64());
        let facing = if hit.front_face { normal } else { -normal };
        let beams = lamps.iter().map(|lamp| lamp.beam(position));
        let each = beams.map(|beam| beam.color * beam.direction.dot(facing).greater(0.0));
        each.fold(Vec3::ZERO, |sum, light| sum + light).max_abs()
    };
    let rays = survey(shot);
    let mut lit: Vec<f64> =
        rays.par_iter().filter_map(|ray| scene.cast(ray).map(received)).collect();
    lit.retain(|light| light.is_normal());
    lit.sort_unstable_by(f64::total_cmp);
    lit.get((lit.len() as f64 * METERED_SHARE) as usize).map(|light| EXPOSURE / light)
}
