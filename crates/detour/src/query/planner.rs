//! The stages of a path search, as a machine that can stop after any step: the straight line, a brief
//! A* for a near goal, the tables, and A*. One-call and sliced searches both run it, and so agree.

use std::cell::RefCell;

use super::astar::AStar;
use super::coarse_search::CoarseSearch;
use super::goal_flood::GoalFlood;
use super::heuristic::{Guided, Heuristic};
use super::straight::StraightWalk;
use super::tables::{CostRatio, Guide, least_cost, may_refuse, own_tables};
use super::task::Task;
use crate::hierarchy::{Direction, Hierarchy, Potentials, Route, Router};
use crate::mesh::{Borrowed, Flood, clamp_cost};
use crate::path::Draft;
use crate::{Filter, NavMesh, Path, PathStatus, Polygon, Position, plan};

/// A* takes this many steps between looks at whether it can succeed, so that a short search after
/// an edit does not pay for finding the islands.
const STEPS_BETWEEN_CHECKS: usize = 64;
/// From this look on, each floods an eighth as many polygons from the goal.
const FIRST_FLOODING_CHECK: usize = 3;
/// After this many goals that were cut off, A* settles the matter alone.
const MOST_REDIRECTIONS: usize = 8;
/// With more links of a fixed cost, asking the tables is quicker than seeing whether one could help.
const MANY_PRICED_LINKS: usize = 64;
/// A goal within this many agent heights is near.
const NEAR: f32 = 16.0;
/// A* gets this many steps for a near goal, which take about as long as asking the tables. A filter
/// of the game's own type gets twice as many, since the tables take longer to guide it.
const STEPS_FOR_NEAR_GOAL: usize = 128;
/// On a mesh with fewer tiles the tables are shallow, and as quick as A* for a near goal.
const MANY_TILES: usize = 64;
/// A way that costs no more than this times the straight line is nearly straight.
const NEARLY_STRAIGHT: f32 = 1.15;
/// A way round what a filter adds to the tables' costs is taken to cost at most this much more.
const DEAREST_DETOUR: f32 = 2.0;
/// What asking the tables counts for, beside a step for each polygon of the answer.
const STEPS_OF_TABLES: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Fresh,
    Straight,
    /// A* before the tables, with the steps that are left for it.
    Near(usize),
    /// The tables have answered in one go, and this many steps are still to be counted for that.
    Counting(usize),
    /// Comparing the filter's costs with the mesh's, whose way is in the draft.
    Comparing,
    /// With the steps so far.
    AStar(usize),
    /// Looking for a way over ground that is not loaded.
    Coarse,
    Done(Answer),
}

/// What holds the corridor.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Straight,
    Draft,
    AStar,
    Coarse,
    Exhausted,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    stage: Stage,
    straight: StraightWalk,
    /// What the straight line costs, if it can be walked but another way might be cheaper.
    straight_cost: Option<f32>,
    router: Router,
    astar: AStar,
    heuristic: Heuristic,
    /// The tables that guide A*, if any do.
    guide: Option<Guide>,
    cost_ratio: CostRatio,
    potentials: Potentials,
    pub(super) flood: Flood,
    goal_flood: GoalFlood,
    redirections: usize,
    coarse: CoarseSearch,
    has_tried_coarse: bool,
    draft: Draft,
}

impl Planner {
    pub(super) fn reset(&mut self) {
        (self.stage, self.redirections, self.has_tried_coarse) = (Stage::Fresh, 0, false);
        self.goal_flood.clear();
    }

