//! From points in space to places on the mesh.

use glam::Vec3;

use super::slot::Slot;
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

    /// Whether a box is within reach of a point, and its squared distance could beat the score.
    fn could_lie_in(&self, [low, high]: [Vec3; 2], point: Vec3, reach: Vec3) -> bool {
        let offset = (low - point).max(point - high).max(Vec3::ZERO);
        offset.cmple(reach).all() && offset.length_squared() <= self.score
    }

    /// Offers a polygon's closest point, scored by its squared distance.
    fn offer_closest(&mut self, polygon: Polygon<'a>, point: Vec3, reach: Vec3) {
        if self.could_lie_in(polygon.shape().bounds(), point, reach) {
            let ground = polygon.closest_point(point).point;
            self.offer(ground.distance_squared(point), polygon, ground);
        }
    }

    fn position(&self) -> Option<Position> {
        self.place.map(|(polygon, point)| Position { point, polygon: polygon.id() })
    }
}

impl NavMesh {
    /// How far [`nearest`](Self::nearest) looks along each axis: one agent height to the sides
    /// (or two radii, if that is more), and twice that up and down.
    pub fn snap_reach(&self) -> Vec3 {
        let settings = self.settings();
        let reach = settings.agent_height.max(2.0 * settings.agent_radius);
        Vec3::new(reach, 2.0 * reach, reach)
    }

    /// The nearest place on open ground within [`snap_reach`](Self::snap_reach).
    #[doc(alias = "findNearestPoly")]
    pub fn nearest(&self, point: impl Into<Vec3>) -> Option<Position> {
        self.nearest_where(point.into(), self.snap_reach(), |_| true)
    }

    /// The nearest place among the polygons that pass a filter and whose bounds are within `reach`
    /// of the point along each axis. The reach may be infinite.
    ///
    /// Ground straight under or over the point, within a climb, always wins, so that a point on a
    /// slope does not slide sideways. Otherwise each polygon offers its
    /// [`closest_point`](Polygon::closest_point), and the nearest in space wins.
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

    pub(crate) fn nearest_where(
        &self,
        point: Vec3,
        reach: Vec3,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        if !point.is_finite() || !reach.cmpge(Vec3::ZERO).all() {
            return None;
        }
        let accept = |polygon: Polygon<'_>| polygon.is_open() && accept(polygon);
        self.ground_under(point, reach.y, accept)
            .or_else(|| self.nearest_in_space(point, reach, |_| true, accept))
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

    /// Looks in growing boxes, so that a long reach costs only what the answer's distance does.
    /// Tiles that `may_hold` refuses are skipped whole.
    pub(crate) fn nearest_in_space(
        &self,
        point: Vec3,
        reach: Vec3,
        may_hold: impl Fn(&Slot) -> bool,
        accept: impl Fn(Polygon<'_>) -> bool,
    ) -> Option<Position> {
        let mut best = Best { score: f32::INFINITY, place: None };
        let mut radius = self.snap_reach().y.max(self.settings().tile_width / 16.0).max(1e-6);
        loop {
            let margin = reach.min(Vec3::splat(radius));
            let (low, high) = (point - margin, point + margin);
            self.for_each_slot_in(low, high, |slot| {
                if best.could_lie_in(slot.tile.bounds(), point, reach) && may_hold(slot) {
                    slot.tile.0.tree.for_each_near(low, high, |index| {
                        if accept(slot.polygon(index)) {
                            best.offer_closest(slot.polygon(index), point, reach);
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
