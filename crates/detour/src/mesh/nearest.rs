//! From points in space to places on the mesh.

use glam::Vec3;

use super::slot::Slot;
use crate::plan::Outline;
use crate::{Filter, NavMesh, Polygon, Position, Tile, plan};

/// The best place so far. Ties go to the lower tile key and polygon number, not to the first seen.
struct Best<'a> {
    score: f32,
    place: Option<(Polygon<'a>, Vec3)>,
}

impl<'a> Best<'a> {
    #[inline]
    fn offer(&mut self, score: f32, polygon: Polygon<'a>, point: Vec3) {
        let rank = |polygon: Polygon<'_>| (polygon.tile_key(), polygon.index);
        if score < self.score
            || score == self.score && self.place.is_none_or(|(best, _)| rank(polygon) < rank(best))
        {
            *self = Self { score, place: Some((polygon, point)) };
        }
    }

    fn position(&self) -> Option<Position> {
        self.place.map(|(polygon, point)| Position { point, polygon: polygon.id() })
    }
}

/// How places are ranked by their nearness to a point.
#[derive(Clone, Copy)]
struct Nearness {
    point: Vec3,
    reach: Vec3,
    /// How much nearer ground counts for being straight under or over the point.
    climb: f32,
    /// Whether a place must itself be within reach, and not merely its polygon's bounds.
    is_strict: bool,
}

impl Nearness {
    /// A squared distance, for an offset that is not negative.
    #[inline]
    fn score(&self, offset: Vec3) -> f32 {
        let height = (offset.y - self.climb).max(0.0);
        let is_over = offset.x == 0.0 && offset.z == 0.0;
        if is_over { height * height } else { offset.length_squared() }
    }

    /// Whether a box is within reach, and a place in it could beat a score.
    #[inline]
    fn could_lie_in(&self, [low, high]: [Vec3; 2], score: f32) -> bool {
        let offset = (low - self.point).max(self.point - high).max(Vec3::ZERO);
        offset.cmple(self.reach).all() && self.score(offset) <= score
    }

    fn offer<'a>(&self, polygon: Polygon<'a>, best: &mut Best<'a>) {
        if !self.could_lie_in(polygon.shape().bounds(), best.score) {
            return;
        }
        let closest = polygon.closest_point(self.point).point;
        let offset = (closest - self.point).abs();
        let rounding = 2.0 * f32::EPSILON * closest.abs().max_element();
        if !self.is_strict || offset.cmple(self.reach + rounding).all() {
            best.offer(self.score(offset), polygon, closest);
        } else if plan::dot(offset, offset) <= best.score
            && let Some(other) = self.closest_within_reach(polygon)
        {
            best.offer(other.distance_squared(self.point), polygon, other);
        }
    }

    /// A slanted edge or a slope can come within reach although its closest point does not.
    #[cold]
    fn closest_within_reach(&self, polygon: Polygon<'_>) -> Option<Vec3> {
        let reach = self.reach.min(Vec3::splat(4.0 * Tile::MAX_COORDINATE));
        let mut best: Option<Vec3> = None;
        for triangle in polygon.shape().triangles() {
            let mut part: Outline =
                triangle.into_iter().map(|corner| corner - self.point).collect();
            for axis in [0, 2, 1] {
                part = plan::clip(&part, |offset| reach[axis] - offset[axis]);
                part = plan::clip(&part, |offset| reach[axis] + offset[axis]);
            }
            let edges = part.iter().zip(part.iter().cycle().skip(1));
            let offsets = edges.map(|(&a, &b)| plan::closest_on_segment(a, b, Vec3::ZERO));
            best =
                offsets.chain(best).min_by(|a, b| plan::dot(*a, *a).total_cmp(&plan::dot(*b, *b)));
        }
        Some(polygon.closest_point(self.point + best?).point)
    }
}

impl NavMesh {
    /// How far [`nearest`](Self::nearest) looks along each axis: one agent height to the sides
    /// (or two radii, if that is more), and twice that up and down. On another baker's mesh it is
    /// at least six voxels to the sides.
    pub fn snap_reach(&self) -> Vec3 {
        let reach = self.settings().agent_size();
        Vec3::new(reach, 2.0 * reach, reach)
    }

    /// The nearest place on open ground within [`snap_reach`](Self::snap_reach).
    #[doc(alias = "findNearestPoly")]
    pub fn nearest(&self, point: impl Into<Vec3>) -> Option<Position> {
        self.nearest_where(point.into(), self.snap_reach(), |_| true)
    }

    /// The nearest place that passes a filter and is within `reach` of the point along each axis.
    /// The reach may be infinite.
    ///
    /// Each polygon offers its place within reach that is closest seen from above, and the nearest
    /// in space wins. As in Detour, ground straight under or over the point counts as a climb
    /// nearer than it is, so that a point does not slide down a slope or onto a ledge beside it.
    pub fn nearest_within(
        &self,
        point: impl Into<Vec3>,
        reach: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
    ) -> Option<Position> {
        self.nearest_where(point.into(), reach.into(), |polygon| filter.allows(polygon))
    }

