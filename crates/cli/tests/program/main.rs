//! The `lantern` program, run as users run it.

mod cast;
mod compare;
mod desk;
mod failures;
mod info;
mod lab;
mod npy;
mod render;
