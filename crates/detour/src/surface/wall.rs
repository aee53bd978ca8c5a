//! Walls: the stretches of a polygon's outline that a filter gives no way through.

use glam::Vec3;

use crate::{Error, Filter, NavMesh, Polygon, PolygonId, plan};

/// A stretch of a polygon's outline that cannot be crossed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// One end. Walls run the way that polygons wind: anticlockwise round the ground, seen from
    /// above.
    pub start: Vec3,
    /// The other end.
    pub end: Vec3,
    /// The polygon that it bounds.
    pub polygon: PolygonId,
}

impl Wall {
    /// The level unit vector from the wall into the ground; zero if the wall has no length.
    pub fn normal(&self) -> Vec3 {
        Vec3::new(self.end.z - self.start.z, 0.0, self.start.x - self.end.x).normalize_or_zero()
    }

    #[inline]
    pub(crate) fn distance_squared(&self, point: Vec3) -> f32 {
        plan::distance_squared_to_segment(self.start, self.end, point)
    }
}

impl NavMesh {
    /// Visits a polygon's walls in order round it. A portal to ground that the filter refuses
    /// counts as a wall.
    ///
    /// # Errors
    /// If the polygon is stale.
    #[doc(alias = "getPolyWallSegments")]
    pub fn walls_of(
        &self,
        polygon: PolygonId,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(Wall),
    ) -> Result<(), Error> {
        self.for_each_wall_of(self.require(polygon)?, filter, |_, wall| visit(wall));
        Ok(())
    }

    /// Visits each wall with the edge that it is on.
    #[inline]
    pub(crate) fn for_each_wall_of(
        &self,
        polygon: Polygon<'_>,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(usize, Wall),
    ) {
        polygon.for_each_segment(
            |neighbour| self.beside(polygon, neighbour).passes(filter),
            |edge, [start, end], neighbour| {
                if neighbour.is_none() && start != end {
                    visit(edge, Wall { start, end, polygon: polygon.id() });
                }
            },
        );
    }
}
