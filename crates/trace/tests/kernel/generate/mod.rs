//! Seeded geometry and rays, made to land on the cases where rounding would change an answer.

pub mod dice;
pub mod frame;
pub mod meshes;
pub mod rays;
pub mod transforms;
pub mod worlds;
