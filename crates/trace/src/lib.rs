//! Exact ray queries on triangles, spheres and planes.
//!
//! A query's answer depends on the geometry and the ray alone. An `f32` SIMD filter finds the
//! primitives that a ray may hit, an `f64` stage with error bounds decides nearly all of them, and
//! exact arithmetic decides the rest.
//!
//! ```
//! use lantern_math::Vec3;
//! use lantern_trace::{Mesh, Ray, Scene};
//!
//! let corners = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [0.0, 4.0, 0.0]];
//! let scene = Scene::<f32>::from_mesh(Mesh::new(corners.map(Vec3::from).to_vec(), vec![[0, 1, 2]])?)?;
//! let ray = Ray::<f32>::new(Vec3::new(1.0, 1.0, 2.0), Vec3::new(0.0, 0.0, -1.0));
//! let hit = scene.cast(&ray).expect("the ray points at the triangle");
//! assert_eq!((hit.t, hit.front_face, hit.barycentric()), (2.0, true, [0.25, 0.25]));
//! # Ok::<(), lantern_trace::Error>(())
//! ```

#![allow(clippy::needless_range_loop, reason = "a lane or axis indexes several arrays at once")]

mod batch;
mod builder;
mod bvh;
mod column;
mod contact;
mod error;
mod filter;
mod geometry;
mod hit;
mod mesh;
mod overflow;
mod query;
mod ray;
mod record;
mod scene;
mod shape;
mod simd;
mod tuning;

pub use builder::SceneBuilder;
pub use contact::{Contact, InstanceId, PrimitiveId, PrototypeId};
pub use error::Error;
pub use hit::Hit;
pub use mesh::Mesh;
pub use ray::{CastsAt, Ray, RayFault};
pub use scene::Scene;
pub use shape::{Plane, ShapeHit, Sphere, Triangle, TriangleHit};
pub use simd::SimdLevel;
pub use tuning::{Batching, Splits, Tuning};
