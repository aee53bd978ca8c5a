//! The requests for paths, and the searches that have begun.

use detour::{Position, Vec3};
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::agent::SearchState;
use crate::error::{Result, is_bounded};
use crate::planning::{Job, Planner, Queue, Request};
use crate::{AgentId, Crowd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedPlanner {
    fresh: Vec<AgentId>,
    /// Each with its round.
    urgent: Vec<(AgentId, u32)>,
    background: Vec<AgentId>,
    background_spent: f32,
    searches: Vec<Option<SavedSearch>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedSearch {
    agent: AgentId,
    start: Position,
    goal: Vec3,
    work: u32,
}

impl SavedPlanner {
    pub(super) fn of(planner: &Planner) -> Self {
        let Queue { fresh, urgent, background, spent } = planner.queue.clone();
        let search = |Job { agent, start, goal, work }| SavedSearch { agent, start, goal, work };
        Self {
            fresh,
            urgent: urgent.into_iter().map(|Request { agent, round }| (agent, round)).collect(),
            background,
            background_spent: spent,
            searches: planner.jobs().map(|job| job.map(search)).collect(),
        }
    }

    pub(super) fn restore(self, paths_found: u64) -> Result<Planner> {
        let Self { fresh, urgent, background, background_spent: spent, searches } = self;
        let mut ends =
            searches.iter().flatten().flat_map(|search| [search.start.point, search.goal]);
        expect(ends.all(is_bounded) && are_sizes([spent]), "a search has a value out of range")?;
        let urgent = urgent.into_iter().map(|(agent, round)| Request { agent, round }).collect();
        let job = |SavedSearch { agent, start, goal, work }| Job { agent, start, goal, work };
        let jobs = searches.into_iter().map(|search| search.map(job)).collect();
        Ok(Planner::restore(Queue { fresh, urgent, background, spent }, jobs, paths_found))
    }
}

/// Checks that whoever waits for a path will be served.
pub(super) fn check(crowd: &Crowd) -> Result {
    let (planner, queue) = (&crowd.planner, &crowd.planner.queue);
    expect(
        planner.jobs().count() <= crowd.settings.searches.into(),
        "it has more searches than its settings allow",
    )?;
    let begun = planner.jobs().flatten().map(|job| job.agent);
    let urgent = queue.urgent.iter().map(|request| request.agent);
    let mut is_listed = vec![false; crowd.agents.len()];
    for id in begun.chain(urgent).chain(queue.fresh.iter().chain(&queue.background).copied()) {
        crowd.id_table.place(id).into_iter().for_each(|place| is_listed[place] = true);
    }
    let is_queued =
        crowd.agents.iter().map(|agent| matches!(agent.machine.search(), SearchState::Queued(_)));
    expect(
        is_queued.zip(is_listed).all(|(is_queued, is_listed)| is_listed || !is_queued),
        "an agent waits for a path that was never asked for",
    )
}
