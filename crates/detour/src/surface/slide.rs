//! Moving over the ground: straight until a wall is met, then along the wall for as long as that
//! brings the target nearer, then straight again.

use glam::Vec3;

use super::Ray;
use crate::mesh::{check_point, start_of};
use crate::{Error, Filter, NavMesh, Polygon, Position, plan};

impl NavMesh {
    /// Moves from a place towards a point, sliding along walls, and returns where the move ends.
    /// It never passes through a wall, however long it is. The point's height is ignored.
    ///
    /// # Errors
    /// If the start's polygon is stale or a point is not finite.
    #[inline]
    #[doc(alias = "moveAlongSurface")]
    pub fn move_along_surface(
        &self,
        from: Position,
        to: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Position, Error> {
        self.trace_move(from, to, filter, |_| {})
    }

    /// As [`move_along_surface`](Self::move_along_surface), and visits each polygon on the way,
    /// the start's first. Each is joined to the one before it.
    ///
    /// # Errors
    /// If the start's polygon is stale or a point is not finite.
    #[inline]
    pub fn trace_move<'a>(
        &'a self,
        from: Position,
        to: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(Polygon<'a>),
    ) -> Result<Position, Error> {
        let (polygon, target) = (start_of(self, from)?, to.into());
        check_point(target)?;
        visit(polygon);
        if polygon.contains(target) {
            return Ok(Position { point: polygon.shape().on_ground(target), ..from });
        }
        Ok(self.slide(polygon, [from.point, target], filter, &mut visit))
    }

    fn slide<'a>(
        &'a self,
        mut polygon: Polygon<'a>,
        [mut point, target]: [Vec3; 2],
        filter: &(impl Filter + ?Sized),
        visit: &mut impl FnMut(Polygon<'a>),
    ) -> Position {
        // Each round ends at the end of a wall, nearer than the last, so there are only so many.
        let mut nearest = f32::INFINITY;
        loop {
            let ray = Ray::walk(self, polygon, [point, target], filter, visit);
            if !ray.is_blocked() {
                return ray.position();
            }
            let (fan, hit, slack) = (ray.fan(self, filter), ray.point(), 2.0 * ray.slack(self));
            let mut best = None;
            for (index, member) in fan.polygons() {
                self.for_each_wall_of(member, filter, |_, wall| {
                    let foot = plan::closest_on_segment(wall.start, wall.end, target);
                    let distance = plan::distance_squared(foot, target);
                    if distance < nearest && wall.distance_squared(hit) <= slack * slack {
                        nearest = distance;
                        best = Some((index, foot, foot == wall.start || foot == wall.end));
                    }
                });
            }
            let Some((index, foot, is_wall_end)) = best else { return ray.position() };
            (polygon, point) = (fan.walk_to(index, visit), foot);
            if !is_wall_end {
                return polygon.closest_point(point);
            }
        }
    }
}
