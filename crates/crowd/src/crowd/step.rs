//! One step: its stages in order, for each slice of time.

use detour::NavMesh;

use super::passes::Slice;
use crate::agent::StepInputs;
use crate::error::{Error, Result, require};
use crate::groups::GroupInputs;
use crate::planning::{Allowance, SeenMesh};
use crate::sizes::{SIZES, sizes_of};
use crate::threads::{self, CHUNK};
use crate::{Crowd, Event, FilterId, Target};

/// A step is cut into equal slices of at most this many seconds.
const LONGEST_SLICE: f32 = 0.0501;
/// A step shorter than this moves nobody: velocities are divided by it.
const SHORTEST_STEP: f32 = 1e-6;
/// Agents are sorted by place once in this many slices.
const SORTING_PERIOD: u32 = 256;
/// They are sorted row by row within strips of this many cells, so that the last row is still in the cache.
const SORTING_STRIP: i32 = 8;

impl Crowd {
    /// The most seconds that one step simulates. The rest of a longer step is dropped.
    pub const LONGEST_STEP: f32 = 10.0;

    /// Plans paths within the budget, and moves the crowd on by `seconds`.
    ///
    /// `mesh` is the one of the last step, or an edited version of it.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite, an agent walks on a second mesh, or a custom filter has not been set
    /// since a restore.
    #[doc(alias = "update")]
    pub fn step(&mut self, mesh: &NavMesh, seconds: f32) -> Result {
        self.step_on(&[mesh], seconds)
    }

    /// As [`step`](Self::step), for agents on several meshes, such as one for each climb or slope. They all avoid each
    /// other. [`AgentSettings::mesh`](crate::AgentSettings::mesh) is an index into `meshes`.
    ///
    /// # Errors
    /// If `seconds` is negative or not finite, or the mesh of an agent or a dock, or a custom filter, is missing.
    pub fn step_on(&mut self, meshes: &[&NavMesh], seconds: f32) -> Result {
        require(seconds.is_finite() && seconds >= 0.0, "a step's length", "finite, and 0 or more")?;
        if usize::from(self.highest_mesh) >= meshes.len() {
            self.highest_mesh =
                self.agents.iter().map(|agent| agent.settings.mesh).max().unwrap_or(0);
            if usize::from(self.highest_mesh) >= meshes.len() {
                return Err(Error::MissingMesh(self.highest_mesh));
            }
        }
        if let Some(highest) = self.moving_ground.docks.highest_mesh()
            && usize::from(highest) >= meshes.len()
        {
            return Err(Error::MissingMesh(highest));
        }
        if let Some(missing) = self.filters.iter().position(|filter| filter.get().is_none()) {
            return Err(Error::MissingFilter(FilterId(missing as u32)));
        }
        self.events.clear();
        if seconds >= SHORTEST_STEP {
            let mut filters = std::mem::take(&mut self.filters);
            filters.iter_mut().for_each(|filter| filter.prepare(meshes.len() * SIZES));
            let inputs = StepInputs { meshes, filters: &filters };
            threads::enter(self.len(), || self.advance(inputs, seconds.min(Self::LONGEST_STEP)));
            self.filters = filters;
        }
        if self.moving_ground.is_used {
            self.agents.iter_mut().for_each(|agent| self.moving_ground.carry(agent));
        }
        Ok(())
    }

