//! Tries the straight line before any search, so that open ground gives two points whatever its
//! tiling, at the price of a ray.

use glam::Vec3;

use crate::{Filter, NavMesh, Path, Polygon, PolygonId, Portal, Position, plan};

/// A walk along a line over ground of one cost, which can be paused.
#[derive(Clone, Debug, Default)]
pub(super) struct StraightWalk {
    polygons: Vec<PolygonId>,
    portals: Vec<[Vec3; 2]>,
    /// Brent's cycle test: a faulty mesh could lead the walk round in circles.
    checkpoint: usize,
}

impl StraightWalk {
    #[inline]
    pub(super) fn begin(&mut self, start: PolygonId) {
        self.polygons.clear();
        self.portals.clear();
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
        let rate = filter.cost(mesh.known(start.polygon));
        let is_alike =
            |polygon: Polygon<'_>| polygon.passes(filter) && filter.cost(polygon) == rate;
        let mut polygon = mesh.known(*self.polygons.last()?);
        if !is_alike(polygon) {
            return Some(false);
        }
        while *budget > 0 {
            *budget -= 1;
            if polygon.id() == goal.polygon {
                return Some(true);
            }
            let Some(portal) = way_on(polygon, start.point, goal.point) else { return Some(false) };
            polygon = mesh.beside(polygon, portal.neighbour);
            if !is_alike(polygon) || portal.neighbour == self.polygons[self.checkpoint] {
                return Some(false);
            }
            if self.polygons.len().is_power_of_two() {
                self.checkpoint = self.polygons.len();
            }
            self.polygons.push(portal.neighbour);
            self.portals.push([portal.start, portal.end]);
        }
        None
    }

    /// Writes the corridor so far, and returns its last polygon.
    #[inline]
    pub(super) fn write(&self, path: &mut Path) -> PolygonId {
        path.polygons.extend_from_slice(&self.polygons);
        path.portals.extend_from_slice(&self.portals);
        self.polygons[self.portals.len()]
    }
}

/// The portal by which a segment leaves a polygon, unless it ends first or meets a wall.
#[inline]
fn way_on(polygon: Polygon<'_>, from: Vec3, to: Vec3) -> Option<Portal> {
    // The line is taken to pass just right of any vertex that is on it.
    let is_left = |point| plan::side(from, to, point) >= 0.0;
    let ring = polygon.ring();
    let (mut exit, mut ends_left) = (usize::MAX, is_left(ring[0].point));
    for (edge, corner) in ring.iter().enumerate().rev() {
        let starts_left = is_left(corner.point);
        exit = if ends_left & !starts_left { edge } else { exit };
        ends_left = starts_left;
    }
    let portal = match ring.get(exit)?.neighbour() {
        Some(neighbour) => {
            let (start, end) = (ring[exit].point, ring.get(exit + 1).unwrap_or(&ring[0]).point);
            Portal { start, end, neighbour: polygon.slot.id(neighbour), edge: exit }
        }
        None => {
            let seams = &polygon.slot.seams[polygon.slot.seam_range(ring[exit].border()?)];
            let seam =
                seams.iter().find(|seam| is_left(seam.end)).filter(|seam| !is_left(seam.start))?;
            Portal { start: seam.start, end: seam.end, neighbour: seam.neighbour, edge: exit }
        }
    };
    (plan::side(portal.start, portal.end, to) <= 0.0).then_some(portal)
}
