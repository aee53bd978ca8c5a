//! A path in more detail: where it passes from polygon to polygon, how it follows the ground,
//! and what it costs.

use glam::Vec3;

use super::funnel::through_portal;
use crate::mesh::clamp_cost;
use crate::{Error, Filter, NavMesh, Path, Polygon, Position, Waypoint, WaypointKind, plan};

/// Which portals [`Path::crossings`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CrossingKind {
    /// Those between polygons of different areas.
    Areas,
    /// All of them.
    All,
}

impl Path {
    /// Writes the waypoints over `out`, with a [crossing](WaypointKind::Crossing) added wherever
    /// the path passes through a portal between two of them.
    ///
    /// # Errors
    /// If a polygon of the path is stale.
    pub fn crossings(
        &self,
        mesh: &NavMesh,
        which: CrossingKind,
        out: &mut Vec<Waypoint>,
    ) -> Result<(), Error> {
        out.clear();
        let mut area = None;
        self.walk(mesh, |mut waypoint, polygon| {
            let is_new_area = area.replace(polygon.area()) != Some(polygon.area());
            if waypoint.kind == WaypointKind::Crossing
                && which == CrossingKind::Areas
                && !is_new_area
            {
                return;
            }
            // Several portals can meet the path at one point, which keeps its strongest reason.
            let is_repeat = |last: &Waypoint| {
                plan::distance_squared(last.position.point, waypoint.position.point) == 0.0
            };
            match out.last_mut().filter(|last| is_repeat(last)) {
                Some(last) if last.kind == WaypointKind::Crossing => *last = waypoint,
                Some(last) if waypoint.kind == WaypointKind::Crossing => {
                    waypoint.kind = last.kind;
                    *last = waypoint;
                }
                _ => out.push(waypoint),
            }
        })
    }

    /// Writes a line over `out` that lies on the ground: the path, with a point wherever it crosses
    /// an edge of the detail triangles. Links stay straight.
    ///
    /// # Errors
    /// If a polygon of the path is stale.
    pub fn follow_ground(&self, mesh: &NavMesh, out: &mut Vec<Vec3>) -> Result<(), Error> {
        out.clear();
        self.for_each_piece(mesh, |polygon, from, to| drape(polygon, from, to, out))?;
        out.dedup_by(|a, b| {
            a.distance(*b) <= 8.0 * (plan::rounding(*a) + f32::EPSILON * a.y.abs())
        });
        Ok(())
    }

    /// What the path costs under a filter: its length in each polygon, seen from above, at that
    /// polygon's cost, plus its links. Infinite if one of those links, or a polygon after the
    /// first, is closed or refused by the filter.
    ///
    /// # Errors
    /// If a polygon or link of the path is stale.
    pub fn cost(&self, mesh: &NavMesh, filter: &(impl Filter + ?Sized)) -> Result<f32, Error> {
        let mut cost = 0.0;
        self.for_each_piece(mesh, |polygon, from, to| {
            cost += f64::from(clamp_cost(filter.cost(polygon)) * plan::distance(from, to));
        })?;
        if self
            .polygons
            .iter()
            .skip(1)
            .any(|&id| !mesh.polygon(id).is_some_and(|polygon| polygon.passes(filter)))
        {
            cost = f64::INFINITY;
        }
        for taken in &self.links {
            let link = mesh.link(taken.link).ok_or(Error::StaleLink(taken.link))?;
            let link_cost =
                (link.flags != 0).then(|| filter.link_cost(link, taken.length())).flatten();
            cost += f64::from(link_cost.map_or(f32::INFINITY, clamp_cost));
        }
        Ok(cost as f32)
    }

    /// Visits each straight piece that lies within one polygon.
    fn for_each_piece(
        &self,
        mesh: &NavMesh,
        mut visit: impl FnMut(Polygon<'_>, Vec3, Vec3),
    ) -> Result<(), Error> {
        let mut last = None;
        self.walk(mesh, |waypoint, polygon| {
            let point = waypoint.position.point;
            if let Some((within, from)) = last.replace((polygon, point))
                && !matches!(waypoint.kind, WaypointKind::LinkExit(_))
            {
                visit(within, from, point);
            }
        })
    }

    /// Visits every waypoint and every crossing in order, each with the polygon that follows it.
    pub(crate) fn walk<'a>(
        &self,
        mesh: &'a NavMesh,
        mut visit: impl FnMut(Waypoint, Polygon<'a>),
    ) -> Result<(), Error> {
        let mut last: Option<Waypoint> = None;
        for waypoint in self.waypoints() {
            if let Some(last) = last.filter(|_| !matches!(waypoint.kind, WaypointKind::LinkExit(_)))
            {
                // Each crossing starts from the one before, so that the line never turns back.
                let mut point = last.position.point;
                for step in last.step + 1..=waypoint.step {
                    let polygon = mesh.require(self.polygons[step])?;
                    // A line may run along a portal before it turns through it.
                    let to = waypoint.position.point;
                    let is_on_portal =
                        matches!(waypoint.kind, WaypointKind::Corner | WaypointKind::Crossing);
                    point = match is_on_portal && step == waypoint.step {
                        true => to,
                        false => through_portal(point, to, self.portals[step - 1]),
                    };
                    let position =
                        Position { point: polygon.shape().on_ground(point), polygon: polygon.id() };
                    visit(Waypoint { position, kind: WaypointKind::Crossing, step }, polygon);
                }
            }
            visit(waypoint, mesh.require(waypoint.position.polygon)?);
            last = Some(waypoint);
        }
        Ok(())
    }
}

/// Appends a segment within a polygon, on the ground: its ends, and where it crosses the detail triangles.
pub(crate) fn drape(polygon: Polygon<'_>, from: Vec3, to: Vec3, out: &mut Vec<Vec3>) {
    let (shape, first) = (polygon.shape(), out.len());
    out.push(shape.on_ground(from));
    for [a, b, c] in shape.triangles() {
        out.extend([[a, b], [b, c], [c, a]].into_iter().filter_map(|edge| cut(from, to, edge)));
    }
    out[first..].sort_unstable_by_key(|&point| plan::distance_squared(from, point).to_bits());
    out.push(shape.on_ground(to));
}

/// Where an edge cuts a segment between its ends, at the edge's height.
fn cut(from: Vec3, to: Vec3, [a, b]: [Vec3; 2]) -> Option<Vec3> {
    let [side_a, side_b] = [a, b].map(|end| plan::side(from, to, end));
    // An inner edge comes up once in each direction; one is enough.
    let point =
        (side_a <= 0.0 && side_b > 0.0).then(|| a + (b - a) * (side_a / (side_a - side_b)))?;
    (plan::dot(point - from, to - from) > 0.0 && plan::dot(point - to, from - to) > 0.0)
        .then_some(point)
}