    /// The height of the open ground straight under or over a point that is nearest to it, within
    /// [`snap_reach`](Self::snap_reach).
    pub fn height_at(&self, point: impl Into<Vec3>) -> Option<f32> {
        let (point, reach) = (point.into(), self.snap_reach().y);
        let mut best = Best { score: reach, place: None };
        let margin = Vec3::splat(4.0 * plan::rounding(point)).with_y(reach);
        self.for_each_near(point - margin, point + margin, |polygon| {
            if let Some(height) = polygon.height_at(point).filter(|_| polygon.is_open()) {
                best.offer((height - point.y).abs(), polygon, point.with_y(height));
            }
        });
        best.position().map(|position| position.point.y)
    }

    /// Visits each polygon that passes a filter and meets a box. A polygon counts as reaching from
    /// its lowest point to its highest all over.
    #[doc(alias = "queryPolygons")]
    pub fn polygons_in_box<'a>(
        &'a self,
        low: impl Into<Vec3>,
        high: impl Into<Vec3>,
        filter: &(impl Filter + ?Sized),
        mut visit: impl FnMut(Polygon<'a>),
    ) {
        let (low, high) = (low.into(), high.into());
        self.for_each_near(low, high, |polygon| {
            if polygon.passes(filter) && polygon.shape().meets_box(low, high) {
                visit(polygon);
            }
        });
    }

    #[inline]
    pub(crate) fn nearest_where(
        &self,
        point: Vec3,
        reach: Vec3,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        let climb = self.settings().max_climb;
        self.nearest_open(Nearness { point, reach, climb, is_strict: true }, accept)
    }

    /// The ground for the end of a link. Stored links rely on it, so it is more lenient than
    /// [`nearest`](Self::nearest): a polygon counts as reaching from its lowest point to its highest.
    pub(super) fn ground_for_link(&self, point: Vec3, radius: f32) -> Option<Position> {
        let reach = Vec3::splat(radius).with_y(radius.max(self.settings().max_climb));
        self.nearest_open(Nearness { point, reach, climb: 0.0, is_strict: false }, |polygon| {
            plan::distance(polygon.shape().clamp(point), point) <= radius
        })
    }

    #[inline]
    fn nearest_open(
        &self,
        nearness @ Nearness { point, reach, .. }: Nearness,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        if !point.is_finite() || !reach.cmpge(Vec3::ZERO).all() {
            return None;
        }
        let accept = |polygon: Polygon<'_>| polygon.is_open() && accept(polygon);
        self.ground_under(point, reach.y, accept)
            .or_else(|| self.nearest_by(nearness, |_| true, accept))
    }

    #[inline]
    fn ground_under(
        &self,
        point: Vec3,
        reach: f32,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        let mut best = Best { score: reach.min(self.settings().max_climb), place: None };
        let margin = Vec3::new(0.0, best.score, 0.0);
        self.for_each_near(point - margin, point + margin, |polygon| {
            if polygon.contains(point) && accept(polygon) {
                let ground = polygon.shape().on_ground(point);
                best.offer((ground.y - point.y).abs(), polygon, ground);
            }
        });
        best.position()
    }

    /// The nearest by distance alone. Tiles that `may_hold` refuses are skipped whole.
    pub(crate) fn nearest_in_space(
        &self,
        point: Vec3,
        reach: Vec3,
        may_hold: impl Fn(&Slot) -> bool,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        self.nearest_by(Nearness { point, reach, climb: 0.0, is_strict: true }, may_hold, accept)
    }

    /// Looks in growing boxes, so that a long reach costs only what the answer's distance does.
    fn nearest_by(
        &self,
        nearness @ Nearness { point, reach, climb, .. }: Nearness,
        may_hold: impl Fn(&Slot) -> bool,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        let mut best = Best { score: f32::INFINITY, place: None };
        let mut radius = self.snap_reach().y.max(self.settings().tile_width / 16.0).max(1e-6);
        loop {
            let margin = reach.min(Vec3::new(radius, radius + climb, radius));
            let (low, high) = (point - margin, point + margin);
            self.for_each_slot_in(low, high, |slot| {
                if nearness.could_lie_in(slot.tile.bounds(), best.score) && may_hold(slot) {
                    slot.tile.0.tree.for_each_near(low, high, |index| {
                        if accept(slot.polygon(index)) {
                            nearness.offer(slot.polygon(index), &mut best);
                        }
                    });
                }
            });
            if margin == reach || best.score.sqrt() <= radius {
                return best.position();
            }
            radius = match best.place {
                Some(_) => best.score.sqrt(),
                None if radius > Tile::MAX_COORDINATE => f32::INFINITY,
                None => 2.0 * radius,
            };
        }
    }
}
