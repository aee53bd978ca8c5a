//! Finds paths for the agents that ask, in order, within a budget of work.
//!
//! The queue is dealt out to a fixed number of workers, each with a search of its own and an equal part of the budget.
//! Workers run on any threads to the same effect, and a long search holds up only its own. A search that outlasts a step
//! is remembered as its question and the work done, from which it can be brought to the same point again.

use detour::{AreaFilter, Filter, Link, Path, Polygon, PolygonId, Position, Search, Vec3};

use crate::agent::Request;
use crate::ids::IdTable;
use crate::step::StepInputs;
use crate::{Agent, AgentId, CrowdSettings, threads};

/// What snapping the goal and writing the path count for, in steps of a search.
const OVERHEAD: usize = 30;
/// What penalised ground costs, as a multiple of its usual cost.
const PENALTY_FACTOR: f32 = 200.0;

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
pub(crate) struct Answer {
    place: usize,
    pub goal: Vec3,
    path: Path,
    is_found: bool,
}

impl Answer {
    /// The path, whole or partial. There is none if there is no ground near the goal.
    pub(crate) fn path(&self) -> Option<&Path> {
        self.is_found.then_some(&self.path)
    }
}

#[derive(Clone, Debug, Default)]
struct Worker {
    job: Option<Job>,
    search: Search,
    /// Whether `search` holds the job's progress.
    is_live: bool,
    /// Only the first `answered` are of this step. The rest are kept for their memory.
    answers: Vec<Answer>,
    answered: usize,
    /// How many of the requests dealt to it in this step it has taken.
    taken: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Planner {
    queue: Vec<AgentId>,
    /// How many in the queue were there at the last step.
    waited: usize,
    workers: Vec<Worker>,
    pub paths_found: u64,
}

impl Planner {
    pub(crate) fn restore(
        [older, newer]: [Vec<AgentId>; 2],
        jobs: impl Iterator<Item = Option<Job>>,
    ) -> Self {
        Self {
            waited: older.len(),
            queue: [older, newer].concat(),
            workers: jobs.map(|job| Worker { job, ..Worker::default() }).collect(),
            paths_found: 0,
        }
    }

    /// Those who have waited, and those who have asked since the last step.
    pub(crate) fn queue(&self) -> [Vec<AgentId>; 2] {
        [self.queue[..self.waited].to_vec(), self.queue[self.waited..].to_vec()]
    }

    pub(crate) fn jobs(&self) -> impl Iterator<Item = Option<Job>> {
        self.workers.iter().map(|worker| worker.job)
    }

    pub(crate) fn prepare(&mut self, settings: &CrowdSettings, agents: usize) {
        self.workers.resize_with(settings.searches.into(), Worker::default);
        self.queue.reserve(agents.saturating_sub(self.queue.len()));
    }

    pub(crate) fn enqueue(&mut self, agent: &mut Agent) {
        if agent.course.request == Request::None {
            agent.course.request = Request::Queued;
            self.queue.push(agent.id);
        }
    }

    /// Makes unfinished searches redo their work, as those of a restored crowd must, after a change of mesh or filter.
    pub(crate) fn forget_progress(&mut self) {
        self.workers.iter_mut().for_each(|worker| worker.is_live = false);
    }

    pub(crate) fn answer(&self, worker: u8, index: u32) -> &Answer {
        &self.workers[usize::from(worker)].answers[index as usize]
    }

