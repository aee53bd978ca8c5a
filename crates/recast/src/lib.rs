//! Bakes level geometry into tiled navigation meshes.

#![forbid(unsafe_code)]

mod bake;
mod container;
pub mod debug;
mod error;
#[cfg(feature = "obj")]
mod gset;
mod level;
mod link;
mod polygon;
mod region;
mod settings;
pub mod stages;
mod voxel;
mod world;

pub use bake::{Baked, Baker, Explanation, Report, Shard, Stage, bake, why};
pub use detour::{self, Vec3, glam};
pub use error::{Error, Result};
#[cfg(feature = "obj")]
pub use gset::GeometrySet;
#[cfg(feature = "obj")]
pub use level::ObjFaces;
pub use level::{
    ChunkTree, Level, LevelHit, LevelSettings, LevelWarning, MeshId, NodeId, Part, Scene, Selector,
    Shape,
};
pub use link::{LinkSettings, generate_links};
pub use settings::{Partition, Settings, Volume, VolumeEffect, VolumeShape};
pub use voxel::Removal;
pub use world::{Changes, FinishedJob, GeometryId, TileJob, VolumeId, World};
