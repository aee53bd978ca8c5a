//! One step: plan, and then for each slice of time look ahead, steer, settle contacts and move.

use detour::{AreaFilter, NavMesh, Query};
use glam::Vec2;

use crate::agent::Neighbourhood;
use crate::avoid::{Body, Contacts, Grid};
use crate::error::{Error, Result, require};
use crate::event::Signals;
use crate::route::Ground;
use crate::threads::{self, CHUNK, Queries};
use crate::{Agent, Crowd, Event, Target};

/// A step is cut into equal slices of at most this many seconds.
const LONGEST_SLICE: f32 = 0.0501;
/// A step shorter than this moves nobody: velocities are divided by it.
const SHORTEST_STEP: f32 = 1e-6;
/// How many bodies a push passes through in one slice.
const RELAXATIONS: usize = 4;
/// Agents are sorted by place once in this many slices.
const SORTING_PERIOD: u32 = 256;

/// The meshes and filters of a step.
#[derive(Clone, Copy)]
pub(crate) struct World<'a> {
    meshes: &'a [&'a NavMesh],
    filters: &'a [AreaFilter],
}

impl<'a> World<'a> {
    pub(crate) fn of(self, agent: &Agent) -> (&'a NavMesh, &'a AreaFilter) {
        let mesh = self.meshes[usize::from(agent.settings.mesh)];
        (mesh, agent.settings.filter.map_or(mesh.filter(), |id| &self.filters[id.0 as usize]))
    }

    /// Calls `work` for every agent, with its index, its ground and its item of `outputs`.
    fn for_each<T: Send>(
        self,
        (agents, outputs): (&mut [Agent], &mut [T]),
        queries: &Queries,
        work: impl Fn(usize, &mut Agent, &mut Ground<'_>, &mut T) + Sync,
    ) {
        threads::for_chunks((agents, outputs), CHUNK, |start, agents, outputs| {
            queries.with(|query: &mut Query| {
                for (index, (agent, output)) in (start..).zip(agents.iter_mut().zip(outputs)) {
                    let (mesh, filter) = self.of(agent);
                    work(index, agent, &mut Ground { mesh, filter, query }, output);
                }
            });
        });
    }
}

/// Memory that is reused from step to step, and means nothing between them.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    queries: Queries,
    grid: Grid,
    bodies: Vec<Body>,
    velocities: Vec<Vec2>,
    signals: Vec<Signals>,
    /// The indices of the agents that have contacts, and their velocities during one relaxation.
    touching: Vec<u32>,
    relaxed: Vec<Vec2>,
    steered: Vec<(Vec2, bool)>,
    order: Vec<(u64, u32)>,
}

impl Clone for Scratch {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Scratch {
    fn prepare(&mut self, count: usize) {
        self.queries.prepare();
        self.bodies.resize(count, Body::default());
        self.velocities.resize(count, Vec2::ZERO);
        self.signals.resize(count, Signals::default());
        self.relaxed.resize(count, Vec2::ZERO);
        self.steered.resize(count, (Vec2::ZERO, false));
        self.order.resize(count, (0, 0));
        self.touching.clear();
        self.touching.reserve(count);
    }
}

impl Crowd {
    /// The most seconds that one step simulates. The rest of a longer step is dropped.
    pub const LONGEST_STEP: f32 = 10.0;

    /// Plans paths within the budget, and moves the crowd on by `seconds`.
    ///
    /// `mesh` is the one of the last step, or an edited version of it.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite, or an agent walks on a second mesh.
    pub fn step(&mut self, mesh: &NavMesh, seconds: f32) -> Result {
        self.step_on(&[mesh], seconds)
    }

    /// As [`step`](Self::step), for agents on several meshes, such as one for each size of body. They all avoid each
    /// other. [`AgentSettings::mesh`](crate::AgentSettings::mesh) is an index into `meshes`.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite, or an agent's mesh is missing.
    pub fn step_on(&mut self, meshes: &[&NavMesh], seconds: f32) -> Result {
        require(seconds.is_finite() && seconds >= 0.0, "a step's length", "finite, and 0 or more")?;
        if usize::from(self.highest_mesh) >= meshes.len() {
            self.highest_mesh =
                self.agents.iter().map(|agent| agent.settings.mesh).max().unwrap_or(0);
            if usize::from(self.highest_mesh) >= meshes.len() {
                return Err(Error::MissingMesh(self.highest_mesh));
            }
        }
        self.events.clear();
        if seconds >= SHORTEST_STEP {
            let filters = std::mem::take(&mut self.filters);
            let world = World { meshes, filters: &filters };
            threads::enter(self.len(), || self.advance(world, seconds.min(Self::LONGEST_STEP)));
            self.filters = filters;
        }
        Ok(())
    }

    fn advance(&mut self, world: World<'_>, seconds: f32) {
        self.scratch.prepare(self.agents.len());
        self.events.reserve(self.agents.len());
        self.planner.prepare(&self.settings, self.agents.len());
        self.notice_edits(world);
        let slices = (seconds / LONGEST_SLICE).ceil();
        for slice in 0..slices as u32 {
            if self.ticks.is_multiple_of(SORTING_PERIOD) {
                self.sort_by_place();
            }
            self.ticks = self.ticks.wrapping_add(1);
            self.track_leaders();
            if slice == 0 {
                self.planner.run(
                    world,
                    &mut self.agents,
                    &self.roster,
                    self.settings.planning_budget,
                );
            }
            self.simulate(world, seconds / slices, (slice == 0).then_some(seconds));
            self.gather_signals();
        }
    }

