//! The passes over all agents that make up one slice of time, and the memory that carries results
//! from one to the next. None of it means anything between steps.

use detour::NavMesh;
use glam::Vec2;

use crate::Event;
use crate::agent::{Agent, SearchState, StepInputs};
use crate::areas::{AreaReport, AreaRules};
use crate::avoiding::{
    Body, Contacts, Grid, LinkQueues, LinkRules, Neighbourhood, Packs, Stretches, Vehicles,
};
use crate::ids::IdTable;
use crate::moving_ground::{DockQueues, MovingGround, Spaces};
use crate::planning::{Changes, Planner, SeenMesh};
use crate::sizes::SIZES;
use crate::threads::{self, CHUNK, Queries};

/// Turns at narrow stretches, and the sizes of packs, are worked out once in this many slices.
const TURN_PERIOD: u32 = 4;
/// How many bodies a push passes through in one slice.
const RELAXATIONS: usize = 4;

/// A slice of time.
#[derive(Clone, Copy)]
pub(crate) struct Slice {
    pub seconds: f32,
    pub tick: u32,
    /// In a step's first slice, the time over which the game made its moves.
    pub since_report: Option<f32>,
}

/// What belongs to [`CHUNK`] agents in a row. Most agents are in no list.
#[derive(Debug)]
struct Chunk {
    /// The index of the first.
    start: usize,
    /// By index, in order.
    contacts: Vec<(usize, Contacts)>,
    /// Those with an event or a request for a path.
    raised: Vec<usize>,
    /// Those at a link, at a narrow stretch or in a pack, whom one thread must weigh together.
    coordinated: Vec<usize>,
    areas: AreaReport,
}

impl Agent {
    #[inline]
    fn note_raised(&self, index: usize, raised: &mut Vec<usize>) {
        if !self.machine.events().is_empty()
            || matches!(self.machine.search(), SearchState::Wanted(_))
        {
            raised.push(index);
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Passes {
    queries: Queries,
    chunks: Vec<Chunk>,
    /// One for each space.
    grids: Vec<Grid>,
    bodies: Vec<Body>,
    velocities: Vec<Vec2>,
    relaxed: Vec<Vec2>,
    pub changes: Changes,
    link_queues: LinkQueues,
    packs: Packs,
    vehicles: Vehicles,
    spaces: Spaces,
    dock_queues: DockQueues,
    /// For sorting agents: each one's cell, id and place.
    pub order: Vec<([i32; 3], u32, usize)>,
}

impl Clone for Passes {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Passes {
    pub(crate) fn prepare(&mut self, count: usize) {
        self.queries.prepare();
        self.bodies.resize(count, Body::default());
        self.velocities.resize(count, Vec2::ZERO);
        self.relaxed.resize(count, Vec2::ZERO);
        self.order.resize(count, Default::default());
        self.chunks.truncate(count.div_ceil(CHUNK));
        for start in (self.chunks.len() * CHUNK..count).step_by(CHUNK) {
            self.chunks.push(Chunk {
                start,
                contacts: Vec::with_capacity(CHUNK),
                raised: Vec::with_capacity(CHUNK),
                coordinated: Vec::with_capacity(CHUNK),
                areas: AreaReport::default(),
            });
        }
    }

    /// Hands over the indices of the agents that have had something to say since the last call.
    pub(crate) fn raised(&mut self) -> impl Iterator<Item = usize> {
        self.chunks.iter_mut().flat_map(|chunk| chunk.raised.drain(..))
    }

    /// Tells the agents on one size of one mesh how it differs from `seen`.
    pub(crate) fn notice_edits(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        (size, mesh): (usize, &NavMesh),
        seen: Option<&SeenMesh>,
    ) {
        self.changes.find([inputs.meshes[size / SIZES], mesh], seen);
        if self.changes.is_empty() {
            return;
        }
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, _| {
                let query = &mut *self.queries.own();
                for (index, agent) in (chunk.start..).zip(agents) {
                    if inputs.size_of(&agent.settings).0 == size {
                        agent.notice_edits(
                            &mut inputs.ground(&agent.settings, query),
                            &self.changes,
                            seen,
                        );
                        agent.note_raised(index, &mut chunk.raised);
                    }
                }
            },
        );
    }

    pub(crate) fn notice_filter(&mut self, inputs: StepInputs<'_>, agent: &mut Agent) {
        agent.notice_filter(&inputs.ground(&agent.settings, &mut self.queries.own()));
    }

    /// Has each agent see to its path and decide what it wants, and shows it to the others.
    pub(crate) fn follow(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        planner: &Planner,
        slice: Slice,
    ) {
        let is_turn_due = slice.tick.is_multiple_of(TURN_PERIOD);
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.bodies),
            |chunk, agents, bodies| {
                let query = &mut *self.queries.own();
                chunk.coordinated.clear();
                for ((index, agent), body) in (chunk.start..).zip(agents).zip(bodies) {
                    let ground = &mut inputs.ground(&agent.settings, query);
                    if let Some(elapsed) = slice.since_report {
                        agent.take_in_report(ground, elapsed);
                    }
                    agent.maintain_path(ground, planner, slice.seconds);
                    agent.follow(ground, slice.seconds, slice.tick);
                    agent.keep_pace();
                    agent.watch_for_narrows(ground, slice.seconds);
                    *body = agent.body();
                    if agent.concerns_links()
                        || is_turn_due && (agent.concerns_stretches() || agent.goal.pack.is_some())
                    {
                        chunk.coordinated.push(index);
                    }
                }
            },
        );
    }

    /// Sorts the bodies into grids, and has those who are at a dock queue for it.
    pub(crate) fn index_bodies(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        ground: &mut MovingGround,
        seconds: f32,
    ) {
        if !ground.is_used {
            self.grids.resize_with(1, Grid::default);
            return self.grids[0].rebuild(&self.bodies);
        }
        self.spaces.index(ground, agents, &mut self.bodies, &mut self.grids);
        for velocities in [&mut self.velocities, &mut self.relaxed] {
            velocities.truncate(agents.len());
            velocities.extend(self.bodies[agents.len()..].iter().map(|copy| copy.velocity));
        }
        self.dock_queues.update(ground, (inputs, agents), (&mut self.bodies, &self.grids), seconds);
    }

    pub(crate) fn neighbourhood(&self, seconds: f32) -> Neighbourhood<'_> {
        Neighbourhood::new(&self.grids, &self.bodies, seconds)
    }

