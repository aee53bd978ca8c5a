//! The areas that the game has been told an agent is in, or is coming to.

use detour::Position;
use glam::Vec3;

use super::Agent;

/// One stay in an area, from its first event to its last.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Visit {
    pub area: u8,
    /// What each of its events gives as its place.
    pub point: Vec3,
    /// Set until the agent is in the area.
    pub expected: Option<Expected>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Expected {
    /// Where the agent was last due to enter.
    pub entry: Vec3,
    /// The seconds for which its way has not led there.
    pub missed: f32,
}

#[derive(Clone, Debug)]
pub(crate) struct Visits {
    pub open: Vec<Visit>,
    /// Where it last stood, unless it has been on a link since.
    pub last: Option<Position>,
}

impl Default for Visits {
    fn default() -> Self {
        Self { open: Vec::with_capacity(4), last: None }
    }
}

impl Agent {
    /// The area and the point of each visit that [events](crate::Event::area) have begun and not yet ended. A removed
    /// agent has no more events, so this tells which doors it still holds open.
    pub fn area_visits(&self) -> impl Iterator<Item = (u8, Vec3)> {
        self.visits.iter().flat_map(|visits| &visits.open).map(|visit| (visit.area, visit.point))
    }
}
