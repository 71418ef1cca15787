//! What artists edit: a [`Model`] of named nodes that place shapes, lights and cameras.
//!
//! A model keeps its geometry and transforms in `f64`, which loses nothing that a file held.
//! [`Model::evaluate`] turns it into a scene that rays can hit.
//! Coordinates are right-handed, colours are linear, and angles are in radians.
//!
//! ```
//! use lantern_math::{Transform, Vec3};
//! use lantern_model::{Material, Model, Node, Shape, octahedral_sphere};
//!
//! let mut model = Model::new();
//! let mirror = model.add_material(Material { reflectivity: 0.5, ..Material::default() });
//! let ball = model.add_shape(Shape::Mesh(octahedral_sphere(2)?.with_material(mirror)))?;
//! for x in [-2.0, 2.0] {
//!     let pose = Transform::translate(Vec3::new(x, 0.0, 0.0)).into();
//!     model.add_node(Node { pose, shape: Some(ball), ..Node::default() });
//! }
//! assert_eq!(model.summary().triangles, 256);
//! assert_eq!(model.bounds().max, Vec3::new(3.0, 1.0, 1.0));
//! # Ok::<(), lantern_model::Error>(())
//! ```

#![forbid(unsafe_code)]

mod camera;
mod error;
mod evaluate;
mod id;
mod instance;
mod light;
mod material;
mod mesh;
mod model;
mod node;
mod octahedral;
mod shape;
mod summary;
mod texture;

pub use camera::{Camera, PlacedCamera, Projection};
pub use error::Error;
pub use evaluate::{Evaluated, Frame, Placement, Source};
pub use id::{ImageId, MaterialId, NodeId, ShapeId};
pub use instance::Instance;
pub use light::{Light, LightKind, PlacedLight};
pub use material::{AlphaMode, Material, Walls};
pub use mesh::{Mesh, Part};
pub use model::Model;
pub use node::{Node, Pose};
pub use octahedral::{octahedral_sphere, octahedral_sphere_in};
pub use shape::Shape;
pub use summary::Summary;
pub use texture::{Filter, Image, Mapping, Texture, Wrap};
