//! Input geometry: triangles in named parts, the scenes they are flattened from, and file readers.

mod cast;
mod chunk_tree;
mod closed;
mod flatten;
mod geometry;
#[cfg(feature = "gltf")]
mod gltf;
mod load;
#[cfg(feature = "obj")]
mod obj;
mod pack;
mod part;
mod renumber;
mod scene;
mod shape;
#[cfg(feature = "obj")]
pub(crate) mod text;
mod walls;
mod warning;

pub use cast::LevelHit;
pub use chunk_tree::ChunkTree;
pub(crate) use chunk_tree::bounds_of;
pub use flatten::LevelSettings;
pub use geometry::Level;
#[cfg(feature = "obj")]
pub use obj::ObjFaces;
pub use part::{Part, Selector};
pub use scene::{NodeId, Scene, SceneMeshId};
pub use shape::Shape;
pub use warning::LevelWarning;
