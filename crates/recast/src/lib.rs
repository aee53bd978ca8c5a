//! Bakes level geometry into tiled navigation meshes.

#![forbid(unsafe_code)]

pub use detour::{self, Vec3, glam};
