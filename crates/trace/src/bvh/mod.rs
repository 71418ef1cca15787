//! The two-level, 8-wide tree: its layout in memory and how it is built.
//!
//! [`frame`] gives each tree its own `f32` coordinates. [`binary`] builds a binary tree with
//! [`object_split`] and [`spatial_split`], [`collapse`] widens it and writes it to the [`arena`]
//! in the records of [`layout`], and [`assemble`] does that for every prototype and the instances.

pub(crate) mod arena;
mod assemble;
mod binary;
mod blueprint;
mod bounds;
mod collapse;
pub(crate) mod frame;
pub(crate) mod layout;
mod object_split;
mod portal;
mod spatial_split;

pub(crate) use assemble::{Bvh, Root};
pub(crate) use binary::MAX_DEPTH;
