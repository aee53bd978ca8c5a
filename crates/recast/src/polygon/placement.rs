//! Moves the points of an exact fit's boundaries from the corners of cells to where they belong: a
//! radius from the wall, or on the outline of a volume.
//!
//! A point stays within the square between the centres of its four cells, as in surface nets
//! (Gibson 1998). Boundaries then cross only if two points share a square, and such points stay put.

use glam::{IVec2, Vec2, Vec3Swizzles};

use super::GRAIN;
use super::ground::CellSide;
use super::trace::{Across, Boundaries, Point};
use crate::settings::VolumeShape;
use crate::voxel::{NO_SPAN, Surface};

/// How far a point may move along each axis, in cells.
const MAX_OFFSET: f32 = 0.5 - GRAIN;
/// How much nearer than a wall its tangent can be, in cells, if the wall curves away.
const TANGENT_ERROR: f32 = 0.3;

/// Where a corner of a cell belongs. Both are counted from the corner.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Target {
    pub offset: Vec2,
    /// The nearest point of a wall, if a wall placed it.
    pub wall: Option<Vec2>,
    /// The least and greatest offset that keep it in its tile, and on a border that it joins.
    pub range: [Vec2; 2],
}

impl Target {
    #[inline(always)]
    pub(super) fn of(surface: &Surface, at: IVec2, side: CellSide) -> Self {
        let (fan, count, is_closed) = side.fan(surface);
        // Where the cells wind past four, each would see other ones.
        if count == 4 && !is_closed {
            return Self::default();
        }
        let (spans, fan) = ([fan[0].span, fan[1].span, fan[2].span, fan[3].span], &fan[..count]);
        let state = |span: u32| surface.state[span as usize];
        let (offset, wall) =
            if count < 4 || spans.iter().any(|&span| !surface.is_open(span as usize)) {
                let clearance = surface.grid.rules.limits.outline_clearance;
                match surface.walls.offset_to_clearance(&spans[..count], at.as_vec2(), clearance) {
                    // With less than a cell to spare, an edge between moved points could cut a wall.
                    Some([offset, wall]) if clearance >= 1.0 || wall.length() < clearance => {
                        (offset, Some(wall))
                    }
                    _ => return Self::default(),
                }
            } else if spans.iter().any(|&span| state(span) != state(side.span)) {
                (offset_to_volume(surface, at, side).unwrap_or_default(), None)
            } else {
                return Self::default();
            };

        let inner = surface.grid.inner();
        let (first, end) = (IVec2::splat(inner.start as i32), IVec2::splat(inner.end as i32));
        let mut range = [(first - at).as_vec2(), (end - at).as_vec2()];
        if count < 4 {
            // Ground that is not joined to this may lie in the other cells.
            let toward: IVec2 = fan.iter().map(|side| 1 - 2 * side.corner()).sum();
            range[0] = Vec2::select(toward.cmpgt(IVec2::ZERO), Vec2::ZERO, range[0]);
            range[1] = Vec2::select(toward.cmplt(IVec2::ZERO), Vec2::ZERO, range[1]);
        }
        if at.cmpeq(first).any() || at.cmpeq(end).any() {
            for side in fan.iter().filter(|side| surface.is_open(side.span as usize)) {
                let cell = at - side.corner();
                let is_beyond = cell.cmplt(first) | cell.cmpge(end);
                range = range.map(|bound| Vec2::select(is_beyond, Vec2::ZERO, bound));
            }
        }
        Self { offset, wall, range }
    }

    /// Moves the target clear of the tangents to the walls that the corner's eroded cells see. In the
    /// corner of a room, the points of a wall can be too few to place it by.
    pub(super) fn behind_tangents(mut self, surface: &Surface, at: IVec2, side: CellSide) -> Self {
        let (fan, count, _) = side.fan(surface);
        for side in fan[..count].iter().filter(|side| !surface.is_open(side.span as usize)) {
            let centre = 0.5 - side.corner().as_vec2();
            if let Some(wall) = surface.walls.offset_to_wall(side.span, at.as_vec2() + centre) {
                let normal = -wall.normalize_or_zero();
                let distance = (self.offset - centre - wall).dot(normal);
                let lacking = surface.grid.rules.limits.outline_clearance - distance;
                self.offset += normal * if lacking > TANGENT_ERROR { lacking } else { 0.0 };
            }
        }
        self
    }

    /// The offset, as near as it can come within `most` cells along each axis.
    #[inline]
    pub(super) fn within(&self, most: f32) -> Vec2 {
        let (least, most) =
            (self.range[0].max(Vec2::splat(-most)), self.range[1].min(Vec2::splat(most)));
        let mut offset = self.offset.clamp(least, most);
        if let Some(wall) = self.wall.filter(|_| offset != self.offset) {
            // Make up along the free axis for what the other may not give.
            let normal = self.offset - wall;
            let free = Vec2::select(offset.cmpeq(self.offset), normal, Vec2::ZERO);
            if free.length_squared() > 0.1 * normal.length_squared() {
                offset += free * ((self.offset - offset).dot(normal) / free.length_squared());
            }
        }
        to_grain(offset.clamp(least, most))
    }
}