    /// Simulates one slice. `since_report` is the time in which the game made its moves, if they are not yet taken in.
    fn simulate(&mut self, world: World<'_>, seconds: f32, since_report: Option<f32>) {
        let Scratch {
            queries, grid, bodies, velocities, signals, touching, relaxed, steered, ..
        } = &mut self.scratch;
        let (agents, planner, tick) = (&mut self.agents[..], &self.planner, self.ticks);

        world.for_each((agents, bodies), queries, |_, agent, ground, body| {
            if let Some(elapsed) = since_report {
                agent.take_in_report(ground, elapsed);
            }
            agent.look_ahead(ground, planner, seconds, tick);
            *body = agent.body();
        });
        grid.rebuild(bodies);

        let neighbourhood = Neighbourhood { grid, bodies };
        world.for_each((agents, steered), queries, |index, agent, ground, steered| {
            *steered =
                (agent.steer(ground, neighbourhood, index, seconds), !agent.contacts.is_empty());
        });
        touching.clear();
        for (index, &(velocity, touches)) in steered.iter().enumerate() {
            velocities[index] = velocity;
            touching.extend(touches.then_some(index as u32));
        }

        for _ in 0..RELAXATIONS {
            relax(|index| &agents[index].contacts, touching, velocities, relaxed);
        }

        world.for_each((agents, signals), queries, |index, agent, ground, signals| {
            agent.walk(ground, velocities[index], seconds);
            *signals = std::mem::take(&mut agent.signals);
        });
    }

    /// Has every agent check its ground and its path, if a mesh has changed.
    fn notice_edits(&mut self, world: World<'_>) {
        let now = || world.meshes.iter().map(|mesh| mesh.revision());
        if self.checked && now().eq(self.revisions.iter().copied()) {
            return;
        }
        let Scratch { queries, signals, .. } = &mut self.scratch;
        world.for_each((&mut self.agents, signals), queries, |_, agent, ground, signals| {
            let before = self.revisions.get(usize::from(agent.settings.mesh));
            agent.notice_edits(ground, before.copied().unwrap_or(ground.mesh.revision()));
            *signals = std::mem::take(&mut agent.signals);
        });
        self.revisions.clear();
        self.revisions.extend(now());
        self.checked = true;
        self.planner.forget_progress();
        self.gather_signals();
    }

    fn track_leaders(&mut self) {
        if !std::mem::take(&mut self.has_followers) {
            return;
        }
        for place in 0..self.agents.len() {
            if let Some(Target::Agent(leader)) = self.agents[place].target {
                let leader =
                    self.agent(leader).ok().map(|leader| (leader.point, leader.settings.radius));
                self.agents[place].track(leader);
                self.has_followers = true;
            }
        }
    }

    fn gather_signals(&mut self) {
        for (place, signals) in
            self.scratch.signals.iter().enumerate().filter(|(_, signals)| !signals.is_empty())
        {
            let agent = &mut self.agents[place];
            self.events.extend(signals.events().map(|kind| Event { agent: agent.id, kind }));
            if signals.needs_path() {
                self.planner.enqueue(agent);
            }
        }
    }

    /// Puts agents that stand near each other near each other in memory, where they share cached tiles and bodies.
    fn sort_by_place(&mut self) {
        if self.agents.len() <= CHUNK {
            return;
        }
        let order = &mut self.scratch.order;
        let cell_size = 32.0 * self.agents[0].settings.radius;
        for (place, agent) in self.agents.iter().enumerate() {
            let line =
                |coordinate: f32| u64::from(((coordinate / cell_size) as i32).cast_unsigned());
            order[place] = (line(agent.point.z) << 32 | line(agent.point.x), place as u32);
        }
        order.sort_unstable();
        for first in 0..order.len() {
            // Walks one cycle of the permutation, marking each place as done.
            let mut place = first;
            loop {
                let source = std::mem::replace(&mut order[place].1, place as u32) as usize;
                if source == first || source == place {
                    break;
                }
                self.agents.swap(place, source);
                place = source;
            }
            self.roster.set_place(self.agents[first].id, first);
        }
    }
}

/// One round of relaxation among the agents that have contacts.
fn relax<'a>(
    contacts: impl Fn(usize) -> &'a Contacts + Sync,
    touching: &mut [u32],
    velocities: &mut [Vec2],
    relaxed: &mut [Vec2],
) {
    threads::for_chunks((touching, relaxed), 4 * CHUNK, |_, touching, relaxed| {
        for (&mut index, relaxed) in touching.iter_mut().zip(relaxed) {
            *relaxed = contacts(index as usize).relax(velocities[index as usize], velocities);
        }
    });
    for (&index, &velocity) in touching.iter().zip(&*relaxed) {
        velocities[index as usize] = velocity;
    }
}
