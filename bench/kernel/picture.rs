//! Depth pictures, to judge the views by.

use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

use anyhow::Result;

use crate::rays::{RaySet, SIDE};
use crate::subject::Subject;

/// Nearer is brighter, by rank, and a miss is black.
pub fn write_depth(subject: &Subject, path: &Path) -> Result<()> {
    let depths = RaySet::camera(&subject.view).distances(&subject.scene);
    let mut sorted: Vec<f32> = depths.iter().copied().filter(|t| t.is_finite()).collect();
    sorted.sort_by(f32::total_cmp);
    let grey = |t: &f32| match sorted.binary_search_by(|other| other.total_cmp(t)) {
        Ok(rank) => (255 - 215 * rank / sorted.len()) as u8,
        Err(_) => 0,
    };
    path.parent().map(fs::create_dir_all).transpose()?;
    let mut writer =
        png::Encoder::new(BufWriter::new(File::create(path)?), SIDE, SIDE).write_header()?;
    writer.write_image_data(&depths.iter().map(grey).collect::<Vec<_>>())?;
    Ok(writer.finish()?)
}
