//! Finds paths for the agents that ask, within a budget of work.
//!
//! The queue is dealt out to a fixed number of workers, each with a search of its own and an equal part of the budget.
//! Workers run on any threads to the same effect, and a long search holds up only its own.

use detour::{Path, Vec3};

use super::queue::{GoalKey, Queue, Sorting, goal_key};
use super::worker::{Answer, Job, PlanInputs, Worker};
use crate::agent::{
    Agent, Outcome, PathEnd, PathState, SearchState, StepInputs, Transition, Urgency,
};
use crate::ids::{AgentId, IdTable};
use crate::{CrowdSettings, threads};

#[derive(Clone, Debug, Default)]
pub(crate) struct Planner {
    pub queue: Queue,
    pub paths_found: u64,
    workers: Vec<Worker>,
    /// The requests of this step, in order.
    dealt: Vec<AgentId>,
    /// The dead ends that a search of this step looks at again.
    rechecked: Vec<DeadEnd>,
    sorting: Sorting,
}

/// A filter's tables are repaired by its first search after an edit. So agents with a filter have their background
/// searches together, in the first steps of each period, and one repair covers several edits.
const FILTER_PERIOD: u32 = 25;
const FILTER_STEPS: u32 = 3;

/// What planning may do in one step.
#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    pub budget: u32,
    pub seconds: f32,
    /// The crowd's count of steps.
    pub step: u32,
    /// Whether the step has already had an edit to take in.
    pub has_edit: bool,
}

impl Allowance {
    fn serves_own_filters(self) -> bool {
        // The last chance is always taken, since a game may edit in every step.
        let phase = self.step % FILTER_PERIOD + 1;
        phase == FILTER_STEPS || phase < FILTER_STEPS && !self.has_edit
    }
}

/// A goal that was out of reach, and the nearest place to it. One search tells all who share both whether that is
/// still so.
type DeadEnd = (GoalKey, [u32; 3]);

fn dead_end(agent: &Agent) -> Option<DeadEnd> {
    let is_whole = agent.machine.is_resting()
        || agent.machine.path() == PathState::Following(PathEnd::Nearest);
    (agent.machine.is_cut_off() && is_whole)
        .then(|| (goal_key(agent), agent.goal.path_end.to_array().map(f32::to_bits)))
}

impl Planner {
    pub(crate) fn restore(queue: Queue, jobs: Vec<Option<Job>>, paths_found: u64) -> Self {
        let workers = (0..).zip(jobs).map(|(number, job)| Worker::new(number, job)).collect();
        Self { queue, workers, paths_found, ..Self::default() }
    }

    pub(crate) fn jobs(&self) -> impl Iterator<Item = Option<Job>> {
        self.workers.iter().map(|worker| worker.job)
    }

    pub(crate) fn prepare(&mut self, settings: &CrowdSettings, agents: usize) {
        let missing = self.workers.len()..settings.searches.into();
        self.workers.extend(missing.map(|number| Worker::new(number, None)));
        self.workers.truncate(settings.searches.into());
        self.queue.reserve(agents);
    }

    /// Makes unfinished searches redo their work, as those of a restored crowd must, after a change of mesh or filter.
    pub(crate) fn forget_progress(&mut self) {
        self.workers.iter_mut().for_each(Worker::forget_progress);
    }

    pub(super) fn answers(&self, worker: u8) -> &[Answer] {
        self.workers[usize::from(worker)].answers()
    }

    /// The path that an agent has just been answered with, if it was sought for this goal.
    pub(crate) fn path_for(&self, agent: &Agent, goal: Vec3) -> Option<(&Path, Outcome)> {
        let SearchState::Answered { worker, index } = agent.machine.search() else { return None };
        let answers = self.answers(worker);
        Some(&answers[index as usize]).filter(|answer| answer.goal == goal)?.path(answers)
    }

    /// Spends the budget, and marks the agents that it has answered.
    pub(crate) fn run(
        &mut self,
        inputs: StepInputs<'_>,
        agents: &mut [Agent],
        ids: &IdTable,
        allowance: Allowance,
    ) {
        self.queue.schedule(agents, ids, &mut self.sorting);
        let urgent = self.queue.urgent.len();
        self.deal(agents, ids, allowance);
        let Self { workers, dealt, .. } = self;
        // Workers that are free are dealt to first.
        let mut free = 0;
        for index in 0..workers.len() {
            if workers[index].job.is_none() {
                workers.swap(free, index);
                free += 1;
            }
        }
        workers[..free].sort_unstable_by_key(|worker| worker.number);
        let (count, resumed) = (workers.len(), workers.len() - free);
        let busy = count.min(dealt.len() + resumed);
        if busy == 0 {
            return;
        }
        let inputs = PlanInputs { step: inputs, agents, ids };
        threads::for_each(
            workers,
            busy > 1 && dealt.len() + 8 * resumed >= 8,
            |(number, worker)| {
                let requests = dealt.iter().copied().skip(number).step_by(count);
                worker.run(inputs, requests, (allowance.budget as usize).div_ceil(busy));
            },
        );

        let is_taken = |at: usize| at / count < workers[at % count].taken;
        let mut at = 0..;
        self.queue.urgent.retain(|_| !at.next().is_some_and(is_taken));
        for at in (urgent..dealt.len()).filter(|&at| is_taken(at)) {
            self.queue.spent += 1.0;
            let place = self.queue.background.iter().position(|&id| id == dealt[at]);
            place.map(|place| self.queue.background.remove(place));
        }
        self.hand_out(agents, ids);
    }

    /// Lists every urgent request, and as many from the background as are allowed.
    fn deal(&mut self, agents: &[Agent], ids: &IdTable, allowance: Allowance) {
        self.dealt.clear();
        self.dealt.extend(self.queue.urgent.iter().map(|request| request.agent));
        let limit = self.dealt.len() + self.queue.allowance(agents.len(), allowance.seconds);
        self.rechecked.clear();
        self.queue.background.retain(|&id| {
            if self.dealt.len() >= limit {
                return true;
            }
            let waiting = ids
                .place(id)
                .map(|place| &agents[place])
                .filter(|agent| agent.machine.search() == SearchState::Queued(Urgency::Background));
            let Some(agent) = waiting else { return false };
            if agent.settings.filter.is_some() && !allowance.serves_own_filters() {
                return true;
            }
            match dead_end(agent) {
                Some(shared) if self.rechecked.contains(&shared) => {}
                shared => {
                    self.rechecked.extend(shared);
                    self.dealt.push(id);
                }
            }
            true
        });
    }

    fn hand_out(&mut self, agents: &mut [Agent], ids: &IdTable) {
        self.rechecked.clear();
        for (worker, answers) in (0..).zip(self.workers.iter().map(Worker::answers)) {
            self.paths_found = self.paths_found.wrapping_add(answers.len() as u64);
            for (index, answer) in (0..).zip(answers) {
                let agent = &mut agents[answer.place];
                self.rechecked
                    .extend(dead_end(agent).filter(|_| answer.confirms_dead_end(answers, agent)));
                agent.machine.apply(Transition::SearchAnswered { worker, index });
            }
        }
        if self.rechecked.is_empty() {
            return;
        }
        self.queue.background.retain(|&id| {
            let Some(agent) = ids.place(id).map(|place| &mut agents[place]) else { return false };
            let is_settled = agent.machine.search() == SearchState::Queued(Urgency::Background)
                && dead_end(agent).is_some_and(|own| self.rechecked.contains(&own));
            if is_settled {
                agent.machine.apply(Transition::SearchDropped);
            }
            !is_settled
        });
    }
}
