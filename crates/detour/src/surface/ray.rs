//! Straight walks over the ground, seen from above.
//!
//! A ray leaves a convex polygon by the one edge whose first corner is on its right and whose
//! second is on its left, so a step costs one cross product a corner. Where that test cannot be
//! trusted, at a vertex or along a wall, a slower walk takes over that allows for rounding.

use std::hint::select_unpredictable;

use glam::Vec3;

use super::fan::{self, Fan};
use super::{Wall, straight_line};
use crate::mesh::{USUAL_CORNERS, check_point, start_of};
use crate::strip::Strip;
use crate::{Error, Filter, NavMesh, Polygon, Position, plan};

/// How far a straight walk got, from [`NavMesh::cast_ray`].
#[derive(Clone, Copy, Debug)]
#[doc(alias = "dtRaycastHit")]
pub struct Ray<'a> {
    mesh: &'a NavMesh,
    origin: Vec3,
    target: Vec3,
    /// The polygon that it has come to.
    pub(super) polygon: Polygon<'a>,
    fraction: f32,
    /// The cost so far, over the whole length.
    mean_rate: f32,
    /// The edge of `polygon` that stopped it.
    blocked_by: Option<usize>,
}

/// Where a ray leaves a polygon, as fractions of its way.
#[derive(Clone, Copy)]
struct Exit {
    /// Where it is last within rounding of the polygon.
    reach: f32,
    /// Where it crosses the edge.
    crossing: f32,
    edge: usize,
}

impl NavMesh {
    /// Walks straight from a place towards a point until a wall, or ground that the filter
    /// refuses, is in the way. Brushing a corner or running along a wall does not stop it.
    ///
    /// The ray follows the ground and ignores the point's height, so it may end under or over it.
    /// To ask about a place on a given storey, use [`can_walk_straight`](Self::can_walk_straight).
    ///
    /// ```
    /// # let mut builder = detour::MeshBuilder::new(Default::default());
    /// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
    /// # builder.add_face(&corners, 0, 1);
    /// # let room = builder.build()?;
    /// let from = room.nearest([1.0, 0.0, 4.0]).unwrap();
    /// let ray = room.cast_ray(from, [17.0, 0.0, 4.0], room.filter())?;
    /// assert_eq!(ray.distance(), 8.0);
    /// assert_eq!(ray.wall().unwrap().normal(), detour::Vec3::NEG_X);
    /// # Ok::<(), detour::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the start's polygon is stale or a point is not finite.
    #[inline]
    #[doc(alias = "raycast")]
    pub fn cast_ray(
        &self,
        from: Position,
        to: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
    ) -> Result<Ray<'_>, Error> {
        self.trace_ray(from, to, filter, |_| {})
    }

    /// As [`cast_ray`](Self::cast_ray), and visits each polygon on the way, the start's first.
    ///
    /// # Errors
    /// If the start's polygon is stale or a point is not finite.
    #[inline]
    pub fn trace_ray<'a>(
        &'a self,
        from: Position,
        to: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(Polygon<'a>),
    ) -> Result<Ray<'a>, Error> {
        let (polygon, target) = (start_of(self, from)?, to.into());
        check_point(target)?;
        visit(polygon);
        Ok(Ray::walk(self, polygon, [from.point, target], filter, &mut visit))
    }

    /// Whether a straight walk from one place arrives at another, on its own storey and its own
    /// side of any wall. That holds for each leg of a path that is not a link.
    ///
    /// # Errors
    /// If a polygon is stale or a point is not finite.
    pub fn can_walk_straight(
        &self,
        from: Position,
        to: Position,
        filter: &(impl Filter + ?Sized),
    ) -> Result<bool, Error> {
        self.require(to.polygon)?;
        let ray = self.cast_ray(from, to, filter)?;
        Ok(!ray.is_blocked() && ray.polygon.id() == to.polygon
            || straight_line::joins(self, [from, to], filter))
    }
}

impl<'a> Ray<'a> {
    /// Whether a wall stopped it.
    pub fn is_blocked(&self) -> bool {
        self.blocked_by.is_some()
    }

    /// Whether what stopped it is only the end of the loaded part of a
    /// [streamed](NavMesh::set_streamed) mesh, so that the ground may go on.
    pub fn is_unloaded(&self) -> bool {
        self.mesh.is_streamed()
            && self.blocked_by.is_some_and(|edge| self.mesh.faces_empty_column(self.polygon, edge))
    }

    /// The share of the way that it went, from 0 to 1.
    pub fn fraction(&self) -> f32 {
        self.fraction
    }

