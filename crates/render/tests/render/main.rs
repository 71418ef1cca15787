//! Scenes whose pictures follow from physics, in floats and in fixed point.

mod fixed_point;
mod framing;
mod glass;
mod lights;
mod optics;
mod pictures;
mod set;
mod surfaces;
