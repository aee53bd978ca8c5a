//! Navigation meshes at run time: storage, files, path finding and surface queries.

#![forbid(unsafe_code)]

pub use glam::{self, Vec3};
