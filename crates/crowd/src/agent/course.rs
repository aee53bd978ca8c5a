//! Keeps an agent's route in line with its target and with the mesh.

use detour::{Path, Position, Revision, Vec3};
use glam::{Vec2, Vec3Swizzles};

use super::{Agent, Manner, Patience, State, Target};
use crate::planner::{Answer, Planner};
use crate::route::Ground;
use crate::{Control, EventKind};

/// After a failure, an agent waits this many seconds before it looks for ground or for a path again.
const RETRY_SECONDS: f32 = 0.5;

/// Where an agent's wish for a path stands.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Request {
    #[default]
    None,
    Queued,
    /// Answered in this step, by a lane of the planner.
    Answered {
        lane: u8,
        index: u32,
    },
}

/// How the route relates to the target.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Course {
    /// The point that it is to go to.
    pub goal: Vec3,
    /// The goal that the route was made for, if there is a route.
    pub serves: Option<Vec3>,
    /// Where the route ends.
    pub end: Vec3,
    /// How far the route's end has been dragged since it was planned.
    pub drift: f32,
    /// The radius of the agent that it follows, with that of its own.
    pub standoff: f32,
    /// How far from the route's end it has come to rest.
    pub rest: Option<f32>,
    /// Whether a new search might find a better route.
    pub outdated: bool,
    /// Whether an edit has cut the route short of that goal.
    pub is_cut: bool,
    /// The seconds before it may try again.
    pub wait: f32,
    pub request: Request,
}

impl Agent {
    /// Takes a new order, and says whether it needs a path at once.
    pub(crate) fn set_target(&mut self, target: Option<Target>) -> bool {
        let old = std::mem::replace(&mut self.target, target);
        match (old, target) {
            _ if old == target => return false,
            (Some(Target::Point(_)), Some(Target::Point(point))) => {
                self.move_goal(point, self.settings.arrival_distance)
            }
            (_, Some(Target::Point(point))) => self.begin_trip(point),
            (_, Some(Target::Agent(_))) => self.begin_trip(self.course.goal),
            _ => {
                (self.course.serves, self.course.rest, self.patience) =
                    (None, None, Patience::default());
                self.set_state(self.aimless_state());
            }
        }
        self.has_goal() && self.course.serves.is_none() && self.state != State::OffMesh
    }

    fn begin_trip(&mut self, goal: Vec3) {
        (self.course.goal, self.course.rest, self.course.standoff, self.course.wait) =
            (goal, None, 0.0, 0.0);
        self.course.outdated = true;
        self.set_state(self.aimless_state());
    }

    /// Moves the goal, unless the agent is at rest and the move is within `tolerance`.
    fn move_goal(&mut self, goal: Vec3, tolerance: f32) {
        if self.course.rest.is_none() || goal.distance(self.course.goal) > tolerance {
            (self.course.goal, self.course.rest) = (goal, None);
            if self.state == State::Arrived {
                self.state = State::Walking;
            }
        }
    }

    /// Takes in the position and radius of the agent that it follows, or that it is gone.
    pub(crate) fn track(&mut self, leader: Option<(Vec3, f32)>) {
        let Some((point, radius)) = leader else {
            self.set_target(None);
            return self.signals.raise(EventKind::TargetLost);
        };
        self.course.standoff = 1.2 * (radius + self.settings.radius);
        self.move_goal(point, self.settings.radius);
    }

    /// The state of an agent that stands on the ground without a path.
    fn aimless_state(&self) -> State {
        match self.target {
            _ if self.has_goal() => State::Planning,
            Some(Target::Velocity(_)) if self.settings.control != Control::Game => State::Walking,
            _ => State::Idle,
        }
    }

    /// Only finding ground ends being off the mesh.
    fn set_state(&mut self, state: State) {
        if self.state != State::OffMesh {
            self.state = state;
        }
    }

    /// Enters a state that the game is told of, unless it is in it.
    pub(super) fn announce(&mut self, state: State, event: EventKind) {
        if std::mem::replace(&mut self.state, state) != state {
            self.signals.raise(event);
        }
    }

    /// Forgets the ground and the path. Both are found again in the next step.
    pub(crate) fn detach(&mut self) {
        self.drop_route(None);
        if self.settings.control == Control::Game {
            (self.state, self.crossing, self.wanted) = (State::Idle, None, Vec2::ZERO);
        }
    }

    pub(crate) fn teleport(&mut self, point: Vec3, ground: Option<Position>) {
        (self.point, self.last_point, self.velocity, self.crossing) =
            (point, point, Vec2::ZERO, None);
        (self.patience, self.manner, self.state) =
            (Patience::default(), Manner::default(), self.aimless_state());
        self.drop_route(ground);
    }

