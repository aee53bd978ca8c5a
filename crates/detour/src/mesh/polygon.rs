//! A polygon in its mesh: its shape, its present flags and its portals.

use glam::Vec3;

use super::slot::Slot;
use super::tile::{Corner, PolygonState};
use crate::{Filter, PolygonId, Position, TileKey, TilePolygon, plan};

/// The stretch of a polygon's edge that leads to a neighbour.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtLink")]
pub struct Portal {
    /// The end nearer to the edge's first corner, on the right of one who leaves through it.
    pub start: Vec3,
    /// The other end, on the left.
    pub end: Vec3,
    /// The polygon beyond, which may be closed or hidden.
    pub neighbour: PolygonId,
    /// The edge that it is on. Only an edge on a tile's border can have several, or a partial one.
    pub edge: usize,
}

/// A view of a polygon in a [`NavMesh`](crate::NavMesh).
#[derive(Clone, Copy)]
#[doc(alias = "dtPoly")]
pub struct Polygon<'a> {
    pub(crate) slot: &'a Slot,
    pub(crate) index: u32,
}

impl std::fmt::Debug for Polygon<'_> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.shape().fmt(formatter)
    }
}

impl<'a> Polygon<'a> {
    /// Its handle.
    #[inline]
    pub fn id(self) -> PolygonId {
        self.slot.id(self.index)
    }

    /// The key of its tile.
    pub fn tile_key(self) -> TileKey {
        self.slot.tile.key()
    }