    /// Spends the budget, and marks the agents that it has answered.
    pub(crate) fn run(
        &mut self,
        world: StepInputs<'_>,
        agents: &mut [Agent],
        id_table: &IdTable,
        budget: u32,
    ) {
        let Self { queue, waited, workers, paths_found } = self;
        // Those who asked since the last step are equals. Taking them by place keeps the tiles in the cache.
        queue[*waited..].sort_unstable_by_key(|&id| (id_table.place(id), id));
        // Workers that are free are dealt to first.
        let mut free = 0;
        for index in 0..workers.len() {
            if workers[index].job.is_none() {
                workers.swap(free, index);
                free += 1;
            }
        }
        let (count, resumed) = (workers.len(), workers.len() - free);
        let busy = count.min(queue.len() + resumed);
        if busy == 0 {
            return;
        }
        let inputs = PlanInputs { world, agents, id_table };
        threads::for_each(
            workers,
            busy > 1 && queue.len() + 8 * resumed >= 8,
            |(number, worker)| {
                worker.run(
                    inputs,
                    queue.iter().copied().skip(number).step_by(count),
                    (budget as usize).div_ceil(busy),
                );
            },
        );

        let mut place = 0;
        queue.retain(|_| {
            place += 1;
            (place - 1) / count >= workers[(place - 1) % count].taken
        });
        *waited = queue.len();
        for (worker, answers) in
            (0..).zip(workers.iter().map(|worker| &worker.answers[..worker.answered]))
        {
            *paths_found = paths_found.wrapping_add(answers.len() as u64);
            for (index, answer) in (0..).zip(answers) {
                agents[answer.place].course.request = Request::Answered { lane: worker, index };
            }
        }
    }
}

/// What the workers read.
#[derive(Clone, Copy)]
struct PlanInputs<'a> {
    world: StepInputs<'a>,
    agents: &'a [Agent],
    id_table: &'a IdTable,
}

impl Worker {
    fn run(
        &mut self,
        inputs: PlanInputs<'_>,
        mut requests: impl Iterator<Item = AgentId>,
        mut budget: usize,
    ) {
        (self.answered, self.taken) = (0, 0);
        while budget > 0 {
            let Some(id) = self
                .job
                .map(|job| job.agent)
                .or_else(|| requests.next().inspect(|_| self.taken += 1))
            else {
                break;
            };
            match inputs.id_table.place(id) {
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
        let (mesh, filter) = inputs.world.of(agent);
        if self.answered == self.answers.len() {
            self.answers.push(Answer::default());
        }
        let resumed = self.job.take().filter(|job| mesh.polygon(job.start.polygon).is_some());
        let fresh = || {
            let start = agent.route.position_at(agent.point).filter(|_| agent.has_goal())?;
            Some(Job { agent: agent.id, start, goal: agent.course.goal, work: 0 })
        };
        let answer = &mut self.answers[self.answered];
        (answer.place, answer.goal, answer.is_found) = (place, agent.course.goal, false);

        if let Some(mut job) = resumed.or_else(fresh) {
            let penalised =
                if agent.patience.is_shunning() { &agent.patience.shunned[..] } else { &[] };
            let filter = PenalisingFilter { filter, penalised };
            let is_live = self.is_live && resumed.is_some();
            let mut begin = || {
                self.search
                    .begin(
                        mesh,
                        job.start,
                        mesh.nearest_within(job.goal, mesh.snap_reach(), &filter)?,
                    )
                    .ok()
            };
            if is_live || begin().is_some() {
                let allowed =
                    (job.work as usize).saturating_sub(self.search.work()).saturating_add(*budget);
                let is_over = self.search.advance(mesh, &filter, allowed).unwrap_or(true);
                *budget =
                    budget.saturating_sub(self.search.work().saturating_sub(job.work as usize));
                if !is_over {
                    job.work = u32::try_from(self.search.work()).unwrap_or(u32::MAX);
                    (self.job, self.is_live) = (Some(job), true);
                    return;
                }
                answer.is_found = self.search.path(mesh, &filter, &mut answer.path).is_ok();
            }
            answer.goal = job.goal;
        }
        *budget = budget.saturating_sub(OVERHEAD);
        self.answered += 1;
    }
}

/// An agent's filter, with the ground where it was held up made very costly.
struct PenalisingFilter<'a> {
    filter: &'a AreaFilter,
    penalised: &'a [Option<PolygonId>],
}

impl Filter for PenalisingFilter<'_> {
    #[inline]
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.filter.allows(polygon)
    }

    #[inline]
    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        let is_penalised =
            !self.penalised.is_empty() && self.penalised.contains(&Some(polygon.id()));
        self.filter.cost(polygon) * if is_penalised { PENALTY_FACTOR } else { 1.0 }
    }

    fn least_cost(&self) -> f32 {
        self.filter.least_cost()
    }

    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.filter.link_cost(link, length)
    }

    fn fixed_cost(&self, area: u8, flags: u32) -> Option<f32> {
        self.filter.fixed_cost(area, flags).filter(|_| self.penalised.is_empty())
    }
}
