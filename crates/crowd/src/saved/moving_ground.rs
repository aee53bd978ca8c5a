//! The transforms, the docks, and each agent's journey.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect, for_each_agent};
use crate::agent::{DockCrossing, Footing, Journey, Leg, Passenger, Review};
use crate::dock::{MeshPoint, Side};
use crate::error::{Result, is_bounded};
use crate::moving_ground::DockState;
use crate::transform::{Frame, Transform};
use crate::{Agent, Crowd, Dock, DockId, DockStatus, Target};

/// A translation and a quaternion.
type SavedTransform = (Vec3, [f32; 4]);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedMovingGround {
    transforms: Vec<(u8, SavedTransform)>,
    docks: Vec<SavedDock>,
    next_dock: u32,
    next_to_route: u32,
    /// One for each agent.
    passengers: Vec<SavedPassenger>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedDock {
    id: DockId,
    shore: (u8, Vec3),
    carrier: (u8, Vec3),
    reach: f32,
    cost: f32,
    capacity: u32,
    is_locked: bool,
    is_open: bool,
    is_in_use: bool,
    boarding: u32,
    leaving: u32,
    gap: Option<Vec3>,
    rested: f32,
    turn: Side,
    waited: f32,
    idle: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedPassenger {
    /// Its mesh may have been given another since the last step.
    transform: Option<SavedTransform>,
    home: u8,
    journey: Option<SavedJourney>,
    crossing: Option<SavedCrossing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedJourney {
    order: Target,
    ordered_at: u32,
    is_fresh: bool,
    destination: (u8, Vec3),
    planned: Vec3,
    #[serde(with = "SavedLeg")]
    leg: Leg,
    #[serde(with = "SavedReview")]
    review: Review,
    is_dead_end: bool,
    is_queued: bool,
    has_switched: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Leg")]
enum SavedLeg {
    Undecided,
    Last,
    ToDock(DockId, Side),
    NoWay,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Review")]
enum SavedReview {
    Never,
    Soon,
    Now,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCrossing {
    dock: DockId,
    from: Side,
    start: Vec3,
    end: Vec3,
    threshold: Option<f32>,
    seconds: f32,
}

fn save(transform: Transform) -> SavedTransform {
    (transform.translation, transform.rotation)
}

impl SavedMovingGround {
    pub(super) fn of(crowd: &Crowd) -> Option<Self> {
        let ground = &crowd.moving_ground;
        ground.is_used.then(|| Self {
            transforms: ground.frames.transforms().map(|(mesh, it)| (mesh, save(it))).collect(),
            docks: ground.docks.all.iter().map(SavedDock::of).collect(),
            next_dock: ground.docks.next_id,
            next_to_route: ground.next_to_route as u32,
            passengers: crowd.agents.iter().map(SavedPassenger::of).collect(),
        })
    }

    pub(super) fn restore(self, crowd: &mut Crowd) -> Result {
        let ground = &mut crowd.moving_ground;
        let ids = self.docks.iter().map(|dock| dock.id.0).chain([self.next_dock]);
        expect(ids.is_sorted_by(|a, b| a < b), "a dock's id is repeated or out of order")?;
        for (mesh, (translation, rotation)) in self.transforms {
            ground.frames.set(mesh, Transform::new(translation, rotation)?);
        }
        for dock in self.docks {
            ground.docks.push(dock.restore()?);
        }
        (ground.is_used, ground.docks.next_id) = (true, self.next_dock);
        ground.next_to_route = self.next_to_route as usize;
        for_each_agent(&mut crowd.agents, self.passengers, SavedPassenger::restore)
    }
}

/// Checks what the sections say of each other.
pub(super) fn check(crowd: &Crowd) -> Result {
    let is_sound = |agent: &Agent| {
        let begins_on_own_mesh = |(dock, side)| {
            let state = crowd.moving_ground.docks.get(dock);
            state.is_some_and(|state| state.dock.end(side).mesh == agent.settings.mesh)
        };
        agent.passenger.is_some() == crowd.moving_ground.is_used
            && (agent.machine.footing() == Footing::OnDock) == agent.dock_crossing().is_some()
            && !matches!(agent.target, Some(Target::PointOn(..)))
            && agent.journey().is_none_or(|journey| match journey.leg {
                Leg::ToDock(dock, side) => begins_on_own_mesh((dock, side)),
                _ => true,
            })
    };
    expect(crowd.agents.iter().all(is_sound), "an agent is at odds with the moving ground")
}

impl SavedDock {
    fn of(state: &DockState) -> Self {
        let DockState { id, dock, status, is_locked, gap, rested, turn, waited, idle } = *state;
        let Dock { shore, shore_point, carrier, carrier_point, reach, cost, capacity } = dock;
        let DockStatus { is_open, is_in_use, boarding, leaving } = status;
        Self {
            id,
            shore: (shore, shore_point),
            carrier: (carrier, carrier_point),
            reach,
            cost,
            capacity,
            is_locked,
            is_open,
            is_in_use,
            boarding,
            leaving,
            gap,
            rested,
            turn,
            waited,
            idle,
        }
    }

    fn restore(self) -> Result<DockState> {
        let Self { id, shore, carrier, is_locked, gap, rested, turn, waited, idle, .. } = self;
        let Self { reach, cost, capacity, is_open, is_in_use, boarding, leaving, .. } = self;
        let dock =
            Dock { reach, cost, capacity, ..Dock::new(shore.0, shore.1, carrier.0, carrier.1) };
        dock.validate()?;
        let is_in_range = gap.is_none_or(Vec3::is_finite) && are_sizes([rested, waited, idle]);
        expect(is_in_range, "a dock has a value out of range")?;
        let status = DockStatus { is_open, is_in_use, boarding, leaving };
        Ok(DockState { id, dock, status, is_locked, gap, rested, turn, waited, idle })
    }
}

impl SavedPassenger {
    fn of(agent: &Agent) -> Self {
        let crossing = |DockCrossing { dock, from, start, end, threshold, seconds }| {
            SavedCrossing { dock, from, start, end, threshold, seconds }
        };
        Self {
            transform: agent.frame().0.map(save),
            home: agent.home(),
            journey: agent.journey().map(SavedJourney::of),
            crossing: agent.dock_crossing().map(crossing),
        }
    }

    fn restore(self, agent: &mut Agent) -> Result {
        let transform = self.transform.map(|(at, rotation)| Transform::new(at, rotation));
        let journey = self.journey.map(SavedJourney::restore).transpose()?;
        let crossing = self.crossing.map(SavedCrossing::restore).transpose()?;
        let passenger = Passenger { home: self.home, journey, crossing, ..Passenger::default() };
        agent.passenger = Some(Box::new(passenger));
        agent.set_frame(&Frame(transform.transpose()?));
        expect(agent.target() != Some(Target::Agent(agent.id)), "an agent follows itself")
    }
}

impl SavedJourney {
    fn of(journey: &Journey) -> Self {
        let Journey { order, ordered_at, is_fresh, destination, planned, leg, .. } = *journey;
        let Journey { review, is_dead_end, is_queued, has_switched, .. } = *journey;
        Self {
            order,
            ordered_at,
            is_fresh,
            destination: (destination.mesh, destination.point),
            planned,
            leg,
            review,
            is_dead_end,
            is_queued,
            has_switched,
        }
    }

    fn restore(self) -> Result<Journey> {
        let Self { order, ordered_at, is_fresh, destination: (mesh, point), planned, .. } = self;
        let Self { leg, review, is_dead_end, is_queued, has_switched, .. } = self;
        let given = match order {
            Target::Point(vector) | Target::PointOn(_, vector) | Target::Velocity(vector) => vector,
            _ => Vec3::ZERO,
        };
        let is_in_range = [given, point, planned].into_iter().all(is_bounded);
        expect(is_in_range, "a journey has a value out of range")?;
        Ok(Journey {
            order,
            ordered_at,
            is_fresh,
            destination: MeshPoint { mesh, point },
            planned,
            leg,
            review,
            is_dead_end,
            is_queued,
            has_switched,
        })
    }
}

impl SavedCrossing {
    fn restore(self) -> Result<DockCrossing> {
        let Self { dock, from, start, end, threshold, seconds } = self;
        let is_in_range = is_bounded(start)
            && is_bounded(end)
            && are_sizes(threshold.into_iter().chain([seconds]));
        expect(is_in_range, "the crossing of a dock has a value out of range")?;
        Ok(DockCrossing { dock, from, start, end, threshold, seconds })
    }
}
