//! The curve of an agent that has a wall distance, a corner radius or a turning radius.

use detour::{Curve, Path};
use glam::Vec2;

/// A line, or a short part of an arc, from the end of the chord before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Chord {
    pub end: Vec2,
    /// Positive if the way turns towards the perpendicular of its direction of travel.
    pub curvature: f32,
    pub is_reversing: bool,
    /// The square of the highest speed at its end.
    pub end_speed_squared: f32,
}

/// Chords need no mesh, so an edit cannot make them stale, and a save holds them exactly.
#[derive(Clone, Debug, Default)]
pub(crate) struct AgentCurve {
    /// Up to the route's end or its next link. The first only gives the start.
    pub chords: Vec<Chord>,
    /// The one that the agent is on.
    pub current: usize,
    /// Whether they reach that far.
    pub is_complete: bool,
    /// The route's end when they were made.
    pub goal: Vec2,
    /// The seconds until they may be made again.
    pub wait: f32,
    /// Working memory.
    pub path: Path,
    pub curve: Curve,
}

impl AgentCurve {
    pub(crate) fn clear(&mut self) {
        self.chords.clear();
        (self.current, self.wait) = (0, 0.0);
    }
}