    /// Decides who goes and who waits, from the next slice on.
    pub(crate) fn take_turns(
        &mut self,
        (inputs, ids): (StepInputs<'_>, &IdTable),
        agents: &mut [Agent],
        (stretches, rules): (&mut Stretches, &LinkRules),
        slice: Slice,
    ) {
        let places = self.chunks.iter().flat_map(|chunk| chunk.coordinated.iter().copied());
        if slice.tick.is_multiple_of(TURN_PERIOD) {
            let seconds = TURN_PERIOD as f32 * slice.seconds;
            let around = Neighbourhood::new(&self.grids, &self.bodies, seconds);
            stretches.update((inputs, ids), agents, around, places.clone());
            self.packs.measure(agents, places.clone());
        }
        self.link_queues.update((inputs, rules), agents, places, (slice.seconds, slice.tick));
    }

    /// Has each agent choose a velocity. One that touches nobody walks at once, while it is in the cache. Pushes then
    /// spread among the rest, and they walk.
    pub(crate) fn avoid_and_walk(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        seconds: f32,
    ) {
        let around = Neighbourhood::new(&self.grids, &self.bodies, seconds);
        if self.grids.iter().any(|grid| grid.is_mixed) {
            self.vehicles.clear_ways((inputs, &mut self.queries.own()), agents, around);
        }
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, velocities| {
                let (query, mut contacts) = (&mut *self.queries.own(), Contacts::default());
                chunk.contacts.clear();
                for ((index, agent), velocity) in (chunk.start..).zip(agents).zip(velocities) {
                    let ground = &mut inputs.ground(&agent.settings, query);
                    *velocity = agent.steer(
                        ground,
                        (around.of(index), &self.vehicles),
                        index,
                        &mut contacts,
                    );
                    if contacts.is_empty() {
                        agent.walk(ground, *velocity, &contacts, seconds);
                        agent.note_raised(index, &mut chunk.raised);
                    } else {
                        chunk.contacts.push((index, contacts));
                    }
                }
            },
        );
        self.relax();
        self.walk_in_contact(inputs, agents, seconds);
    }

    fn relax(&mut self) {
        // The bodies are not needed: they only stand in for a second slice.
        for _ in 0..RELAXATIONS {
            threads::for_chunks(
                &mut self.chunks,
                (&mut self.relaxed, &mut self.bodies),
                |chunk, relaxed, _| {
                    relaxed.copy_from_slice(&self.velocities[chunk.start..][..relaxed.len()]);
                    for (index, contacts) in &chunk.contacts {
                        relaxed[index - chunk.start] =
                            contacts.relax(self.velocities[*index], &self.velocities);
                    }
                },
            );
            std::mem::swap(&mut self.velocities, &mut self.relaxed);
        }
    }

    fn walk_in_contact(&mut self, inputs: StepInputs<'_>, agents: &mut [Agent], seconds: f32) {
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, velocities| {
                let query = &mut *self.queries.own();
                for (index, contacts) in &chunk.contacts {
                    let agent = &mut agents[index - chunk.start];
                    let ground = &mut inputs.ground(&agent.settings, query);
                    agent.walk(ground, velocities[index - chunk.start], contacts, seconds);
                    agent.note_raised(*index, &mut chunk.raised);
                }
                chunk.raised.sort_unstable();
            },
        );
    }

    /// Reports the areas of the links that agents are on, before a quick one is crossed.
    pub(crate) fn notice_links(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        rules: &AreaRules,
    ) {
        let query = &mut *self.queries.own();
        for chunk in &mut self.chunks {
            for &place in &chunk.coordinated {
                let ground = inputs.ground(&agents[place].settings, query);
                agents[place].notice_link(&ground, rules, &mut chunk.areas);
            }
        }
    }

    /// Gives each agent the speed of the area that it has come to, and adds to `events`.
    pub(crate) fn notice_areas(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        (rules, events): (&AreaRules, &mut Vec<Event>),
        slice: Slice,
    ) {
        let times = [slice.seconds, slice.since_report.unwrap_or(slice.seconds)];
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, _| {
                let query = &mut *self.queries.own();
                for agent in agents {
                    let ground = &mut inputs.ground(&agent.settings, query);
                    agent.notice_areas(ground, (rules, &mut chunk.areas), times, slice.tick);
                }
            },
        );
        self.chunks.iter_mut().for_each(|chunk| events.append(&mut chunk.areas.events));
    }
}