#[inline]
pub(super) fn to_grain(point: Vec2) -> Vec2 {
    // Adding 1.5 * 2^23 grains leaves no room for a fraction of one.
    const ROUNDER: f32 = 12_582_912.0 * GRAIN;
    point + ROUNDER - ROUNDER
}

/// The way to the outline of the latest volume that passes a corner, or to a corner of that.
fn offset_to_volume(surface: &Surface, at: IVec2, side: CellSide) -> Option<Vec2> {
    let rules = &surface.grid.rules;
    let point = surface.grid.point(at.x.into(), side.identify(surface).1, at.y.into());
    let reach = detour::Vec3::new(rules.cell_size, rules.limits.reach, rules.cell_size);
    surface.area_volumes.iter().rev().find_map(|volume| {
        let [low, high] = volume.bounds();
        if point.clamp(low - reach, high + reach) != point {
            return None;
        }
        let corners = match &volume.shape {
            VolumeShape::Prism { outline, .. } if volume.margin == 0.0 => &outline[..],
            _ => &[],
        };
        let to_corners =
            corners.iter().map(|&corner| (Vec2::from(corner) - point.xz()) / rules.cell_size);
        let to_outline = volume.offset_to_outline(point.xz()) / rules.cell_size;
        to_corners
            .filter(|offset| offset.abs().max_element() <= 0.5)
            .chain(Some(to_outline).filter(|offset| offset.length_squared() <= 0.55))
            .next()
    })
}

/// Whether three sides in a row run along a wall that follows the grid, so that the corners between
/// them move alike.
#[inline]
fn is_parallel(surface: &Surface, points: &[Point]) -> bool {
    let [a, b, c] = [points[0].side, points[1].side, points[2].side];
    let beyond = |side: CellSide| surface.neighbour(side.span, side.facing);
    let is_straight = a.facing == b.facing && b.facing == c.facing;
    is_straight
        && points[1].offset.dot(IVec2::from(b.facing.turned(1).offset()).as_vec2()).abs() <= GRAIN
        && beyond(c) != NO_SPAN
        && surface.walls.are_equally_far(beyond(a), beyond(b))
        && surface.walls.are_equally_far(beyond(b), beyond(c))
}

#[derive(Clone, Debug, Default)]
pub(super) struct Placer {
    /// For each corner of the grid, the last region that passed it and the point at which it did.
    visits: Vec<[u32; 2]>,
    /// The keys of the corners that stay put.
    pinned: Vec<usize>,
}

impl Placer {
    pub(super) fn place(&mut self, surface: &Surface, boundaries: &mut Boundaries) {
        for chain in &boundaries.chains {
            let points = &mut boundaries.points[chain.ends[0]..=chain.ends[1]];
            let (side, last) = (points[0].side, points.len() - 1);
            let is_marked = chain.across == Across::Wall
                || surface.state[side.span as usize]
                    != surface.state[side.twin(surface).span as usize];
            for point in (0..=last).step_by(if is_marked { 1 } else { last }) {
                let is_wall = chain.across == Across::Wall && point >= 2 && point < last;
                points[point].offset =
                    if is_wall && is_parallel(surface, &points[point - 2..=point]) {
                        points[point - 1].offset
                    } else {
                        Target::of(surface, points[point].at, points[point].side).within(MAX_OFFSET)
                    };
            }
        }
        self.pin_shared_squares(surface, boundaries);
    }

    /// Takes back the moves of different corners that one region passes at the same place, as it
    /// can on both sides of a step or on two storeys.
    fn pin_shared_squares(&mut self, surface: &Surface, boundaries: &mut Boundaries) {
        let width = surface.grid.width() + 1;
        self.visits.clear();
        self.visits.resize(width * width, [0; 2]);
        self.pinned.clear();
        let key = |point: usize| boundaries.points[point].side.identify(surface).0;
        for ring in &boundaries.rings {
            for &chain in &boundaries.ring_chains[ring.chains.clone()] {
                let chain = &boundaries.chains[chain];
                let skipped = usize::from(chain.region != ring.region);
                for point in chain.ends[0] + skipped..chain.ends[1] + skipped {
                    let at = boundaries.points[point].at;
                    let visit = &mut self.visits[at.y as usize * width + at.x as usize];
                    let [region, earlier] = std::mem::replace(visit, [ring.region, point as u32]);
                    if region == ring.region && key(point) != key(earlier as usize) {
                        self.pinned.extend([key(point), key(earlier as usize)]);
                    }
                }
            }
        }
        if !self.pinned.is_empty() {
            self.pinned.sort_unstable();
            for point in &mut boundaries.points {
                if self.pinned.binary_search(&point.side.identify(surface).0).is_ok() {
                    point.offset = Vec2::ZERO;
                }
            }
        }
    }
}
