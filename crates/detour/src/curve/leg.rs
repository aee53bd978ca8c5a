//! The part of a path from one link to the next, as straight segments.

use glam::DVec2;

use super::arc::{Arc, angle_near, flat};
use super::trace::Ground;
use crate::{Filter, Polygon, PolygonId, Waypoint, WaypointKind};

#[derive(Clone, Debug)]
pub(super) struct Segment {
    pub line: Arc,
    /// How far along the leg it begins.
    pub distance: f64,
    /// Its angle, which counts whole turns since the leg began.
    pub heading: f64,
    /// Its polygons, as a range of the leg's.
    pub steps: std::ops::RangeInclusive<usize>,
    /// The same without those at either end that it only touches.
    pub crossed: std::ops::Range<usize>,
    highest_cost: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Leg {
    pub segments: Vec<Segment>,
    pub polygons: Vec<PolygonId>,
    pub end: DVec2,
}

impl Leg {
    /// Takes a leg's waypoints, with a crossing at every portal.
    pub(super) fn set(&mut self, ground: &Ground<'_>, waypoints: &[Waypoint]) {
        self.segments.clear();
        self.polygons.clear();
        self.polygons.extend(waypoints.iter().map(|waypoint| waypoint.position.polygon));
        let point = |index: usize| flat(waypoints[index].position.point);
        let (mut first, mut crossed, mut highest_cost) = (0, 0..0, 0.0_f32);
        for (index, waypoint) in waypoints.iter().enumerate().skip(1) {
            if point(index - 1).distance(point(index)) > ground.slack {
                let polygon = ground.mesh.known(self.polygons[index - 1]);
                highest_cost = highest_cost.max(ground.cost(polygon));
                crossed = if crossed.is_empty() { index - 1 } else { crossed.start }..index;
            }
            let line = Arc::line(point(first), point(index));
            if waypoint.kind == WaypointKind::Crossing || line.travel <= ground.slack {
                continue;
            }
            let before = self.segments.last();
            self.segments.push(Segment {
                line,
                distance: before.map_or(0.0, |it| it.distance + it.line.travel),
                heading: angle_near(line.start.direction, before.map_or(0.0, |it| it.heading)),
                steps: first..=index,
                crossed: Some(std::mem::take(&mut crossed))
                    .filter(|it| !it.is_empty())
                    .unwrap_or(first..index),
                highest_cost: std::mem::take(&mut highest_cost),
            });
            first = index;
        }
        self.end = point(waypoints.len() - 1);
    }

    pub(super) fn last_polygon(&self) -> PolygonId {
        self.polygons[self.polygons.len() - 1]
    }

    fn index_at(&self, distance: f64) -> usize {
        self.segments.partition_point(|segment| segment.distance <= distance).saturating_sub(1)
    }

    /// The cost of the dearest ground between two distances.
    pub(super) fn highest_cost(&self, from: f64, to: f64) -> f32 {
        let segments = &self.segments[self.index_at(from)..];
        let later = segments[1..].iter().take_while(|segment| segment.distance < to);
        later.fold(segments[0].highest_cost, |cost, segment| cost.max(segment.highest_cost))
    }

    /// The polygon under a point that can be seen from the leg at a distance along it.
    pub(super) fn locate<'a>(
        &self,
        ground: &Ground<'a>,
        distance: f64,
        point: DVec2,
    ) -> Option<Polygon<'a>> {
        let segment = &self.segments[self.index_at(distance)];
        let along = segment.line.between(0.0, distance - segment.distance);
        let first = ground.mesh.known(self.polygons[*segment.steps.start()]);
        let foot = ground.trace(first, along, |_, _| {}).ok()?;
        ground.trace(foot, Arc::line(along.end().point, point), |_, _| {}).ok()
    }
}