    /// Works while the budget lasts, and says whether the search is over. Every call since the
    /// last reset must be given the same mesh and task.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> bool {
        loop {
            let stage = self.stage;
            self.stage = match stage {
                Stage::Done(_) => return true,
                _ if *budget == 0 => return false,
                Stage::Fresh if self.begin_coarse(mesh, task, &Borrowed(filter)) => Stage::Coarse,
                Stage::Coarse => {
                    match self.coarse.run(mesh, task.target, &Borrowed(filter), budget) {
                        None => Stage::Coarse,
                        Some(true) => Stage::Done(Answer::Coarse),
                        Some(false) => Stage::Fresh,
                    }
                }
                Stage::Fresh => {
                    self.straight.begin(task.start.polygon);
                    Stage::Straight
                }
                Stage::Straight => {
                    match self.straight.run(mesh, [task.start, task.goal], filter, budget) {
                        None => Stage::Straight,
                        Some(is_clear) => {
                            self.after_straight(mesh, task, &Borrowed(filter), is_clear)
                        }
                    }
                }
                Stage::Near(steps) => self.run_near(mesh, task, filter, steps, budget),
                Stage::Counting(steps) => {
                    let counted = steps.min(*budget);
                    *budget -= counted;
                    if counted == steps {
                        Stage::Done(Answer::Draft)
                    } else {
                        Stage::Counting(steps - counted)
                    }
                }
                Stage::Comparing => match self.cost_ratio.run(mesh, filter, budget) {
                    true => self.after_comparing(mesh, task, &Borrowed(filter)),
                    false => Stage::Comparing,
                },
                Stage::AStar(steps) => self.run_astar(mesh, task, filter, steps, budget),
            };
        }
    }

    /// Begins the coarse search, the first time that the loaded ground proves not to be enough.
    #[inline]
    fn begin_coarse(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> bool {
        task.status == PathStatus::Unloaded
            && !std::mem::replace(&mut self.has_tried_coarse, true)
            && self.coarse.begin(mesh, task, filter).is_some()
    }

    fn after_straight(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &dyn Filter,
        is_clear: bool,
    ) -> Stage {
        self.straight_cost = None;
        if is_clear {
            let rate = clamp_cost(filter.cost(mesh.known(task.start.polygon)));
            let cost = rate * plan::distance(task.start.point, task.goal.point);
            let is_cheapest = match mesh.links.priced.len() {
                0 => rate <= least_cost(mesh, filter),
                MANY_PRICED_LINKS.. if mesh.has_tables() => false,
                _ => cost <= Heuristic::new(mesh, task.goal.point, filter).at(task.start.point),
            };
            if is_cheapest {
                return Stage::Done(Answer::Straight);
            }
            self.straight_cost = Some(cost);
        }
        if let Some(steps) = steps_before_tables(mesh, task, filter) {
            self.guide = None;
            self.begin_astar(mesh, task, filter);
            return Stage::Near(steps);
        }
        self.begin_search(mesh, task, filter)
    }

    fn run_near(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &(impl Filter + ?Sized),
        steps: usize,
        budget: &mut usize,
    ) -> Stage {
        let allowed = steps.min(*budget);
        let mut left = allowed;
        let outcome = self.astar.run(mesh, filter, &mut self.heuristic, &mut left);
        *budget -= allowed - left;
        match outcome {
            Some(true) => Stage::Done(Answer::AStar),
            None if allowed < steps => Stage::Near(steps - allowed),
            _ => self.begin_search(mesh, task, &Borrowed(filter)),
        }
    }

    fn begin_search(&mut self, mesh: &NavMesh, task: &mut Task, filter: &dyn Filter) -> Stage {
        let stage = self.ask_tables(mesh, task, filter);
        stage.unwrap_or_else(|| self.begin_guided_astar(mesh, task, filter))
    }

    fn begin_guided_astar(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> Stage {
        if let Some((tables, _)) = self.guide.and_then(|guide| guide.tables(mesh)) {
            self.potentials.begin(tables, mesh, &[task.goal], Direction::Backward);
        }
        let stage = self.begin_astar(mesh, task, filter);
        self.prefer_straight_line(mesh, task, filter);
        stage
    }

    /// Drops the guide if its way is nearly straight, since it makes each step three times as dear.
    fn prefer_straight_line(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) {
        if let Some(guide) = self.guide.filter(|_| mesh.links.priced.is_empty())
            && let Some((tables, _)) = guide.tables(mesh)
        {
            let (start, line) = (task.start, Heuristic::new(mesh, task.goal.point, filter));
            let cost = self.potentials.at(tables, mesh.known(start.polygon), start.point);
            if guide.scale * cost <= NEARLY_STRAIGHT * line.at(start.point) {
                (self.guide, self.heuristic) = (None, line.weighted());
            }
        }
    }

    /// The next stage, unless A* is needed.
    fn ask_tables(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &dyn Filter,
    ) -> Option<Stage> {
        self.guide = None;
        mesh.own_hierarchy()?;
        if let Some(tables) = own_tables(mesh, filter) {
            match self.route(&tables, mesh, task) {
                Route::Found(_) => {
                    return Some(Stage::Counting(STEPS_OF_TABLES + self.draft.len()));
                }
                Route::Unreachable => return self.redirect_by_tables(&tables, mesh, task, filter),
                Route::Unknown => {}
            }
        }
        // The cheapest way for a laxer filter is the cheapest for this one too, if it costs no more.
        let guide = Guide::choose(mesh, filter);
        let (tables, laxer) = guide.tables(mesh)?;
        let route = self.route(tables, mesh, task);
        match route {
            Route::Found(_) if self.draft.reprice(mesh, [laxer, filter], guide.scale) => {
                return Some(Stage::Counting(STEPS_OF_TABLES + self.draft.len()));
            }
            Route::Unreachable => return self.redirect_by_islands(mesh, task, filter),
            _ if !mesh.known(task.goal.polygon).passes(filter) => {
                return self.redirect_by_islands(mesh, task, filter);
            }
            _ => {}
        }
        self.guide = Some(guide);
        let may_compare =
            guide.is_by_length && route != Route::Unknown && filter.library_filter().is_none();
        may_compare
            .then(|| self.begin_comparing(mesh, task, filter, guide.scale * self.router.cost))?
    }

    /// Begins to find out whether the mesh's own tables bound a filter's cost more closely than
    /// plain lengths do, which give `least`.
    fn begin_comparing(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &dyn Filter,
        least: f32,
    ) -> Option<Stage> {
        let tables = mesh.own_hierarchy().filter(|tables| tables.is_usable())?;
        // With a shortcut, ground at any distance could matter.
        let is_local = !Heuristic::new(mesh, task.goal.point, filter).has_shortcuts();
        (is_local && matches!(self.route(tables, mesh, task), Route::Found(_))).then_some(())?;
        let ([low, high], floor) = (self.draft.cost_ratios(mesh, filter), least / self.router.cost);
        let length = self.router.cost * high.min(DEAREST_DETOUR * low) / least_cost(mesh, filter);
        (low >= floor && length.is_finite()).then(|| {
            self.cost_ratio.begin(mesh, [task.start.point, task.goal.point], length, [floor, low]);
            Stage::Comparing
        })
    }

    fn after_comparing(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> Stage {
        if let Some(scale) = self.cost_ratio.result() {
            if self.draft.reprice(mesh, [mesh.filter(), filter], scale) {
                return Stage::Counting(STEPS_OF_TABLES + self.draft.len());
            }
            self.guide = Some(Guide { is_by_length: false, scale });
        }
        self.begin_guided_astar(mesh, task, filter)
    }

    fn route(&mut self, tables: &Hierarchy, mesh: &NavMesh, task: &Task) -> Route {
        self.router.set_goals(tables, mesh, &[task.goal]);
        self.router.route(tables, mesh, task.start, &mut self.draft)
    }

    fn redirect_by_islands(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &dyn Filter,
    ) -> Option<Stage> {
        let is_first = task.status == PathStatus::Complete;
        (is_first && task.redirect(mesh, filter, &mut self.flood)).then_some(Stage::Fresh)
    }

    /// Aims at the closest place that the filter's own tables can reach.
    fn redirect_by_tables(
        &mut self,
        tables: &Hierarchy,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &dyn Filter,
    ) -> Option<Stage> {
        // The tables cannot tell whether ground that is not loaded might lead round.
        if mesh.is_streamed() || !may_refuse(mesh, filter) || self.redirections > 0 {
            return self.redirect_by_islands(mesh, task, filter);
        }
        self.potentials.begin(tables, mesh, &[task.start], Direction::Forward);
        let potentials = RefCell::new(&mut self.potentials);
        let is_reached = |polygon: Polygon<'_>| {
            potentials.borrow_mut().at(tables, polygon, task.start.point).is_finite()
        };
        let mut nearer = Task { status: PathStatus::Unreachable, ..*task };
        self.flood.fill(mesh.islands(), [mesh.known(task.start.polygon)]);
        nearer.aim_near_target(mesh, filter, &self.flood, is_reached);
        (*task, self.redirections) = (nearer, 1);
        Some(Stage::Fresh)
    }

    fn begin_astar(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> Stage {
        if self.guide.is_none() {
            self.heuristic = Heuristic::new(mesh, task.goal.point, filter);
        }
        self.astar.begin(
            task.start,
            clamp_cost(filter.cost(mesh.known(task.start.polygon))),
            task.goal,
        );
        Stage::AStar(0)
    }

    fn run_astar(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &(impl Filter + ?Sized),
        steps: usize,
        budget: &mut usize,
    ) -> Stage {
        let allowed = (STEPS_BETWEEN_CHECKS - steps % STEPS_BETWEEN_CHECKS).min(*budget);
        let mut left = allowed;
        let outcome = match self.guide.and_then(|guide| Some((guide.tables(mesh)?.0, guide.scale)))
        {
            Some((tables, scale)) => {
                let mut guided = Guided { tables, potentials: &mut self.potentials, scale };
                self.astar.run(mesh, filter, &mut guided, &mut left)
            }
            None => self.astar.run(mesh, filter, &mut self.heuristic, &mut left),
        };
        *budget -= allowed - left;
        let (steps, filter) = (steps + allowed - left, &Borrowed(filter));
        match outcome {
            Some(true) => Stage::Done(Answer::AStar),
            Some(false) if task.status == PathStatus::Complete => {
                let may_go_round = self.may_go_round(mesh, task, filter);
                task.status =
                    if may_go_round { PathStatus::Unloaded } else { PathStatus::Unreachable };
                if self.begin_coarse(mesh, task, filter) {
                    Stage::Coarse
                } else {
                    Stage::Done(Answer::Exhausted)
                }
            }
            Some(false) => Stage::Done(Answer::Exhausted),
            None if steps % STEPS_BETWEEN_CHECKS != 0 => Stage::AStar(steps),
            None => self
                .check(mesh, task, filter, steps / STEPS_BETWEEN_CHECKS)
                .unwrap_or(Stage::AStar(steps)),
        }
    }

    /// Looks at whether A* can succeed, and aims elsewhere if it cannot.
    fn check(
        &mut self,
        mesh: &NavMesh,
        task: &mut Task,
        filter: &dyn Filter,
        number: usize,
    ) -> Option<Stage> {
        let start = mesh.known(task.start.polygon);
        if number == 1 && self.guide.is_none() {
            return self.redirect_by_islands(mesh, task, filter);
        }
        let ends = [task.start.polygon, task.goal.polygon];
        let is_cut_off = number >= FIRST_FLOODING_CHECK
            && self.redirections < MOST_REDIRECTIONS
            && start.is_open()
            && may_refuse(mesh, filter)
            && self.goal_flood.is_cut_off(mesh, filter, ends, STEPS_BETWEEN_CHECKS / 8);
        is_cut_off.then(|| {
            self.flood.fill(mesh.islands(), [start]);
            if task.status == PathStatus::Complete {
                let may_go_round = mesh.is_streamed()
                    && self.goal_flood.leads_out
                    && self.flood.leads_out(mesh.islands());
                task.status =
                    if may_go_round { PathStatus::Unloaded } else { PathStatus::Unreachable };
            }
            let goal_flood = RefCell::new(&mut self.goal_flood);
            task.aim_near_target(mesh, filter, &self.flood, |polygon| {
                !goal_flood.borrow_mut().has_seen(polygon)
            });
            self.redirections += 1;
            Stage::Fresh
        })
    }

    /// Whether the search is over and has arrived at the task's goal.
    pub(super) fn has_arrived(&self) -> bool {
        matches!(self.stage, Stage::Done(answer) if answer != Answer::Exhausted)
    }

    /// Writes the path, or the best part of one so far.
    pub(super) fn write(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) {
        self.write_points(mesh, task, &Borrowed(filter), path);
        path.status = if matches!(self.stage, Stage::Done(_)) {
            task.status
        } else {
            PathStatus::BudgetSpent
        };
    }

    fn write_points(&mut self, mesh: &NavMesh, task: &Task, filter: &dyn Filter, path: &mut Path) {
        path.clear();
        let end = match self.stage {
            Stage::Done(Answer::Coarse) => {
                return self.coarse.write(mesh, task, filter, &mut self.draft, path);
            }
            Stage::Fresh | Stage::Coarse | Stage::Comparing => {
                path.polygons.push(task.start.polygon);
                return path.pull_string(task.start.point, task.start.point);
            }
            Stage::Straight => {
                let end = mesh.known(self.straight.write(path)).closest_point(task.target);
                return path.pull_string(task.start.point, end.point);
            }
            Stage::Done(Answer::Straight) => return self.write_straight(task, path),
            Stage::Counting(_) | Stage::Done(Answer::Draft) => task.goal,
            Stage::Done(Answer::AStar) => {
                self.astar.trace(mesh, self.astar.arrival(), &mut self.draft);
                task.goal
            }
            Stage::Near(_) | Stage::AStar(_) | Stage::Done(Answer::Exhausted) => {
                let (node, end) = self.astar.nearest(mesh, task.start, task.target);
                self.astar.trace(mesh, node, &mut self.draft);
                end
            }
        };
        self.draft.finish(mesh, filter, [task.start.point, end.point], path);
        if let Some(straight_cost) = self.straight_cost.filter(|_| self.has_arrived())
            && (path.points().len() == 2
                || path.cost(mesh, filter).is_ok_and(|cost| cost >= straight_cost))
        {
            path.clear();
            self.write_straight(task, path);
        }
    }

    fn write_straight(&self, task: &Task, path: &mut Path) {
        self.straight.write(path);
        path.begin_string(task.start.point);
        path.end_string(task.goal.point);
    }

    /// Whether a search that has run out of ground came up against tiles that are not loaded. The
    /// islands cannot tell, since they know nothing of the filter.
    #[cold]
    fn may_go_round(&self, mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> bool {
        let goal = mesh.known(task.goal.polygon);
        mesh.is_streamed()
            && goal.passes(filter)
            && mesh.islands().may_lead_in(goal)
            && self.astar.entered().any(|id| mesh.leads_out(mesh.known(id), filter))
    }
}

/// The steps that A* gets first, if the goal is near. Where an end is on dear ground, tables that
/// know the filter's costs are asked at once, since they choose better between those.
fn steps_before_tables(mesh: &NavMesh, task: &Task, filter: &dyn Filter) -> Option<usize> {
    let is_near = mesh.has_tables()
        && plan::distance(task.start.point, task.goal.point) <= NEAR * mesh.settings().agent_height
        && mesh.tile_count() >= MANY_TILES
        && mesh.links.priced.len() < MANY_PRICED_LINKS;
    let is_cheapest =
        |end: &Position| filter.cost(mesh.known(end.polygon)) <= least_cost(mesh, filter);
    is_near.then_some(())?;
    match filter.library_filter() {
        None => Some(2 * STEPS_FOR_NEAR_GOAL),
        Some(_) => [task.start, task.goal].iter().all(is_cheapest).then_some(STEPS_FOR_NEAR_GOAL),
    }
}
