//! Collecting geometry into a scene.

use std::cmp::Ordering;

use lantern_math::{Number, Transform};
use rayon::prelude::*;

use crate::column::Column;
use crate::contact::{InstanceId, PrototypeId};
use crate::error::Error;
use crate::geometry::{Geometry, Instance, Placement, Prototype};
use crate::mesh::Mesh;
use crate::query::Kernel;
use crate::scene::Scene;
use crate::shape::{Plane, Sphere};
use crate::tuning::Tuning;

/// Collects prototypes and their instances. Rays see instances only.
///
/// ```
/// use lantern_math::{Transform, Vec3};
/// use lantern_trace::{Ray, SceneBuilder, Sphere};
///
/// let mut builder = SceneBuilder::<f64>::new();
/// let ball = builder.add_spheres([Sphere { center: Vec3::ZERO, radius: 1.0 }]);
/// let moved = builder.add_instance(ball, Transform::translate(Vec3::new(0.0, 0.0, 5.0)));
/// let scene = builder.build()?;
///
/// let hit = scene.cast(&Ray::new(Vec3::ZERO, Vec3::new(0.0, 0.0, 1.0))).expect("a hit");
/// assert_eq!((hit.inst_id, hit.t, hit.t_exit()), (moved, 4.0, Some(6.0)));
/// # Ok::<(), lantern_trace::Error>(())
/// ```
#[derive(Default)]
pub struct SceneBuilder<N> {
    prototypes: Vec<Prototype>,
    instances: Vec<Instance>,
    transforms: Vec<[N; 12]>,
}

impl<N: Number> SceneBuilder<N> {
    /// A builder with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a mesh as a prototype.
    pub fn add_mesh(&mut self, mesh: Mesh<N>) -> PrototypeId {
        self.add(Prototype::Mesh(mesh.data))
    }

    /// Adds spheres as one prototype. Their `prim_id`s follow this order.
    pub fn add_spheres(&mut self, spheres: impl IntoIterator<Item = Sphere<N>>) -> PrototypeId {
        self.add(Prototype::Spheres(spheres.into_iter().map(|sphere| sphere.widen()).collect()))
    }

    /// Adds a plane as a prototype. Every ray is tested against each of its instances.
    pub fn add_plane(&mut self, plane: Plane<N>) -> PrototypeId {
        self.add(Prototype::Plane(plane.widen()))
    }

    /// Places a prototype, with every bit of its mask set. The transform may be singular.
    pub fn add_instance(&mut self, prototype: PrototypeId, transform: Transform<N>) -> InstanceId {
        self.add_masked_instance(prototype, transform, u32::MAX)
    }

    /// Places a prototype for the rays whose mask shares a bit with `mask`.
    pub fn add_masked_instance(
        &mut self,
        prototype: PrototypeId,
        transform: Transform<N>,
        mask: u32,
    ) -> InstanceId {
        self.instances.push(Instance {
            prototype: prototype.0,
            mask,
            placement: Placement::Identity,
        });
        self.transforms.push(bytemuck::cast(transform.rows));
        InstanceId(self.instances.len() as u32 - 1)
    }

    /// Builds the scene, on all threads.
    ///
    /// # Errors
    /// If a value is not finite, a radius is negative, geometry overflows under its transform, or
    /// there are more than 2²⁸ instances.
    pub fn build(self) -> Result<Scene<N>, Error> {
        self.build_with(Tuning::default())
    }

    /// [`SceneBuilder::build`] with other choices, which change no answer.
    ///
    /// # Errors
    /// As for [`SceneBuilder::build`].
    pub fn build_with(mut self, tuning: Tuning) -> Result<Scene<N>, Error> {
        self.validate()?;
        let placed = self.instances.par_iter_mut().zip(&self.transforms).with_min_len(4096);
        placed.for_each(|(instance, &rows)| {
            let transform = Transform::<N> { rows: bytemuck::cast(rows) };
            if transform != Transform::IDENTITY {
                instance.placement = match transform.orientation() {
                    Ordering::Greater => Placement::Moved,
                    Ordering::Less => Placement::Mirrored,
                    Ordering::Equal => Placement::Singular,
                };
            }
        });
        let Self { prototypes, mut instances, mut transforms } = self;
        instances.shrink_to_fit();
        transforms.shrink_to_fit();
        let geometry = Geometry {
            format: N::FORMAT,
            prototypes,
            instances,
            transforms: Column::new(transforms),
        };
        Ok(Scene::new(Kernel::new(geometry, tuning)?))
    }

    fn add(&mut self, prototype: Prototype) -> PrototypeId {
        self.prototypes.push(prototype);
        PrototypeId(self.prototypes.len() as u32 - 1)
    }

    fn validate(&self) -> Result<(), Error> {
        Error::check_count("instances", self.instances.len())?;
        let is_finite = |rows: &[N; 12]| rows.iter().all(|value| value.to_f64().is_finite());
        Error::check_finite("the transform of instance", &self.transforms, is_finite)?;
        let is_foreign = |instance: &Instance| instance.prototype as usize >= self.prototypes.len();
        if let Some(instance) = self.instances.iter().position(is_foreign) {
            return Err(Error::NoSuchPrototype { instance });
        }
        for (index, prototype) in self.prototypes.iter().enumerate() {
            match prototype {
                Prototype::Spheres(spheres) => {
                    Error::check_count("spheres", spheres.len())?;
                    Error::check_finite("sphere", spheres, Sphere::is_finite)?;
                    if let Some(sphere) = spheres.iter().position(|sphere| sphere.radius < 0.0) {
                        return Err(Error::NegativeRadius { sphere });
                    }
                }
                Prototype::Plane(plane) if !plane.is_finite() => {
                    return Err(Error::NotFinite { element: "the plane of prototype", index });
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl<N: Number> Scene<N> {
    /// The scene whose only instance is `mesh`, untransformed.
    ///
    /// # Errors
    /// If the tree would pass its limit of 16 GiB.
    pub fn from_mesh(mesh: Mesh<N>) -> Result<Self, Error> {
        let mut builder = SceneBuilder::new();
        let prototype = builder.add_mesh(mesh);
        builder.add_instance(prototype, Transform::IDENTITY);
        builder.build()
    }
}
