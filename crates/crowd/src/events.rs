//! What happened to agents during a step.

use glam::Vec3;

use crate::AgentId;

/// Something that happened to an agent. See [`Crowd::events`](crate::Crowd::events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
    /// The area, if the event is about one.
    pub area: Option<u8>,
    /// With an area, where the agent entered it or was first due to. It is the same in all events of one visit, and so
    /// tells one door from another. So it is in the coordinates of the area's mesh, even if that moves.
    pub point: Option<Vec3>,
}

// The point is always finite.
impl Eq for Event {}

impl Event {
    pub(crate) fn new(agent: AgentId, kind: EventKind) -> Self {
        Self { agent, kind, area: None, point: None }
    }
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// The ground under it is gone.
    OffMesh,
    /// The agent that it followed was removed, and it is idle.
    TargetLost,
    /// No path leads to its target.
    Unreachable,
    /// It stands at an off-mesh link; [`Agent::link`](crate::Agent::link) says which.
    LinkStarted,
    /// The crowd has carried it across a link.
    LinkFinished,
    /// Others have held it up for several seconds.
    Blocked,
    /// It has reached its target, or the pack that stands round it.
    Arrived,
    /// Its target, or the way there, is on ground that is not loaded.
    Unloaded,
    /// Its ground was built on or closed, and it has been put on the nearest that it could have walked to.
    Displaced,
    /// It was waiting to be carried across a link, and has left: its order changed, or the link was removed.
    LinkCancelled,
    /// It could be in an area within that area's [notice](crate::AreaSettings::notice). `AreaEntered` or
    /// `AreaCancelled` follows.
    AreaAhead,
    /// Its centre has come into an area that has [events](crate::AreaSettings::events), or it has started on a link of
    /// that area. `AreaLeft` follows.
    AreaEntered,
    /// Its whole body is out of the area.
    AreaLeft,
    /// It is not coming to the area after all.
    AreaCancelled,
    /// It has stepped over the threshold of a [dock](crate::Dock), and its settings name the mesh beyond.
    DockCrossed,
}

/// Events that have yet to be gathered. Agents work on many threads, so they raise bits that one thread collects.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PendingEvents(pub u16);

impl PendingEvents {
    /// In the order in which those of one slice are reported.
    const KINDS: [EventKind; 10] = {
        use EventKind::*;
        [
            LinkCancelled,
            Displaced,
            OffMesh,
            TargetLost,
            Unreachable,
            Unloaded,
            LinkStarted,
            LinkFinished,
            Blocked,
            Arrived,
        ]
    };

    pub(crate) fn raise(&mut self, kind: EventKind) {
        self.0 |= 1 << kind as u8;
    }

    /// Takes back what it had to say of an order that is now superseded.
    pub(crate) fn withdraw_outcomes(&mut self) {
        for kind in [EventKind::Arrived, EventKind::Unreachable, EventKind::Unloaded] {
            self.0 &= !(1 << kind as u8);
        }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn kinds(self) -> impl Iterator<Item = EventKind> {
        Self::KINDS.into_iter().filter(move |&kind| self.0 & (1 << kind as u8) != 0)
    }
}