    pub(super) fn drop_route(&mut self, ground: Option<Position>) {
        self.route.reset(ground);
        (self.course.serves, self.course.rest, self.course.wait) = (None, None, 0.0);
        self.course.outdated = true;
        if matches!(self.state, State::Walking | State::Blocked) {
            self.state = self.aimless_state();
        }
    }

    /// Looks for ground near the agent, and says whether there is any.
    pub(super) fn find_ground(&mut self, ground: &Ground<'_>) -> bool {
        let found = ground.nearest(self.point);
        self.drop_route(found);
        let Some(position) = found else {
            (self.velocity, self.course.wait) = (Vec2::ZERO, RETRY_SECONDS);
            self.announce(State::OffMesh, EventKind::OffMesh);
            return false;
        };
        if self.settings.control == Control::Crowd {
            (self.point, self.last_point) = (position.point, position.point);
        }
        if !matches!(self.state, State::Arrived | State::Unreachable) {
            self.state = self.aimless_state();
        }
        true
    }

    /// Checks the route against a mesh that may have been edited since `revision`.
    pub(crate) fn notice_edits(&mut self, ground: &mut Ground<'_>, revision: Revision) {
        let edited = ground.mesh.revision() != revision;
        if self.settings.control == Control::Game || (self.route.polygon().is_none() && !edited) {
            return;
        }
        if !self.route.is_on_open_ground(ground) {
            if self.crossing.is_some() {
                self.detach();
            } else if self.find_ground(ground) {
                self.ask_if_needed(ground);
            }
        } else if self.course.serves.is_some() && self.route.trim(ground) {
            (self.course.outdated, self.course.is_cut) = (true, true);
            self.ask_for_path();
        } else if edited && self.has_goal() {
            let touched = self.is_under_way()
                && self.route.polygons().any(|id| ground.mesh.changed_since(id, revision));
            self.course.outdated |= touched || self.state == State::Unreachable;
        }
    }

    /// Takes up the planner's answer, if there is one, and asks for a path if one is needed.
    pub(super) fn keep_course(&mut self, ground: &mut Ground<'_>, planner: &Planner) {
        if let Request::Answered { lane, index } = self.course.request {
            self.course.request = Request::None;
            if self.has_goal() && self.is_steered() {
                self.take_answer(ground, planner.answer(lane, index));
            } else {
                self.course.outdated = true;
            }
        }
        if self.has_goal() && self.is_steered() {
            self.ask_if_needed(ground);
        }
    }

    fn ask_if_needed(&mut self, ground: &mut Ground<'_>) {
        let moved = self
            .course
            .serves
            .is_some_and(|served| served != self.course.goal && !self.bend_route(ground, served));
        if self.has_goal() && (moved || self.course.outdated) && self.course.wait <= 0.0 {
            self.ask_for_path();
        }
        if moved && self.state == State::Walking {
            self.state = State::Planning;
        }
    }

    fn ask_for_path(&mut self) {
        if self.course.request == Request::None {
            self.signals.ask_for_path();
        }
    }

    /// Drags the route's end after a goal that has moved a little, and says whether it got there.
    fn bend_route(&mut self, ground: &mut Ground<'_>, served: Vec3) -> bool {
        let Course { goal, drift, .. } = self.course;
        let (shift, radius) = (goal.distance(served), self.settings.radius);
        if self.state == State::Unreachable || self.course.is_cut || shift > 8.0 * radius {
            return false;
        }
        let Some(end) = ground.nearest(goal).filter(|&end| self.route.move_end_to(ground, end))
        else {
            return false;
        };
        (self.course.serves, self.course.end, self.course.drift) =
            (Some(goal), end.point, drift + shift);
        // A dragged route follows the goal's wanderings, and in time is far from the shortest.
        self.course.outdated |= drift > 4.0 * radius + 0.1 * self.point.xz().distance(goal.xz());
        if self.state == State::Planning {
            self.state = State::Walking;
        }
        true
    }

    fn take_answer(&mut self, ground: &mut Ground<'_>, answer: &Answer) {
        let reaches = answer.path().is_some_and(Path::is_complete);
        self.course.outdated = false;
        match answer.path() {
            Some(path) if self.route.adopt(ground, path, self.point) => {
                self.course.end = self.route.corridor.goal().point
            }
            // It has moved too far since it asked.
            Some(_) => return self.drop_route(self.route.position_at(self.point)),
            None => {
                self.route.reset(self.route.position_at(self.point));
                self.course.end = self.point;
            }
        }
        (self.course.serves, self.course.drift) = (Some(answer.goal), 0.0);
        if std::mem::take(&mut self.course.is_cut) {
            self.course.rest = None;
        }
        if !reaches {
            (self.course.wait, self.course.rest) = (RETRY_SECONDS, None);
            self.announce(State::Unreachable, EventKind::Unreachable);
        } else if matches!(self.state, State::Planning | State::Unreachable) {
            (self.state, self.course.rest) = (State::Walking, None);
        }
    }
}