    fn advance(&mut self, inputs: StepInputs<'_>, seconds: f32) {
        self.passes.prepare(self.agents.len());
        self.events.reserve(self.agents.len());
        self.planner.prepare(&self.settings, self.agents.len());
        self.steps = self.steps.wrapping_add(1);
        if self.moving_ground.is_used {
            // An agent may come onto any of them.
            self.highest_mesh = u8::try_from(inputs.meshes.len() - 1).unwrap_or(u8::MAX);
        }
        let has_edit = self.notice_edits(inputs);
        let mut budget = self.settings.budget_for(self.agents.len());
        if self.moving_ground.is_used {
            let Self { moving_ground, agents, id_table, planner, events, .. } = self;
            moving_ground.begin_step((inputs, id_table), agents, seconds, has_edit);
            let outputs = (&mut planner.queue, events);
            budget -= moving_ground.route(inputs, agents, outputs, (budget / 2, self.steps));
        }
        let slices = (seconds / LONGEST_SLICE).ceil();
        for number in 0..slices as u32 {
            if self.ticks.is_multiple_of(SORTING_PERIOD) {
                self.sort_by_place();
            }
            self.ticks = self.ticks.wrapping_add(1);
            let since_report = (number == 0).then_some(seconds);
            let slice = Slice { seconds: seconds / slices, tick: self.ticks, since_report };
            self.track_leaders();
            let Self { passes, planner, groups, agents, id_table, .. } = self;
            if number == 0 {
                let allowance = Allowance { budget, seconds, step: self.steps, has_edit };
                groups.request(
                    GroupInputs { step: inputs, agents, ids: id_table },
                    planner,
                    self.steps,
                );
                planner.run(inputs, agents, id_table, allowance);
                groups.take_answers(GroupInputs { step: inputs, agents, ids: id_table }, planner);
            }
            passes.follow(inputs, agents, planner, slice);
            passes.index_bodies(inputs, agents, &mut self.moving_ground, slice.seconds);
            let around = passes.neighbourhood(slice.seconds);
            groups.update(GroupInputs { step: inputs, agents, ids: id_table }, around, slice.tick);
            passes.take_turns(
                (inputs, id_table),
                agents,
                (&mut self.stretches, &self.link_rules),
                slice,
            );
            let has_areas = !self.area_rules.all().is_empty();
            if has_areas {
                passes.notice_links(inputs, agents, &self.area_rules);
            }
            passes.avoid_and_walk(inputs, agents, slice.seconds);
            if self.moving_ground.is_used {
                let around = passes.neighbourhood(slice.seconds);
                self.moving_ground.end_slice(inputs, agents, around, &mut self.events);
            }
            self.gather();
            if has_areas {
                let Self { passes, agents, area_rules, events, .. } = self;
                passes.notice_areas(inputs, agents, (area_rules, events), slice);
            }
        }
    }

    /// Has the agents whom a change of mesh or filter concerns check their ground and their paths. Returns whether a mesh
    /// has changed.
    fn notice_edits(&mut self, inputs: StepInputs<'_>) -> bool {
        let mut has_edit = false;
        let meshes = &inputs.meshes[..=usize::from(self.highest_mesh)];
        self.seen.resize(self.seen.len().max(meshes.len() * SIZES), None);
        for ((index, source), seen) in meshes.iter().enumerate().zip(self.seen.chunks_mut(SIZES)) {
            // With other radii, any agent may have another size.
            let radius = |seen: &SeenMesh| seen.mesh.settings().agent_radius;
            if !seen[1..].iter().map_while(Option::as_ref).map(radius).eq(source.radii()) {
                seen.fill(None);
            }
            for ((size, mesh), seen) in (index * SIZES..).zip(sizes_of(source)).zip(seen) {
                if seen
                    .as_ref()
                    .is_none_or(|seen| seen.is_replaced || seen.revision != source.revision())
                {
                    self.passes.notice_edits(inputs, &mut self.agents, (size, mesh), seen.as_ref());
                    self.groups.notice_edits(&self.passes.changes);
                    self.planner.forget_progress();
                    has_edit = true;
                } else if seen.as_ref().is_some_and(|seen| seen.aliases.is_none()) {
                    continue;
                }
                *seen = Some(SeenMesh::of(source, mesh));
            }
        }
        self.gather();
        for place in self.refiltered.drain(..).filter_map(|id| self.id_table.place(id)) {
            self.passes.notice_filter(inputs, &mut self.agents[place]);
            self.groups.notice_filter(&self.agents[place]);
            self.planner.queue.push(&mut self.agents[place]);
        }
        has_edit
    }

    fn track_leaders(&mut self) {
        if !std::mem::take(&mut self.has_followers) {
            return;
        }
        for place in 0..self.agents.len() {
            if let Some(Target::Agent(leader)) = self.agents[place].target {
                let frame = self.agents[place].frame();
                let leader = self.agent(leader).map(|leader| {
                    (frame.point_from(leader.frame(), leader.point), leader.settings.radius)
                });
                self.agents[place].track(leader);
            }
            // This includes one who must cross a dock before it follows.
            self.has_followers |= matches!(self.agents[place].target(), Some(Target::Agent(_)));
        }
    }

    /// Stage 6: collects the agents' events, and their requests for paths.
    fn gather(&mut self) {
        for place in self.passes.raised() {
            let agent = &mut self.agents[place];
            let (id, events) = (agent.id, agent.machine.take_events());
            self.events.extend(events.kinds().map(|kind| Event::new(id, kind)));
            self.planner.queue.push(agent);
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
            let (x, z) = ((agent.point.x / cell_size) as i32, (agent.point.z / cell_size) as i32);
            order[place] = ([x / SORTING_STRIP, z, x], agent.id.index, place);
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
