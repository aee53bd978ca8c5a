//! One agent: what it is, and what can be read from it. The files beside this one hold what it does in a step.

mod course;
mod intent;
mod link;
mod patience;
mod steer;
mod walk;

use detour::{PolygonId, Position};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use course::{Course, Request};
pub use link::AgentLink;
pub(crate) use patience::{Patience, SHUNNED};
pub(crate) use steer::{Manner, Neighbourhood};

use crate::avoid::{Body, Role};
use crate::event::PendingEvents;
use crate::route::Route;
use crate::{AgentId, AgentSettings, Control};

/// A walking agent looks as far as it walks in this time, within limits set by its size.
const SIGHT_SECONDS: f32 = 0.9;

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
    /// It is on its way.
    Walking,
    /// It is on an off-mesh link.
    OnLink,
    /// It is at its target, or in the group round it. It makes way for others, and goes back if they take it far.
    Arrived,
    /// Others have held it up for several seconds. It keeps trying.
    Blocked,
    /// No path leads to its target. It goes as near as it can, and tries again when the mesh changes.
    Unreachable,
    /// There is no ground under it. It stays where it is until there is.
    OffMesh,
    /// The game has frozen it.
    Paused,
}

/// What an agent has been told to do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Target {
    /// Go to a point.
    Point(Vec3),
    /// Follow another agent.
    Agent(AgentId),
    /// Walk at a velocity.
    Velocity(Vec3),
}

/// A member of a [`Crowd`](crate::Crowd), to read. Changes go through the crowd.
#[derive(Clone, Debug)]
#[doc(alias = "dtCrowdAgent")]
pub struct Agent {
    pub(crate) id: AgentId,
    pub(crate) settings: AgentSettings,
    pub(crate) point: Vec3,
    /// Where it was after the last slice. It differs from `point` only when the game has moved it since.
    pub(crate) last_point: Vec3,
    pub(crate) velocity: Vec2,
    /// The velocity that it would have if it were alone.
    pub(crate) wanted: Vec2,
    pub(crate) target: Option<Target>,
    /// Never `Paused` or `OnLink`, which are laid over it.
    pub(crate) state: State,
    pub(crate) paused: bool,
    pub(crate) crossing: Option<AgentLink>,
    pub(crate) route: Route,
    pub(crate) course: Course,
    pub(crate) patience: Patience,
    pub(crate) manner: Manner,
    /// Gathered at the end of each slice.
    pub(crate) signals: PendingEvents,
}

impl Agent {
    /// Its id.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Its settings.
    pub fn settings(&self) -> &AgentSettings {
        &self.settings
    }

    /// Where its feet are.
    #[doc(alias = "npos")]
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// That point with the polygon under it, from which any query can start. There is none while
    /// it is off the mesh or on a link, nor for a body under [`Control::Game`].
    pub fn position(&self) -> Option<Position> {
        self.route.position_at(self.point).filter(|_| self.crossing.is_none())
    }

    /// Its velocity seen from above, so Y is 0. Under [`Control::Physics`], this is the velocity to give it.
    pub fn velocity(&self) -> Vec3 {
        level(self.velocity)
    }

    /// The velocity that it would steer for if nobody were in its way.
    #[doc(alias = "dvel", alias = "desired_velocity")]
    pub fn wanted_velocity(&self) -> Vec3 {
        level(self.wanted)
    }

    /// What it is doing.
    pub fn state(&self) -> State {
        match self.crossing {
            _ if self.paused => State::Paused,
            Some(_) => State::OnLink,
            None => self.state,
        }
    }

    /// What it was last told to do.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    /// The off-mesh link that it is on.
    pub fn link(&self) -> Option<AgentLink> {
        self.crossing
    }

    /// The next one or two corners of its path, or none if it is not following one.
    #[doc(alias = "cornerVerts")]
    pub fn corners(&self) -> &[Vec3] {
        if self.is_under_way() { self.route.corners() } else { &[] }
    }

    /// The polygons from its own to the end of its path.
    pub fn corridor(&self) -> impl Iterator<Item = PolygonId> {
        self.route.polygons()
    }

    pub(crate) fn new(
        id: AgentId,
        settings: AgentSettings,
        point: Vec3,
        ground: Option<Position>,
    ) -> Self {
        let mut route = Route::default();
        route.reset(ground);
        // Even with no path, a stride over a few polygons passes through the corridor.
        route.corridor.reserve(4);
        Self {
            id,
            settings,
            point,
            last_point: point,
            velocity: Vec2::ZERO,
            wanted: Vec2::ZERO,
            target: None,
            state: State::Idle,
            paused: false,
            crossing: None,
            route,
            course: Course::default(),
            patience: Patience::default(),
            manner: Manner::default(),
            signals: PendingEvents::default(),
        }
    }

    /// Whether it has a place to go to.
    pub(crate) fn has_goal(&self) -> bool {
        matches!(self.target, Some(Target::Point(_) | Target::Agent(_)))
            && self.settings.control != Control::Game
    }

    /// Whether it has a path, and has not come to rest at its end.
    fn is_under_way(&self) -> bool {
        self.course.serves.is_some() && self.course.rest.is_none()
    }

    /// Whether the crowd decides its velocity just now.
    fn is_steered(&self) -> bool {
        !self.paused && self.crossing.is_none() && self.route.polygon().is_some()
    }

    /// What others see of it.
    #[inline]
    pub(crate) fn body(&self) -> Body {
        let AgentSettings { radius, speed, .. } = self.settings;
        let (steered, heading) = (self.is_steered(), self.wanted.normalize_or_zero());
        let role = match steered {
            true if heading == Vec2::ZERO => Role::Resting,
            true => Role::Walking,
            false if self.state == State::OffMesh => Role::Absent,
            false => Role::Fixed,
        };
        let pushable = steered && self.settings.pushable;
        let holds_its_place = !pushable && role != Role::Walking;
        Body {
            position: self.point.xz(),
            velocity: self.velocity,
            wanted: if steered { self.wanted } else { self.velocity },
            heading,
            trend: self.trend(heading),
            goal: if self.course.serves.is_some() && !holds_its_place {
                self.course.end
            } else {
                self.point
            },
            radius,
            floor: self.point.y,
            top: self.point.y + self.settings.height,
            sight: if role == Role::Walking {
                (SIGHT_SECONDS * speed).clamp(3.0 * radius, 12.0 * radius)
            } else {
                4.0 * radius
            },
            lean: self.manner.lean,
            claim: self.manner.claim,
            layers: self.settings.layers,
            avoids: self.settings.avoids,
            number: self.id.index,
            priority: self.settings.priority,
            role,
            pushable,
            settled: self.course.rest.is_some() || (holds_its_place && self.velocity == Vec2::ZERO),
        }
    }
}

/// A plan vector in space.
fn level(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}
