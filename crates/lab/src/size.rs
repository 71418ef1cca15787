//! The size of an experiment's pictures.

use lantern_rt::render::reference;

use crate::Error;

/// An experiment holds a ray for each pixel, and this keeps them within a gigabyte.
const MOST: u32 = 2048;

/// A width and a height in pixels, by default 320×240.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size([u32; 2]);

impl Size {
    /// The size with this width and height.
    ///
    /// # Errors
    /// Unless both are from 1 to 2048.
    pub fn new(size: [u32; 2]) -> Result<Self, Error> {
        let fits = size.iter().all(|side| (1..=MOST).contains(side));
        fits.then_some(Self(size)).ok_or(Error::Size { most: MOST })
    }

    /// The width and the height.
    pub fn get(self) -> [u32; 2] {
        self.0
    }
}

impl Default for Size {
    fn default() -> Self {
        Self(reference::SIZE)
    }
}
