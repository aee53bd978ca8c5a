//! An agent's state machine. Every change of state is a [`Transition`], and [`StateMachine::apply`] is the only code
//! that makes one.
//!
//! The state has four parts, each the answer to one question.
//!
//! | Part | Question | Usual course |
//! | --- | --- | --- |
//! | [`Footing`] | What does it stand on? | `OnMesh`, `OnLink`, `OnMesh` |
//! | [`Status`] | What has the game been told of its order? | `Planning`, `Walking`, `Arrived` |
//! | [`PathState`] | What is its corridor good for? | `None`, `Following(Goal)`, `Resting(Goal)` |
//! | [`SearchState`] | Does it need a path? | `Wanted`, `Queued`, `Answered`, `None` |
//!
//! The public [`State`] is the status, unless the footing or a pause hides it.

use serde::{Deserialize, Serialize};

use crate::events::{EventKind, PendingEvents};

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "CrowdAgentState", alias = "MoveRequestState")]
pub enum State {
    /// It has no target.
    Idle,
    /// It waits for a path to a new target, and meanwhile keeps to its old one, or heads
    /// straight for the target if it has none.
    Planning,
    /// It is on its way, or waits for its turn at a narrow stretch or a link.
    Walking,
    /// It is on an off-mesh link.
    OnLink,
    /// It is at its target, or in the pack round it. It makes way for others, and then goes back.
    Arrived,
    /// Others have held it up for several seconds. It keeps trying.
    Blocked,
    /// No path leads to its target. It goes as near as it can, and tries again when the mesh changes.
    Unreachable,
    /// There is no ground under it. It stays where it is until there is.
    OffMesh,
    /// The game has frozen it.
    Paused,
    /// Its target, or the way there, is on ground that is not loaded. It goes as far as it can, and on when tiles
    /// come.
    Unloaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Footing {
    /// In the first polygon of its corridor.
    OnMesh,
    /// Crossing a link. Its corridor begins at the far end.
    OnLink,
    /// Put somewhere with no polygon. The next step looks for the nearest.
    Unknown,
    /// Waiting for ground to appear under it.
    OffMesh,
    /// A body that the game moves, which needs no ground.
    Unbound,
    /// Walking over the gap between two meshes, with no corridor.
    OnDock,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// No order.
    Idle,
    /// Ordered to walk at a velocity.
    Moving,
    Planning,
    Walking,
    Blocked,
    Arrived,
    Unreachable,
    Unloaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathState {
    None,
    Following(PathEnd),
    /// At the end, or in the pack round it.
    Resting(PathEnd),
}

/// Where a path leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PathEnd {
    Goal,
    /// As near to the goal as it could get.
    Nearest,
    /// To where an edit broke it.
    Cut,
    /// To where the goal was before it moved.
    EarlierGoal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SearchState {
    None,
    /// The planner has yet to hear of it.
    Wanted(Urgency),
    Queued(Urgency),
    /// In this slice, by a worker of the planner.
    Answered {
        worker: u8,
        index: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Urgency {
    /// Its path will do for now. It waits for spare time.
    Background,
    /// It cannot do as it was told without a new path.
    Urgent,
}

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Complete,
    Unreachable,
    Unloaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transition {
    // Orders.
    Stopped,
    OrderedToMove,
    /// Sent to a new goal, which takes a search.
    OrderedToGo,
    /// The goal has moved so little that the path's end can perhaps be dragged after it.
    GoalMoved,
    /// Given the order that it has already carried out, as far as it could.
    OrderRepeated,
    LeaderRemoved,
    /// Its target is one leg of a journey, whose end the game is not told of.
    OutcomeWithheld,
    /// Sent to a new goal, to which its group finds the way.
    JoinedGroup,

    // Planning.
    SearchWanted(Urgency),
    SearchQueued,
    SearchAnswered {
        worker: u8,
        index: u32,
    },
    /// The answer came to nothing, or is not needed.
    SearchDropped,
    /// `keeps_resting` if it is at the new path's end already.
    PathFound {
        outcome: Outcome,
        keeps_resting: bool,
    },
    PathDragged,
    /// Its group has dragged the path's end away from its goal.
    PathEndMoved,
    PathCut,
    PathLost,

    // Ground.
    GroundFound,
    GroundUnknown,
    GroundGone,
    /// An edit took its ground, and it was put on other ground.
    Displaced,
    GivenToGame,

    // Walking.
    CameToRest,
    SetOutAgain,
    GotStuck,
    GotFree,
    LinkEntered,
    /// With the event that says how, if the crowd and not the game ended the crossing.
    LinkLeft(Option<EventKind>),
    DockEntered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StateMachine {
    footing: Footing,
    status: Status,
    path: PathState,
    search: SearchState,
    events: PendingEvents,
}

impl StateMachine {
    pub(crate) fn new(footing: Footing) -> Self {
        Self::restore(footing, Status::Idle, PathState::None, SearchState::None, Default::default())
    }

    pub(crate) fn restore(
        footing: Footing,
        status: Status,
        path: PathState,
        search: SearchState,
        events: PendingEvents,
    ) -> Self {
        Self { footing, status, path, search, events }
    }

    pub(crate) fn apply(&mut self, transition: Transition) {
        use {PathEnd::*, PathState::*, Transition::*};
        match transition {
            Stopped => self.begin_order(Status::Idle),
            OrderedToMove => self.begin_order(Status::Moving),
            LeaderRemoved => {
                self.begin_order(Status::Idle);
                self.events.raise(EventKind::TargetLost);
            }
            JoinedGroup => {
                self.begin_order(Status::Planning);
                self.search = SearchState::None;
            }
            OrderedToGo => {
                let had_path = self.path != None;
                self.begin_order(Status::Planning);
                self.path = if had_path { Following(EarlierGoal) } else { None };
                self.want_search(Urgency::Urgent);
            }
            GoalMoved => {
                self.events.withdraw_outcomes();
                if self.path != None {
                    self.path = Following(EarlierGoal);
                }
                self.change_status(Status::Arrived, Status::Walking);
            }
            OrderRepeated => self.report(self.status),
            OutcomeWithheld => self.events.withdraw_outcomes(),

            SearchWanted(urgency) => self.want_search(urgency),
            SearchQueued => {
                if let SearchState::Wanted(urgency) = self.search {
                    self.search = SearchState::Queued(urgency);
                }
            }
            SearchAnswered { worker, index } => {
                self.search = SearchState::Answered { worker, index }
            }
            SearchDropped => self.search = SearchState::None,
            PathFound { outcome, keeps_resting } => {
                let end = if outcome == Outcome::Complete { Goal } else { Nearest };
                self.path = if keeps_resting { Resting(end) } else { Following(end) };
                match (outcome, self.status) {
                    (Outcome::Unreachable, _) => self.enter(Status::Unreachable),
                    (Outcome::Unloaded, _) => self.enter(Status::Unloaded),
                    (Outcome::Complete, Status::Arrived | Status::Blocked) => {}
                    (Outcome::Complete, _) => self.status = Status::Walking,
                }
            }
            PathDragged => {
                self.path = Following(Goal);
                self.change_status(Status::Planning, Status::Walking);
            }
            PathEndMoved => self.path = Following(EarlierGoal),
            PathCut => match self.path {
                None => {}
                // It needs no way to where it stands.
                Resting(_) => self.path = Resting(Cut),
                Following(_) => {
                    self.path = Following(Cut);
                    self.want_search(Urgency::Background);
                }
            },
            PathLost => self.lose_path(),

            GroundFound => {
                self.footing = Footing::OnMesh;
                self.lose_path();
            }
            GroundUnknown => {
                if self.footing != Footing::OffMesh {
                    self.footing = Footing::Unknown;
                }
                self.path = None;
            }
            GroundGone => {
                if std::mem::replace(&mut self.footing, Footing::OffMesh) != Footing::OffMesh {
                    self.events.raise(EventKind::OffMesh);
                }
                self.path = None;
            }
            Displaced => self.events.raise(EventKind::Displaced),
            GivenToGame => (self.footing, self.path) = (Footing::Unbound, None),

            CameToRest => {
                if let Following(end @ (Goal | Nearest)) = self.path {
                    self.path = Resting(end);
                    if end == Goal {
                        self.enter(Status::Arrived);
                    }
                }
            }
            SetOutAgain => {
                if let Resting(end) = self.path {
                    self.path = Following(end);
                }
            }
            GotStuck if self.status == Status::Walking => self.enter(Status::Blocked),
            GotStuck => {}
            GotFree => self.change_status(Status::Blocked, Status::Walking),
            LinkEntered => {
                self.footing = Footing::OnLink;
                self.events.raise(EventKind::LinkStarted);
            }
            DockEntered => (self.footing, self.path) = (Footing::OnDock, None),
            LinkLeft(event) => {
                self.footing = Footing::OnMesh;
                event.into_iter().for_each(|event| self.events.raise(event));
            }
        }
    }

    fn begin_order(&mut self, status: Status) {
        (self.status, self.path) = (status, PathState::None);
        self.events.withdraw_outcomes();
    }

    fn lose_path(&mut self) {
        self.path = PathState::None;
        self.want_search(Urgency::Urgent);
    }

    fn want_search(&mut self, urgency: Urgency) {
        let is_served = match self.search {
            SearchState::None => false,
            SearchState::Wanted(asked) | SearchState::Queued(asked) => asked >= urgency,
            SearchState::Answered { .. } => true,
        };
        if self.has_goal() && !is_served {
            self.search = SearchState::Wanted(urgency);
        }
    }

    fn change_status(&mut self, from: Status, to: Status) {
        if self.status == from {
            self.status = to;
        }
    }

    /// Takes on a status, and tells the game unless it has it already.
    fn enter(&mut self, status: Status) {
        if std::mem::replace(&mut self.status, status) != status {
            self.report(status);
        }
    }

    fn report(&mut self, status: Status) {
        self.events.raise(match status {
            Status::Blocked => EventKind::Blocked,
            Status::Arrived => EventKind::Arrived,
            Status::Unreachable => EventKind::Unreachable,
            Status::Unloaded => EventKind::Unloaded,
            _ => return,
        });
    }
}

impl StateMachine {
    pub(crate) fn footing(&self) -> Footing {
        self.footing
    }

    pub(crate) fn status(&self) -> Status {
        self.status
    }

    pub(crate) fn path(&self) -> PathState {
        self.path
    }

    pub(crate) fn search(&self) -> SearchState {
        self.search
    }

    pub(crate) fn events(&self) -> PendingEvents {
        self.events
    }

    pub(crate) fn take_events(&mut self) -> PendingEvents {
        std::mem::take(&mut self.events)
    }

    /// Whether it has a place to go to.
    pub(crate) fn has_goal(&self) -> bool {
        !matches!(self.status, Status::Idle | Status::Moving) && self.footing != Footing::Unbound
    }

    /// Whether the last search found no way to the goal.
    pub(crate) fn is_cut_off(&self) -> bool {
        matches!(self.status, Status::Unreachable | Status::Unloaded)
    }

    pub(crate) fn is_following(&self) -> bool {
        matches!(self.path, PathState::Following(_))
    }

    pub(crate) fn is_resting(&self) -> bool {
        matches!(self.path, PathState::Resting(_))
    }

    pub(crate) fn public(&self) -> State {
        match (self.footing, self.status) {
            (Footing::OnLink, _) => State::OnLink,
            (Footing::OnDock, _) => State::Walking,
            (Footing::OffMesh, _) => State::OffMesh,
            (Footing::Unbound, _) | (_, Status::Idle) => State::Idle,
            (_, Status::Planning) => State::Planning,
            (_, Status::Moving | Status::Walking) => State::Walking,
            (_, Status::Blocked) => State::Blocked,
            (_, Status::Arrived) => State::Arrived,
            (_, Status::Unreachable) => State::Unreachable,
            (_, Status::Unloaded) => State::Unloaded,
        }
    }
}
