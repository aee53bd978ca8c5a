//! One agent: its state, and what can be read from it. The stages of a step add what it does.

mod avoidance;
mod corners;
mod curve;
mod goal;
mod ground;
mod heading;
mod link;
mod membership;
mod passenger;
mod route;
mod state;
mod stuck;
mod tile_set;
mod triangle;
mod visits;

use detour::{PolygonId, Position};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

pub(crate) use avoidance::{AvoidanceState, LinkTurn, Manoeuvre, Narrowness, RightOfWay, Turn};
pub(crate) use corners::{CornerKinds, NextCorners};
pub(crate) use curve::{AgentCurve, Chord};
pub(crate) use goal::{Goal, Pack};
pub(crate) use ground::{Ground, StepInputs};
pub use link::AgentLink;
pub(crate) use link::Crossing;
pub(crate) use membership::{Membership, Phase};
pub(crate) use passenger::{DockCrossing, Journey, Leg, Passenger, Review};
pub(crate) use route::Route;
pub use state::State;
pub(crate) use state::{
    Footing, Outcome, PathEnd, PathState, SearchState, StateMachine, Status, Transition, Urgency,
};
pub(crate) use stuck::{PENALISED, StuckDetector};
pub(crate) use tile_set::TileSet;
pub(crate) use visits::{Expected, Visit, Visits};

use crate::{AgentId, AgentSettings, Control};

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
    /// Go to a point in the coordinates of the mesh with this index.
    PointOn(u8, Vec3),
    /// Go to a point as a member of a group.
    Formation(Vec3),
    /// Stand round another agent, as a member of a group.
    Surround(AgentId),
}

/// A member of a [`Crowd`](crate::Crowd), to read. Changes go through the crowd.
///
/// Its points and directions are in the world, also on [moving ground](crate::Crowd::set_transform). Its velocities
/// are then along that ground, and leave out the ground's own.
#[derive(Clone, Debug)]
#[doc(alias = "dtCrowdAgent")]
#[repr(C)] // What every slice reads comes first.
pub struct Agent {
    pub(crate) id: AgentId,
    pub(crate) settings: AgentSettings,
    pub(crate) machine: StateMachine,
    pub(crate) paused: bool,
    pub(crate) target: Option<Target>,
    pub(crate) point: Vec3,
    /// Where it was after the last slice. It differs from `point` only when the game has moved it since.
    pub(crate) last_point: Vec3,
    /// The part of its moves that rounding has left out of `point`. Far from the origin that can be all of them.
    pub(crate) remainder: Vec2,
    pub(crate) velocity: Vec2,
    /// The velocity that it would have if it were alone.
    pub(crate) wanted: Vec2,
    /// The way that it faces, or zero if that is still open.
    pub(crate) heading: Vec2,
    /// The way that it turns whenever it stands, or zero.
    pub(crate) facing: Vec2,
    /// What its area makes of its top speed.
    pub(crate) speed_factor: f32,
    pub(crate) goal: Goal,
    pub(crate) stuck: StuckDetector,
    pub(crate) avoidance: AvoidanceState,
    pub(crate) route: Route,
    pub(crate) rare: Box<RareState>,
    /// How the way of a vehicle that the game moves bent in its last move, positive to the right.
    pub(crate) curvature: f32,
    pub(crate) manoeuvre: Manoeuvre,
    /// Made once an area has events.
    pub(crate) visits: Option<Box<Visits>>,
    /// Set if the crowd has moving ground.
    pub(crate) passenger: Option<Box<Passenger>>,
}

