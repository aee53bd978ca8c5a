//! The ground and the walls round a place, found by spreading through the portals near it. They
//! belong to its own storey, and to its own side of any wall that is long enough.

use glam::Vec3;

use crate::mesh::{check_radius, start_of};
use crate::scratch::Marks;
use crate::scratch::OpenList;
use crate::surface::{Wall, fan};
use crate::{Error, Filter, NavMesh, Polygon, PolygonId, Position, Query, plan};

/// The answer of [`Query::nearest_wall`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestWall {
    /// The wall.
    pub wall: Wall,
    /// Its closest point, on the ground.
    pub position: Position,
    /// How far away that is, seen from above.
    pub distance: f32,
}

/// Working memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Nearby {
    seen: Marks<bool>,
    found: Vec<PolygonId>,
    /// The box round the corners of each of `found`.
    boxes: Vec<[Vec3; 2]>,
    open: OpenList,
}

impl Nearby {
    fn begin(&mut self, first: Polygon<'_>) {
        self.seen.clear();
        self.found.clear();
        self.found.push(first.id());
        *self.seen.of(first) = true;
    }

    fn spread(
        &mut self,
        mesh: &NavMesh,
        centre: Position,
        radius: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Result<&[PolygonId], Error> {
        check_radius(radius)?;
        let first = start_of(mesh, centre)?;
        self.begin(first);
        self.boxes.clear();
        self.boxes.push(plan::bounds_of(first.corners()));
        let mut heights = self.boxes[0].map(|corner| corner.y);
        let mut next = 0;
        while let Some(polygon) = self.found.get(next).map(|&id| mesh.known(id)) {
            next += 1;
            polygon.for_each_portal(|_, portal| {
                if plan::distance_squared_to_segment(portal.start, portal.end, centre.point)
                    > radius * radius
                {
                    return;
                }
                let beyond = mesh.beside(polygon, portal.neighbour);
                if std::mem::replace(self.seen.of(beyond), true) || !beyond.passes(filter) {
                    return;
                }
                let bounds = plan::bounds_of(beyond.corners());
                heights = [heights[0].min(bounds[0].y), heights[1].max(bounds[1].y)];
                // Ground that is all within a step of one height has no second storey.
                let is_level = heights[1] - heights[0] <= mesh.settings().max_climb;
                if is_level || !self.covers_any(mesh, beyond, bounds) {
                    self.found.push(portal.neighbour);
                    self.boxes.push(bounds);
                }
            });
        }
        Ok(&self.found)
    }

    /// Whether a polygon lies over or under one that has been found.
    fn covers_any(&self, mesh: &NavMesh, polygon: Polygon<'_>, [low, high]: [Vec3; 2]) -> bool {
        let slack = 2.0 * fan::slack(mesh, low.abs().max(high.abs()));
        self.found.iter().zip(&self.boxes).any(|(&other, [other_low, other_high])| {
            let shared = high.min(*other_high) - low.max(*other_low);
            shared.x.min(shared.z) > slack
                && !has_dividing_edge(polygon, mesh.known(other), slack)
                && !has_dividing_edge(mesh.known(other), polygon, slack)
        })
    }
}

/// Whether `other` is wholly outside some edge of `polygon`, seen from above.
fn has_dividing_edge(polygon: Polygon<'_>, other: Polygon<'_>, slack: f32) -> bool {
    (0..polygon.ring().len()).map(|edge| polygon.shape().edge_ends(edge)).any(|[start, end]| {
        let limit = slack * plan::distance(start, end);
        other.corners().all(|corner| plan::side(start, end, corner) < limit)
    })
}

impl Query {
    /// The polygons that can be walked to from a place without leaving a circle round it, its own
    /// first. None lies over another, so they can be treated as flat.
    ///
    /// This is for a radius of a few steps. For more, use an [`Exploration`](crate::Exploration).
    ///
    /// # Errors
    /// If the centre's polygon is stale, its point is not finite or the radius is negative.
    #[doc(alias = "findLocalNeighbourhood")]
    pub fn neighbourhood(
        &mut self,
        mesh: &NavMesh,
        centre: Position,
        radius: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Result<&[PolygonId], Error> {
        self.nearby.spread(mesh, centre, radius, filter)
    }

    /// Visits the walls of the [`neighbourhood`](Self::neighbourhood) that come within the radius.
    ///
    /// # Errors
    /// If the centre's polygon is stale, its point is not finite or the radius is negative.
    pub fn walls_near(
        &mut self,
        mesh: &NavMesh,
        centre: Position,
        radius: f32,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(Wall),
    ) -> Result<(), Error> {
        for &id in self.nearby.spread(mesh, centre, radius, filter)? {
            mesh.for_each_wall_of(mesh.known(id), filter, |_, wall| {
                if wall.distance_squared(centre.point) <= radius * radius {
                    visit(wall);
                }
            });
        }
        Ok(())
    }

    /// The wall nearest to a place, seen from above, if one is within `radius`, which may be
    /// infinite.
    ///
    /// # Errors
    /// If the centre's polygon is stale, its point is not finite or the radius is negative.
    #[doc(alias = "findDistanceToWall")]
    pub fn nearest_wall(
        &mut self,
        mesh: &NavMesh,
        centre: Position,
        radius: f32,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Option<NearestWall>, Error> {
        check_radius(radius)?;
        self.nearby.begin(start_of(mesh, centre)?);
        let Nearby { seen, found, open, .. } = &mut self.nearby;
        open.clear();
        open.push(0.0, 0);
        // Taking portals nearest first keeps the search inside a disc without walls.
        let (mut limit, mut nearest) = (radius * radius, None);
        while let Some((_, index)) = open.pop().filter(|&(distance, _)| distance <= limit) {
            let polygon = mesh.known(found[index as usize]);
            if index != 0 && std::mem::replace(seen.of(polygon), true) {
                continue;
            }
            mesh.for_each_wall_of(polygon, filter, |_, wall| {
                let distance = wall.distance_squared(centre.point);
                if distance < limit || (distance == limit && nearest.is_none()) {
                    (limit, nearest) = (distance, Some(wall));
                }
            });
            polygon.for_each_portal(|_, portal| {
                let distance =
                    plan::distance_squared_to_segment(portal.start, portal.end, centre.point);
                let beyond = mesh.beside(polygon, portal.neighbour);
                if distance <= limit && !*seen.of(beyond) && beyond.passes(filter) {
                    open.push(distance, found.len() as u32);
                    found.push(portal.neighbour);
                }
            });
        }
        Ok(nearest.map(|wall| {
            let point = plan::closest_on_segment(wall.start, wall.end, centre.point);
            let position = mesh.known(wall.polygon).closest_point(point);
            NearestWall { wall, position, distance: limit.sqrt() }
        }))
    }
}
