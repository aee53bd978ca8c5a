//! Erosion by true distances, and the places at which outlines keep them.
//!
//! Each span near the boundary learns the nearest piece of it from its neighbours (a vector distance
//! transform, after Danielsson 1980). A span stays if its centre is a radius away. In a passage that
//! the agent only just fits, the room for its centre may miss every cell's, so a span stays too if
//! the ridge between two walls that are a diameter apart runs through its cell.

use std::hint::select_unpredictable;

use glam::{IVec2, Vec2, Vec4};

use super::Boundary;
use crate::voxel::surface::{ERODED, NOWHERE};
use crate::voxel::{Direction, NO_SPAN, Surface};

const NONE: u32 = u32::MAX;
/// How far outside a cell a ridge may pass and still keep it, since walls are known only so well.
const RIDGE_MARGIN: f32 = 0.15;

/// A span with its cell.
#[derive(Clone, Copy, Debug)]
struct Seed {
    span: u32,
    cell: [i16; 2],
}

impl Seed {
    #[inline]
    fn centre(self) -> Vec2 {
        Vec2::new(self.cell[0].into(), self.cell[1].into()) + 0.5
    }
}

#[derive(Clone, Copy, Debug)]
struct Nearest {
    boundary: u32,
    distance_squared: f32,
}

/// The boundary of a surface, and for each span near it the nearest piece.
#[derive(Clone, Debug, Default)]
pub(crate) struct WallDistances {
    boundaries: Vec<Boundary>,
    /// The span from which each piece was found.
    seeds: Vec<Seed>,
    nearest: Vec<Nearest>,
    /// The spans within the clearance, each as often as it came nearer.
    queue: Vec<(Seed, u32)>,
}

impl WallDistances {
    pub(in crate::voxel) fn clear(&mut self) {
        self.boundaries.clear();
        self.seeds.clear();
        self.nearest.clear();
        self.queue.clear();
    }

    pub(in crate::voxel) fn add(&mut self, span: u32, cell: IVec2, boundary: Boundary) {
        self.boundaries.push(boundary);
        self.seeds.push(Seed { span, cell: [cell.x as i16, cell.y as i16] });
    }

    /// The memory that a copy holds before the erosion, in bytes.
    pub(in crate::voxel) fn size(&self) -> usize {
        size_of_val(&*self.boundaries) + size_of_val(&*self.seeds)
    }

    fn spread(&mut self, neighbours: &[[u32; 4]], clearance: f32) {
        let Self { boundaries, seeds, nearest, queue } = self;
        nearest.clear();
        nearest.resize(neighbours.len(), Nearest { boundary: NONE, distance_squared: f32::MAX });
        nearest[NO_SPAN as usize].distance_squared = -1.0;
        // A first step is always taken, so that every corner of an outline has a piece beside it.
        queue.clear();
        for (boundary, &seed) in (0..).zip(&*seeds) {
            let distance_squared = boundaries[boundary as usize].distance_squared(seed.centre());
            if distance_squared < nearest[seed.span as usize].distance_squared {
                nearest[seed.span as usize] = Nearest { boundary, distance_squared };
            }
            queue.push((seed, boundary));
        }
        let (mut next, mut end) = (0, queue.len());
        while next < end {
            let (from, boundary) = queue[next];
            next += 1;
            if next > seeds.len() && nearest[from.span as usize].boundary != boundary {
                continue;
            }
            if queue.len() < end + 4 {
                queue.resize(end + 1024, (from, NONE));
            }
            let distances = boundaries[boundary as usize].distances_squared_around(from.centre());
            // Which neighbours come nearer cannot be predicted, so nothing here branches on it.
            for direction in Direction::ALL {
                let (span, [x, z]) =
                    (neighbours[from.span as usize][direction.index()], direction.offset());
                let (known, distance_squared) =
                    (&mut nearest[span as usize], distances[direction.index()]);
                let is_nearer = distance_squared < known.distance_squared;
                *known =
                    select_unpredictable(is_nearer, Nearest { boundary, distance_squared }, *known);
                queue[end] = (
                    Seed { span, cell: [from.cell[0] + x as i16, from.cell[1] + z as i16] },
                    boundary,
                );
                end += usize::from(is_nearer & (distance_squared < clearance * clearance));
            }
        }
        queue.truncate(end);
    }

    #[inline]
    fn nearest_to(&self, span: u32) -> Option<&Boundary> {
        self.boundaries.get(self.nearest.get(span as usize)?.boundary as usize)
    }

    /// The way from the centre of a span to the nearest point of the boundary, if that is near.
    pub(crate) fn offset_to_wall(&self, span: u32, centre: Vec2) -> Option<Vec2> {
        Some(self.nearest_to(span)?.offset_from(centre))
    }

    /// Whether two spans lie equally far from the boundary.
    #[inline]
    pub(crate) fn are_equally_far(&self, a: u32, b: u32) -> bool {
        let distance =
            |span: u32| self.nearest.get(span as usize).map(|known| known.distance_squared);
        distance(a) == distance(b)
    }

