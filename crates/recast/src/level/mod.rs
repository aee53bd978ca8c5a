//! Input geometry: triangles in named parts, the scenes they are flattened from, and file readers.

mod flatten;
mod geometry;
mod load;
#[cfg(feature = "obj")]
mod obj;
mod part;
mod scene;
#[cfg(feature = "obj")]
mod text;

pub use flatten::LevelSettings;
pub use geometry::Level;
pub use part::{Part, Selector};
pub use scene::{MeshId, NodeId, Scene};
