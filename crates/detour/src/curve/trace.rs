//! Follows an arc from polygon to polygon, as a ray does a line.
//!
//! With `u = 2 tan(ks / 2) / k` in place of the distance `s` at curvature `k`, the side of an edge
//! that an arc is on is the sign of a quadratic in `u`. That needs no trigonometry, and holds for
//! lines too.

use std::f64::consts::FRAC_PI_2;

use glam::DVec2;

use super::arc::{Arc, flat, level};
use crate::mesh::clamp_cost;
use crate::surface::fan::Fan;
use crate::{Filter, NavMesh, Polygon, PolygonId};

/// The ground that a curve may use.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub mesh: &'a NavMesh,
    pub filter: &'a dyn Filter,
    /// The path's first polygon, which the filter may refuse.
    pub first: PolygonId,
    /// Ground that costs more than this is refused.
    pub highest_cost: f32,
    /// How far outside a polygon still counts as in it.
    pub slack: f64,
}

impl Filter for Ground<'_> {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        polygon.id() == self.first
            || self.filter.allows(polygon) && self.cost(polygon) <= self.highest_cost
    }

    fn cost(&self, polygon: Polygon<'_>) -> f32 {
        clamp_cost(self.filter.cost(polygon))
    }
}

impl<'a> Ground<'a> {
    /// Visits each polygon under an arc with the distances at which the arc enters and leaves it.
    /// Returns the last, or the distance at which a wall is in the way.
    pub(super) fn trace(
        &self,
        mut polygon: Polygon<'a>,
        arc: Arc,
        mut visit: impl FnMut(Polygon<'a>, [f64; 2]),
    ) -> Result<Polygon<'a>, f64> {
        let mut before = 0.0;
        for part in arc.split(FRAC_PI_2 / arc.curvature.abs()) {
            let walk = Walk::new(part, self.slack);
            let (mut entered, mut exit) = (0.0, walk.exit(polygon, 0.0));
            while exit.at < walk.end {
                let distance = walk.distance(exit.at);
                visit(polygon, [before + entered, before + distance]);
                (polygon, exit) = self.next(polygon, &walk, exit).ok_or(before + distance)?;
                entered = distance;
            }
            visit(polygon, [before + entered, before + part.length()]);
            before += part.length();
        }
        Ok(polygon)
    }

    /// Whether two polygons that both hold a point are joined there, and so are of one storey.
    pub(super) fn joins(&self, polygon: Polygon<'a>, other: PolygonId, point: DVec2) -> bool {
        let any_cost = Self { highest_cost: f32::INFINITY, ..*self };
        polygon.id() == other
            || any_cost.fan(polygon, point).polygons().any(|(_, it)| it.id() == other)
    }

    fn fan(&self, polygon: Polygon<'a>, point: DVec2) -> Fan<'a> {
        let point = polygon.shape().clamp(level(point));
        Fan::new(self.mesh, polygon, (point, 4.0 * self.slack as f32), self)
    }

    /// The polygon in which an arc goes on. Every step gains ground, so a trace ends on any mesh.
    fn next(&self, polygon: Polygon<'a>, walk: &Walk, exit: Exit) -> Option<(Polygon<'a>, Exit)> {
        let onward = |next: Polygon<'a>| {
            Some((next, walk.exit(next, exit.at))).filter(|(_, further)| further.at > exit.at)
        };
        let across = polygon.ring()[exit.edge].neighbour().map(|index| polygon.slot.polygon(index));
        across.filter(|next| next.passes(self)).and_then(onward).or_else(|| {
            let fan = self.fan(polygon, walk.point(exit.at));
            let ways = fan.polygons().skip(1).filter_map(|(_, next)| onward(next));
            ways.max_by(|a, b| a.1.at.total_cmp(&b.1.at))
        })
    }
}

#[derive(Clone, Copy)]
struct Exit {
    /// The value of `u`.
    at: f64,
    edge: usize,
}

/// At most a quarter turn, seen in the direction of travel.
struct Walk {
    origin: DVec2,
    direction: DVec2,
    curvature: f64,
    /// The last value of `u`.
    end: f64,
    slack: f64,
}

impl Walk {
    fn new(arc: Arc, slack: f64) -> Self {
        let gear = arc.travel.signum();
        let curvature = gear * arc.curvature;
        let end = match curvature {
            0.0 => arc.length(),
            _ => 2.0 * libm::tan(0.5 * curvature * arc.length()) / curvature,
        };
        let (origin, direction) = (arc.start.point, gear * arc.start.direction);
        Self { origin, direction, curvature, end, slack }
    }

    fn distance(&self, u: f64) -> f64 {
        match self.curvature {
            0.0 => u,
            curvature => 2.0 * libm::atan(0.5 * curvature * u) / curvature,
        }
    }

    fn point(&self, u: f64) -> DVec2 {
        let tangent = 0.5 * self.curvature * u;
        let along = u / (1.0 + tangent * tangent);
        self.origin + self.direction.rotate(DVec2::new(along, along * tangent))
    }

    /// Where the arc is first outside a polygon, at `from` or later.
    fn exit(&self, polygon: Polygon<'_>, from: f64) -> Exit {
        let mut first = Exit { at: f64::INFINITY, edge: 0 };
        for edge in 0..polygon.ring().len() {
            let at = self.crossing(polygon.shape().edge_ends(edge).map(flat), from);
            if at < first.at {
                first = Exit { at, edge };
            }
        }
        first
    }

    fn crossing(&self, [start, end]: [DVec2; 2], from: f64) -> f64 {
        let (edge, half) = (end - start, 0.5 * self.curvature);
        let constant = edge.perp_dot(self.origin - start) + self.slack * edge.abs().element_sum();
        let linear = edge.perp_dot(self.direction);
        let square = half * (edge.dot(self.direction) + half * constant);
        if constant + from * (linear + from * square) < 0.0 {
            return from;
        }
        let discriminant = linear * linear - 4.0 * square * constant;
        if discriminant <= 0.0 || square == 0.0 && linear >= 0.0 {
            return f64::INFINITY;
        }
        // The root at which the quadratic falls, in the form that cancels nothing.
        let root = match linear < 0.0 {
            true => 2.0 * constant / (discriminant.sqrt() - linear),
            false => (linear + discriminant.sqrt()) / (-2.0 * square),
        };
        let is_leaving = root >= from || linear + 2.0 * square * from < 0.0;
        if is_leaving { root.max(from) } else { f64::INFINITY }
    }
}
