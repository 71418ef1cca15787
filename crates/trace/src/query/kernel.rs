//! A scene without its number format, so that the queries are compiled once.

use crate::bvh::Bvh;
use crate::bvh::arena::Records;
use crate::contact::{InstanceId, PrimitiveId};
use crate::error::Error;
use crate::filter::Candidate;
use crate::geometry::{Geometry, Primitive, Prototype};
use crate::overflow;
use crate::shape::Triangle;
use crate::simd::xyz;
use crate::tuning::Tuning;

pub(crate) struct Kernel {
    pub geometry: Geometry,
    pub(super) bvh: Bvh,
    /// The instances of planes, which no tree can hold.
    pub(super) planes: Vec<InstanceId>,
    pub(super) tuning: Tuning,
}

impl Kernel {
    pub fn new(geometry: Geometry, tuning: Tuning) -> Result<Self, Error> {
        overflow::check(&geometry)?;
        let bvh = Bvh::build(&geometry, tuning.splits)?;
        let ids = (0..geometry.instances.len() as u32).map(InstanceId);
        let planes =
            ids.filter(|&id| matches!(geometry.prototype(id), Prototype::Plane(_))).collect();
        Ok(Self { geometry, bvh, planes, tuning })
    }

    pub fn bytes(&self) -> usize {
        let Geometry { instances, transforms, .. } = &self.geometry;
        self.bvh.arena.bytes() + size_of_val(instances.as_slice()) + transforms.bytes()
    }

    /// A candidate's id and its true corners in world space.
    #[inline(always)]
    pub(super) fn triangle(
        &self,
        records: Records,
        candidate: Candidate,
    ) -> (PrimitiveId, Triangle<f64>) {
        let (leaf, lane) = (records.leaf(candidate.slot.line()), candidate.slot.lane());
        let (id, root) = (PrimitiveId(leaf.ids[lane]), &self.bvh.root);
        if root.is_lossless {
            let [a, b, c] = xyz!(corner => root.frame.leave(leaf.corner(corner, lane)));
            return (id, Triangle { a, b, c });
        }
        match self.geometry.primitive(candidate.instance, id) {
            Primitive::Triangle(triangle) => (id, triangle),
            _ => unreachable!("only meshes have leaves"),
        }
    }
}
