//! The ground that a path of a known length can touch, judged by the landmarks.
//!
//! Straight lines confine such a path to an ellipse. True distances confine it far more closely.

use glam::Vec2;

use super::landmark_tables::LandmarkTables;
use super::landmarks::Bounds;
use crate::query::exact::half_edge_mesh::{HalfEdge, NONE, flatten};
use crate::{PolygonId, Position};

pub(in crate::query::exact) struct SearchBound<'a> {
    tables: &'a LandmarkTables,
    ends: [(Vec2, Bounds); 2],
    length: f32,
    /// 0 where a link may beat the straight line, and otherwise 1.
    straight_cost: f32,
}

impl<'a> SearchBound<'a> {
    /// `None` if an end is on ground that the tables do not cover.
    pub(in crate::query::exact) fn new(
        tables: &'a LandmarkTables,
        [start, goal]: [Position; 2],
        length: f32,
        has_shortcuts: bool,
    ) -> Option<Self> {
        let end = |end: Position| {
            let point = flatten(end.point);
            Some((
                point,
                tables.landmarks.bounds(
                    &tables.ground.half_edges,
                    tables.ground.face_of(end.polygon)?,
                    point,
                ),
            ))
        };
        let straight_cost = if has_shortcuts { 0.0 } else { 1.0 };
        Some(Self { tables, ends: [end(start)?, end(goal)?], length, straight_cost })
    }

    /// Visits the neighbours of a polygon whose portals reach within the bound.
    pub(in crate::query::exact) fn for_each_neighbour(
        &self,
        polygon: PolygonId,
        mut visit: impl FnMut(PolygonId),
    ) {
        let (half_edges, Some(face)) =
            (&self.tables.ground.half_edges, self.tables.ground.face_of(polygon))
        else {
            return;
        };
        let outline = half_edges.outline(face);
        let mut by_end = self.least_by(half_edges.edge(outline.start));
        for edge in outline.rev().map(|edge| half_edges.edge(edge)) {
            let by_start = self.least_by(edge);
            // Along a portal, the way by it changes by at most twice the distance moved.
            let least =
                by_start.midpoint(by_end) - edge.point.distance(half_edges.edge(edge.next).point);
            if edge.twin != NONE && least <= self.length {
                visit(half_edges.polygons[half_edges.edge(edge.twin).face as usize]);
            }
            by_end = by_start;
        }
    }

    /// Whether a place may be within the bound.
    pub(in crate::query::exact) fn may_hold(&self, place: Position) -> bool {
        let (half_edges, point) = (&self.tables.ground.half_edges, flatten(place.point));
        self.tables.ground.face_of(place.polygon).is_some_and(|face| {
            let mut corners = half_edges.outline(face).map(|edge| half_edges.edge(edge));
            corners
                .all(|edge| self.least_by(edge) - 2.0 * edge.point.distance(point) <= self.length)
        })
    }

    /// A lower bound on the length of a path by the start of an edge.
    #[inline]
    fn least_by(&self, edge: &HalfEdge) -> f32 {
        let distances = self.tables.landmarks.of(edge.vertex);
        let [from_start, to_goal] = self.ends.each_ref().map(|(end, bounds)| {
            bounds.heuristic(distances).max(self.straight_cost * end.distance(edge.point))
        });
        from_start + to_goal
    }
}
