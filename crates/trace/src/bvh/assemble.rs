//! Building every tree of a scene and joining them in one arena.

use lantern_math::{Aabb, Format, Transform, Vec3};
use rayon::prelude::*;

use super::arena::Arena;
use super::blueprint::{Blueprint, PARALLEL_RUN};
use super::frame::Frame;
use super::layout::{Line, Link, Portal};
use super::portal::{Cover, is_tame};
use crate::contact::InstanceId;
use crate::error::Error;
use crate::geometry::{Geometry, Prototype};
use crate::tuning::Splits;

pub(crate) struct Bvh {
    pub arena: Arena,
    pub root: Root,
}

/// Where every ray starts.
#[derive(Clone, Copy)]
pub(crate) struct Root {
    pub frame: Frame,
    pub link: Link,
    /// If the tree holds one instance, untransformed, there is no tree of instances: `link` leads
    /// straight to its prototype. Otherwise this means nothing.
    pub instance: InstanceId,
    /// A ray needs a bit of this mask to enter.
    pub mask: u32,
    /// Whether the leaves hold the world-space triangles exactly.
    pub is_lossless: bool,
}

/// Which tree an instance uses.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// None: it is a plane.
    Unbounded,
    /// Its prototype's.
    Shared,
    /// One of its own, in world space.
    Baked,
}

/// The trees below the top one: first one for each prototype, then one for each baked instance.
struct Forest<'a> {
    geometry: &'a Geometry,
    trees: Vec<Option<Blueprint<'a>>>,
    /// For each instance, an index into `trees`.
    tree_of: Vec<u32>,
}

impl Bvh {
    pub fn build(geometry: &Geometry, splits: Splits) -> Result<Self, Error> {
        let forest = Forest::grow(geometry, splits);
        let mut in_tree = (0..geometry.instances.len() as u32)
            .map(InstanceId)
            .filter(|&id| forest.tree(id).is_some());
        let (first, second) = (in_tree.next(), in_tree.next());
        let frame = Frame { origin: Vec3::ZERO, scale: 1.0 };
        let empty =
            Root { frame, link: Link::END, instance: InstanceId(0), mask: 0, is_lossless: false };
        match first.zip(first.and_then(|id| forest.tree(id))) {
            Some((instance, tree)) if second.is_none() && forest.transform(instance).is_none() => {
                let mut arena = new_arena(tree.root.lines)?;
                let link = tree.write(0, arena.lines_mut());
                let (mask, is_lossless) = (geometry.instance(instance).mask, tree.is_lossless);
                Ok(Self {
                    arena,
                    root: Root { frame: tree.frame, link, instance, mask, is_lossless },
                })
            }
            _ => forest.join(empty),
        }
    }
}

fn new_arena(lines: usize) -> Result<Arena, Error> {
    Error::check_count("64-byte lines in the tree", lines)?;
    Ok(Arena::new(lines))
}

fn ids(geometry: &Geometry) -> impl IndexedParallelIterator<Item = InstanceId> {
    (0..geometry.instances.len() as u32)
        .into_par_iter()
        .with_min_len(PARALLEL_RUN / 8)
        .map(InstanceId)
}

impl<'a> Forest<'a> {
    fn grow(geometry: &'a Geometry, splits: Splits) -> Self {
        let source = |id| match (geometry.prototype(id), geometry.transform(id)) {
            (Prototype::Plane(_), _) => Source::Unbounded,
            (_, None) => Source::Shared,
            (Prototype::Mesh(_), Some(transform)) if is_tame(&transform) => Source::Shared,
            _ => Source::Baked,
        };
        let sources: Vec<Source> = ids(geometry).map(source).collect();
        // Each tree is built through one of the instances that use it.
        let mut users = vec![None; geometry.prototypes.len()];
        let tree_of = (0..).map(InstanceId).zip(sources).map(|(id, source)| {
            let prototype = geometry.instance(id).prototype;
            if source == Source::Baked {
                users.push(Some((id, source)));
                return users.len() as u32 - 1;
            }
            users[prototype as usize] = Some((id, source));
            prototype
        });
        let tree_of = tree_of.collect();
        let grow =
            |user: Option<_>| user.and_then(|(id, source)| grow_tree(geometry, id, source, splits));
        Self { geometry, trees: users.into_par_iter().map(grow).collect(), tree_of }
    }

