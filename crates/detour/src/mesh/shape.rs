//! A polygon as its tile stores it, and the geometry that needs nothing else.

use glam::Vec3;

use super::tile::{Corner, TileData};
use crate::{Edge, plan};

/// The most corners that a baked polygon has.
pub(crate) const USUAL_CORNERS: usize = 6;

/// A view of a polygon in a [`Tile`](crate::Tile), untouched by run-time changes.
#[derive(Clone, Copy)]
pub struct TilePolygon<'a> {
    pub(crate) tile: &'a TileData,
    pub(crate) index: u32,
}

impl std::fmt::Debug for TilePolygon<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "polygon {} of tile {}", self.index, self.tile.key)
    }
}

impl<'a> TilePolygon<'a> {
    /// Its number within the tile.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The area that it was built with.
    pub fn area(self) -> u8 {
        self.tile.states[self.index as usize].area
    }

    /// The flags that it was built with.
    pub fn flags(self) -> u32 {
        self.tile.states[self.index as usize].flags
    }

    /// The index of its first corner among the tile's.
    #[inline]
    pub(crate) fn first_corner(self) -> u32 {
        self.tile.starts[self.index as usize].corner
    }

    #[inline]
    pub(crate) fn ring(self) -> &'a [Corner] {
        let end = self.tile.starts[self.index as usize + 1].corner;
        &self.tile.corners[self.first_corner() as usize..end as usize]
    }

    /// Its corners, anticlockwise seen from above.
    #[inline]
    pub fn corners(self) -> impl ExactSizeIterator<Item = Vec3> + DoubleEndedIterator + Clone + 'a {
        self.ring().iter().map(|corner| corner.point)
    }

    /// What lies across each edge. Edge `i` runs from corner `i` to the next.
    pub fn edges(self) -> impl ExactSizeIterator<Item = Edge> + Clone + 'a {
        self.ring().iter().map(move |corner| match (corner.neighbour(), corner.border()) {
            (Some(neighbour), _) => Edge::Polygon(neighbour),
            (_, Some(border)) => Edge::Border(self.tile.borders[border].side),
            _ => Edge::Wall,
        })
    }

    /// The ends of an edge that exists.
    #[inline]
    pub(crate) fn edge_ends(self, edge: usize) -> [Vec3; 2] {
        let ring = self.ring();
        [ring[edge].point, ring.get(edge + 1).unwrap_or(&ring[0]).point]
    }

    /// The ends of every edge, beginning with the last.
    #[inline]
    fn outline(self) -> impl Iterator<Item = [Vec3; 2]> + 'a {
        let ring = self.ring();
        let mut previous = ring[ring.len() - 1].point;
        ring.iter()
            .map(move |corner| [std::mem::replace(&mut previous, corner.point), corner.point])
    }

    /// The extra vertices given to [`TileBuilder::add_detail`](crate::TileBuilder::add_detail).
    #[inline]
    pub fn detail_vertices(self) -> &'a [Vec3] {
        let starts = &self.tile.starts[self.index as usize..];
        &self.tile.detail_vertices
            [starts[0].detail_vertex as usize..starts[1].detail_vertex as usize]
    }

    /// The triangles given to [`TileBuilder::add_detail`](crate::TileBuilder::add_detail), if any.
    #[inline]
    pub fn detail_triangles(self) -> &'a [[u8; 3]] {
        let starts = &self.tile.starts[self.index as usize..];
        &self.tile.triangles[starts[0].triangle as usize..starts[1].triangle as usize]
    }

    /// The triangles of its ground: the detail, or else a fan.
    #[inline]
    pub fn triangles(self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone + 'a {
        let (ring, extra, detail) = (self.ring(), self.detail_vertices(), self.detail_triangles());
        let point = move |index: u8| match ring.get(usize::from(index)) {
            Some(corner) => corner.point,
            None => extra[usize::from(index) - ring.len()],
        };
        let count = if detail.is_empty() { ring.len() - 2 } else { detail.len() };
        (0..count).map(move |index| {
            let fan = || [0, index as u8 + 1, index as u8 + 2];
            let [a, b, c] = detail.get(index).copied().unwrap_or_else(fan);
            [point(a), point(b), point(c)]
        })
    }

    /// The low and high corners of the box round its ground.
    pub fn bounds(self) -> [Vec3; 2] {
        let points = self.corners().chain(self.detail_vertices().iter().copied());
        plan::bounds_of(points)
    }

    /// Its size seen from above, in square units.
    pub fn plan_area(self) -> f32 {
        let first = self.ring()[0].point;
        self.outline().map(|[a, b]| plan::side(first, a, b)).sum::<f32>() / 2.0
    }

    /// The mean of its corners, on the ground.
    pub fn centre(self) -> Vec3 {
        let first = self.ring()[0].point;
        let offset =
            self.corners().map(|corner| corner - first).sum::<Vec3>() / self.ring().len() as f32;
        self.on_ground(first + offset)
    }

    /// Whether a point is inside or on the outline, seen from above.
    #[inline]
    pub(crate) fn contains(self, point: Vec3) -> bool {
        // A point so far out that a side is NaN is outside.
        let judge = |(inside, has_area): (bool, bool), [a, b]: [Vec3; 2]| {
            let side = plan::side(a, b, point);
            (inside & (side >= 0.0), has_area | (side > 0.0))
        };
        let (inside, has_area) = match self.padded_corners() {
            Some(corners) => (0..USUAL_CORNERS)
                .map(|edge| [corners[edge], corners[(edge + 1) % USUAL_CORNERS]])
                .fold((true, false), judge),
            None => self.outline().fold((true, false), judge),
        };
        inside & has_area
    }

    /// The corners of a polygon that has few, with the last repeated. A loop over these always
    /// takes as many turns, so its end is never mispredicted.
    #[inline(always)]
    fn padded_corners(self) -> Option<[Vec3; USUAL_CORNERS]> {
        let ring = self.ring();
        (1..=USUAL_CORNERS)
            .contains(&ring.len())
            .then(|| std::array::from_fn(|index| ring[index.min(ring.len() - 1)].point))
    }

    /// The point of the outline that is closest seen from above, at the outline's own height.
    pub(crate) fn closest_on_outline(self, point: Vec3) -> Vec3 {
        let mut best = (f32::INFINITY, self.ring()[0].point);
        for [a, b] in self.outline() {
            let closest = plan::closest_on_segment(a, b, point);
            let distance = plan::distance_squared(closest, point);
            if distance < best.0 {
                best = (distance, closest);
            }
        }
        best.1
    }

    /// The point itself if it is inside, or else the closest on the outline.
    #[inline]
    pub(crate) fn clamp(self, point: Vec3) -> Vec3 {
        if self.contains(point) { point } else { self.closest_on_outline(point) }
    }

    /// Moves a point up or down to the ground. It should be inside, give or take rounding.
    #[inline]
    pub(crate) fn on_ground(self, point: Vec3) -> Vec3 {
        let height = self.ring()[0].point.y;
        let judge = |is_level: bool, corner: Vec3| is_level & (corner.y == height);
        let is_plain = self.detail_vertices().is_empty();
        let is_level = match self.padded_corners() {
            Some(corners) => corners.into_iter().fold(is_plain, judge),
            None => self.corners().fold(is_plain, judge),
        };
        if is_level {
            return point.with_y(height);
        }
        for [a, b, c] in self.triangles() {
            let (to_a, to_b, to_c) = (a - point, b - point, c - point);
            let weights =
                [plan::cross(to_b, to_c), plan::cross(to_c, to_a), plan::cross(to_a, to_b)];
            let total = weights[0] + weights[1] + weights[2];
            if (weights[0] * total >= 0.0)
                & (weights[1] * total >= 0.0)
                & (weights[2] * total >= 0.0)
                & (total != 0.0)
            {
                return point
                    .with_y(a.y + ((b.y - a.y) * weights[1] + (c.y - a.y) * weights[2]) / total);
            }
        }
        point.with_y(self.height_of_closest_edge(point))
    }

    fn height_of_closest_edge(self, point: Vec3) -> f32 {
        let mut best = (f32::INFINITY, self.ring()[0].point.y);
        for [a, b, c] in self.triangles() {
            for (start, end) in [(a, b), (b, c), (c, a)] {
                let closest = plan::closest_on_segment(start, end, point);
                let distance = plan::distance_squared(closest, point);
                if distance < best.0 {
                    best = (distance, closest.y);
                }
            }
        }
        best.1
    }

    /// Whether the polygon, taken as a prism between its lowest and highest point, meets a box.
    pub(crate) fn meets_box(self, low: Vec3, high: Vec3) -> bool {
        let [own_low, own_high] = self.bounds();
        let (low, high) = (low.max(own_low), high.min(own_high));
        low.cmple(high).all()
            && self.outline().all(|[a, b]| {
                let x = if b.z > a.z { high.x } else { low.x };
                let z = if b.x > a.x { low.z } else { high.z };
                plan::side(a, b, Vec3::new(x, 0.0, z)) >= 0.0
            })
    }
}
