//! The order in which requests for paths are served.
//!
//! Urgent requests come first, in rounds. Agents that ask together for one goal are spread over several rounds, so an
//! army cannot hold up a later order for long. Background requests are rationed by the size of the crowd, so that a
//! stream of edits adds a fixed share to the cost of a step.

use crate::agent::{Agent, SearchState, Transition, Urgency};
use crate::ids::{AgentId, IdTable};

/// How many agents with one goal are served in a round.
const ROUND: usize = 32;
/// The background searches in a second: so many, and so many more for each agent.
const BACKGROUND_RATE: [f32; 2] = [30.0, 0.03];
/// How many unused ones can be saved up.
const BACKGROUND_BURST: f32 = 32.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Request {
    pub agent: AgentId,
    pub round: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Queue {
    /// Urgent requests since the last step.
    pub fresh: Vec<AgentId>,
    /// By round.
    pub urgent: Vec<Request>,
    pub background: Vec<AgentId>,
    /// How many background searches it is behind its full allowance.
    pub spent: f32,
}

/// What makes two agents' searches interchangeable.
pub(super) type GoalKey = ([u32; 3], (u8, Option<u32>), Option<u32>);

pub(super) fn goal_key(agent: &Agent) -> GoalKey {
    let filter = agent.settings.filter.map(|id| id.0);
    (agent.goal.point.to_array().map(f32::to_bits), agent.settings.size_key(), filter)
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Sorting {
    by_goal: Vec<(GoalKey, usize)>,
    by_round: Vec<(u32, usize, AgentId)>,
}

impl Queue {
    pub(super) fn reserve(&mut self, agents: usize) {
        self.fresh.reserve(agents.saturating_sub(self.fresh.len()));
        self.urgent.reserve(agents.saturating_sub(self.urgent.len()));
    }

    /// Takes the agent's request, if it has one. An entry that this makes obsolete is skipped when it comes up.
    pub(crate) fn push(&mut self, agent: &mut Agent) {
        match agent.machine.search() {
            SearchState::Wanted(Urgency::Urgent) => self.fresh.push(agent.id),
            SearchState::Wanted(Urgency::Background) => self.background.push(agent.id),
            _ => return,
        }
        agent.machine.apply(Transition::SearchQueued);
    }

    /// Gives the fresh requests their rounds. Within one they go by place, which keeps the tiles in the cache.
    pub(super) fn schedule(&mut self, agents: &[Agent], ids: &IdTable, sorting: &mut Sorting) {
        if self.fresh.is_empty() {
            return;
        }
        let Sorting { by_goal, by_round } = sorting;
        let places = self.fresh.drain(..).filter_map(|id| ids.place(id));
        by_goal.clear();
        by_goal.extend(places.map(|place| (goal_key(&agents[place]), place)));
        by_goal.sort_unstable();
        let first = self.urgent.first().map_or(0, |request| request.round.saturating_add(1));
        let waiting = self.urgent.len();
        by_round.clear();
        by_round.extend(self.urgent.drain(..).enumerate().map(|(at, it)| (it.round, at, it.agent)));
        for alike in by_goal.chunk_by(|a, b| a.0 == b.0) {
            by_round.extend(alike.iter().enumerate().map(|(rank, &(_, place))| {
                (first.saturating_add((rank / ROUND) as u32), waiting + place, agents[place].id)
            }));
        }
        by_round.sort_unstable();
        self.urgent.extend(by_round.iter().map(|&(round, _, agent)| Request { agent, round }));
    }

    /// How many background searches may begin after `seconds` more.
    pub(super) fn allowance(&mut self, agents: usize, seconds: f32) -> usize {
        let rate = BACKGROUND_RATE[0] + BACKGROUND_RATE[1] * agents as f32;
        self.spent = (self.spent - rate * seconds).max(0.0);
        (BACKGROUND_BURST.max(rate * seconds) - self.spent) as usize
    }
}
