//! Bakes level geometry into tiled navigation meshes.

#![forbid(unsafe_code)]

mod error;
mod level;

pub use detour::{self, Vec3, glam};
pub use error::{Error, Result};
#[cfg(feature = "obj")]
pub use level::ObjFaces;
pub use level::{
    ChunkTree, Level, LevelHit, LevelSettings, LevelWarning, MeshId, NodeId, Part, Scene, Selector,
    Shape,
};
