//! The stages of a path search, as a machine that can stop after any step: the straight line,
//! a look at the islands, and A*. One-call and sliced searches both run it, and so agree.

use glam::Vec3;

use super::astar::{AStar, Nearest};
use super::heuristic::Heuristic;
use super::straight::StraightWalk;
use super::tables::Guided;
use crate::mesh::Flood;
use crate::mesh::check_point;
use crate::{Error, Filter, NavMesh, Path, PathStatus, Position, plan};

/// A search takes this many steps before it asks the islands whether it can succeed, so that a
/// short one after an edit does not pay for finding them.
const STEPS_BEFORE_ISLANDS: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Stage {
    #[default]
    Fresh,
    Straight,
    /// With the steps left before the islands are asked, unless they have been.
    Portals(Option<usize>),
    Done(Route),
}

/// Which stage holds the corridor.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Route {
    Straight,
    Portals,
    Exhausted,
}

/// What is being searched for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub(super) start: Position,
    /// The goal, or the closest place to it if the islands rule it out.
    pub(super) goal: Position,
    /// The goal as it was given.
    pub(super) target: Vec3,
    /// What arriving at `goal` means.
    pub(super) status: PathStatus,
}

impl Task {
    /// Checks the ends, and moves any that is outside its polygon into it.
    #[inline]
    pub(super) fn new(mesh: &NavMesh, start: Position, goal: Position) -> Result<Self, Error> {
        let (start, goal) = (clamp_to_polygon(mesh, start)?, clamp_to_polygon(mesh, goal)?);
        Ok(Self { start, goal, target: goal.point, status: PathStatus::Complete })
    }

    /// Aims at the closest reachable place if the islands rule the goal out, and says whether so.
    pub(super) fn redirect(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        flood: &mut Flood,
    ) -> bool {
        let (islands, start, goal) =
            (mesh.islands(), mesh.known(self.start.polygon), mesh.known(self.goal.polygon));
        let is_allowed = goal.passes(filter) || goal.id() == start.id();
        if is_allowed && islands.are_joined(start, goal) || !start.is_open() {
            return false;
        }
        flood.fill(islands, [start]);
        if is_allowed && flood.contains(islands, goal) {
            return false;
        }
        let may_go_round = mesh.is_streamed()
            && is_allowed
            && flood.leads_out(islands)
            && islands.may_lead_in(goal);
        self.status = if may_go_round { PathStatus::Unloaded } else { PathStatus::Unreachable };
        self.aim_near_target(mesh, filter, flood);
        true
    }

    /// Aims at the closest place to the target within a flood.
    pub(super) fn aim_near_target(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        flood: &Flood,
    ) {
        let islands = mesh.islands();
        let closest = mesh.nearest_in_space(
            self.target,
            Vec3::INFINITY,
            |slot| flood.enters(islands, slot),
            |polygon| {
                flood.contains(islands, polygon)
                    && (filter.allows(polygon) || polygon.id() == self.start.polygon)
            },
        );
        self.goal = closest.unwrap_or(self.start);
    }
}

#[inline]
fn clamp_to_polygon(mesh: &NavMesh, position: Position) -> Result<Position, Error> {
    let polygon = mesh.require(position.polygon)?;
    check_point(position.point)?;
    if polygon.contains(position.point) {
        return Ok(position);
    }
    let clamped = polygon.shape().closest_on_outline(position.point);
    let is_inside = plan::distance(clamped, position.point) <= 2.0 * plan::rounding(clamped);
    Ok(if is_inside { position } else { polygon.closest_point(clamped) })
}

#[derive(Clone, Debug, Default)]
pub(super) struct Planner {
    stage: Stage,
    straight: StraightWalk,
    portals: AStar,
    guided: Guided,
    /// Whether `guided` is at work in place of `portals`.
    is_guided: bool,
    pub(super) flood: Flood,
    heuristic: Heuristic,
}

