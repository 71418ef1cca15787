//! Options whose value is two numbers.

use lantern_rt::render::Orbit;

pub fn size(text: &str) -> Result<[u32; 2], &'static str> {
    pair(text, &['x', 'X', '×']).ok_or("give the width and the height, such as 1920x1080")
}

pub fn orbit(text: &str) -> Result<Orbit, &'static str> {
    let [azimuth, elevation] =
        pair(text, &[',']).ok_or("give two angles in degrees, such as 30,20")?;
    Ok(Orbit::degrees(azimuth, elevation))
}

fn pair<T: std::str::FromStr>(text: &str, separators: &[char]) -> Option<[T; 2]> {
    let (first, second) = text.split_once(separators)?;
    Some([first.trim().parse().ok()?, second.trim().parse().ok()?])
}
