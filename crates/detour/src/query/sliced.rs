//! A path search spread over several frames.
//!
//! It works on a snapshot of the mesh, so edits elsewhere cannot starve it by making it start
//! again. Only if the finished path has been broken meanwhile does it search the new mesh.

use super::planner::Planner;
use super::task::Task;
use crate::mesh::{Borrowed, check_point};
use crate::{Error, Filter, NavMesh, Path, PathStatus, Position, Revision, Vec3};

/// A path search that advances by a budget of steps, and gives the same path as
/// [`Query::find_path`](crate::Query::find_path). A step handles about one polygon.
///
/// It borrows nothing and survives edits to the mesh. Reuse it: once warm, it allocates nothing.
///
/// ```
/// # use detour::{Error, NavMesh, Path, Position, Search};
/// # fn plan(mesh: &NavMesh, from: Position, to: Position) -> Result<(), Error> {
/// let (mut search, mut path) = (Search::new(), Path::new());
/// search.begin(mesh, from, to)?;
/// while !search.advance(mesh, mesh.filter(), 100)? {
///     // The rest of the frame.
/// }
/// search.path(mesh, mesh.filter(), &mut path)?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "sliced search")]
pub struct Search {
    planner: Planner,
    /// The start and the goal.
    ends: Option<[Position; 2]>,
    /// The point that it was sent towards, if it was given no goal.
    target: Option<Vec3>,
    /// The snapshot and the task, until the search is over.
    running: Option<(NavMesh, Task)>,
    /// The revision of the snapshot.
    revision: Option<Revision>,
    finished: Path,
    work: usize,
    /// A verdict of "no way" from an old snapshot is checked once, since edits may never stop.
    has_restarted: bool,
}

impl Search {
    /// One that has not begun.
    pub fn new() -> Self {
        Self::default()
    }

    /// Begins a search, dropping any earlier one.
    ///
    /// # Errors
    /// If an end's polygon is stale or its point is not finite.
    #[doc(alias = "initSlicedFindPath")]
    pub fn begin(&mut self, mesh: &NavMesh, from: Position, to: Position) -> Result<(), Error> {
        self.cancel();
        self.running = Some((mesh.clone(), Task::new(mesh, from, to)?));
        (self.ends, self.revision) = (Some([from, to]), Some(mesh.revision()));
        Ok(())
    }

    /// Begins a search towards a point that may be anywhere: in a building, off the mesh, or on
    /// ground that is not loaded. If the filter allows no ground within [`NavMesh::snap_reach`] of it,
    /// the path leads as near as it can, and is [`Unreachable`](PathStatus::Unreachable) or
    /// [`Unloaded`](PathStatus::Unloaded).
    ///
    /// # Errors
    /// If the start's polygon is stale or a point is not finite.
    pub fn begin_towards(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        to: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<(), Error> {
        let target = to.into();
        self.cancel();
        check_point(target)?;
        let goal = mesh.nearest_within(target, mesh.snap_reach(), filter);
        self.begin(mesh, from, goal.unwrap_or(from))?;
        self.target = Some(target);
        if let (None, Some((_, task))) = (goal, &mut self.running) {
            *task =
                Task::towards(mesh, task.start, target, &Borrowed(filter), &mut self.planner.flood);
        }
        Ok(())
    }

    /// Drops the search, and with it the snapshot of the mesh that an unfinished one holds.
    pub fn cancel(&mut self) {
        self.planner.reset();
        self.finished.clear();
        self.target = None;
        (self.ends, self.running, self.work, self.has_restarted) = (None, None, 0, false);
    }

    /// Takes up to `budget` steps, and says whether the search is over. Pass the same filter each
    /// time, and the mesh as it is now. An end whose tile has been replaced moves to the new one.
    /// A search that is over begins again if edits have since broken its path.
    ///
    /// # Errors
    /// If the ground under an end has gone. The search is then cancelled.
    #[doc(alias = "updateSlicedFindPath")]
    pub fn advance(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        budget: usize,
    ) -> Result<bool, Error> {
        if self.running.is_none() && self.is_broken(&self.finished, mesh, filter) {
            self.restart(mesh, filter).inspect_err(|_| self.cancel())?;
        }
        let mut left = budget;
        while let Some((snapshot, task)) = &mut self.running {
            let before = left;
            let is_over = self.planner.run(snapshot, task, filter, &mut left);
            self.work += before - left;
            if !is_over {
                return Ok(false);
            }
            self.planner.write(snapshot, task, filter, &mut self.finished);
            self.running = None;
            let is_final = self.finished.is_complete() || self.has_restarted;
            if self.revision != Some(mesh.revision())
                && !(is_final && self.finished.is_valid(mesh, filter))
            {
                self.restart(mesh, filter).inspect_err(|_| self.cancel())?;
            }
        }
        Ok(true)
    }

    fn is_broken(&self, path: &Path, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> bool {
        self.revision != Some(mesh.revision()) && !path.is_valid(mesh, filter)
    }

    fn restart(&mut self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<(), Error> {
        let Some(ends) = self.ends else { return Ok(()) };
        let [from, to] = ends.map(|end| match mesh.polygon(end.polygon) {
            Some(_) => end,
            None => mesh.nearest_within(end.point, mesh.snap_reach(), filter).unwrap_or(end),
        });
        let work = self.work;
        match self.target {
            Some(target) => self.begin_towards(mesh, from, target, filter)?,
            None => self.begin(mesh, from, to)?,
        }
        (self.work, self.has_restarted) = (work, true);
        Ok(())
    }

    /// The steps taken since the search began.
    pub fn work(&self) -> usize {
        self.work
    }

    /// Writes the answer over `path`. Until the search is over, that is the way to the closest
    /// place seen so far, with the status [`PathStatus::BudgetSpent`]. If edits have broken the
    /// way, it is only the start, with the same status: [`advance`](Self::advance) goes on.
    ///
    /// # Errors
    /// If edits have broken the way and the start's polygon is stale.
    #[doc(alias = "finalizeSlicedFindPath")]
    pub fn path(
        &mut self,
        mesh: &NavMesh,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus, Error> {
        match &self.running {
            Some((snapshot, task)) => self.planner.write(snapshot, task, filter, path),
            None => path.copy_from(&self.finished),
        }
        if let Some([start, _]) = self.ends
            && self.is_broken(path, mesh, filter)
        {
            path.pull_through(mesh, &[start.polygon], start, start)?;
            path.status = PathStatus::BudgetSpent;
        }
        Ok(path.status)
    }
}
