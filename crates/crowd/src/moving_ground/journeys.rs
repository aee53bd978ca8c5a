//! Cuts an order into legs of one mesh each, and keeps the outcomes of all but the last from the game.
//!
//! Only the present leg is stored, and the next is chosen on landing. An agent whose destination is on its own mesh
//! first plans as any other does, and asks the router only whether a dock could beat that path.

use glam::Vec3;

use super::queues::QUEUE_RANGE;
use super::routing::RouteRequest;
use super::{Frames, MovingGround};
use crate::agent::{Agent, Journey, Leg, Review, Status, StepInputs, Target, Transition};
use crate::dock::{MeshPoint, Side};
use crate::ids::IdTable;
use crate::orders::{NEW_GOAL_RADII, REPEAT_STEPS};
use crate::planning::Queue;
use crate::{AgentSettings, Event, EventKind};

/// A review that can wait is held once in this many steps.
const REVIEW_PERIOD: u32 = 32;
/// Ground on another mesh must be this many radii nearer to a point to count as its ground.
const NEARER: f32 = 0.25;

impl Agent {
    /// Takes an order that may lead to other ground. `now` is the crowd's count of steps.
    pub(crate) fn begin_journey(&mut self, order: Target, frames: &Frames, now: u32) {
        let own = self.settings.mesh;
        let old = self.journey().copied();
        let mesh = old.map_or(own, |old| old.destination.mesh);
        let destination = match order {
            Target::Point(point) => {
                MeshPoint { mesh, point: frames.of(mesh).point_from_world(point) }
            }
            Target::PointOn(mesh, point) => MeshPoint { mesh, point },
            _ => MeshPoint { mesh: own, point: self.point },
        };
        let mut journey = Journey::new(order, now, destination);
        if let Some(old) = old {
            let is_running = now.wrapping_sub(old.ordered_at) <= REPEAT_STEPS;
            let is_point = |order| matches!(order, Target::Point(_) | Target::PointOn(..));
            let is_near = destination.mesh == mesh
                && destination.point.distance(old.destination.point)
                    <= NEW_GOAL_RADII * self.settings.radius;
            if order == old.order && (is_running || !is_point(order)) {
                journey = Journey { ordered_at: now, ..old };
            } else if is_point(order) && is_point(old.order) && is_near {
                journey = Journey { order, ordered_at: now, is_fresh: true, destination, ..old };
                if !is_running && (old.leg == Leg::NoWay || old.is_dead_end) {
                    journey.restart();
                }
            }
        }
        match order {
            Target::Velocity(velocity) => {
                journey.leg = Leg::Last;
                let velocity = frames.of(own).vector_from_world(velocity);
                self.set_target(Some(Target::Velocity(velocity)), now);
            }
            _ if journey.leg == Leg::Last => self.set_target(Some(journey.last_target()), now),
            _ => {}
        }
        self.set_journey(Some(journey));
    }

    /// Makes a journey of the order that it had before the crowd had moving ground. A group's is none.
    pub(crate) fn adopt_target(&mut self) {
        let destination = MeshPoint { mesh: self.settings.mesh, point: self.goal.point };
        let order = self.target.filter(|_| self.rare.membership.is_none());
        self.set_journey(order.map(|order| Journey {
            leg: Leg::Last,
            is_dead_end: self.machine.is_cut_off(),
            ..Journey::new(order, self.goal.ordered_at, destination)
        }));
    }

    /// Gives it a new target within its journey.
    pub(super) fn begin_leg(&mut self, journey: &mut Journey, leg: Leg, target: Option<Target>) {
        (journey.leg, journey.is_dead_end, journey.is_queued) = (leg, false, false);
        // Otherwise a target near the last would pass for the same order.
        self.target = self.target.filter(|_| target.is_none());
        self.set_target(target, journey.ordered_at);
        self.set_journey(Some(*journey));
    }

    /// Takes back the events that are about a leg and not about the journey.
    pub(super) fn withhold_outcomes(&mut self) {
        let is_cut_off = self.machine.is_cut_off();
        let Some(journey) = self.journey_mut() else { return };
        journey.is_dead_end &= is_cut_off;
        if is_cut_off && !journey.is_dead_end {
            journey.ask_for(Review::Now);
        }
        let is_final = match journey.leg {
            Leg::Undecided | Leg::NoWay => false,
            Leg::Last => !is_cut_off || journey.is_dead_end,
            Leg::ToDock(..) => journey.is_dead_end,
        };
        if !is_final {
            self.machine.apply(Transition::OutcomeWithheld);
        }
    }

