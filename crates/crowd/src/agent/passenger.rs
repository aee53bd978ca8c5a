//! What an agent holds besides, in a crowd that has moving ground.
//!
//! Its own points and vectors are in the coordinates of its mesh, and its own target is only the present leg of its
//! journey. So the other stages work as on fixed ground, and what the game reads is translated here.

use glam::Vec3;

use super::{Agent, Footing, State, Target};
use crate::DockId;
use crate::dock::{MeshPoint, Side};
use crate::transform::Frame;

#[derive(Clone, Debug, Default)]
pub(crate) struct Passenger {
    /// That of its mesh, when it was last carried or placed.
    pub frame: Frame,
    /// Its next corners in the world.
    pub corners: [Vec3; 2],
    /// Agents with the same number have the same coordinates in this step. The world's is 0.
    pub space: u16,
    /// The last fixed mesh that it was on. Of several that hold a target, as those for two sizes do, it takes this.
    pub home: u8,
    pub journey: Option<Journey>,
    /// It means something only while the footing is [`Footing::OnDock`].
    pub crossing: Option<DockCrossing>,
}

/// An order, which may lead over several meshes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Journey {
    /// As the game gave it.
    pub order: Target,
    /// The crowd's count of steps when it was last given.
    pub ordered_at: u32,
    /// Whether the mesh that it leads to has yet to be found.
    pub is_fresh: bool,
    pub destination: MeshPoint,
    /// The destination's point when the leg was chosen.
    pub planned: Vec3,
    pub leg: Leg,
    pub review: Review,
    /// Whether the leg is cut off and no other is better, so that the game may be told.
    pub is_dead_end: bool,
    /// Whether it is near enough to its dock to queue.
    pub is_queued: bool,
    /// Whether it has already changed docks on this mesh. It would otherwise run to and fro between two lifts.
    pub has_switched: bool,
}

/// The part of a journey that lies on the agent's own mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leg {
    Undecided,
    /// To the destination.
    Last,
    /// To this end of a dock.
    ToDock(DockId, Side),
    /// No docks lead to the destination's mesh.
    NoWay,
}

/// When a leg is next compared with the others that are possible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Review {
    Never,
    Soon,
    Now,
}

/// A walk over the gap between two meshes. The points are on the mesh that the agent belongs to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DockCrossing {
    pub dock: DockId,
    pub from: Side,
    pub start: Vec3,
    pub end: Vec3,
    /// The part of the way at which it changes meshes. There is none once it has done so, or has turned back.
    pub threshold: Option<f32>,
    pub seconds: f32,
}

impl Journey {
    pub(crate) fn new(order: Target, ordered_at: u32, destination: MeshPoint) -> Self {
        Self {
            order,
            ordered_at,
            is_fresh: true,
            destination,
            planned: destination.point,
            leg: Leg::Undecided,
            review: Review::Never,
            is_dead_end: false,
            is_queued: false,
            has_switched: false,
        }
    }

    pub(crate) fn ask_for(&mut self, review: Review) {
        self.review = self.review.max(review);
    }

    /// Has it choose its leg from scratch.
    pub(crate) fn restart(&mut self) {
        (self.leg, self.is_queued, self.has_switched) = (Leg::Undecided, false, false);
    }
}

impl Agent {
    /// The [dock](crate::Dock) that it is walking to, waiting at or crossing.
    pub fn dock(&self) -> Option<DockId> {
        match (self.dock_crossing(), self.journey()?.leg) {
            (Some(crossing), _) => Some(crossing.dock),
            (None, Leg::ToDock(dock, _)) => Some(dock),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn frame(&self) -> &Frame {
        self.passenger.as_ref().map_or(&Frame::WORLD, |passenger| &passenger.frame)
    }

    pub(crate) fn space(&self) -> u16 {
        self.passenger.as_ref().map_or(0, |passenger| passenger.space)
    }

    pub(crate) fn home(&self) -> u8 {
        self.passenger.as_ref().map_or(self.settings.mesh, |passenger| passenger.home)
    }

    pub(crate) fn journey(&self) -> Option<&Journey> {
        self.passenger.as_ref()?.journey.as_ref()
    }

    pub(crate) fn journey_mut(&mut self) -> Option<&mut Journey> {
        self.passenger.as_mut()?.journey.as_mut()
    }

    pub(crate) fn set_journey(&mut self, journey: Option<Journey>) {
        self.passenger.iter_mut().for_each(|passenger| passenger.journey = journey);
    }

    pub(crate) fn dock_crossing(&self) -> Option<DockCrossing> {
        (self.machine.footing() == Footing::OnDock).then(|| self.passenger.as_ref()?.crossing)?
    }

    pub(crate) fn set_dock_crossing(&mut self, crossing: Option<DockCrossing>) {
        self.passenger.iter_mut().for_each(|passenger| passenger.crossing = crossing);
    }

    /// Moves it in the world along with its mesh.
    pub(crate) fn set_frame(&mut self, frame: &Frame) {
        if let Some(passenger) = &mut self.passenger {
            passenger.frame = *frame;
            passenger.corners = self.route.ahead.corners.map(|at| frame.point_to_world(at));
        }
    }

    /// The state of its whole journey, given that of the present leg.
    pub(super) fn journey_state(&self, state: State) -> State {
        let is_on_foot = matches!(self.machine.footing(), Footing::OnMesh | Footing::Unknown);
        let Some(journey) = self.journey().filter(|_| is_on_foot) else { return state };
        match (journey.leg, state) {
            (Leg::Undecided, _) => State::Planning,
            (Leg::NoWay, _) => State::Unreachable,
            (_, State::Unreachable | State::Unloaded) if !journey.is_dead_end => State::Planning,
            (Leg::ToDock(..), State::Arrived) => State::Walking,
            _ => state,
        }
    }
}