    /// How far it went, seen from above.
    pub fn distance(&self) -> f32 {
        self.fraction * plan::distance(self.origin, self.target)
    }

    /// What walking that far costs under the filter.
    pub fn cost(&self) -> f32 {
        self.mean_rate * plan::distance(self.origin, self.target)
    }

    /// Where it ended, on the ground. The height is looked up by this call.
    pub fn position(&self) -> Position {
        self.polygon.closest_point(self.point())
    }

    /// The whole edge that stopped it, if one did.
    pub fn wall(&self) -> Option<Wall> {
        let [start, end] = self.polygon.shape().edge_ends(self.blocked_by?);
        Some(Wall { start, end, polygon: self.polygon.id() })
    }

    #[inline]
    pub(super) fn walk(
        mesh: &'a NavMesh,
        polygon: Polygon<'a>,
        [origin, target]: [Vec3; 2],
        filter: &(impl Filter + ?Sized),
        visit: &mut impl FnMut(Polygon<'a>),
    ) -> Self {
        let mut ray =
            Self { mesh, origin, target, polygon, fraction: 0.0, mean_rate: 0.0, blocked_by: None };
        if ray.walk_quickly(mesh, filter, visit).is_none() {
            ray.walk_carefully(mesh, filter, visit);
        }
        ray
    }

    pub(super) fn point(&self) -> Vec3 {
        self.point_at(self.fraction)
    }

    #[inline]
    fn point_at(&self, fraction: f32) -> Vec3 {
        if fraction < 1.0 {
            self.origin + (self.target - self.origin) * fraction
        } else {
            self.target
        }
    }

    #[inline]
    pub(super) fn slack(&self, mesh: &NavMesh) -> f32 {
        fan::slack(mesh, self.origin.abs().max(self.point().abs()))
    }

    /// The polygons that meet where it has come to.
    pub(super) fn fan(&self, mesh: &'a NavMesh, filter: &(impl Filter + ?Sized)) -> Fan<'a> {
        Fan::new(mesh, self.polygon, (self.point(), 2.0 * self.slack(mesh)), filter)
    }

    #[inline]
    fn advance(&mut self, fraction: f32, filter: &(impl Filter + ?Sized)) {
        self.mean_rate += filter.cost(self.polygon) * (fraction - self.fraction);
        self.fraction = fraction;
    }

    /// Walks to the end, or stops at the first doubt and returns `None`. Every step gains ground,
    /// so it ends on any mesh.
    #[inline]
    fn walk_quickly(
        &mut self,
        mesh: &'a NavMesh,
        filter: &(impl Filter + ?Sized),
        visit: &mut impl FnMut(Polygon<'a>),
    ) -> Option<()> {
        let (origin, direction) = (self.origin, self.target - self.origin);
        let leftness = |point: Vec3| plan::cross(direction, point - origin);
        loop {
            let ring = self.polygon.ring();
            let edge = exit_edge(self.polygon, leftness)?;
            let corner = ring.get(edge)?;
            let (start, end) = (
                corner.point,
                ring[select_unpredictable(edge + 1 < ring.len(), edge + 1, 0)].point,
            );

            let (room, closing) =
                (plan::side(start, end, origin), plan::cross(direction, end - start));
            if room >= closing && closing > 0.0 {
                // An edge that runs along the ray passes that test by rounding alone.
                let ahead = |corner: Vec3| plan::dot(corner - self.target, direction);
                return (ahead(start).max(ahead(end)) >= 0.0).then(|| self.advance(1.0, filter));
            }
            let fraction = room / closing;
            (fraction > self.fraction && fraction < 1.0).then_some(())?;
            self.advance(fraction, filter);

            let slot = self.polygon.slot;
            let seams =
                corner.border().map_or(&[][..], |border| &slot.seams[slot.seam_range(border)]);
            let beyond = corner.neighbour().map(|index| slot.polygon(index)).or_else(|| {
                let seam = seams.iter().find(|seam| leftness(seam.end) > 0.0)?;
                (leftness(seam.start) <= 0.0).then(|| mesh.known(seam.neighbour))
            });
            let Some(next) = beyond.filter(|next| next.passes(filter)) else {
                let size = |vector: Vec3| vector.x.abs() + vector.z.abs();
                let slack = 2.0 * self.slack(mesh);
                let is_plain_hit = seams.is_empty()
                    && leftness(end).min(-leftness(start)) > slack * size(direction)
                    && closing - room > slack * size(end - start);
                self.blocked_by = is_plain_hit.then_some(edge);
                return is_plain_hit.then_some(());
            };
            self.polygon = next;
            visit(next);
        }
    }

    /// Goes on each time in whichever polygon at the present point leads furthest.
    #[cold]
    fn walk_carefully(
        &mut self,
        mesh: &'a NavMesh,
        filter: &(impl Filter + ?Sized),
        visit: &mut impl FnMut(Polygon<'a>),
    ) {
        let mut furthest = self.exit(mesh, self.polygon);
        loop {
            // The quick walk may have gone too far, by a crossing with an edge that runs along it.
            self.advance(furthest.reach, filter);
            if self.fraction >= 1.0 {
                return;
            }
            let fan = self.fan(mesh, filter);
            let exits = fan.polygons().skip(1).map(|(index, next)| (index, self.exit(mesh, next)));
            let gains = exits.filter(|(_, exit)| exit.reach > self.fraction);
            let Some((index, exit)) =
                gains.reduce(|a, b| if b.1.reach > a.1.reach { b } else { a })
            else {
                break;
            };
            (self.polygon, furthest) = (fan.walk_to(index, visit), exit);
        }
        self.advance(furthest.crossing, filter);
        self.blocked_by = Some(furthest.edge);
        self.choose_wall(mesh, filter, visit);
    }

    fn exit(&self, mesh: &NavMesh, polygon: Polygon<'_>) -> Exit {
        let size = polygon.corners().fold(self.origin.abs(), |size, corner| size.max(corner.abs()));
        let strip = Strip::new(self.origin, self.target, fan::slack(mesh, size));
        let contacts = |edge| Some((strip.contacts(polygon.shape().edge_ends(edge))?, edge));
        let furthest = (0..polygon.ring().len())
            .filter_map(contacts)
            .max_by(|(a, _), (b, _)| a[1].distance.total_cmp(&b[1].distance));
        let ([first, last], edge) = furthest.unwrap_or_default();
        if last.distance.max(0.0) + strip.half_width >= strip.length {
            return Exit { reach: 1.0, crossing: 1.0, edge };
        }
        // A ray that brushes a corner leaves there, wherever rounding has it cross the edge.
        let distances = match [last, first].into_iter().find(|contact| contact.is_end()) {
            Some(corner) => [corner.distance; 2],
            None => [last.distance, strip.crossing(polygon.shape().edge_ends(edge)).distance],
        };
        let [reach, crossing] = distances.map(|distance| (distance / strip.length).max(0.0) as f32);
        Exit { reach, crossing, edge }
    }

    /// At a vertex, the edge that a ray leaves by may be a portal. The wall to report is the one
    /// there that faces the ray most squarely.
    fn choose_wall(
        &mut self,
        mesh: &'a NavMesh,
        filter: &(impl Filter + ?Sized),
        visit: &mut impl FnMut(Polygon<'a>),
    ) {
        let (fan, point, slack) = (self.fan(mesh, filter), self.point(), 2.0 * self.slack(mesh));
        let mut best = (0.0, 0);
        for (index, polygon) in fan.polygons() {
            mesh.for_each_wall_of(polygon, filter, |edge, wall| {
                let facing = plan::dot(wall.normal(), self.origin - self.target);
                if facing > best.0 && wall.distance_squared(point) <= slack * slack {
                    (best, self.blocked_by) = ((facing, index), Some(edge));
                }
            });
        }
        self.polygon = fan.walk_to(best.1, visit);
    }
}

/// The first edge that runs from the right of a line to its left, or a number past the last edge.
///
/// Mispredicted branches are most of a ray's time. So this gathers one bit a corner, and reads as
/// many corners as a baked polygon can have, whether or not they are this one's.
#[inline(always)]
fn exit_edge(polygon: Polygon<'_>, leftness: impl Fn(Vec3) -> f32) -> Option<usize> {
    let (ring, shape) = (polygon.ring(), polygon.shape());
    let own = 1_u64.checked_shl(ring.len() as u32)? - 1;
    let add = |bits: u64, point| bits << 1 | u64::from(leftness(point) > 0.0);
    let on_left =
        match shape.tile.corners[shape.first_corner() as usize..].first_chunk::<USUAL_CORNERS>() {
            Some(corners) if ring.len() <= USUAL_CORNERS => {
                corners.iter().map(|corner| corner.point).rfold(0, add) & own
            }
            _ => polygon.corners().rfold(0, add),
        };
    let next_on_left = on_left >> 1 | (on_left & 1) << (ring.len() - 1);
    Some((!on_left & next_on_left).trailing_zeros() as usize)
}
