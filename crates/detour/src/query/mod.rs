//! Searches, and the working memory that they share.

mod astar;
mod atlas;
mod crossings;
mod estimate;
mod exact;
mod explore;
mod filter;
mod find;
pub(crate) mod funnel;
mod goals;
pub(crate) mod marks;
pub(crate) mod open;
mod path;
mod planner;
mod sliced;
mod straight;
mod tables;

pub use crossings::CrossingKind;
pub use explore::{Exploration, Reached};
pub use filter::{AreaFilter, Filter};
pub use path::{Path, PathLink, PathStatus, Waypoint, WaypointKind};
pub use sliced::Search;
pub(crate) use tables::Tables;

/// Working memory for searches. Keep one for each thread: once warm, it allocates nothing.
///
/// It borrows nothing and remembers no answers, so it can serve any number of meshes.
#[derive(Clone, Debug, Default)]
#[doc(alias = "dtNavMeshQuery")]
pub struct Query {
    planner: planner::Planner,
    exact: exact::Exact,
    goals: goals::Goals,
    pub(crate) nearby: crate::surface::Nearby,
    pub(crate) shortcuts: crate::corridor::Shortcuts,
}

impl Query {
    /// An empty one, which grows as needed.
    pub fn new() -> Self {
        Self::default()
    }
}
