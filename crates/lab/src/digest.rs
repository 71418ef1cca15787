//! One name for many results.

use sha2::{Digest, Sha256};

/// The SHA-256 of the values as little-endian `i32`, in hexadecimal.
pub fn digest(values: impl IntoIterator<Item = i32>) -> String {
    let hash = values.into_iter().fold(Sha256::new(), |hash, v| hash.chain_update(v.to_le_bytes()));
    hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
