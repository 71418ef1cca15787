//! Several pictures as one.

use lantern_rt::render::Picture;

/// Panels of one size, each with a colour for every pixel, in rows of `columns`.
pub fn sheet(panels: &[Vec<[u8; 3]>], [width, height]: [u32; 2], columns: usize) -> Picture {
    let mut bytes = Vec::new();
    for row in panels.chunks_exact(columns) {
        for y in 0..height as usize {
            for panel in row {
                bytes.extend(panel[y * width as usize..][..width as usize].as_flattened());
            }
        }
    }
    Picture::from_rgb([width * columns as u32, height * (panels.len() / columns) as u32], bytes)
}