    /// Whether the middle of a passage that the agent fits runs through a span's cell.
    fn is_on_ridge(
        &self,
        neighbours: &[[u32; 4]],
        seed: Seed,
        own: &Boundary,
        radius: f32,
    ) -> bool {
        let (centre, around) = (seed.centre(), neighbours[seed.span as usize]);
        // Beside a straight wall along the grid, the distance grows one way only, at its full rate.
        let distance = |side: usize| self.nearest[around[side] as usize].distance_squared;
        let [x, z] = [distance(0).max(distance(2)), distance(1).max(distance(3))];
        let here = self.nearest[seed.span as usize].distance_squared.sqrt();
        if x.max(z) > (here + 0.95) * (here + 0.95) && x.min(z) < (here + 0.1) * (here + 0.1) {
            return false;
        }
        let near = own.offset_from(centre);
        let away_x = if near.x < 0.0 { Direction::POSITIVE_X } else { Direction::NEGATIVE_X };
        let away_z = if near.y < 0.0 { Direction::POSITIVE_Z } else { Direction::NEGATIVE_Z };
        let beside = around[away_x.index()];
        let across = [beside, around[away_z.index()], neighbours[beside as usize][away_z.index()]];
        let mut far = Vec2::splat(1e9);
        for other in across.into_iter().filter_map(|span| self.nearest_to(span)) {
            let offset = other.offset_from(centre);
            if offset.dot(near) < 0.0 && offset.length_squared() < far.length_squared() {
                far = offset;
            }
        }
        if far.x == 1e9 || near.distance_squared(far) < 4.0 * radius * radius {
            return false;
        }
        let way = (far - near).normalize();
        let to_ridge = near.midpoint(far).dot(way);
        let on_ridge = centre + (way * to_ridge * 64.0).round() / 64.0;
        // Other pieces of the two walls may lie nearer to that point.
        let mut room = [f32::MAX; 2];
        for wall in
            around.into_iter().chain(across).filter_map(|span| self.nearest_to(span)).chain([own])
        {
            let offset = wall.offset_from(on_ridge);
            let side = &mut room[usize::from(offset.dot(way) > 0.0)];
            *side = side.min(offset.length_squared());
        }
        let [behind, ahead] = room.map(f32::sqrt);
        to_ridge + 0.5 * (ahead - behind) <= 0.5 * way.abs().element_sum() + RIDGE_MARGIN
            && behind + ahead >= 2.0 * radius
    }

    /// The way from `corner` to the place near it that lies `clearance` from the boundary, and the
    /// way to the boundary itself. `spans` are those round the corner.
    #[inline]
    pub(crate) fn offset_to_clearance(
        &self,
        spans: &[u32],
        corner: Vec2,
        clearance: f32,
    ) -> Option<[Vec2; 2]> {
        let far = Boundary { x: Vec4::splat(corner.x + 1e3), z: Vec4::splat(corner.y) };
        let piece =
            |place: usize| spans.get(place).and_then(|&span| self.nearest_to(span)).unwrap_or(&far);
        let [x, z] = Boundary::offsets_from([piece(0), piece(1), piece(2), piece(3)], corner);
        let distances = x * x + z * z;
        let wall = nearest_of(x, z, distances);
        let normal = (-wall).try_normalize().filter(|_| wall.x < 1e3)?;
        let mut offset = wall + normal * clearance;

        // In the corner of a room, slide along that wall to the same distance from the other.
        let facing = -(x * normal.x + z * normal.y);
        let is_turned = (facing * facing.abs()).cmplt(0.4 * distances) & x.cmplt(Vec4::splat(1e3));
        if is_turned.any() {
            let other = nearest_of(x, z, Vec4::select(is_turned, distances, Vec4::MAX));
            let other_normal = (-other).normalize_or_zero();
            let lacking = clearance - (offset - other).dot(other_normal);
            let rate = other_normal.dot(normal.perp());
            if rate.abs() > 0.5 && (-0.6..1.5).contains(&lacking) {
                offset += normal.perp() * (lacking / rate);
            }
            for piece in spans.iter().filter_map(|&span| self.nearest_to(span)) {
                let toward = piece.offset_from(corner + (offset * 64.0).round() / 64.0);
                offset -=
                    toward.normalize_or_zero() * (clearance - 0.05 - toward.length()).max(0.0);
            }
        }
        Some([offset, wall])
    }
}

/// The one of four points with the least distance. A tie does not depend on their order.
#[inline]
fn nearest_of(x: Vec4, z: Vec4, distances: Vec4) -> Vec2 {
    let is_nearest = distances.cmpeq(Vec4::splat(distances.min_element()));
    let x = Vec4::select(is_nearest, x, Vec4::MAX);
    let least_x = x.min_element();
    Vec2::new(least_x, Vec4::select(x.cmpeq(Vec4::splat(least_x)), z, Vec4::MAX).min_element())
}

impl Surface {
    pub(in crate::voxel) fn erode_exactly(&mut self) {
        let (clearance, radius) = (self.grid.rules.limits.clearance, self.grid.rules.limits.radius);
        self.walls.spread(&self.neighbours, clearance);
        // No part of a cell lies further from its centre than this.
        let least_for_ridge = (radius - 0.71 - RIDGE_MARGIN).max(0.0);
        for &(seed, boundary) in &self.walls.queue {
            let span = seed.span as usize;
            let Nearest { boundary: nearest, distance_squared } = self.walls.nearest[span];
            if nearest == boundary
                && distance_squared < clearance * clearance
                && self.state[span] < NOWHERE
                && (distance_squared < least_for_ridge * least_for_ridge
                    || !self.walls.is_on_ridge(
                        &self.neighbours,
                        seed,
                        &self.walls.boundaries[boundary as usize],
                        radius,
                    ))
            {
                self.state[span] = ERODED;
            }
        }
    }
}
