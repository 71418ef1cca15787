//! Reads and writes finished pictures.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageFormat, ImageReader};
use lantern_render::Picture;

use crate::error::bail;
use crate::output::{Output, unwritable};
use crate::{Error, Result, jpeg};

/// Reads a PNG, JPEG, WebP, BMP or TGA file of 8 bits a channel or fewer.
///
/// # Errors
/// If the file is missing or malformed, has more bits, or needs over 1 GiB.
pub fn load_picture(path: impl AsRef<Path>) -> Result<Picture> {
    let path = path.as_ref();
    decode(path).map_err(|error| error.in_file(path))
}

fn decode(path: &Path) -> Result<Picture> {
    let unreadable = || Error::new("cannot read the picture");
    let bytes = fs::read(path).map_err(|cause| unreadable().because(cause))?;
    jpeg::check_whole(&bytes).map_err(|cause| unreadable().because(cause))?;
    let mut reader = ImageReader::new(Cursor::new(&bytes));
    if let Ok(format) = image::guess_format(&bytes).or_else(|_| ImageFormat::from_path(path)) {
        reader.set_format(format);
    }
    let mut limits = image::Limits::default();
    limits.max_alloc = Some(1 << 30);
    reader.limits(limits);
    let image = reader.decode().map_err(|cause| unreadable().because(cause))?;
    let (size, color) = ([image.width(), image.height()], image.color());
    if color.bytes_per_pixel() > color.channel_count() {
        bail!("the picture has more than 8 bits a channel; convert it to 8");
    }
    Ok(if color.has_alpha() {
        Picture::from_rgba(size, image.into_rgba8().into_raw())
    } else {
        Picture::from_rgb(size, image.into_rgb8().into_raw())
    })
}

/// The bytes of a PNG file of the picture.
///
/// # Errors
/// If the picture has no pixels.
pub fn encode_png(picture: &Picture) -> Result<Vec<u8>> {
    let ([width, height], mut bytes) = (picture.size(), Vec::new());
    let color =
        if picture.has_alpha() { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    PngEncoder::new_with_quality(&mut bytes, CompressionType::Level(3), FilterType::Adaptive)
        .write_image(picture.bytes(), width, height, color)
        .map_err(|cause| Error::new("cannot encode the picture").because(cause))?;
    Ok(bytes)
}

/// An [`Output`] whose name suits a picture.
#[derive(Clone, Debug)]
pub struct PictureOutput(Output);

impl PictureOutput {
    /// [`Output::new`] for a PNG file.
    ///
    /// # Errors
    /// Also if the name has another extension.
    pub fn new(path: impl AsRef<Path>, inputs: &[PathBuf]) -> Result<Self> {
        let output = Output::new(path, inputs)?;
        if output.extension() != "png" && !output.is_stream {
            let error = Error::new("pictures are written as PNG; end the name in .png");
            return Err(error.in_file(output.path()));
        }
        Ok(Self(output))
    }

    /// Writes the picture.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, picture: &Picture) -> Result<()> {
        self.0.write(|file| file.write_all(&encode_png(picture)?).map_err(unwritable))
    }
}
