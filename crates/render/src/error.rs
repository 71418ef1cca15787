//! Why a picture cannot be made.

/// Why a picture cannot be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum Error {
    #[error("{setting} must be {allowed}")]
    Setting { setting: &'static str, allowed: &'static str },
    #[error("the model has no extent to frame; it needs a triangle or a sphere, or a camera")]
    NothingToFrame,
    #[error("there is no camera {name:?}; the model has {cameras}")]
    NoSuchCamera { name: String, cameras: String },
    #[error(
        "the model measures {} × {} × {}, and at scale {} {fault}; {remedy}",
        Brief(extent[0]), Brief(extent[1]), Brief(extent[2]), factor(*scale),
        remedy = fitting_scale.map_or("no scale fits it, so use --number f32".into(), |scale| format!("--scale {} would fit it", factor(scale))),
    )]
    Q16Fit { extent: [f64; 3], scale: f64, fault: &'static str, fitting_scale: Option<f64> },
    #[error(
        "the camera's pixels are closer together than directions in Q16; use a --size at most \
         {most_rows} high, --camera auto or --number f32"
    )]
    Q16Pixels { most_rows: u32 },
    #[error(
        "the texture coordinates of material {material:?} reach {}, which does not fit Q16 at any \
         scale; use --number f32",
        Brief(*reach)
    )]
    Q16Texture { material: String, reach: f64 },
    #[error(transparent)]
    Model(#[from] lantern_model::Error),
}

/// A scale as one would type it: exact, and with an exponent in place of many zeros.
fn factor(scale: f64) -> String {
    if (1e-4..1e7).contains(&scale) { format!("{scale}") } else { format!("{scale:e}") }
}

/// A number to four significant digits.
struct Brief(f64);

impl std::fmt::Display for Brief {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", format!("{:.3e}", self.0).parse().unwrap_or(self.0))
    }
}
