//! Meshes that move, and the docks between them.
//!
//! Each agent lives in the coordinates of its own mesh, so being carried takes no work, and the other stages do not
//! know of it. This module runs between them: it cuts orders into legs of one mesh each, forms the queues at docks, and
//! walks agents from one mesh to the next.

mod crossing;
mod docks;
mod journeys;
mod landings;
mod queues;
mod reports;
mod routing;
mod spaces;

pub(crate) use self::docks::{DockState, Docks};
pub(crate) use self::queues::DockQueues;
pub(crate) use self::routing::Router;
pub(crate) use self::spaces::{Frames, Spaces};
use crate::DockId;
use crate::dock::MeshPoint;

#[derive(Clone, Debug, Default)]
pub(crate) struct MovingGround {
    /// False until the first transform, dock or order to a mesh. From then on, every agent has a passenger's state.
    pub is_used: bool,
    pub frames: Frames,
    pub docks: Docks,
    /// The place of the agent with which the next step's choosing of legs begins.
    pub next_to_route: usize,
    router: Router,
    /// The ends of the docks that have opened in this step.
    openings: Vec<(DockId, MeshPoint)>,
}
