//! From a model to a picture.

use std::sync::Mutex;

use lantern_math::{Format, Number, Q16};
use lantern_model::{Model, Placement};

use crate::error::Error;
use crate::film::develop;
use crate::finish::Finishes;
use crate::fit::check_q16;
use crate::framing::{own_camera, shoot};
use crate::lens::Lens;
use crate::lighting::light;
use crate::picture::Picture;
use crate::settings::Settings;
use crate::whitted::{IdleWaves, RayCounts, Whitted};

/// A picture, and what it took.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rendered {
    /// The pixels, which depend on the model and the settings alone.
    pub picture: Picture,
    /// The rays that were traced for them.
    pub rays: RayCounts,
}

/// How far a render has come, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// The pixels that are finished.
    pub done: u64,
    /// The pixels of the picture.
    pub total: u64,
}

/// Frames, lights and renders a model, on the current rayon pool.
///
/// # Errors
/// If a setting is out of range, there is no such camera, or the model does not suit the number
/// format at that scale.
pub fn render(model: &Model, settings: &Settings) -> Result<Rendered, Error> {
    render_with_progress(model, settings, &|_| {})
}

/// [`render`] that reports after each tile, from any thread but one at a time.
///
/// # Errors
/// As for [`render`].
pub fn render_with_progress(
    model: &Model,
    settings: &Settings,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Rendered, Error> {
    settings.validate()?;
    let camera = own_camera(model, &settings.view)?;
    match settings.number {
        Format::F32 => render_in::<f32>(model, camera, settings, report),
        Format::F64 => render_in::<f64>(model, camera, settings, report),
        Format::Q16 => {
            check_q16(model, camera, settings)?;
            render_in::<Q16>(model, camera, settings, report)
        }
    }
}

fn render_in<N: Number>(
    model: &Model,
    camera: Option<usize>,
    settings: &Settings,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Rendered, Error> {
    let evaluated = model.evaluate::<N>(Placement::Centered { scale: settings.scale })?;
    let shot = shoot(model, &evaluated, camera, settings)?;
    let whitted = Whitted {
        scene: &evaluated.scene,
        finishes: Finishes::new(model, &evaluated.instances, settings.scale),
        lens: Lens::new(&shot),
        rig: light(&evaluated, &shot, settings),
        samples: settings.samples,
        depth: settings.depth,
    };
    let total = shot.size.map(u64::from).iter().product();
    let tally = Mutex::new((Progress { done: 0, total }, RayCounts::default()));
    let idle = IdleWaves::default();
    let picture = develop(shot.size, |pixels| {
        let (colors, counts) = whitted.expose(pixels, &idle);
        let (progress, rays) = &mut *tally.lock().expect("no report has panicked");
        progress.done += pixels.len() as u64;
        *rays += counts;
        report(*progress);
        colors
    });
    Ok(Rendered { picture, rays: tally.into_inner().expect("no report has panicked").1 })
}
