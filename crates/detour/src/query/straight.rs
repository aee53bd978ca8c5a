//! Tries the straight line before any search, so that open ground gives two points whatever its
//! tiling, at the price of a ray.

use glam::Vec3;

use super::astar::is_cheapest;
use crate::{Filter, NavMesh, Polygon, PolygonId, Position, plan};

/// A walk along a line over the cheapest ground, which can be paused.
#[derive(Clone, Debug, Default)]
pub(super) struct StraightWalk {
    pub(super) polygons: Vec<PolygonId>,
    /// Brent's cycle test: a faulty mesh could lead the walk round in circles.
    checkpoint: usize,
}

impl StraightWalk {
    pub(super) fn begin(&mut self, start: PolygonId) {
        self.polygons.clear();
        self.polygons.push(start);
        self.checkpoint = 0;
    }

    /// Walks while the budget lasts. Once the walk is over, says whether it arrived.
    pub(super) fn run(
        &mut self,
        mesh: &NavMesh,
        [start, goal]: [Position; 2],
        filter: &(impl Filter + ?Sized),
        budget: &mut usize,
    ) -> Option<bool> {
        let mut polygon = mesh.known(*self.polygons.last()?);
        while *budget > 0 {
            *budget -= 1;
            if polygon.id() == start.polygon && !is_cheapest(polygon, filter) {
                return Some(false);
            } else if polygon.id() == goal.polygon {
                return Some(true);
            }
            let next = way_on(polygon, start.point, goal.point);
            let Some(next) = next.filter(|&next| next != self.polygons[self.checkpoint]) else {
                return Some(false);
            };
            polygon = mesh.beside(polygon, next);
            if !is_cheapest(polygon, filter) {
                return Some(false);
            }
            if self.polygons.len().is_power_of_two() {
                self.checkpoint = self.polygons.len();
            }
            self.polygons.push(next);
        }
        None
    }
}

/// The neighbour that a segment leaves a polygon for, unless it ends first or meets a wall.
#[inline]
fn way_on(polygon: Polygon<'_>, from: Vec3, to: Vec3) -> Option<PolygonId> {
    // The line is taken to pass just right of any vertex that is on it.
    let is_left = |point| plan::side(from, to, point) >= 0.0;
    let mut next = None;
    polygon.for_each_portal(|_, portal| {
        if !is_left(portal.start)
            && is_left(portal.end)
            && plan::side(portal.start, portal.end, to) <= 0.0
        {
            next = Some(portal.neighbour);
        }
    });
    next
}
