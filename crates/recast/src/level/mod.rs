//! Input geometry: triangles in named parts, the scenes they are flattened from, and file readers.

mod cast;
mod chunk_tree;
mod closed;
mod double_sided;
#[cfg(any(feature = "obj", feature = "ply", feature = "stl"))]
mod face;
mod flatten;
mod geometry;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "height-map")]
mod height_map;
mod load;
#[cfg(feature = "obj")]
mod obj;
#[cfg(feature = "outlines")]
mod outlines;
mod pack;
mod part;
#[cfg(feature = "ply")]
mod ply;
mod renumber;
mod scene;
mod shape;
#[cfg(feature = "stl")]
mod stl;
#[cfg(any(feature = "obj", feature = "ply", feature = "stl"))]
#[cfg_attr(not(feature = "obj"), allow(dead_code))]
pub(crate) mod text;
mod walls;
mod warning;

pub use cast::LevelHit;
pub use chunk_tree::ChunkTree;
pub(crate) use chunk_tree::bounds_of;
pub use flatten::LevelSettings;
pub use geometry::Level;
#[cfg(feature = "height-map")]
pub use height_map::{HeightMapSettings, RawSample};
#[cfg(feature = "obj")]
pub use obj::ObjFaces;
pub use part::{Part, Selector};
pub use scene::{NodeId, Scene, SceneMeshId};
pub use shape::Shape;
pub use warning::LevelWarning;
