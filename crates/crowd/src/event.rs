//! What happened to agents during a step.

use crate::AgentId;

/// Something that happened to an agent. See [`Crowd::events`](crate::Crowd::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: EventKind,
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
    /// It has reached its target, or the group that stands round it.
    Arrived,
}

/// What an agent has to tell the crowd. Agents work on many threads, so they raise bits that one thread gathers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PendingEvents(u8);

impl PendingEvents {
    const KINDS: [EventKind; 7] = {
        use EventKind::*;
        [OffMesh, TargetLost, Unreachable, LinkStarted, LinkFinished, Blocked, Arrived]
    };
    const NEEDS_PATH: u8 = 1 << Self::KINDS.len();

    pub(crate) fn raise(&mut self, kind: EventKind) {
        self.0 |= 1 << kind as u8;
    }

    pub(crate) fn ask_for_path(&mut self) {
        self.0 |= Self::NEEDS_PATH;
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn needs_path(self) -> bool {
        self.0 & Self::NEEDS_PATH != 0
    }

    pub(crate) fn events(self) -> impl Iterator<Item = EventKind> {
        Self::KINDS.into_iter().filter(move |&kind| self.0 & (1 << kind as u8) != 0)
    }
}
