//! Refuses a small file that would fill memory, before anything is decoded.
//!
//! Any number of meshes and nodes may use one accessor, and an accessor of zeros needs no data, so
//! the size of a file does not bound the size of its model.

use super::document::Document;
use super::schema::{Node, Primitive};
use crate::Result;
use crate::error::bail;

/// Geometry may take this much memory, and [`BYTES_PER_BYTE`] more for each byte of the buffers.
const FREE_BYTES: u64 = 512 << 20;
/// A strip of one-byte indices gives 12, and a vertex of four bytes gives 24 and its attributes.
const BYTES_PER_BYTE: u64 = 64;

const TRIANGLE_BYTES: u128 = 12;
const ATTRIBUTE_BYTES: u128 = 24;
const COPY_BYTES: u128 = 256;

pub(super) fn check<'a>(
    document: &Document,
    primitives: impl Iterator<Item = &'a Primitive>,
    nodes: impl Iterator<Item = &'a Node>,
) -> Result<()> {
    // An index out of range costs nothing here, and is reported when it is read.
    let accessor = |index: &usize| document.root.accessors.get(*index);
    let count = |index: &usize| accessor(index).map_or(0, |a| a.count as u128);
    let sparse = |index: &usize| {
        accessor(index).and_then(|a| a.sparse.as_ref()).map_or(0, |s| s.count as u128)
    };
    let mut needed = 0;
    for Primitive { attributes, indices, mode, .. } in primitives {
        let stored = attributes.get("POSITION").map_or(0, count);
        let corners = indices.as_ref().map_or(stored, count);
        let triangles = if mode.is_some_and(|mode| mode > 4) { corners } else { corners / 3 };
        let values = attributes.values().map(|index| stored.min(corners) + sparse(index));
        needed += (triangles + indices.as_ref().map_or(0, sparse)) * TRIANGLE_BYTES;
        needed += values.sum::<u128>() * ATTRIBUTE_BYTES;
    }
    for instancing in nodes.filter_map(|node| node.extensions.instancing.as_ref()) {
        let copies = instancing.attributes.values().map(|index| count(index).max(sparse(index)));
        needed += copies.max().unwrap_or(0) * COPY_BYTES;
    }
    let held = document.buffer_bytes();
    let allowed = FREE_BYTES + held * BYTES_PER_BYTE;
    if needed > u128::from(allowed) {
        bail!(
            "its accessors claim {} MiB of geometry from {held} bytes of buffers, \
             and the limit for that is {} MiB",
            needed >> 20,
            allowed >> 20
        );
    }
    Ok(())
}
