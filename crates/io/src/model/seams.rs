//! Turns attributes of corners into attributes of vertices, by repeating vertices along seams.

use std::hash::Hash;

use foldhash::HashMap;
use lantern_model::Mesh;

/// Makes corners share a vertex only if they have the same key, and returns each vertex's key.
///
/// `key` gives the key of the corner at a place in `corners`, which must all be in range. Vertices
/// keep their numbers, and the repeats follow them.
pub(super) fn split<K: Copy + Eq + Hash>(
    mesh: &mut Mesh,
    corners: &mut [u32],
    key: impl Fn(usize) -> K,
) -> Vec<Option<K>> {
    let mut keys = vec![None; mesh.positions.len()];
    let mut repeats = HashMap::default();
    for (corner, vertex) in corners.iter_mut().enumerate() {
        let (key, original) = (key(corner), *vertex as usize);
        if *keys[original].get_or_insert(key) != key {
            *vertex = *repeats.entry((*vertex, key)).or_insert_with(|| {
                repeat(&mut mesh.positions, original);
                repeat(&mut mesh.normals, original);
                repeat(&mut mesh.colors, original);
                mesh.uv_sets.iter_mut().for_each(|uvs| repeat(uvs, original));
                keys.push(Some(key));
                keys.len() as u32 - 1
            });
        }
    }
    keys
}

fn repeat<T: Copy>(attribute: &mut Vec<T>, vertex: usize) {
    attribute.extend(attribute.get(vertex).copied());
}
