//! A table's row as a ray.

use lantern_math::{Number, Vec3};
use lantern_trace::{Ray, RayFault};

use crate::error::bail;
use crate::{Error, Result};

/// The columns of a table without a header, in order. The last two are optional.
pub(super) const NAMES: [&str; 8] = ["ox", "oy", "oz", "dx", "dy", "dz", "t_min", "t_max"];
pub(super) const REQUIRED: usize = 6;
/// A row before its values are read.
pub(super) const DEFAULTS: [f64; 8] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, f64::INFINITY];

/// The ray with the nearest values in `N`, or what is wrong with it.
#[inline]
pub(super) fn ray<N: Number>(row: [f64; 8]) -> Result<Ray<N>> {
    let [ox, oy, oz, dx, dy, dz, t_min, t_max] = row;
    let given = Ray::new(Vec3::new(ox, oy, oz), Vec3::new(dx, dy, dz)).with_range(t_min, t_max);
    if let Some(fault) = given.fault() {
        return Err(Error::new(fault));
    }
    if let Some(column) = (0..REQUIRED).find(|&k| N::checked_from_f64(row[k]).is_none()) {
        bail!(
            "{} is {:?}, which does not fit {}; use --number f64",
            NAMES[column],
            row[column],
            N::FORMAT
        );
    }
    let ray = Ray::new(Vec3::from_f64(given.origin), Vec3::from_f64(given.direction));
    if ray.fault() == Some(RayFault::ZeroDirection) {
        bail!("the direction rounds to zero in {}; make it longer", N::FORMAT);
    }
    Ok(ray.with_range(N::from_f64(t_min), N::from_f64(t_max)))
}

pub(super) fn unreadable(cause: std::io::Error) -> Error {
    Error::new("cannot read the rays").because(cause)
}
