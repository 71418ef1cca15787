//! `lantern compare`.

use std::path::PathBuf;

use lantern_rt::io::{PictureOutput, load_picture};
use lantern_rt::render::Difference;

use crate::terminal;

/// Compare the pixels of two pictures, and exit with 1 if they differ
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  lantern compare a.png b.png
  lantern compare f32.png q16.png --min-psnr 40 -o difference.png")]
pub struct Compare {
    /// A PNG, JPEG, WebP, BMP or TGA file
    first: PathBuf,
    /// Another
    second: PathBuf,
    /// Write a PNG that is black where they agree, and red to white where they differ
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Exit with 1 only if the peak signal-to-noise ratio is below this
    #[arg(long, value_name = "DB", value_parser = decibels)]
    min_psnr: Option<f64>,
}

impl Compare {
    /// Whether the pictures agree well enough.
    pub fn run(self) -> anyhow::Result<bool> {
        let inputs = [self.first, self.second];
        let (first, second) = rayon::join(|| load_picture(&inputs[0]), || load_picture(&inputs[1]));
        let pictures = [first?, second?];
        let output = self.output.map(|path| PictureOutput::new(path, &inputs)).transpose()?;
        for (picture, path) in pictures.iter().zip(&inputs) {
            terminal::print(format_args!("{}  {}", picture.digest(), path.display()))?;
        }
        let Some(difference) = Difference::between(&pictures[0], &pictures[1]) else {
            let [[a, b], [c, d]] = pictures.map(|picture| picture.size());
            terminal::print(format_args!("the sizes differ: {a}x{b} and {c}x{d}"))?;
            return Ok(false);
        };
        let Difference { pixels, largest, mae, psnr, picture, .. } = difference;
        output.map_or(Ok(()), |output| output.save(&picture))?;
        terminal::print(format_args!(
            "differing pixels    {pixels}\n\
             largest difference  {largest}\n\
             MAE                 {mae:.4}\n\
             PSNR                {psnr:.2} dB"
        ))?;
        Ok(psnr >= self.min_psnr.unwrap_or(f64::INFINITY))
    }
}

fn decibels(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|level| *level >= 0.0).ok_or("give a number from 0 up, such as 40")
}
