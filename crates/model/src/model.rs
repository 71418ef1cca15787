//! The store of everything in a model.

use std::ops::Index;

use crate::{Error, Image, ImageId, Material, MaterialId, Node, NodeId, Pose, Shape, ShapeId};

/// Nodes, and the shapes, materials and images that they use. `model[id]` looks any of them up.
///
/// A thing can refer only to what was added before it, so nodes cannot form a cycle. Ids belong to
/// the model that gave them out, and using one with another model may panic.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    nodes: Vec<Node>,
    shapes: Vec<Shape>,
    materials: Vec<Material>,
    images: Vec<Image>,
}

impl Model {
    /// A model with nothing but [`MaterialId::NEUTRAL`].
    pub fn new() -> Self {
        let materials = vec![Material::default()];
        Self { nodes: Vec::new(), shapes: Vec::new(), materials, images: Vec::new() }
    }

    /// Adds a node, which puts its shape, light and camera into the world.
    pub fn add_node(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId::at(self.nodes.len() - 1)
    }

    /// Adds a shape for nodes to use.
    ///
    /// # Errors
    /// If a number is not finite, an index is out of range or an attribute has the wrong length.
    pub fn add_shape(&mut self, shape: Shape) -> Result<ShapeId, Error> {
        shape.validate()?;
        self.shapes.push(shape);
        Ok(ShapeId::at(self.shapes.len() - 1))
    }

    /// Adds a shape, and a node that places it.
    ///
    /// # Errors
    /// As for [`Model::add_shape`].
    pub fn place(&mut self, shape: Shape, pose: Pose) -> Result<NodeId, Error> {
        let shape = Some(self.add_shape(shape)?);
        Ok(self.add_node(Node { pose, shape, ..Node::default() }))
    }

    /// Adds a material for shapes to use.
    pub fn add_material(&mut self, material: Material) -> MaterialId {
        self.materials.push(material);
        MaterialId::at(self.materials.len() - 1)
    }

    /// Adds an image for materials to use.
    pub fn add_image(&mut self, image: Image) -> ImageId {
        self.images.push(image);
        ImageId::at(self.images.len() - 1)
    }

    /// A material, to change.
    pub fn material_mut(&mut self, id: MaterialId) -> &mut Material {
        &mut self.materials[id.index()]
    }

    /// Every node, parents before their children.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Every shape.
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes
    }

    /// Every material, the neutral one first.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Every image.
    pub fn images(&self) -> &[Image] {
        &self.images
    }
}

impl Default for Model {
    fn default() -> Self {
        Self::new()
    }
}

macro_rules! index {
    ($($id:ty => $list:ident: $item:ty),+) => {$(
        impl Index<$id> for Model {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$list[id.index()]
            }
        }
    )+};
}

index!(
    NodeId => nodes: Node,
    ShapeId => shapes: Shape,
    MaterialId => materials: Material,
    ImageId => images: Image
);
