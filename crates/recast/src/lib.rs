//! Bakes level geometry into tiled navigation meshes.
//!
//! ```no_run
//! let level = recast::Level::load("level.glb")?;
//! let mesh = recast::bake(&level, &recast::Settings::default())?;
//! let path = mesh.find_path([8.0, 0.0, 48.0], [4.0, 12.0, 4.0]);
//! # Ok::<(), recast::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Read or build geometry | [`Level`], [`Scene`], [`Shape`] |
//! | Bake a 2D map exactly | `Level::from_outlines` and `from_grid`, with the feature `outlines` |
//! | Describe the agent, areas and links | [`Settings`], [`Volume`] |
//! | Read a settings file | `SettingsFile`, with the feature `toml` |
//! | Bake with progress, a report, or in shards | [`Baker`] |
//! | Learn why ground is missing, or not joined | [`why()`], [`why_between`], [`debug`], [`stages`] |
//! | Read a DetourTileCache set | [`bake_tile_cache`] |
//! | Edit the world as the game runs | [`World`] |
//!
//! The mesh and its queries are in [`detour`].

#![forbid(unsafe_code)]

mod bake;
mod container;
#[doc(alias = "RecastDebugDraw", alias = "duDebugDraw")]
pub mod debug;
mod disk;
mod error;
#[cfg(feature = "obj")]
mod gset;
mod level;
mod link;
#[cfg(feature = "outlines")]
mod outline;
#[cfg(feature = "picture")]
#[doc(hidden)]
pub mod picture;
mod polygon;
mod region;
mod scan;
mod settings;
#[cfg(feature = "toml")]
mod settings_file;
#[doc(alias = "pipeline")]
pub mod stages;
mod tile_cache;
mod voxel;
mod why;
mod world;

pub use bake::{Baked, Baker, Progress, Report, Shard, Stage, bake, generate_links};
pub use detour::{self, Vec3, glam};
pub use error::{Error, Result};
#[cfg(feature = "obj")]
pub use gset::GeometrySet;
#[cfg(feature = "obj")]
pub use level::ObjFaces;
pub use level::{
    ChunkTree, Level, LevelHit, LevelSettings, LevelWarning, NodeId, Part, Scene, SceneMeshId,
    Selector, Shape,
};
#[cfg(feature = "height-map")]
pub use level::{HeightMapSettings, RawSample};
pub use link::GeneratedLinkSettings;
pub use settings::{Fit, LowCeiling, Partition, Settings, Volume, VolumeEffect, VolumeShape};
#[cfg(feature = "toml")]
pub use settings_file::{Profile, SettingsFile};
pub use tile_cache::bake_tile_cache;
pub use voxel::Removal;
pub use why::{Barrier, BarrierKind, Connection, Explanation, why, why_between};
pub use world::{FinishedJob, GeometryId, TileJob, VolumeId, World, WorldUpdate};
