//! Serves requests for paths one after another, with a sliced search.
//!
//! A search that outlasts a step is remembered as its question and the work done, from which it can be brought to the
//! same point again.

use detour::{Filter, NavMesh, Path, PathStatus, PolygonId, Position, Search, Vec3};

use super::penalty::PenalisingFilter;
use super::queue::{GoalKey, goal_key};
use super::sharing::Sharing;
use crate::agent::{Agent, Outcome, SearchState, Status, StepInputs};
use crate::ids::{AgentId, IdTable};

/// What snapping the goal and writing the path count for, in steps of a search.
const OVERHEAD: usize = 30;
/// A path's mean cost is taken from at most about this many of its polygons.
const COST_SAMPLES: usize = 8;

/// A search that has begun.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Job {
    pub agent: AgentId,
    pub start: Position,
    pub goal: Vec3,
    pub work: u32,
}

/// A path for an agent.
#[derive(Clone, Debug, Default)]
pub(super) struct Answer {
    pub place: usize,
    pub goal: Vec3,
    pub mean_cost: f32,
    pub path: Path,
    /// If set, `path` means nothing: the agent joins that of this earlier answer, at this place.
    pub joins: Option<(usize, Position)>,
    pub outcome: Option<Outcome>,
    /// Set if others with this key may use the path.
    pub shared_by: Option<GoalKey>,
}

impl Answer {
    /// The path, whole or partial. There is none if the ground under an end went during the search.
    pub(super) fn path<'a>(&'a self, all: &'a [Answer]) -> Option<(&'a Path, Outcome)> {
        Some((self.joins.map_or(&self.path, |(source, _)| &all[source].path), self.outcome?))
    }

    /// Whether the agent can get no nearer than it thought, for the same reason.
    pub(super) fn confirms_dead_end(&self, all: &[Answer], agent: &Agent) -> bool {
        let is_alike = matches!(
            (self.outcome, agent.machine.status()),
            (Some(Outcome::Unreachable), Status::Unreachable)
                | (Some(Outcome::Unloaded), Status::Unloaded)
        );
        is_alike
            && self.goal == agent.goal.point
            && self
                .path(all)
                .and_then(|(path, _)| path.end())
                .is_some_and(|end| end.point == agent.goal.path_end)
    }
}

/// What the workers read.
#[derive(Clone, Copy)]
pub(super) struct PlanInputs<'a> {
    pub step: StepInputs<'a>,
    pub agents: &'a [Agent],
    pub ids: &'a IdTable,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Worker {
    /// Keeps free workers in one order, so that repeated work finds the memory that it grew.
    pub number: usize,
    pub job: Option<Job>,
    /// How many of the requests dealt to it in this step it has taken.
    pub taken: usize,
    search: Search,
    /// Whether `search` holds the job's progress.
    is_live: bool,
    sharing: Sharing,
    /// Only the first `answered` are of this step. The rest are kept for their memory.
    answers: Vec<Answer>,
    answered: usize,
}

impl Worker {
    pub(super) fn new(number: usize, job: Option<Job>) -> Self {
        Self { number, job, ..Self::default() }
    }

    pub(super) fn forget_progress(&mut self) {
        self.is_live = false;
        self.sharing.forget();
    }

    pub(super) fn answers(&self) -> &[Answer] {
        &self.answers[..self.answered]
    }

    pub(super) fn run(
        &mut self,
        inputs: PlanInputs<'_>,
        mut requests: impl Iterator<Item = AgentId>,
        mut budget: usize,
    ) {
        (self.answered, self.taken) = (0, 0);
        while budget > 0 {
            let next = || requests.next().inspect(|_| self.taken += 1);
            let Some(id) = self.job.map(|job| job.agent).or_else(next) else { break };
            let is_waiting = |&place: &usize| {
                matches!(inputs.agents[place].machine.search(), SearchState::Queued(_))
            };
            match inputs.ids.place(id).filter(is_waiting) {
                Some(place) => self.serve(inputs, place, &mut budget),
                None => self.job = None,
            }
            if self.job.is_some() {
                break;
            }
        }
    }

