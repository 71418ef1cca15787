//! Tables of rays to cast and of their hits, as CSV or NumPy `.npy`.

mod csv_rays;
mod dialect;
mod hits;
mod npy;
mod npy_rays;
mod ray_row;
mod rays;

pub use hits::{HitColumn, HitTable};
pub use rays::RayReader;
