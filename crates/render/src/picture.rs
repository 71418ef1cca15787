//! Finished pictures.

use sha2::{Digest, Sha256};

/// Rows of 8-bit sRGB pixels, from the top. A picture has alpha only if some pixel needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    size: [u32; 2],
    channels: usize,
    bytes: Vec<u8>,
}

impl Picture {
    /// The picture with three bytes for each pixel.
    ///
    /// # Panics
    /// If `bytes` has another length.
    pub fn from_rgb(size: [u32; 2], bytes: Vec<u8>) -> Self {
        Self::new(size, 3, bytes)
    }

    /// The picture with four bytes for each pixel. Alpha is dropped if it is 255 throughout.
    ///
    /// # Panics
    /// If `bytes` has another length.
    pub fn from_rgba(size: [u32; 2], bytes: Vec<u8>) -> Self {
        let picture = Self::new(size, 4, bytes);
        if picture.pixels().any(|[.., alpha]| alpha < u8::MAX) {
            return picture;
        }
        Self::from_rgb(size, picture.pixels().flat_map(|[r, g, b, _]| [r, g, b]).collect())
    }

    fn new(size: [u32; 2], channels: usize, bytes: Vec<u8>) -> Self {
        let expected = u128::from(size[0]) * u128::from(size[1]) * channels as u128;
        assert_eq!(bytes.len() as u128, expected, "a picture needs bytes for each pixel");
        Self { size, channels, bytes }
    }

    /// The width and the height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether a pixel has four bytes rather than three.
    pub fn has_alpha(&self) -> bool {
        self.channels == 4
    }

    /// The pixels as RGB or RGBA.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The red, green, blue and alpha of each pixel.
    pub fn pixels(&self) -> impl Iterator<Item = [u8; 4]> {
        let pixel = |p: &[u8]| [p[0], p[1], p[2], p.get(3).copied().unwrap_or(u8::MAX)];
        self.bytes.chunks_exact(self.channels).map(pixel)
    }

    /// `sha256:` and the SHA-256 of [`Picture::bytes`] in hexadecimal.
    pub fn digest(&self) -> String {
        let hash = Sha256::digest(&self.bytes);
        hash.iter().fold("sha256:".into(), |text, byte| format!("{text}{byte:02x}"))
    }
}
