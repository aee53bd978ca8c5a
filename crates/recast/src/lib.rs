//! Bakes level geometry into tiled navigation meshes.

#![forbid(unsafe_code)]
#![allow(dead_code, unused_imports)]

mod error;
mod level;
mod settings;
mod voxel;

pub use detour::{self, Vec3, glam};
pub use error::{Error, Result};
#[cfg(feature = "obj")]
pub use level::ObjFaces;
pub use level::{
    ChunkTree, Level, LevelHit, LevelSettings, LevelWarning, MeshId, NodeId, Part, Scene, Selector,
    Shape,
};
pub use settings::{Partition, Settings, Volume, VolumeEffect, VolumeShape};
pub use voxel::Removal;

/// The stages of a bake.
pub mod stages {
    pub use crate::settings::TileGrid;
    pub use crate::voxel::*;
}
