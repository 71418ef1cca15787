//! Turns a model, which artists edit, into a scene, which rays hit.

mod frame;
mod prototype;
mod rebase;

use std::collections::BTreeMap;

use lantern_math::{Aabb, Format, Number, Vec3};
use lantern_trace::{InstanceId, PrimitiveId, Scene, SceneBuilder};
use rayon::prelude::*;

pub use self::frame::{Frame, Placement};
use self::prototype::Prototype;
use self::rebase::Rebase;
use crate::error::require;
use crate::{
    Error, Instance, MaterialId, Model, NodeId, PlacedCamera, PlacedLight, Shape, ShapeId,
};

/// A model as rays see it. All coordinates but the instances' transforms are the scene's.
#[non_exhaustive]
pub struct Evaluated<N: Number> {
    /// The geometry. Each [`Instance`] is one instance, whose primitives are its mesh's triangles
    /// with their corners in order, so barycentrics apply to the model's vertex attributes.
    pub scene: Scene<N>,
    /// How the scene's coordinates follow from the model's.
    pub frame: Frame,
    /// The box around every triangle and sphere, before rounding to `N`.
    pub bounds: Aabb,
    /// What each `inst_id` stands for.
    pub instances: Vec<Instance>,
    /// The lights.
    pub lights: Vec<PlacedLight>,
    /// The cameras.
    pub cameras: Vec<PlacedCamera>,
}

/// What a primitive of a scene was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    /// The node that places it.
    pub node: NodeId,
    /// The shape that it is part of.
    pub shape: ShapeId,
    /// What it is made of.
    pub material: MaterialId,
    /// The face of the file that it was cut from, or 0 for a sphere or plane.
    pub face: u32,
}

impl<N: Number> Evaluated<N> {
    /// Leads from a hit's ids back into the model that was evaluated.
    #[inline]
    pub fn source(&self, model: &Model, instance: InstanceId, primitive: PrimitiveId) -> Source {
        let Instance { node, shape, .. } = self.instances[instance.0 as usize];
        let face = model[shape].as_mesh().map_or(0, |mesh| mesh.face(primitive.0));
        Source { node, shape, material: model[shape].material(primitive.0), face }
    }
}

impl Model {
    /// Builds the scene of this model in the format `N`.
    ///
    /// With [`Placement::Original`], a float scene holds the model's own vertices and transforms,
    /// each rounded once. Otherwise offset and scale first move between the two, in `f64`, so that
    /// only where a shape ends up has to suit the format.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if the placed model does not fit `N`.
    pub fn evaluate<N: Number>(&self, placement: Placement) -> Result<Evaluated<N>, Error> {
        let world = self.bounds();
        let frame = match placement {
            Placement::Original => Frame { origin: Vec3::ZERO, scale: 1.0 },
            Placement::Centered { scale } => {
                require!(
                    scale.is_finite() && scale > 0.0,
                    "a scale must be finite and above 0, not {scale}"
                );
                Frame::centered(&world, scale, N::FORMAT)
            }
        };
        let bounds = Aabb { min: frame.to_scene(world.min), max: frame.to_scene(world.max) };
        let fits = |corner| prototype::narrow_vector::<N>(corner).is_ok();
        if !(bounds.is_empty() || fits(bounds.min) && fits(bounds.max)) {
            return Err(Error::OutOfRange { format: N::FORMAT, bounds });
        }

        let instances = self.instances();
        let keeps_numbers = placement == Placement::Original && N::FORMAT != Format::Q16;
        let (groups, group_of) = self.group(&instances, keeps_numbers, N::FORMAT);
        let prepare = |group: &Vec<&Instance>| {
            let shape = &self[group[0].shape];
            let rebase =
                (!keeps_numbers).then(|| Rebase::choose(shape, group, &frame, &bounds, N::FORMAT));
            Ok((
                rebase,
                Prototype::new(shape, rebase.as_ref()).map_err(|e| self.blame(group[0], e))?,
            ))
        };
        let prepared: Vec<Result<_, Error>> = groups.par_iter().map(prepare).collect();

        let mut builder = SceneBuilder::new();
        let mut prototypes = Vec::new();
        for result in prepared {
            let (rebase, prototype) = result?;
            prototypes.push((rebase, prototype.add_to(&mut builder)));
        }
        for (instance, group) in instances.iter().zip(group_of) {
            let (rebase, prototype) = prototypes[group];
            let world = instance.transform;
            let transform =
                prototype::narrow_transform(&rebase.map_or(world, |r| r.instance(&world, &frame)));
            builder.add_instance(prototype, transform.map_err(|e| self.blame(instance, e))?);
        }
        Ok(Evaluated {
            scene: builder.build()?,
            frame,
            bounds,
            instances,
            lights: self.lights().into_iter().map(|light| frame.light(light)).collect(),
            cameras: self.cameras().into_iter().map(|camera| frame.camera(camera)).collect(),
        })
    }

    /// Sorts instances into groups that share a prototype, and gives each instance's group.
    fn group<'a>(
        &self,
        instances: &'a [Instance],
        keeps_numbers: bool,
        format: Format,
    ) -> (Vec<Vec<&'a Instance>>, Vec<usize>) {
        let mut largest = vec![Vec3::ZERO; self.shapes().len()];
        for Instance { shape, transform, .. } in instances {
            largest[shape.index()] = rebase::widen(largest[shape.index()], transform);
        }
        let (mut groups, mut known) = (Vec::new(), BTreeMap::new());
        let place = |(index, instance): (usize, &'a Instance)| {
            let class = match self[instance.shape] {
                // A plane has no middle to share, so each is stored about the scene's origin.
                Shape::Plane { .. } if !keeps_numbers => [index; 3],
                _ if format == Format::Q16 => {
                    rebase::size_class(&instance.transform, largest[instance.shape.index()])
                }
                _ => [0; 3],
            };
            let group = *known.entry((instance.shape, class)).or_insert(groups.len());
            groups.resize_with(known.len(), Vec::new);
            groups[group].push(instance);
            group
        };
        let group_of = instances.iter().enumerate().map(place).collect();
        (groups, group_of)
    }

    fn blame(&self, instance: &Instance, error: Error) -> Error {
        let node = instance.node;
        Error::Invalid(format!("node {} {:?}: {error}", node.index(), self[node].name))
    }
}