impl Planner {
    pub(super) fn reset(&mut self) {
        self.stage = Stage::Fresh;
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
            self.stage = match self.stage {
                Stage::Done(_) => return true,
                _ if *budget == 0 => return false,
                Stage::Fresh => self.begin(mesh, task, filter),
                Stage::Straight => {
                    match self.straight.run(mesh, [task.start, task.goal], filter, budget) {
                        None => Stage::Straight,
                        Some(true) => Stage::Done(Route::Straight),
                        Some(false) => self.begin_search(mesh, task, filter),
                    }
                }
                Stage::Portals(Some(0)) if task.redirect(mesh, filter, &mut self.flood) => {
                    Stage::Fresh
                }
                Stage::Portals(Some(0)) => Stage::Portals(None),
                Stage::Portals(steps) => self.run_portals(mesh, task, filter, steps, budget),
            };
        }
    }

    fn begin(&mut self, mesh: &NavMesh, task: &Task, filter: &(impl Filter + ?Sized)) -> Stage {
        self.heuristic = Heuristic::new(mesh, task.goal.point, filter);
        let line = self.heuristic.least_cost * plan::distance(task.start.point, task.goal.point);
        if self.heuristic.by_shortcut(task.start.point) < line {
            return self.begin_search(mesh, task, filter);
        }
        self.straight.begin(task.start.polygon);
        Stage::Straight
    }

    fn begin_search(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &(impl Filter + ?Sized),
    ) -> Stage {
        self.is_guided =
            self.guided.begin(mesh, [task.start, task.goal], filter, &self.heuristic).is_some();
        if !self.is_guided {
            self.portals.begin(task.start, task.goal, self.heuristic);
        }
        Stage::Portals((task.status == PathStatus::Complete).then_some(STEPS_BEFORE_ISLANDS))
    }

    fn run_portals(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &(impl Filter + ?Sized),
        steps: Option<usize>,
        budget: &mut usize,
    ) -> Stage {
        let allowed = steps.map_or(*budget, |steps| steps.min(*budget));
        let mut left = allowed;
        let outcome = if self.is_guided {
            self.guided.run(mesh, filter, &mut left)
        } else {
            self.portals.run(mesh, filter, &mut left)
        };
        *budget -= allowed - left;
        match outcome {
            None => Stage::Portals(steps.map(|steps| steps - allowed)),
            Some(true) => Stage::Done(Route::Portals),
            Some(false) if steps.is_some() => Stage::Portals(Some(0)),
            // The closest place may be in a dead end, which only the plain search enters.
            Some(false) if self.is_guided => {
                self.is_guided = false;
                self.portals.begin(task.start, task.goal, self.heuristic);
                Stage::Portals(None)
            }
            Some(false) => Stage::Done(Route::Exhausted),
        }
    }

    /// Whether the search is over and has arrived at the task's goal.
    pub(super) fn has_arrived(&self) -> bool {
        matches!(self.stage, Stage::Done(route) if route != Route::Exhausted)
    }

    /// Writes the path, or the best part of one so far.
    pub(super) fn write(
        &mut self,
        mesh: &NavMesh,
        task: &Task,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) {
        path.clear();
        match self.stage {
            Stage::Fresh => {
                path.polygons.push(task.start.polygon);
                path.pull_string(task.start.point, task.start.point);
            }
            Stage::Done(Route::Straight) => {
                self.straight.write(path);
                path.begin_string(task.start.point);
                path.end_string(task.goal.point);
            }
            Stage::Straight => {
                let end = mesh.known(self.straight.write(path)).closest_point(task.target);
                path.pull_string(task.start.point, end.point);
            }
            Stage::Portals(_) | Stage::Done(_) => {
                let (node, end) = self.last_node(mesh, task);
                if self.is_guided {
                    self.guided.trace(mesh, filter, node, [task.start, end], path);
                } else {
                    self.portals.trace(mesh, node, path);
                    path.pull_string(task.start.point, end.point);
                }
            }
        }
        path.status = match (self.stage, task.status) {
            (Stage::Done(Route::Exhausted), PathStatus::Complete)
                if self.may_go_round(mesh, task, filter) =>
            {
                PathStatus::Unloaded
            }
            (Stage::Done(Route::Exhausted), PathStatus::Complete) => PathStatus::Unreachable,
            (Stage::Done(_), status) => status,
            _ => PathStatus::BudgetSpent,
        };
    }

    /// Whether a search that has run out of ground came up against tiles that are not loaded. The
    /// islands cannot tell, since they know nothing of the filter.
    #[cold]
    fn may_go_round(&self, mesh: &NavMesh, task: &Task, filter: &(impl Filter + ?Sized)) -> bool {
        let goal = mesh.known(task.goal.polygon);
        mesh.is_streamed()
            && goal.passes(filter)
            && mesh.islands().may_lead_in(goal)
            && self.portals.entered().any(|id| mesh.leads_out(mesh.known(id), filter))
    }

    /// The node at which the path ends, and the place in its polygon.
    fn last_node(&self, mesh: &NavMesh, task: &Task) -> (u32, Position) {
        if self.has_arrived() {
            return (
                if self.is_guided { self.guided.arrival() } else { self.portals.arrival() },
                task.goal,
            );
        }
        let mut nearest = Nearest::new(task.start, task.target);
        match self.is_guided {
            true => self.guided.offer_nodes(mesh, &mut nearest),
            false => self.portals.offer_nodes(mesh, &mut nearest),
        }
        nearest.best
    }
}
