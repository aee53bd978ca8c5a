//! An agent on an off-mesh link.
//!
//! The corridor skips to the far end as soon as a crossing starts, so landing needs no mesh.

use detour::{LinkId, PolygonId, Position};
use glam::{Vec2, Vec3};

use super::{Agent, Transition};
use crate::{Control, EventKind};

/// An agent's way across an off-mesh link.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtCrowdAgentAnimation")]
pub struct AgentLink {
    /// The link.
    pub link: LinkId,
    /// Where the agent left the ground, within half its radius of the link's end.
    pub entry: Vec3,
    /// Where it lands.
    pub exit: Vec3,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub way: AgentLink,
    /// The link's own start and end, which name its queue.
    pub ends: [Vec3; 2],
    pub entry_polygon: PolygonId,
    pub speed: f32,
    /// The distance from the entry.
    pub progress: f32,
    /// How far the agent ahead lets it go.
    pub limit: f32,
}

impl Agent {
    /// Whether the game is moving it across a link.
    pub(crate) fn is_carried(&self) -> bool {
        self.rare.crossing.is_some()
            && (self.settings.manual_links || self.settings.control != Control::Crowd)
    }

    /// Whether it stands at a link, and the game has yet to move it.
    pub(crate) fn awaits_carrying(&self) -> bool {
        self.is_carried()
            && self.rare.crossing.is_some_and(|crossing| crossing.way.entry == self.point)
    }

    /// Puts it at the far end of the link that it is on.
    pub(crate) fn land(&mut self, event: Option<EventKind>) {
        let Some(crossing) = self.rare.crossing.take() else { return };
        self.velocity = self.velocity.clamp_length_max(self.settings.speed);
        self.put_at(crossing.way.exit);
        self.machine.apply(Transition::LinkLeft(event));
        if self.route.polygon().is_none() {
            // An edit has taken the far end. The nearest ground may be beyond a wall.
            self.velocity = Vec2::ZERO;
            self.machine.apply(Transition::GroundGone);
        }
    }

    /// Has it land on other ground, or on none, if it is on a link.
    pub(crate) fn change_landing(&mut self, ground: Option<Position>) {
        let Some(crossing) = &mut self.rare.crossing else { return };
        crossing.way.exit = ground.map_or(crossing.way.exit, |ground| ground.point);
        self.route.reset(ground);
        self.machine.apply(Transition::PathLost);
    }

    /// Takes it off a link that it has not begun to cross.
    pub(crate) fn cancel_crossing(&mut self) {
        let Some(crossing) = self.rare.crossing.take() else { return };
        self.route.reset(Some(Position { point: self.point, polygon: crossing.entry_polygon }));
        self.machine.apply(Transition::LinkLeft(Some(EventKind::LinkCancelled)));
        self.machine.apply(Transition::PathLost);
    }
}