    /// Works on one agent's path. If the budget runs out first, `job` is left set.
    fn serve(&mut self, inputs: PlanInputs<'_>, place: usize, budget: &mut usize) {
        let agent = &inputs.agents[place];
        let (mesh, filter) = inputs.step.of(&agent.settings);
        if self.answered == self.answers.len() {
            self.answers.push(Answer::default());
        }
        let answer = &mut self.answers[self.answered];
        (answer.place, answer.goal) = (place, agent.goal.point);
        (answer.outcome, answer.joins) = (None, None);
        let resumed = self.job.take().filter(|job| mesh.polygon(job.start.polygon).is_some());
        self.is_live &= resumed.is_some();
        let fresh = || {
            let nearest = |point| mesh.nearest_within(point, mesh.snap_reach(), &filter);
            let (start, goal) = agent.search_ends(nearest).filter(|_| agent.machine.has_goal())?;
            Some(Job { agent: agent.id, start, goal, work: 0 })
        };
        let penalised = agent.penalties();
        let is_for_group = agent.membership().is_some_and(|it| it.search.is_some());
        answer.shared_by =
            (resumed.is_none() && penalised.is_empty() && !is_for_group).then(|| goal_key(agent));
        if let Some(job) = resumed.or_else(fresh) {
            let penalising = PenalisingFilter { filter, penalised };
            let (filter, may_have_tables): (&dyn Filter, _) = match penalised {
                [] => inputs.step.search_filter(&agent.settings),
                _ => (&penalising, false),
            };
            let has_tables = may_have_tables && mesh.has_tables();
            let (earlier, rest) = self.answers.split_at_mut(self.answered);
            match self.sharing.answer((mesh, filter, has_tables), job.start, earlier, &mut rest[0])
            {
                Some(work) => *budget = budget.saturating_sub(work),
                None => self.advance(mesh, filter, job, budget),
            }
        }
        if self.job.is_none() {
            *budget = budget.saturating_sub(OVERHEAD);
            self.answered += 1;
        }
    }

    fn advance(&mut self, mesh: &NavMesh, filter: &dyn Filter, mut job: Job, budget: &mut usize) {
        if !self.is_live && self.search.begin_towards(mesh, job.start, job.goal, filter).is_err() {
            return;
        }
        let allowed =
            (job.work as usize).saturating_sub(self.search.work()).saturating_add(*budget);
        let is_over = self.search.advance(mesh, filter, allowed).unwrap_or(true);
        *budget = budget.saturating_sub(self.search.work().saturating_sub(job.work as usize));
        if !is_over {
            job.work = u32::try_from(self.search.work()).unwrap_or(u32::MAX);
            (self.job, self.is_live) = (Some(job), true);
            return;
        }
        let answer = &mut self.answers[self.answered];
        answer.goal = job.goal;
        answer.outcome = match self.search.path(mesh, filter, &mut answer.path) {
            Ok(PathStatus::Complete) => Some(Outcome::Complete),
            Ok(PathStatus::Unloaded) => Some(Outcome::Unloaded),
            Ok(PathStatus::Unreachable) => Some(Outcome::Unreachable),
            _ => None,
        };
        answer.mean_cost = mean_cost(mesh, filter, answer.path.polygons());
    }
}

fn mean_cost(mesh: &NavMesh, filter: &dyn Filter, polygons: &[PolygonId]) -> f32 {
    let samples = polygons.iter().step_by(polygons.len() / COST_SAMPLES + 1);
    let costs = samples.filter_map(|&id| Some(filter.cost(mesh.polygon(id)?)));
    let (sum, count) = costs.fold((0.0, 0.0), |(sum, count), cost| (sum + cost, count + 1.0));
    let mean: f32 = sum / count;
    if mean > 0.0 { mean.min(1e6) } else { 1.0 }
}
