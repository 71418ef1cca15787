//! The exact part of a hit, and the ids in it.

use lantern_math::Number;

/// A mesh, sphere set or plane that was added to a [`SceneBuilder`](crate::SceneBuilder).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PrototypeId(pub(crate) u32);

/// An instance, counted from 0 in the order added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId(pub u32);

/// A triangle or sphere, counted from 0 in its prototype's order. A plane is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PrimitiveId(pub u32);

/// What a ray hit, where and on which side. [`Scene::hit`](crate::Scene::hit) gives the rest of
/// the record.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact<R> {
    /// The distance in direction lengths: the true value, rounded once.
    pub t: R,
    /// The primitive within its prototype.
    pub prim_id: PrimitiveId,
    /// The instance.
    pub inst_id: InstanceId,
    /// Whether the ray meets the outside.
    pub front_face: bool,
}

impl<R: Number> Contact<R> {
    /// The same contact in a format that holds its `t`.
    #[inline(always)]
    pub(crate) fn convert<T: Number>(self) -> Contact<T> {
        let Self { t, prim_id, inst_id, front_face } = self;
        Contact { t: T::from_f64(t.to_f64()), prim_id, inst_id, front_face }
    }
}