    fn is_due_for_review(&self, journey: &Journey, step: u32) -> bool {
        let is_its_step = step.wrapping_add(self.id.index).is_multiple_of(REVIEW_PERIOD);
        let is_asked =
            journey.review == Review::Now || journey.review == Review::Soon && is_its_step;
        match journey.leg {
            Leg::Undecided => true,
            Leg::Last => is_asked && self.machine.status() != Status::Planning,
            _ => is_asked,
        }
    }
}

impl Journey {
    /// The agent's own target on the destination's mesh.
    fn last_target(&self) -> Target {
        match self.order {
            Target::Agent(_) => self.order,
            _ => Target::Point(self.destination.point),
        }
    }
}

impl MovingGround {
    /// Opens and closes the docks, takes in the game's moves, and finds the mesh that each journey leads to.
    pub(crate) fn begin_step(
        &mut self,
        (inputs, ids): (StepInputs<'_>, &IdTable),
        agents: &mut [Agent],
        seconds: f32,
        has_edit: bool,
    ) {
        self.frames.number_spaces();
        self.openings.clear();
        for state in &mut self.docks.all {
            if state.update(&self.frames, seconds) {
                self.openings.extend(Side::BOTH.map(|side| (state.id, state.dock.end(side))));
            }
        }
        for agent in &mut *agents {
            self.find_mesh_underfoot(inputs, agent);
            self.carry(agent);
        }
        self.docks.count_loads(agents.iter().map(|agent| agent.settings.mesh));
        for place in 0..agents.len() {
            let Some(mut journey) = agents[place].journey().copied() else { continue };
            let agent = &agents[place];
            let destination = match journey.order {
                Target::Point(point) if journey.is_fresh => {
                    let found = self.ground_near(inputs, agent, point);
                    if found.mesh == journey.destination.mesh { journey.destination } else { found }
                }
                Target::Agent(leader) => match ids.place(leader) {
                    Some(leader) => self.ground_of_leader(inputs, agent, &agents[leader]),
                    None => {
                        agents[place].track(None);
                        agents[place].set_journey(None);
                        continue;
                    }
                },
                Target::Velocity(_) => {
                    agents[place].begin_journey(journey.order, &self.frames, journey.ordered_at);
                    continue;
                }
                _ => journey.destination,
            };
            let is_stopped = journey.is_dead_end || journey.leg == Leg::NoWay;
            let shift = destination.point.distance(journey.planned);
            if destination.mesh != journey.destination.mesh {
                match journey.leg {
                    Leg::ToDock(..) | Leg::NoWay => journey.ask_for(Review::Now),
                    _ => journey.restart(),
                }
            } else if journey.is_queued && self.is_near_opening(agent) {
                journey.ask_for(Review::Now);
            } else if has_edit && (is_stopped || journey.is_queued)
                || shift > if is_stopped { 0.0 } else { NEW_GOAL_RADII * agent.settings.radius }
            {
                journey.ask_for(Review::Soon);
            }
            agents[place].set_journey(Some(Journey { destination, is_fresh: false, ..journey }));
        }
    }

    /// Moves an agent in the world to where its mesh is now.
    pub(crate) fn carry(&self, agent: &mut Agent) {
        let mesh = agent.settings.mesh;
        agent.set_frame(self.frames.of(mesh));
        agent.passenger.iter_mut().for_each(|it| it.space = self.frames.space_of(mesh));
    }

    /// Whether another dock than its own has just opened close by.
    fn is_near_opening(&self, agent: &Agent) -> bool {
        self.openings.iter().any(|&(dock, end)| {
            end.mesh == agent.settings.mesh
                && Some(dock) != agent.dock()
                && end.point.distance(agent.point) < QUEUE_RANGE * agent.settings.radius
        })
    }

    fn ground_of_leader(&self, inputs: StepInputs<'_>, agent: &Agent, leader: &Agent) -> MeshPoint {
        let (own, mesh) = (agent.settings.mesh, leader.settings.mesh);
        let is_aboard = !self.frames.of(mesh).is_fixed() && self.docks.are_joined(own, mesh);
        if mesh == own || is_aboard && fits(inputs, &agent.settings, mesh) {
            return MeshPoint { mesh, point: leader.point };
        }
        self.ground_near(inputs, agent, leader.point())
    }

    /// A point of the world, on the mesh whose ground is nearest to it of those that an agent could get to. With no
    /// ground near, that is a fixed one if there is any.
    fn ground_near(&self, inputs: StepInputs<'_>, agent: &Agent, point: Vec3) -> MeshPoint {
        let (own, home) = (agent.settings.mesh, agent.home());
        let others = self.docks.joined_to(own).filter(|&mesh| fits(inputs, &agent.settings, mesh));
        let mut meshes =
            [own].into_iter().chain(others.clone().filter(|&mesh| mesh == home)).chain(others);
        let nearest = self.nearest_mesh(inputs, meshes.clone(), point, &agent.settings);
        let mesh = nearest.or_else(|| meshes.find(|&mesh| self.frames.of(mesh).is_fixed()));
        let mesh = mesh.unwrap_or(own);
        MeshPoint { mesh, point: self.frames.of(mesh).point_from_world(point) }
    }

    /// The mesh with the ground nearest to a point of the world. Of those that are much alike, it is the first.
    pub(super) fn nearest_mesh(
        &self,
        inputs: StepInputs<'_>,
        meshes: impl Iterator<Item = u8>,
        point: Vec3,
        settings: &AgentSettings,
    ) -> Option<u8> {
        let (mut best, mut to_beat) = (None, f32::MAX);
        for mesh in meshes {
            let local = self.frames.of(mesh).point_from_world(point);
            let Some(ground) = inputs.meshes[usize::from(mesh)].nearest(local) else { continue };
            let distance = ground.point.distance(local);
            if distance < to_beat {
                (best, to_beat) = (Some(mesh), distance - NEARER * settings.radius);
            }
            if to_beat <= 0.0 {
                break;
            }
        }
        best
    }

    /// Chooses the legs that are due until `budget` is spent, and returns the work that it took.
    pub(crate) fn route(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        (queue, events): (&mut Queue, &mut Vec<Event>),
        (budget, step): (u32, u32),
    ) -> u32 {
        self.router.begin_step();
        let first = std::mem::take(&mut self.next_to_route).min(agents.len());
        let mut first_left_out = None;
        for place in (first..agents.len()).chain(0..first) {
            let agent = &mut agents[place];
            let due = agent.journey().filter(|journey| agent.is_due_for_review(journey, step));
            let (Some(mut journey), Some(start)) = (due.copied(), agent.foothold()) else {
                continue;
            };
            if journey.leg == Leg::Undecided && journey.destination.mesh == agent.settings.mesh {
                (journey.review, journey.planned) = (Review::Now, journey.destination.point);
                let target = journey.last_target();
                agent.begin_leg(&mut journey, Leg::Last, Some(target));
            } else if self.router.work > budget as usize {
                first_left_out = first_left_out.or(Some(place));
            } else if self.review(inputs, agent, journey, start.point) {
                events.push(Event::new(agent.id, EventKind::Unreachable));
            }
            queue.push(agent);
        }
        self.next_to_route = first_left_out.unwrap_or(0);
        self.router.work.min(budget as usize) as u32
    }

    /// Puts an agent on the best leg, and says whether it has just turned out to have none.
    fn review(
        &mut self,
        inputs: StepInputs<'_>,
        agent: &mut Agent,
        mut journey: Journey,
        start: Vec3,
    ) -> bool {
        let (old, is_cut_off) = (journey.leg, agent.machine.is_cut_off());
        let walk = if agent.machine.is_resting() { 0.0 } else { agent.goal.length_left };
        let (leg, point) = match journey.order {
            Target::Velocity(_) => (old, start),
            _ => self.router.first_leg(&RouteRequest {
                inputs,
                docks: &self.docks,
                settings: &agent.settings,
                start,
                destination: journey.destination,
                direct_cost: (old == Leg::Last && !is_cut_off)
                    .then_some(walk * agent.goal.mean_cost),
                kept_dock: agent.dock().filter(|_| journey.has_switched),
                is_cut_off: is_cut_off || old == Leg::NoWay,
            }),
        };
        (journey.review, journey.planned) = (Review::Never, journey.destination.point);
        let target = match leg {
            Leg::ToDock(..) => Some(Target::Point(point)),
            Leg::Last => Some(journey.last_target()),
            _ => None,
        };
        if leg != old || leg != Leg::Last && target != agent.target {
            journey.has_switched |= leg != old && matches!(old, Leg::ToDock(..));
            agent.begin_leg(&mut journey, leg, target);
        } else if !std::mem::replace(&mut journey.is_dead_end, is_cut_off) && is_cut_off {
            agent.machine.apply(Transition::OrderRepeated);
        }
        agent.set_journey(Some(journey));
        leg == Leg::NoWay && old != leg
    }
}

pub(super) fn fits(inputs: StepInputs<'_>, settings: &AgentSettings, mesh: u8) -> bool {
    AgentSettings { mesh, ..*settings }.check_fit(inputs.meshes[usize::from(mesh)]).is_ok()
}
