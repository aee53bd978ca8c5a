//! One step: plan, and then for each slice of time look ahead, steer, settle contacts and move.

use detour::{AreaFilter, NavMesh};

use crate::error::{Error, Result, require};
use crate::passes::Slice;
use crate::threads::{self, CHUNK};
use crate::{Agent, Crowd, Event, Target};

/// A step is cut into equal slices of at most this many seconds.
const LONGEST_SLICE: f32 = 0.0501;
/// A step shorter than this moves nobody: velocities are divided by it.
const SHORTEST_STEP: f32 = 1e-6;
/// Agents are sorted by place once in this many slices.
const SORTING_PERIOD: u32 = 256;

/// The meshes and filters of a step.
#[derive(Clone, Copy)]
pub(crate) struct StepInputs<'a> {
    meshes: &'a [&'a NavMesh],
    filters: &'a [AreaFilter],
}

impl<'a> StepInputs<'a> {
    #[inline]
    pub(crate) fn of(self, agent: &Agent) -> (&'a NavMesh, &'a AreaFilter) {
        let mesh = self.meshes[usize::from(agent.settings.mesh)];
        (mesh, agent.settings.filter.map_or(mesh.filter(), |id| &self.filters[id.0 as usize]))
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
    #[doc(alias = "update")]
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
            let world = StepInputs { meshes, filters: &filters };
            threads::enter(self.len(), || self.advance(world, seconds.min(Self::LONGEST_STEP)));
            self.filters = filters;
        }
        Ok(())
    }

    fn advance(&mut self, world: StepInputs<'_>, seconds: f32) {
        self.passes.prepare(self.agents.len());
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
                    &self.id_table,
                    self.settings.planning_budget,
                );
            }
            let slice = Slice {
                seconds: seconds / slices,
                tick: self.ticks,
                since_report: (slice == 0).then_some(seconds),
            };
            self.passes.look_ahead(world, &mut self.agents, &self.planner, slice);
            self.passes.steer(world, &mut self.agents, slice.seconds);
            self.passes.relax();
            self.passes.walk(world, &mut self.agents, slice.seconds);
            self.gather_signals();
        }
    }

    /// Has every agent check its ground and its path, if a mesh has changed.
    fn notice_edits(&mut self, world: StepInputs<'_>) {
        let now = || world.meshes.iter().map(|mesh| mesh.revision());
        if self.checked && now().eq(self.revisions.iter().copied()) {
            return;
        }
        self.passes.notice_edits(world, &mut self.agents, &self.revisions);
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
                    self.agent(leader).map(|leader| (leader.point, leader.settings.radius));
                self.agents[place].track(leader);
                self.has_followers = true;
            }
        }
    }

    fn gather_signals(&mut self) {
        for (place, signals) in self.passes.signals() {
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
        let order = &mut self.passes.order;
        let cell_size = 32.0 * self.agents[0].settings.radius;
        for (place, agent) in self.agents.iter().enumerate() {
            let cell =
                [agent.point.z, agent.point.x].map(|coordinate| (coordinate / cell_size) as i32);
            order[place] = (cell, agent.id.index, place);
        }
        order.sort_unstable();
        for first in 0..order.len() {
            // Walks one cycle of the permutation, marking each place as done.
            let mut place = first;
            loop {
                let source = std::mem::replace(&mut order[place].2, place);
                if source == first || source == place {
                    break;
                }
                self.agents.swap(place, source);
                place = source;
            }
            self.id_table.set_place(self.agents[first].id, first);
        }
    }
}
