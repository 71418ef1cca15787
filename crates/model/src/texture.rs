//! Decoded images, and how a material lays them on a surface.

use crate::error::require;
use crate::{Error, ImageId};

/// Texels of 8-bit red, green, blue and straight alpha. Whether the colour is sRGB or linear
/// depends on the [`Material`](crate::Material) field that uses it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    width: u32,
    height: u32,
    rgba: Vec<u8>,
}

impl Image {
    /// The image with these rows, from the top down, at four bytes a texel.
    ///
    /// # Errors
    /// If a side is zero or `rgba` has another length.
    pub fn new(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self, Error> {
        require!(width > 0 && height > 0, "an image of {width}×{height} texels is empty");
        require!(
            rgba.len() as u128 == u128::from(width) * u128::from(height) * 4,
            "{} bytes are not {width}×{height} RGBA texels",
            rgba.len()
        );
        Ok(Self { width, height, rgba })
    }

    /// The number of columns, at least 1.
    #[inline]
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows, at least 1.
    #[inline]
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Every texel, row by row from the top.
    #[inline]
    pub fn texels(&self) -> &[[u8; 4]] {
        self.rgba.as_chunks().0
    }
}

/// An image laid on a surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Texture {
    /// The texels.
    pub image: ImageId,
    /// Where they go.
    pub mapping: Mapping,
}

/// The way from a mesh's texture coordinates to texels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    /// Which of the mesh's [`uv_sets`](crate::Mesh::uv_sets) to read. A set that the mesh lacks
    /// counts as (0, 0).
    pub uv_set: u32,
    /// The rows of the affine map from `(u, v, 1)` to a place in the image, whose top left corner
    /// is (0, 0) and whose bottom right is (1, 1). Meshes keep their file's coordinates, so for
    /// formats whose `v` points up the flip is in here.
    pub transform: [[f64; 3]; 2],
    /// What lies beyond the image's edges, horizontally and vertically.
    pub wrap: [Wrap; 2],
    /// How to read between texel centres.
    pub filter: Filter,
}

/// The image repeated over the first UV set, with `v` pointing down.
impl Default for Mapping {
    fn default() -> Self {
        Self {
            uv_set: 0,
            transform: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
            wrap: [Wrap::Repeat; 2],
            filter: Filter::Linear,
        }
    }
}

/// What lies beyond an image's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    /// The image again.
    Repeat,
    /// The image again, every other copy reversed.
    Mirror,
    /// The texel at the edge.
    Clamp,
}

/// How to read an image between texel centres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The nearest texel.
    Nearest,
    /// A blend of the four nearest.
    Linear,
}
