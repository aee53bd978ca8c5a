//! Many searches to the same goals, which share the goals' half of the work.

use super::tables::own_tables;
use super::task::Task;
use crate::hierarchy::{Direction, Hierarchy, Potentials, Route, Router};
use crate::mesh::{Borrowed, start_of};
use crate::path::Draft;
use crate::{Error, Filter, NavMesh, Path, PathStatus, Position, Query, Revision};

/// From any position, the cost to the nearest of some goals, and the way there.
///
/// It works out only the parts that it is asked about, and its answers never depend on what was
/// asked before. It follows edits of the mesh, and moves a goal whose tile is replaced to the new
/// one. Pass every call the same filter, whose answers must stay the same until the goals are set
/// again.
///
/// It uses the mesh's [tables](NavMesh::build_tables), or a [`PreparedFilter`](crate::PreparedFilter)'s.
/// For any other filter, or a mesh without tables, it builds its own each time that goals are set.
///
/// ```
/// # let mut builder = detour::MeshBuilder::new(Default::default());
/// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
/// # builder.add_face(&corners, 0, 1);
/// # let mut mesh = builder.build()?;
/// mesh.build_tables();
/// let [guard, west, east] = [3.0, 1.0, 8.0].map(|x| mesh.nearest([x, 0.0, 4.0]).unwrap());
/// let (mut exits, mut path) = (detour::CostField::new(), detour::Path::new());
/// exits.set_goals(&mesh, &[east, west])?;
/// assert_eq!(exits.find_path(&mesh, guard, mesh.filter(), &mut path)?, Some(1));
/// assert_eq!(exits.cost_from(&mesh, guard, mesh.filter())?, Some(2.0));
/// # Ok::<(), detour::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[doc(alias = "flow field", alias = "Dijkstra map", alias = "distance field")]
pub struct CostField {
    given: Vec<Position>,
    /// Those that are on the mesh as it is now, with their places among the given.
    goals: Vec<Position>,
    places: Vec<usize>,
    /// The revision that the rest is for, and whether the mesh had tables that were up to date.
    state: Option<(Revision, bool)>,
    /// Whether `tables` can answer.
    is_usable: bool,
    tables: Hierarchy,
    /// Whether those were built here, for the filter since the goals were set.
    has_own_tables: bool,
    router: Router,
    potentials: Potentials,
    draft: Draft,
    /// For what the tables cannot answer.
    query: Query,
    path: Path,
}

impl CostField {
    /// One without goals.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the goals.
    ///
    /// # Errors
    /// If a polygon is stale or a point is not finite. There are then no goals.
    pub fn set_goals(&mut self, mesh: &NavMesh, goals: &[Position]) -> Result<(), Error> {
        self.given.clear();
        (self.state, self.has_own_tables) = (None, false);
        for &goal in goals {
            let task = Task::new(mesh, goal, goal).inspect_err(|_| self.given.clear())?;
            self.given.push(task.goal);
        }
        Ok(())
    }

    /// What the way to the cheapest goal costs, if one can be reached. It is measured between points
    /// on the portals, so it is above the cost of the path, by a few percent of a long one.
    ///
    /// # Errors
    /// If the polygon is stale or the point is not finite.
    pub fn cost_from(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Option<f32>, Error> {
        let polygon = start_of(mesh, from)?;
        if self.update(mesh, &Borrowed(filter)) && polygon.passes(filter) {
            return Ok(Some(self.potentials.at(&self.tables, polygon, from.point))
                .filter(|cost| cost.is_finite()));
        }
        let goal =
            self.query.find_path_to_nearest(mesh, from, &self.goals, filter, &mut self.path)?;
        goal.map(|_| self.path.cost(mesh, filter)).transpose()
    }

    /// Writes the way to the cheapest goal over `path`, and returns the goal's index. If none can
    /// be reached, the path is empty.
    ///
    /// # Errors
    /// If the polygon is stale or the point is not finite. The path is then empty.
    pub fn find_path(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<Option<usize>, Error> {
        path.clear();
        let (start, filter) = (Task::new(mesh, from, from)?.start, &Borrowed(filter));
        let route = match self.update(mesh, filter) {
            true => self.router.route(&self.tables, mesh, start, &mut self.draft),
            false => Route::Unknown,
        };
        let goal = match route {
            Route::Found(goal) => {
                self.draft.finish(mesh, filter, [start.point, self.goals[goal].point], path);
                path.status = PathStatus::Complete;
                Some(goal)
            }
            Route::Unreachable => None,
            Route::Unknown => {
                self.query.find_path_to_nearest(mesh, start, &self.goals, filter, path)?
            }
        };
        Ok(goal.map(|goal| self.places[goal]))
    }

    /// Catches up with the mesh, and says whether the tables can answer.
    fn update(&mut self, mesh: &NavMesh, filter: &dyn Filter) -> bool {
        let own = mesh.own_hierarchy();
        if self.state.replace((mesh.revision(), own.is_some())) == self.state {
            return self.is_usable;
        }
        self.goals.clear();
        self.places.clear();
        for (place, &goal) in self.given.iter().enumerate() {
            let moved = || mesh.nearest_within(goal, mesh.snap_reach(), filter);
            if let Some(goal) = mesh.polygon(goal.polygon).map(|_| goal).or_else(moved) {
                self.goals.push(goal);
                self.places.push(place);
            }
        }
        // A game that spreads repairs over frames wants no build here either.
        self.is_usable = own.is_some() || !mesh.has_tables();
        if let Some(tables) = own_tables(mesh, filter) {
            (self.tables, self.has_own_tables) = (tables.into_owned(), false);
        } else if self.is_usable {
            if !std::mem::replace(&mut self.has_own_tables, true) {
                self.tables.forget_filter();
            }
            self.tables.catch_up(mesh, filter, own);
        }
        self.is_usable &= self.tables.is_usable();
        if self.is_usable {
            self.router.set_goals(&self.tables, mesh, &self.goals);
            self.potentials.begin(&self.tables, mesh, &self.goals, Direction::Backward);
        }
        self.is_usable
    }
}
