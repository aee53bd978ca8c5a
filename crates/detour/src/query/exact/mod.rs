//! The exact search. Where the visibility graph of corners applies, it runs on that. Otherwise the
//! ordinary search first bounds the length, and Polyanya then runs on the ground within that bound.

mod cone;
mod half_edge_mesh;
mod interior;
mod interval;
mod polyanya;
pub(super) mod tables;

use glam::Vec3;

use self::half_edge_mesh::{HalfEdgeMesh, flatten};
use self::polyanya::{Place, Polyanya};
use self::tables::{CornerSearch, ExactTables, SearchBound};
use super::task::Task;
use crate::mesh::clamp_cost;
use crate::path::Draft;
use crate::scratch::Marks;
use crate::{
    Error, Filter, Link, NavMesh, Path, PathStatus, Polygon, PolygonId, Position, Query, plan,
};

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
    corners: CornerSearch,
    /// The ground that a shorter path could use.
    search_area: HalfEdgeMesh,
    /// Each polygon's face in the search area, plus one.
    faces: Marks<u32>,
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
        if let Some(tables) = ExactTables::of(mesh)
            && let Some(graph) = tables.graph_for(&filter)
            && self.exact.corners.find(mesh, (tables.landmarks(mesh), graph), &task, &filter, path)
        {
            return Ok(path.status);
        }
        self.plan(mesh, task, &filter, path);
        if let (Some(start), Some(end)) = (path.start(), path.end())
            && (path.points().len() > 2 || !mesh.links.priced.is_empty())
        {
            self.exact.shorten(mesh, [start, end], &filter, path);
        }
        Ok(path.status)
    }
}

impl ExactSearch {
    /// Replaces a path by the shortest with the same ends.
    fn shorten(
        &mut self,
        mesh: &NavMesh,
        ends: [Position; 2],
        filter: &impl Filter,
        path: &mut Path,
    ) {
        self.fill_search_area(mesh, ends, filter, path);
        let mut place = |end: Position| -> Place {
            let face = self.faces.of(mesh.known(end.polygon)).wrapping_sub(1);
            (face, self.search_area.interior_point(face, flatten(end.point)))
        };
        let (start, goal) = (place(ends[0]), place(ends[1]));
        self.polyanya.reset(&self.search_area, Some(goal));
        if let Some(arrival) = self.polyanya.run(&self.search_area, start) {
            let has_wide_links = mesh.links.wide_count > 0;
            if has_wide_links {
                self.known.copy_from(path);
            }
            path.clear_line();
            self.polyanya.trace(mesh, &self.search_area, arrival, path);
            path.pull_string(ends[0].point, ends[1].point);
            if has_wide_links {
                self.slide_links(mesh, ends, filter, path);
            }
        }
    }

    /// Polyanya crosses wide links at a few points of each part, so its way can still be shortened,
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

    /// Flattens the ground that can be reached within the ellipse, or with tables the closer bound, that a
    /// known path allows.
    fn fill_search_area(
        &mut self,
        mesh: &NavMesh,
        ends: [Position; 2],
        filter: &impl Filter,
        known: &Path,
    ) {
        let [start, goal] = ends.map(|end| end.point);
        let has_shortcuts = super::heuristic::Heuristic::new(mesh, goal, filter).has_shortcuts();
        let rounding = 4.0 * plan::rounding(start.abs().max(goal.abs()));
        // A way over a wide link is this much longer, at most, before its crossing has been slid.
        let unslid = if mesh.links.wide_count > 0 { mesh.settings().node_spacing() } else { 0.0 };
        let length = length_of(mesh, known, filter) * 1.001 + rounding + unslid;
        let tables = ExactTables::of(mesh).map(|tables| tables.landmarks(mesh));
        let by_landmarks =
            tables.and_then(|tables| SearchBound::new(tables, ends, length, has_shortcuts));
        let bound = if has_shortcuts { f32::INFINITY } else { length };
        let is_within = |a: Vec3, b: Vec3| {
            let distance_to = |end| plan::distance(plan::closest_on_segment(a, b, end), end);
            distance_to(start) + distance_to(goal) <= bound + 4.0 * plan::rounding(a)
        };

        let Self { search_area, faces, .. } = self;
        faces.clear();
        search_area.polygons.clear();
        let mut add = |polygons: &mut Vec<_>, polygon: Polygon<'_>| {
            if *faces.of(polygon) == 0 {
                polygons.push(polygon.id());
                *faces.of(polygon) = polygons.len() as u32;
            }
        };
        known.polygons().iter().for_each(|&id| add(&mut search_area.polygons, mesh.known(id)));
        let mut next = 0;
        while let Some(polygon) = search_area.polygons.get(next).map(|&id| mesh.known(id)) {
            let mut enter = |neighbour: PolygonId| {
                let neighbour = mesh.beside(polygon, neighbour);
                if neighbour.passes(filter) {
                    add(&mut search_area.polygons, neighbour);
                }
            };
            match &by_landmarks {
                Some(by_landmarks) => by_landmarks.for_each_neighbour(polygon.id(), &mut enter),
                None => polygon.for_each_portal(|_, portal| {
                    if is_within(portal.start, portal.end) {
                        enter(portal.neighbour);
                    }
                }),
            }
            let exits = polygon.slot.exits_from(polygon.index).iter();
            for [_, exit] in exits.flat_map(|it| mesh.links.by_exit(it).samples_from(it.end)) {
                if by_landmarks.as_ref().map_or_else(
                    || is_within(exit.point, exit.point),
                    |by_landmarks| by_landmarks.may_hold(exit),
                ) {
                    enter(exit.polygon);
                }
            }
            next += 1;
        }

        // A polygon that was left out wraps round to `NONE`.
        let mut face_of = |polygon: Polygon<'_>| faces.of(polygon).wrapping_sub(1);
        search_area.fill(mesh, &mut face_of);
        search_area.add_links(mesh, face_of, |link, length| {
            filter.link_cost(link, length).map(clamp_cost)
        });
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
