//! The exact search. The ordinary search bounds the length, and within that bound A* runs on the
//! visibility graph of corners or, where that does not apply, Polyanya on the ground. A graph that
//! has its landmarks needs no bound.

mod cone;
mod half_edge_mesh;
mod interior;
mod interval;
mod polyanya;
mod search_area;
pub(super) mod tables;

use self::polyanya::Polyanya;
use self::search_area::SearchArea;
use self::tables::{CornerGraph, CornerSearch};
use super::heuristic::Heuristic;
use super::straight::StraightWalk;
use super::task::Task;
use crate::path::Draft;
use crate::{Error, Filter, Link, NavMesh, Path, PathStatus, Polygon, Position, Query, plan};

/// A filter that keeps another's refusals and drops its costs.
struct ByLength<'a, F: ?Sized>(&'a F);

impl<F: Filter + ?Sized> Filter for ByLength<'_, F> {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        self.0.allows(polygon)
    }

    fn link_cost(&self, link: &Link, length: f32) -> Option<f32> {
        self.0.link_cost(link, length).map(|_| link.cost.unwrap_or(length))
    }

    fn fixed_cost(&self, area: u8, flags: u32) -> Option<f32> {
        self.0.fixed_cost(area, flags).map(|_| 1.0)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct ExactSearch {
    straight: StraightWalk,
    corners: CornerSearch,
    area: SearchArea,
    polyanya: Polyanya,
    /// For sliding the crossings of wide links, and the path that the result must beat.
    draft: Draft,
    known: Path,
}

impl Query {
    /// Finds the shortest path seen from above, and writes it over `path`.
    ///
    /// The filter says which polygons and links may be used, but its costs are ignored. A link
    /// counts as its fixed cost, or without one, as its length. Everything else is as in
    /// [`find_path`](Self::find_path). [`NavMesh::build_shortest_tables`] makes it much faster.
    ///
    /// # Errors
    /// If an end's polygon is stale or its point is not finite. The path is then empty.
    #[doc(alias("polyanya", "any_angle", "DT_FINDPATH_ANY_ANGLE"))]
    pub fn find_shortest_path(
        &mut self,
        mesh: &NavMesh,
        from: Position,
        to: Position,
        filter: &(impl Filter + ?Sized),
        path: &mut Path,
    ) -> Result<PathStatus, Error> {
        path.clear();
        let (task, filter) = (Task::new(mesh, from, to)?, ByLength(filter));
        let graph = CornerGraph::for_filter(mesh, &filter);
        if let Some(graph) = &graph
            && self.exact.find_by_landmarks(mesh, graph, [task.start, task.goal], &filter, path)
        {
            path.status = PathStatus::Complete;
            return Ok(path.status);
        }
        self.plan(mesh, task, &filter, path);
        if let (Some(start), Some(end)) = (path.start(), path.end())
            && (path.points().len() > 2 || !mesh.links.priced.is_empty())
        {
            self.exact.shorten(mesh, graph.as_deref(), [start, end], &filter, path);
        }
        Ok(path.status)
    }
}

impl ExactSearch {
    /// Writes the shortest path, if the graph has its landmarks and there is one.
    fn find_by_landmarks(
        &mut self,
        mesh: &NavMesh,
        graph: &CornerGraph,
        ends: [Position; 2],
        filter: &impl Filter,
        path: &mut Path,
    ) -> bool {
        if graph.landmarks(mesh).is_none() || mesh.links.wide_count > 0 {
            return false;
        }
        self.straight.begin(ends[0].polygon);
        if mesh.links.priced.is_empty()
            && self.straight.run(mesh, ends, filter, &mut { usize::MAX }) == Some(true)
        {
            self.straight.write(path);
            path.begin_string(ends[0].point);
            path.end_string(ends[1].point);
            return true;
        }
        let is_found = self.corners.find(mesh, graph, ends, f32::INFINITY, filter, path);
        is_found.inspect(|()| path.pull_string(ends[0].point, ends[1].point)).is_some()
    }

    /// Replaces a path by the shortest with the same ends.
    fn shorten(
        &mut self,
        mesh: &NavMesh,
        graph: Option<&CornerGraph>,
        ends: [Position; 2],
        filter: &impl Filter,
        path: &mut Path,
    ) {
        let ([start, goal], has_wide_links) =
            (ends.map(|end| end.point), mesh.links.wide_count > 0);
        if has_wide_links {
            self.known.copy_from(path);
        }
        let rounding = 4.0 * plan::rounding(start.abs().max(goal.abs()));
        // A way over a wide link is this much longer, at most, before its crossing has been slid.
        let unslid = if has_wide_links { mesh.settings().node_spacing() } else { 0.0 };
        let bound = length_of(mesh, path, filter) * 1.001 + rounding + unslid;
        let is_found = graph
            .and_then(|graph| self.corners.find(mesh, graph, ends, bound, filter, path))
            .or_else(|| self.find_by_polyanya(mesh, ends, bound, filter, path));
        if is_found.is_some() {
            path.pull_string(start, goal);
            if has_wide_links {
                self.slide_links(mesh, ends, filter, path);
            }
        }
    }

    /// Puts the corridor of the shortest path in place of a path that is within a bound.
    fn find_by_polyanya(
        &mut self,
        mesh: &NavMesh,
        ends: [Position; 2],
        bound: f32,
        filter: &impl Filter,
        path: &mut Path,
    ) -> Option<()> {
        let has_shortcuts = Heuristic::new(mesh, ends[1].point, filter).has_shortcuts();
        self.area.fill(mesh, (ends, path.polygons()), (bound, has_shortcuts), filter);
        let [start, goal] = ends.map(|end| self.area.place_of(mesh, end));
        self.polyanya.reset(&self.area.half_edges, Some(goal));
        let arrival = self.polyanya.run(&self.area.half_edges, start)?;
        path.clear_line();
        self.polyanya.trace(mesh, &self.area.half_edges, arrival, path);
        Some(())
    }

    /// Both searches cross wide links at a few points of each part, so their way can still be shortened,
    /// and the known path may be shorter even then.
    fn slide_links(
        &mut self,
        mesh: &NavMesh,
        ends: [Position; 2],
        filter: &impl Filter,
        path: &mut Path,
    ) {
        if !path.links().is_empty() {
            self.draft.set_path(path);
            path.clear_line();
            self.draft.finish(mesh, filter, ends.map(Into::into), path);
        }
        if !self.known.links().is_empty()
            && length_of(mesh, &self.known, filter) < length_of(mesh, path, filter)
        {
            path.copy_from(&self.known);
        }
    }
}

/// A path's length seen from above, with each link at its cost.
fn length_of(mesh: &NavMesh, path: &Path, filter: &impl Filter) -> f32 {
    let link_costs = path.links().iter().filter_map(|taken| {
        let cost = filter.link_cost(mesh.link(taken.link)?, taken.length())?;
        Some(cost - plan::distance(taken.entry.point, taken.exit.point))
    });
    path.plan_length() + link_costs.sum::<f32>()
}
