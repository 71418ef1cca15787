//! `lantern render`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use lantern_rt::io::PictureOutput;
use lantern_rt::render::reference::{Reference, Spheres};
use lantern_rt::render::{
    Axis, Orbit, Progress, Rendered, Settings, View, render_with_progress, showcase,
};

use crate::model_file::ModelOptions;
use crate::number::NumberName;
use crate::{pair, terminal};

/// Frame, light and render a model to a PNG, and print the SHA-256 of its pixels
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lantern render                      the built-in scene, to lantern.png
  lantern render car.glb -o car.png
  lantern render part.stl --up z --orbit -40,25 --size 1920x1080
  lantern render --built-in reference --number q16
  lantern render bunny.ply --number q16 --scale 1000")]
pub struct Render {
    /// An OBJ, PLY, STL, glTF or GLB file [default: the built-in scene]
    model: Option<PathBuf>,
    /// Which built-in scene to render
    #[arg(
        long,
        value_name = "NAME",
        default_value = "terrace",
        ignore_case = true,
        conflicts_with = "model"
    )]
    built_in: BuiltIn,
    /// The picture to write
    #[arg(short, long, value_name = "FILE", default_value = "lantern.png")]
    output: PathBuf,
    /// Width and height in pixels [default: 1024x768, or the shape of the model's camera]
    #[arg(long, value_name = "WxH", value_parser = pair::size)]
    size: Option<[u32; 2]>,
    /// Camera rays for each pixel; 1 is its centre
    #[arg(long, value_name = "N", default_value_t = Settings::default().samples)]
    spp: u32,
    /// The most reflections and transmissions on a path
    #[arg(long, value_name = "N", default_value_t = Settings::default().depth)]
    depth: u32,
    /// The model's camera with this name or number, or `auto` to frame the whole model
    /// [default: its first camera if that sees it, or else auto]
    #[arg(long, value_name = "NAME")]
    camera: Option<String>,
    /// Frame the whole model from this many degrees around from its front, and above
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = pair::orbit, allow_hyphen_values = true, conflicts_with = "camera")]
    orbit: Option<Orbit>,
    /// The axis that points to the sky
    #[arg(long, value_name = "AXIS", default_value = "y", ignore_case = true)]
    up: AxisName,
    /// How light is followed
    #[arg(long, value_name = "NAME", default_value = "whitted", ignore_case = true)]
    integrator: Integrator,
    /// The number format of the geometry, the rays and the shading
    #[arg(long, value_name = "FORMAT", default_value = "f32", ignore_case = true)]
    number: NumberName,
    /// Multiply every length by this, to bring the model into the range of q16
    #[arg(long, value_name = "FACTOR", default_value_t = Settings::default().scale, allow_negative_numbers = true)]
    scale: f64,
    /// Report the rays of each kind, and the time
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    options: ModelOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum BuiltIn {
    /// Mirror, glass and painted balls on tiles
    Terrace,
    /// The valley of the experiments, with spheres of 128 triangles
    Reference,
    /// The same with true spheres
    ReferenceAnalytic,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum AxisName {
    X,
    Y,
    Z,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Integrator {
    /// Direct light with sharp shadows, mirrors and glass
    Whitted,
}

impl Render {
    pub fn run(self) -> anyhow::Result<()> {
        let (model, defaults, inputs, name) = if let Some(path) = &self.model {
            let loaded = self.options.load(path)?;
            (loaded.model, Settings::default(), loaded.files, path.display().to_string())
        } else {
            let (model, settings) = match self.built_in {
                BuiltIn::Terrace => showcase(),
                BuiltIn::Reference => Reference::MIRROR.build()?,
                BuiltIn::ReferenceAnalytic => {
                    Reference { spheres: Spheres::Analytic, ..Reference::MIRROR }.build()?
                }
            };
            (model, settings, Vec::new(), "the built-in scene".into())
        };
        let output = PictureOutput::new(&self.output, &inputs)?;

        let start = Instant::now();
        let style = ProgressStyle::with_template("{wide_bar} {percent:>3}%, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
        let report = |Progress { done, total }| {
            bar.update(|state| {
                state.set_len(total);
                state.set_pos(done);
            });
        };
        let settings = self.settings(defaults);
        let Rendered { picture, rays, .. } =
            render_with_progress(&model, &settings, &report).context(name)?;
        drop(bar);
        if self.verbose {
            let report = format_args!(
                "{} camera, {} reflection, {} transmission and {} shadow in {:.1?}",
                rays.camera,
                rays.reflection,
                rays.transmission,
                rays.shadow,
                start.elapsed()
            );
            terminal::remark("rays", report);
        }
        output.save(&picture)?;
        terminal::print(picture.digest())
    }

    fn settings(&self, defaults: Settings) -> Settings {
        let Integrator::Whitted = self.integrator;
        let view = match (self.orbit, self.camera.as_deref()) {
            (Some(orbit), _) => View::Orbit(orbit),
            (None, Some("auto")) => View::Framed,
            (None, Some(name)) => View::Camera(name.into()),
            (None, None) => View::Default,
        };
        let up = match self.up {
            AxisName::X => Axis::X,
            AxisName::Y => Axis::Y,
            AxisName::Z => Axis::Z,
        };
        let Self { size, spp: samples, depth, number, scale, .. } = *self;
        Settings { size, samples, depth, number: number.into(), scale, view, up, ..defaults }
    }
}
