//! The hierarchy flattened: where each shape, light and camera stands in the world.

use lantern_math::{Transform, Vec3};

use crate::{Model, Node, NodeId, PlacedCamera, PlacedLight, ShapeId};

/// One appearance of a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// The node that places it.
    pub node: NodeId,
    /// What appears.
    pub shape: ShapeId,
    /// The map from the shape's coordinates to the world's.
    pub transform: Transform<f64>,
}

impl Model {
    /// Every appearance of a shape, in the order of the nodes and then of their copies.
    pub fn instances(&self) -> Vec<Instance> {
        let mut instances = Vec::new();
        for (id, node, world) in self.placed_nodes() {
            let Some(shape) = node.shape else { continue };
            let instance = |transform| Instance { node: id, shape, transform };
            if node.copies.is_empty() {
                instances.push(instance(world));
            }
            instances.extend(node.copies.iter().map(|&copy| instance(world * copy)));
        }
        instances
    }

    /// Every light in world space, in the order of the nodes.
    pub fn lights(&self) -> Vec<PlacedLight> {
        let place = |(id, node, world): (NodeId, &Node, Transform<f64>)| {
            let light = node.light?;
            let (position, direction) = (world.translation(), forward(&world));
            Some(PlacedLight { node: id, light, position, direction })
        };
        self.placed_nodes().filter_map(place).collect()
    }

    /// Every camera in world space, in the order of the nodes.
    pub fn cameras(&self) -> Vec<PlacedCamera> {
        let place = |(id, node, world): (NodeId, &Node, Transform<f64>)| {
            let camera = node.camera.clone()?;
            let (position, forward) = (world.translation(), forward(&world));
            let right = forward.cross(world.vector(Vec3::new(0.0, 1.0, 0.0))).normalize();
            Some(PlacedCamera { node: id, camera, position, forward, up: right.cross(forward) })
        };
        self.placed_nodes().filter_map(place).collect()
    }

    /// Each node with the map from its coordinates to the world's.
    pub fn placed_nodes(&self) -> impl Iterator<Item = (NodeId, &Node, Transform<f64>)> {
        let mut worlds: Vec<Transform<f64>> = Vec::with_capacity(self.nodes().len());
        self.nodes().iter().enumerate().map(move |(index, node)| {
            let local = node.pose.transform();
            let world = node.parent.map_or(local, |parent| worlds[parent.index()] * local);
            worlds.push(world);
            (NodeId::at(index), node, world)
        })
    }
}

fn forward(world: &Transform<f64>) -> Vec3<f64> {
    world.vector(Vec3::new(0.0, 0.0, -1.0)).normalize()
}
