//! Makes pictures of models, with the same pixels on every machine and any number of threads.
//!
//! Camera rays, lights, materials and the 8-bit output are all computed in the scene's number
//! format, so a `Q16` picture is a result of integer arithmetic.
//!
//! ```
//! use lantern_render::{Settings, render, showcase};
//!
//! let (model, settings) = showcase();
//! let rendered = render(&model, &Settings { size: Some([64, 40]), samples: 1, ..settings })?;
//! assert_eq!(rendered.rays.camera, 64 * 40);
//! assert_eq!(rendered.picture.bytes().len(), 64 * 40 * 3);
//! # Ok::<(), lantern_render::Error>(())
//! ```

#![forbid(unsafe_code)]

mod difference;
mod error;
mod film;
mod finish;
mod fit;
mod framing;
mod lamp;
mod lens;
mod lighting;
mod medium;
pub mod optics;
mod picture;
pub mod reference;
mod render;
mod rig;
mod settings;
mod showcase;
mod sky;
mod srgb;
mod texture;
mod whitted;

pub use difference::Difference;
pub use error::Error;
pub use framing::camera_name;
pub use lens::camera_rays;
pub use picture::Picture;
pub use render::{Progress, Rendered, render, render_with_progress};
pub use settings::{Axis, Lighting, Orbit, Settings, View};
pub use showcase::showcase;
pub use sky::Sky;
pub use whitted::RayCounts;
