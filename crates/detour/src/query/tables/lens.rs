//! The ground that a path of a known length can touch, judged by the landmarks.
//!
//! Straight lines confine such a path to an ellipse. True distances confine it to a narrow lens.

use glam::Vec2;

use super::Guide;
use super::landmarks::Bounds;
use crate::query::half_edge_mesh::{HalfEdge, NONE, flatten};
use crate::{PolygonId, Position};

pub(in crate::query) struct Lens<'a> {
    guide: &'a Guide,
    ends: [(Vec2, Bounds); 2],
    length: f32,
    /// 0 where a link may beat the straight line, and otherwise 1.
    straight_cost: f32,
}

impl<'a> Lens<'a> {
    /// `None` if an end is on ground that the tables do not cover.
    pub(in crate::query) fn new(
        guide: &'a Guide,
        [start, goal]: [Position; 2],
        length: f32,
        has_shortcuts: bool,
    ) -> Option<Self> {
        let end = |end: Position| {
            let point = flatten(end.point);
            Some((point, guide.landmarks.bounds(&guide.atlas, guide.cell_of(end.polygon)?, point)))
        };
        let straight_cost = if has_shortcuts { 0.0 } else { 1.0 };
        Some(Self { guide, ends: [end(start)?, end(goal)?], length, straight_cost })
    }

    /// Visits the neighbours of a polygon whose portals reach into the lens.
    pub(in crate::query) fn for_each_neighbour(
        &self,
        polygon: PolygonId,
        mut visit: impl FnMut(PolygonId),
    ) {
        let (atlas, Some(cell)) = (&self.guide.atlas, self.guide.cell_of(polygon)) else { return };
        let outline = atlas.outline(cell);
        let mut by_end = self.least_by(atlas.edge(outline.start));
        for edge in outline.rev().map(|edge| atlas.edge(edge)) {
            let by_start = self.least_by(edge);
            // Along a portal, the way by it changes by at most twice the distance moved.
            let least =
                by_start.midpoint(by_end) - edge.point.distance(atlas.edge(edge.next).point);
            if edge.twin != NONE && least <= self.length {
                visit(atlas.polygons[atlas.edge(edge.twin).cell as usize]);
            }
            by_end = by_start;
        }
    }

    /// Whether a place may be in the lens.
    pub(in crate::query) fn may_hold(&self, place: Position) -> bool {
        let (atlas, point) = (&self.guide.atlas, flatten(place.point));
        self.guide.cell_of(place.polygon).is_some_and(|cell| {
            let mut corners = atlas.outline(cell).map(|edge| atlas.edge(edge));
            corners
                .all(|edge| self.least_by(edge) - 2.0 * edge.point.distance(point) <= self.length)
        })
    }

    /// A lower bound on the length of a path by the start of an edge.
    #[inline]
    fn least_by(&self, edge: &HalfEdge) -> f32 {
        let distances = self.guide.landmarks.of(edge.vertex);
        let [from_start, to_goal] = self.ends.each_ref().map(|(end, bounds)| {
            bounds.estimate(distances).max(self.straight_cost * end.distance(edge.point))
        });
        from_start + to_goal
    }
}
