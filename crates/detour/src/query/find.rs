//! Searches that finish in one call.

use glam::Vec3;

use super::task::Task;
use crate::mesh::Borrowed;
use crate::{Error, Filter, NavMesh, Path, PathStatus, Position, Query};

impl NavMesh {
    /// A path between the places [nearest](Self::nearest) to two points, by the default
    /// [filter](Self::filter).
    ///
    /// This allocates. For many searches, keep a [`Query`] and a [`Path`].
    pub fn find_path(&self, from: impl Into<Vec3>, to: impl Into<Vec3>) -> Path {
        let mut path = Path::new();
        Query::new().find_path_between(self, from, to, self.filter(), &mut path);
        path
    }
}

impl Query {
    /// Finds a cheap path, and writes it over `path`.
    ///
    /// The start's own polygon may be one that the filter refuses, so that an agent can walk out
    /// of it. If the goal cannot be reached, the path leads as close to it as can be.
    ///
    /// # Errors
    /// If an end's polygon is stale or its point is not finite. The path is then empty.
    #[doc(alias = "findPath")]
    pub fn find_path(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        to: Position,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus, Error> {
        path.clear();
        Ok(self.plan(mesh, Task::new(mesh, from, to)?, filter, path))
    }

    /// As [`find_path`](Self::find_path), between the places nearest to two points that the filter
    /// allows, within [`NavMesh::snap_reach`].
    ///
    /// On a streamed mesh, a goal over a column that is not loaded gives a path towards it, and the
    /// [remainder](Path::remainder) of the way.
    pub fn find_path_between(
        &mut self,
        mesh: &NavMesh,
        from: impl Into<Vec3>,
        to: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> PathStatus {
        path.clear();
        let target = to.into();
        let [start, goal] = [from.into(), target]
            .map(|point| mesh.nearest_within(point, mesh.snap_reach(), filter));
        let Some(start) = start else { return PathStatus::OffMesh };
        let task = match goal {
            Some(goal) => Task::between(start, goal),
            None if mesh.is_unloaded(target) => {
                Task::towards(mesh, start, target, &Borrowed(filter), &mut self.planner.flood)
            }
            None => return PathStatus::OffMesh,
        };
        self.plan(mesh, task, filter, path)
    }

    /// Whether a filter allows a way between two places. Separate islands say no at once;
    /// otherwise a search decides. For the default filter, [`NavMesh::can_reach`] needs none.
    ///
    /// # Errors
    /// If an end's polygon is stale or its point is not finite.
    pub fn can_reach(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        to: Position,
        filter: &(impl Filter + ?Sized),
    ) -> Result<bool, Error> {
        let mut task = Task::new(mesh, from, to)?;
        let (islands, start, goal) =
            (mesh.islands(), mesh.known(from.polygon), mesh.known(to.polygon));
        self.planner.flood.fill(islands, [start]);
        if start.is_open() && !self.planner.flood.contains(islands, goal) {
            return Ok(false);
        }
        self.planner.reset();
        self.planner.run(mesh, &mut task, filter, &mut { usize::MAX });
        Ok(self.planner.has_arrived() && task.status == PathStatus::Complete)
    }

    pub(super) fn plan(
        &mut self,
        mesh: &NavMesh,
        mut task: Task,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> PathStatus {
        self.planner.reset();
        self.planner.run(mesh, &mut task, filter, &mut { usize::MAX });
        self.planner.write(mesh, &task, filter, path);
        path.status
    }
}
