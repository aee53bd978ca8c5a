//! The passes over all agents that make up one slice of time, and the memory that carries results
//! from one to the next. None of it means anything between steps.

use glam::Vec2;

use crate::Agent;
use crate::agent::Neighbourhood;
use crate::avoid::{Body, Contacts, Grid};
use crate::event::PendingEvents;
use crate::planner::Planner;
use crate::route::Ground;
use crate::step::StepInputs;
use crate::threads::{self, CHUNK, Queries};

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

/// What belongs to [`CHUNK`] agents in a row. Most agents are in neither list.
#[derive(Debug)]
struct Chunk {
    /// The index of the first.
    start: usize,
    /// By index, in order.
    contacts: Vec<(usize, Contacts)>,
    signals: Vec<(usize, PendingEvents)>,
}

impl Chunk {
    fn gather(&mut self, index: usize, agent: &mut Agent) {
        if !agent.signals.is_empty() {
            self.signals.push((index, std::mem::take(&mut agent.signals)));
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Passes {
    queries: Queries,
    chunks: Vec<Chunk>,
    grid: Grid,
    bodies: Vec<Body>,
    velocities: Vec<Vec2>,
    relaxed: Vec<Vec2>,
    /// For sorting agents: each one's cell, id and place.
    pub order: Vec<([i32; 2], u32, usize)>,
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
                signals: Vec::with_capacity(CHUNK),
            });
        }
    }

    /// Hands over what agents have raised since the last call, with their indices.
    pub(crate) fn signals(&mut self) -> impl Iterator<Item = (usize, PendingEvents)> {
        self.chunks.iter_mut().flat_map(|chunk| chunk.signals.drain(..))
    }

    pub(crate) fn notice_edits(
        &mut self,
        world: StepInputs<'_>,
        agents: &mut [Agent],
        revisions: &[detour::Revision],
    ) {
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, _| {
                let query = &mut *self.queries.own();
                for (index, agent) in (chunk.start..).zip(agents) {
                    let ground = &mut Ground::new(world.of(agent), query);
                    let before = revisions.get(usize::from(agent.settings.mesh));
                    agent.notice_edits(ground, before.copied().unwrap_or(ground.mesh.revision()));
                    chunk.gather(index, agent);
                }
            },
        );
    }

    /// Has each agent decide what it wants, and shows it to the others.
    pub(crate) fn look_ahead(
        &mut self,
        world: StepInputs<'_>,
        agents: &mut [Agent],
        planner: &Planner,
        slice: Slice,
    ) {
        threads::for_chunks(&mut self.chunks, (agents, &mut self.bodies), |_, agents, bodies| {
            let query = &mut *self.queries.own();
            for (agent, body) in agents.iter_mut().zip(bodies) {
                let ground = &mut Ground::new(world.of(agent), query);
                if let Some(elapsed) = slice.since_report {
                    agent.take_in_report(ground, elapsed);
                }
                agent.look_ahead(ground, planner, slice.seconds, slice.tick);
                *body = agent.body();
            }
        });
        self.grid.rebuild(&self.bodies);
    }

    pub(crate) fn steer(&mut self, world: StepInputs<'_>, agents: &mut [Agent], seconds: f32) {
        let around = Neighbourhood { grid: &self.grid, bodies: &self.bodies, seconds };
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, velocities| {
                let (query, mut contacts) = (&mut *self.queries.own(), Contacts::default());
                chunk.contacts.clear();
                for ((index, agent), velocity) in (chunk.start..).zip(agents).zip(velocities) {
                    *velocity = agent.steer(
                        &mut Ground::new(world.of(agent), query),
                        around,
                        index,
                        &mut contacts,
                    );
                    if !contacts.is_empty() {
                        chunk.contacts.push((index, contacts));
                    }
                }
            },
        );
    }

    /// Lets pushes spread among the agents that have contacts.
    pub(crate) fn relax(&mut self) {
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

    pub(crate) fn walk(&mut self, world: StepInputs<'_>, agents: &mut [Agent], seconds: f32) {
        threads::for_chunks(
            &mut self.chunks,
            (agents, &mut self.velocities),
            |chunk, agents, velocities| {
                let (query, none) = (&mut *self.queries.own(), Contacts::default());
                let mut next = 0;
                for ((index, agent), velocity) in (chunk.start..).zip(agents).zip(velocities) {
                    let listed = chunk.contacts.get(next).filter(|(owner, _)| *owner == index);
                    next += usize::from(listed.is_some());
                    let contacts = listed.map_or(&none, |(_, contacts)| contacts);
                    agent.walk(
                        &mut Ground::new(world.of(agent), query),
                        *velocity,
                        contacts,
                        seconds,
                    );
                    chunk.gather(index, agent);
                }
            },
        );
    }
}