/// What few agents need at any time. It lies apart because a large crowd's speed follows the size of an agent.
#[derive(Clone, Debug, Default)]
pub(crate) struct RareState {
    /// Set exactly while its footing is [`Footing::OnLink`].
    pub crossing: Option<Crossing>,
    /// The polygons in which it was held up, newest first.
    pub penalised: [Option<PolygonId>; PENALISED],
    /// Set exactly while its target is a group's.
    pub membership: Option<Membership>,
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
        self.frame().point_to_world(self.point)
    }

    /// That point with the polygon under it, from which any query can start. There is none while
    /// it is off the mesh or on a link, nor for a body under [`Control::Game`]. Unlike the rest, it is
    /// in the coordinates of its mesh.
    pub fn position(&self) -> Option<Position> {
        self.route.position_at(self.point).filter(|_| self.machine.footing() != Footing::OnLink)
    }

    /// Its velocity seen from above, so Y is 0. Under [`Control::Physics`], this is the velocity to give it.
    pub fn velocity(&self) -> Vec3 {
        self.frame().vector_to_world(level(self.velocity))
    }

    /// The velocity that it would steer for if nobody but vehicles were in its way.
    #[doc(alias = "dvel", alias = "desired_velocity")]
    pub fn wanted_velocity(&self) -> Vec3 {
        self.frame().vector_to_world(level(self.wanted))
    }

    /// The level unit vector in which it faces. It has none until it walks or is [given](crate::Crowd::set_heading)
    /// one, and a vehicle has none on a link.
    pub fn heading(&self) -> Option<Vec3> {
        (self.heading != Vec2::ZERO).then(|| self.frame().vector_to_world(level(self.heading)))
    }

    /// What it is doing.
    pub fn state(&self) -> State {
        if self.paused { State::Paused } else { self.journey_state(self.machine.public()) }
    }

    /// What it was last told to do.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<Target> {
        match self.journey().map(|journey| journey.order).or(self.target)? {
            Target::Formation(point) => Some(Target::Formation(self.frame().point_to_world(point))),
            target => Some(target),
        }
    }

    /// The off-mesh link that it is on.
    pub fn link(&self) -> Option<AgentLink> {
        let way = self.rare.crossing?.way;
        let [entry, exit] = [way.entry, way.exit].map(|end| self.frame().point_to_world(end));
        Some(AgentLink { entry, exit, ..way })
    }

    /// The next one or two corners of its path, or none if it is not following one.
    #[doc(alias = "cornerVerts")]
    pub fn corners(&self) -> &[Vec3] {
        let own = self.own_corners();
        self.passenger.as_ref().map_or(own, |passenger| &passenger.corners[..own.len()])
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
        let footing = match ground {
            _ if settings.control == Control::Game => Footing::Unbound,
            Some(_) => Footing::OnMesh,
            None => Footing::Unknown,
        };
        Self {
            id,
            settings,
            machine: StateMachine::new(footing),
            paused: false,
            target: None,
            point,
            last_point: point,
            remainder: Vec2::ZERO,
            velocity: Vec2::ZERO,
            wanted: Vec2::ZERO,
            goal: Goal::default(),
            stuck: StuckDetector::default(),
            avoidance: AvoidanceState::default(),
            route,
            rare: Box::default(),
            heading: Vec2::ZERO,
            facing: Vec2::ZERO,
            speed_factor: 1.0,
            curvature: 0.0,
            manoeuvre: Manoeuvre::default(),
            visits: None,
            passenger: None,
        }
    }

    /// Its next corners, in the coordinates of its mesh.
    #[inline]
    pub(crate) fn own_corners(&self) -> &[Vec3] {
        if self.machine.is_following() { self.route.corners() } else { &[] }
    }

    /// Whether the crowd decides its velocity just now.
    #[inline]
    pub(crate) fn is_steered(&self) -> bool {
        !self.paused && self.machine.footing() == Footing::OnMesh
    }

    #[inline]
    pub(crate) fn is_vehicle(&self) -> bool {
        self.settings.turning_radius > 0.0
    }

    /// Its top speed where it is.
    #[inline]
    pub(crate) fn top_speed(&self) -> f32 {
        self.settings.speed * self.speed_factor
    }

    /// Moves it with no walk.
    pub(crate) fn put_at(&mut self, point: Vec3) {
        (self.point, self.last_point, self.remainder) = (point, point, Vec2::ZERO);
    }

    /// Forgets its polygon and its path. Both are found again in the next step.
    pub(crate) fn forget_ground(&mut self) {
        self.route.reset(None);
        if self.settings.control == Control::Game {
            (self.rare.crossing, self.wanted) = (None, Vec2::ZERO);
            self.machine.apply(Transition::GivenToGame);
        } else if self.rare.crossing.is_none() {
            self.goal.retry_in = 0.0;
            self.machine.apply(Transition::GroundUnknown);
        }
    }

    /// How near to its goal counts as there. Far from the origin, positions are coarse.
    #[inline]
    pub(crate) fn arrival_tolerance(&self) -> f32 {
        let rounding = f32::EPSILON * self.point.x.abs().max(self.point.z.abs());
        self.settings.arrival_distance.max(0.02 * self.settings.radius).max(rounding)
    }

    /// Comes to rest where it stands.
    pub(crate) fn come_to_rest(&mut self) {
        if self.has_interim_goal() {
            return;
        }
        self.goal.rest_distance = self.point.xz().distance(self.goal.path_end.xz());
        self.stuck.reset_delay();
        self.machine.apply(Transition::CameToRest);
    }
}

/// A plan vector in space.
pub(crate) fn level(vector: Vec2) -> Vec3 {
    Vec3::new(vector.x, 0.0, vector.y)
}