    /// The polygon as its tile stores it.
    #[inline]
    pub fn shape(self) -> TilePolygon<'a> {
        self.slot.tile.0.polygon(self.index)
    }

    #[inline]
    pub(crate) fn state(self) -> PolygonState {
        self.slot.states[self.index as usize]
    }

    /// Its area, with run-time changes.
    #[inline]
    pub fn area(self) -> u8 {
        self.state().area
    }

    /// Its flags, with run-time changes.
    #[inline]
    pub fn flags(self) -> u32 {
        self.state().flags
    }

    /// Whether [`NavMesh::set_hidden`](crate::NavMesh::set_hidden) has masked it.
    #[inline]
    pub fn is_hidden(self) -> bool {
        self.state().hidden
    }

    /// Whether it has some flag and is not hidden. No query enters a polygon that is not open.
    #[inline]
    pub fn is_open(self) -> bool {
        self.state().is_open()
    }

    /// Whether it is open and the filter allows it.
    #[inline]
    pub fn passes(self, filter: &(impl Filter + ?Sized)) -> bool {
        self.is_open() && filter.allows(self)
    }

    /// Its corners, anticlockwise seen from above.
    #[inline]
    pub fn corners(self) -> impl ExactSizeIterator<Item = Vec3> + DoubleEndedIterator + Clone + 'a {
        self.shape().corners()
    }

    /// The triangles of its ground.
    pub fn triangles(self) -> impl ExactSizeIterator<Item = [Vec3; 3]> + Clone + 'a {
        self.shape().triangles()
    }

    /// Its size seen from above, in square units.
    pub fn plan_area(self) -> f32 {
        self.shape().plan_area()
    }

    /// The mean of its corners, on the ground.
    pub fn centre(self) -> Position {
        Position { point: self.shape().centre(), polygon: self.id() }
    }

    /// Whether a point is inside or on the outline, seen from above.
    #[inline]
    pub fn contains(self, point: impl Into<Vec3>) -> bool {
        self.shape().contains(point.into())
    }

    /// The height of the ground under or over a point, unless the point is beside the polygon by
    /// more than a rounding error.
    #[doc(alias = "getPolyHeight")]
    pub fn height_at(self, point: impl Into<Vec3>) -> Option<f32> {
        let (point, shape) = (point.into(), self.shape());
        let is_inside = shape.contains(point) || {
            let slack = 2.0 * shape.corners().map(plan::rounding).fold(0.0, f32::max);
            plan::distance(shape.closest_on_outline(point), point) <= slack
        };
        is_inside.then(|| shape.on_ground(point).y)
    }

    /// The place on its ground that is closest to a point, seen from above.
    #[inline]
    #[doc(alias = "closestPointOnPoly", alias = "closestPointOnPolyBoundary")]
    pub fn closest_point(self, point: impl Into<Vec3>) -> Position {
        let shape = self.shape();
        Position { point: shape.on_ground(shape.clamp(point.into())), polygon: self.id() }
    }

    /// The place on its outline that is closest to a point inside or outside, seen from above.
    pub fn closest_boundary_point(self, point: impl Into<Vec3>) -> Position {
        let shape = self.shape();
        Position {
            point: shape.on_ground(shape.closest_on_outline(point.into())),
            polygon: self.id(),
        }
    }

    #[inline]
    pub(crate) fn ring(self) -> &'a [Corner] {
        self.shape().ring()
    }

    /// Its portals, in order round the outline.
    #[inline]
    pub fn portals(self) -> impl Iterator<Item = Portal> + Clone + 'a {
        (0..self.ring().len()).flat_map(move |edge| self.portals_on(edge))
    }

    /// The portals on one edge, in order along it.
    #[inline]
    pub fn portals_on(self, edge: usize) -> impl Iterator<Item = Portal> + Clone + 'a {
        let corner = self.ring().get(edge);
        let inner = corner.and_then(|corner| corner.neighbour()).map(|neighbour| {
            let [start, end] = self.shape().edge_ends(edge);
            Portal { start, end, neighbour: self.slot.id(neighbour), edge }
        });
        let seams = corner
            .and_then(|corner| corner.border())
            .map_or(0..0, |border| self.slot.seam_range(border));
        let seams = self.slot.seams[seams].iter();
        let across = seams.map(move |seam| Portal {
            start: seam.start,
            end: seam.end,
            neighbour: seam.neighbour,
            edge,
        });
        inner.into_iter().chain(across)
    }

    /// Visits the portals in the order of [`portals`](Self::portals), faster. Each comes with a
    /// number that is unique in the tile and below [`portal_limit`](Self::portal_limit).
    #[inline(always)]
    pub(crate) fn for_each_portal(self, mut visit: impl FnMut(u32, Portal)) {
        let (ring, first) = (self.ring(), self.shape().first_corner());
        for (edge, corner) in ring.iter().enumerate() {
            if let Some(neighbour) = corner.neighbour() {
                let (start, end) = (corner.point, ring.get(edge + 1).unwrap_or(&ring[0]).point);
                visit(
                    first + edge as u32,
                    Portal { start, end, neighbour: self.slot.id(neighbour), edge },
                );
            } else if let Some(border) = corner.border() {
                for index in self.slot.seam_range(border) {
                    let seam = self.slot.seams[index];
                    let number = (self.slot.tile.0.corners.len() + index) as u32;
                    visit(
                        number,
                        Portal {
                            start: seam.start,
                            end: seam.end,
                            neighbour: seam.neighbour,
                            edge,
                        },
                    );
                }
            }
        }
    }

    #[inline]
    pub(crate) fn portal_limit(self) -> usize {
        self.slot.tile.0.corners.len() + self.slot.seams.len()
    }

    /// The portal that leads to a neighbour. Several in a row along one line count as one.
    #[inline]
    pub fn portal_to(self, neighbour: PolygonId) -> Option<Portal> {
        let mut found: Option<Portal> = None;
        self.for_each_portal(|_, portal| match &mut found {
            _ if portal.neighbour != neighbour => {}
            None => found = Some(portal),
            Some(whole) if plan::dot(whole.end - whole.start, portal.end - whole.end) > 0.0 => {
                whole.end = portal.end
            }
            Some(whole) if plan::dot(whole.end - whole.start, portal.start - whole.start) < 0.0 => {
                whole.start = portal.start;
            }
            Some(_) => {}
        });
        found
    }

    /// Goes round the outline, and visits each portal and each wall between them with its edge and
    /// its ends. A portal to a neighbour that `is_open` refuses is a part of the wall.
    #[inline(always)]
    pub(crate) fn for_each_segment(
        self,
        mut is_open: impl FnMut(PolygonId) -> bool,
        mut visit: impl FnMut(usize, [Vec3; 2], Option<PolygonId>),
    ) {
        let (ring, slot) = (self.ring(), self.slot);
        for (edge, corner) in ring.iter().enumerate() {
            let (mut from, end) = (corner.point, ring.get(edge + 1).unwrap_or(&ring[0]).point);
            if let Some(neighbour) = corner.neighbour().map(|index| slot.id(index)) {
                visit(edge, [from, end], is_open(neighbour).then_some(neighbour));
                continue;
            }
            let seams = &slot.seams[corner.border().map_or(0..0, |border| slot.seam_range(border))];
            let mut has_portal = false;
            for seam in seams.iter().filter(|seam| is_open(seam.neighbour)) {
                if seam.start != from {
                    visit(edge, [from, seam.start], None);
                }
                visit(edge, [seam.start, seam.end], Some(seam.neighbour));
                (from, has_portal) = (seam.end, true);
            }
            if from != end || !has_portal {
                visit(edge, [from, end], None);
            }
        }
    }
}
