//! Searches, and the working memory that they share.

mod astar;
mod best_place;
mod coarse_search;
mod exact;
mod explore;
mod field;
mod find;
mod goal_flood;
mod goals;
mod heuristic;
mod nearby;
mod planner;
mod random;
mod sliced;
mod straight;
mod tables;
mod task;
mod walking_distances;

pub use best_place::Place;
pub(crate) use exact::tables::Coverage;
pub use explore::{Exploration, Reached};
pub use field::CostField;
pub use nearby::NearestWall;
pub use random::PointSampler;
pub use sliced::Search;
pub use tables::PreparedFilter;

/// Working memory for searches. Keep one for each thread: once warm, it allocates nothing.
///
/// It borrows nothing and remembers no answers, so it can serve any number of meshes.
#[derive(Clone, Debug, Default)]
#[doc(alias = "dtNavMeshQuery")]
pub struct Query {
    planner: planner::Planner,
    exact: exact::ExactSearch,
    goals: goals::Goals,
    nearby: nearby::Nearby,
    places: best_place::Places,
    pub(crate) curves: Option<Box<crate::curve::CurveFinder>>,
    pub(crate) shortcuts: crate::path::step::Shortcuts,
}

impl Query {
    /// An empty one, which grows as needed.
    pub fn new() -> Self {
        Self::default()
    }
}
