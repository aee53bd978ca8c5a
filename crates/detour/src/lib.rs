//! Navigation meshes at run time: storage, files, path finding and surface queries.
//!
//! A [`NavMesh`] is a set of immutable [`Tile`]s of convex polygons. Questions about one place,
//! such as [`NavMesh::nearest`], are asked of the mesh. Searches need working memory, which a
//! [`Query`] keeps from call to call. Y is up; "plan" means seen from above.

#![forbid(unsafe_code)]

mod corridor;
mod curve;
pub mod debug;
mod error;
mod export;
mod file;
mod handmade;
mod hierarchy;
mod inset;
#[doc(hidden)]
pub mod internal;
mod mesh;
mod path;
mod plan;
mod query;
mod scratch;
mod strip;
mod summary;
mod surface;

pub use corridor::Corridor;
pub use curve::{Curve, CurvePoint, CurveSettings, CurveStatus};
pub use error::{Error, Result};
pub use export::TriangleMesh;
pub use file::{
    DetourExport, DetourTile, DraftFile, ExportLoss, ExportWarning, ReferenceSize, StreamSettings,
    StreamUpdate, Streamer, replace_file,
};
pub use glam::{self, Vec3};
pub use handmade::MeshBuilder;
pub use mesh::{
    AreaFilter, AreaKind, Conversion, Edge, Fault, FaultKind, Filter, IslandId, Islands, Link,
    LinkId, MeshSettings, NavMesh, Override, OverrideId, Polygon, PolygonId, Portal, Position,
    Reachable, Revision, SavedChanges, Side, Tile, TileBuilder, TileKey, TilePolygon, Up,
};
pub use path::{CrossingKind, Path, PathLink, PathStatus, Waypoint, WaypointKind};
pub use query::{
    CostField, Exploration, NearestWall, Place, PointSampler, PreparedFilter, Query, Reached,
    Search,
};
pub use summary::{AreaSummary, MeshSummary};
pub use surface::{Ray, Wall};
