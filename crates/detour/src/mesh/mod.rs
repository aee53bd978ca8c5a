//! The mesh: immutable tiles, the portals between them, and what is laid over them at run time.

mod arena;
mod box_tree;
mod builder;
mod columns;
mod edit;
mod ids;
mod islands;
mod links;
mod navmesh;
mod nearest;
mod overrides;
mod paged;
mod polygon;
mod saved;
mod seams;
mod settings;
mod shape;
mod slot;
mod tile;
mod validate;

pub use builder::TileBuilder;
pub use ids::{LinkId, OverrideId, PolygonId, Position, TileKey};
pub(crate) use islands::{DisjointSets, Flood};
pub use islands::{IslandId, Islands, Reachable};
pub(crate) use links::Attached;
pub use links::Link;
pub use navmesh::NavMesh;
pub use overrides::Override;
pub use polygon::{Polygon, Portal};
pub use saved::SavedChanges;
pub use settings::{AreaKind, Conversion, MeshSettings, Up};
pub use shape::TilePolygon;
pub use tile::{Edge, Side, Tile};
pub use validate::{Fault, FaultKind};
