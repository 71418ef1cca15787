//! Lantern is a ray tracer whose answers are exact, and the same bits on every machine.
//!
//! # Casting rays
//!
//! A [`Scene`] stores `f32`, `f64` or [`Q16`] geometry. No ray slips between two triangles, and a
//! ray from [`Hit::spawn`] never hits the triangle that it left.
//!
//! ```
//! use lantern_rt::{Mesh, Ray, Scene, Vec3};
//!
//! let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]].map(Vec3::from);
//! let scene = Scene::<f32>::from_mesh(Mesh::new(corners.into(), vec![[0, 1, 2]])?)?;
//! let down = |x| Ray::<f32>::new(Vec3::new(x, 1.0, 2.0), Vec3::new(0.0, 0.0, -1.0));
//!
//! let hit = scene.cast(&down(1.0)).expect("the ray points at the triangle");
//! assert_eq!((hit.t, hit.position()), (2.0, Vec3::new(1.0, 1.0, 0.0)));
//! assert!(!scene.occluded(&hit.spawn(hit.normal_geom())));
//!
//! // Batches use every core. The second ray meets the edge exactly.
//! assert_eq!(scene.occluded_batch(&[1.0, 3.0, 3.0001].map(down)), [true, true, false]);
//! # Ok::<(), lantern_rt::trace::Error>(())
//! ```
//!
//! # Features
//!
//! Each feature brings the module of its name, and the ones above it. Without any, the crate is
//! [`math`] and [`trace`] alone.
//!
//! | Feature | Gives |
//! |---|---|
//! | `model` | nodes, meshes, materials, lights and cameras, and their evaluation into a scene |
//! | `render` | optics, and pictures of a model |
//! | `io` (default) | OBJ, PLY, STL and glTF models, PNG pictures, and tables of rays |

#![forbid(unsafe_code)]

/// ```
/// use lantern_rt::io::{LoadOptions, PictureOutput, load_model};
/// use lantern_rt::render::{Settings, render};
///
/// # let folder = tempfile::tempdir()?;
/// # let (obj, png) = (folder.path().join("leaf.obj"), folder.path().join("leaf.png"));
/// std::fs::write(&obj, "v 0 0 0\nv 4 0 0\nv 0 4 0\nf 1 2 3\n")?;
/// let loaded = load_model(&obj, &LoadOptions::default())?;
/// let rendered = render(&loaded.model, &Settings { size: Some([80, 60]), ..Settings::default() })?;
/// PictureOutput::new(&png, &loaded.files)?.save(&rendered.picture)?;
/// assert_eq!(lantern_rt::io::load_picture(&png)?.digest(), rendered.picture.digest());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "io")]
#[doc(inline)]
pub use lantern_io as io;
#[doc(inline)]
pub use lantern_math as math;
pub use lantern_math::{Aabb, Format, Number, Q16, Transform, Vec3};
#[cfg(feature = "model")]
#[doc(inline)]
pub use lantern_model as model;
#[cfg(feature = "render")]
#[doc(inline)]
pub use lantern_render as render;
#[doc(inline)]
pub use lantern_trace as trace;
pub use lantern_trace::{
    Contact, Hit, InstanceId, Mesh, Plane, PrimitiveId, Ray, Scene, SceneBuilder, Sphere, Triangle,
};

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct ReadmeExamples;
