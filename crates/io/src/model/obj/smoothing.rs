//! Normals for the smoothing groups of a file that states none.

use foldhash::HashMap;
use lantern_math::Vec3;

use super::statements::{ABSENT, Statements};
use crate::model::polygons::fan_areas;

/// Gives each corner in a group that has no normal the mean, by area, of the normals of the group's
/// faces at its vertex.
pub(super) fn add_normals(file: &mut Statements) {
    if file.smoothing.iter().all(|&(_, group)| group == 0) {
        return;
    }
    file.attributes.resize(file.polygons.corners.len(), [ABSENT; 2]);
    let stated = file.normals.len();
    let (mut shared, mut points) = (HashMap::default(), Vec::new());
    let (mut changes, mut group) = (file.smoothing.iter().peekable(), 0);
    for (face, range) in file.polygons.ranges().enumerate() {
        while let Some(change) = changes.next_if(|change| change.0 <= face) {
            group = change.1;
        }
        let attributes = &mut file.attributes[range.clone()];
        if group == 0 || attributes.iter().any(|&[_, normal]| normal != ABSENT) {
            continue;
        }
        let corners = &file.polygons.corners[range];
        points.clear();
        points.extend(corners.iter().map(|&vertex| file.positions[vertex as usize]));
        let area = fan_areas(&points).fold(Vec3::ZERO, |sum, area| sum + area);
        for (&vertex, [_, normal]) in corners.iter().zip(attributes) {
            *normal = *shared.entry((vertex, group)).or_insert_with(|| {
                file.normals.push(Vec3::ZERO);
                file.normals.len() as u32 - 1
            });
            file.normals[*normal as usize] = file.normals[*normal as usize] + area;
        }
    }
    file.normals[stated..].iter_mut().for_each(|normal| *normal = normal.normalize());
}