    fn tree(&self, id: InstanceId) -> Option<&Blueprint<'a>> {
        self.trees[self.tree_of[id.0 as usize] as usize].as_ref()
    }

    /// The transform from an instance's tree to the world, unless that is the identity.
    fn transform(&self, id: InstanceId) -> Option<Transform<f64>> {
        let is_shared = (self.tree_of[id.0 as usize] as usize) < self.geometry.prototypes.len();
        self.geometry.transform(id).filter(|_| is_shared)
    }

    /// The transform from an instance's tree to the world, and the format that it rounds to.
    fn placement(&self, id: InstanceId) -> (Transform<f64>, Format) {
        self.transform(id).map_or((Transform::IDENTITY, Format::F64), |transform| {
            (transform, self.geometry.format)
        })
    }

    /// Puts the trees under a tree of instances. The arena holds a portal for each instance, then
    /// the top tree, then the others.
    fn join(&self, empty: Root) -> Result<Bvh, Error> {
        let covers: Vec<_> =
            self.trees.par_iter().map(|tree| tree.as_ref().map(Cover::of).map(Box::new)).collect();
        let cover = |id: InstanceId| covers[self.tree_of[id.0 as usize] as usize].as_deref();
        let Some(top) = Blueprint::of_instances(&self.world_boxes(cover)) else {
            return Ok(Bvh { arena: Arena::new(0), root: empty });
        };

        let all = || std::iter::once(Some(&top)).chain(self.trees.iter().map(Option::as_ref));
        let lines_of = |tree: Option<&Blueprint>| tree.map_or(0, |tree| tree.root.lines);
        let mut first = self.geometry.instances.len();
        let mut arena = new_arena(first + all().map(lines_of).sum::<usize>())?;
        let (portals, mut rest) = arena.lines_mut().split_at_mut(first);
        let mut jobs = Vec::new();
        for tree in all() {
            let lines;
            (lines, rest) = rest.split_at_mut(lines_of(tree));
            jobs.push((tree, first as u32, lines));
            first += lines_of(tree);
        }
        let write = |(tree, first, lines): (Option<&Blueprint>, _, _)| {
            tree.map_or(Link::END, |tree| tree.write(first, lines))
        };
        let links: Vec<Link> = jobs.into_par_iter().map(write).collect();

        ids(self.geometry).zip(bytemuck::cast_slice_mut::<Line, Portal>(portals)).for_each(
            |(id, portal)| {
                if let Some(cover) = cover(id) {
                    let (transform, format) = self.placement(id);
                    let root = links[1 + self.tree_of[id.0 as usize] as usize];
                    *portal = cover.portal(
                        &transform,
                        format,
                        &top.frame,
                        root,
                        self.geometry.instance(id).mask,
                    );
                }
            },
        );
        Ok(Bvh { arena, root: Root { frame: top.frame, link: links[0], mask: u32::MAX, ..empty } })
    }

    /// The id and box of each instance that has a tree.
    fn world_boxes<'c>(
        &self,
        cover: impl Fn(InstanceId) -> Option<&'c Cover> + Sync,
    ) -> Vec<(u32, Aabb)> {
        let place = |id| {
            let (transform, format) = self.placement(id);
            let quick = cover(id)?.bounds(&transform, format);
            Some(if quick.is_finite() { quick } else { self.geometry.bounds(id) })
        };
        let mut boxes: Vec<_> =
            ids(self.geometry).map(|id| (id.0, place(id).unwrap_or(Aabb::EMPTY))).collect();
        boxes.retain(|(_, bounds)| !bounds.is_empty());
        boxes
    }
}

fn grow_tree(
    geometry: &Geometry,
    id: InstanceId,
    source: Source,
    splits: Splits,
) -> Option<Blueprint<'_>> {
    let transform = geometry.transform(id).filter(|_| source == Source::Baked);
    match geometry.prototype(id) {
        Prototype::Mesh(mesh) => {
            let position = |vertex| match &transform {
                Some(transform) => transform.point_in(geometry.format, mesh.position(vertex)),
                None => mesh.position(vertex),
            };
            Blueprint::of_mesh(mesh.positions.len(), position, &mesh.triangles, splits)
        }
        Prototype::Spheres(spheres) => Blueprint::of_spheres(spheres.len(), |index| {
            geometry.sphere_bounds(id, &spheres[index])
        }),
        Prototype::Plane(_) => None,
    }
}
