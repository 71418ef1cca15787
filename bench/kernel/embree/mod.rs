//! Embree 4, loaded at run time so that nothing needs it in order to compile.

#![expect(unsafe_code, reason = "Embree is a C library")]

mod api;
mod device;
mod packet;
mod tree;

pub use device::Device;
pub use packet::{Call, Found};
pub use tree::{Build, Instancing, Mode, Quality, Tree};
