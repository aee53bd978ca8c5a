//! Four lines of subcells that leave a floor through one side. Where they stop is the boundary.
//!
//! Masks here are turned so that each line has four bits in a row, the nearest subcell lowest.

use glam::{BVec4A, IVec2, Vec4};

use super::Boundary;
use super::places::Place;
use super::subcells::{SUBCELLS, SubcellCache, Subcells};
use crate::voxel::{Direction, Floors, Heightfield};

/// The first subcell of each line.
const FIRST: u16 = 0x1111;
/// By [`Direction`], the lanes at which the lines enter a cell. They leave at the opposite's.
const ENTRIES: [[usize; 4]; 4] = [[3, 7, 11, 15], [0, 1, 2, 3], [0, 4, 8, 12], [12, 13, 14, 15]];

#[derive(Clone, Copy)]
pub(super) struct Lines {
    direction: Direction,
    level: i32,
    /// The cell that they have come to the end of.
    cell: IVec2,
    /// The height of each there, and the step that the ground there allows.
    pub heights: Vec4,
    pub step: f32,
    /// Whether the floor's own cell has a crack.
    is_cracked: bool,
    /// Whether the floor is plain, and the next cell has no floor near it and no drop either.
    faces_wall: bool,
}

impl Lines {
    #[inline(always)]
    pub(super) fn new(
        cache: &mut SubcellCache,
        floors: &Floors,
        field: &Heightfield,
        place: Place,
        direction: Direction,
    ) -> Self {
        let (level, ground) = (floors.floor[place.index], floors.ground[place.index]);
        let rules = &floors.grid.rules;
        let step = rules.limits.climb + (level as f32 * rules.cell_height - ground);
        let mut lines = Self {
            direction,
            level,
            cell: place.cell,
            heights: Vec4::splat(ground),
            step,
            is_cracked: false,
            faces_wall: floors.faces_wall(place, direction),
        };
        if floors.is_doubtful(place) {
            lines = Self { direction, ..lines.started_from_subcells(cache, field) };
        }
        lines
    }

    fn started_from_subcells(mut self, cache: &mut SubcellCache, field: &Heightfield) -> Self {
        let own = cache.get(field, self.cell, self.level);
        let (exits, gaps) = (ENTRIES[self.direction.turned(2).index()], own.gaps);
        (self.heights, self.step, self.is_cracked) = (heights_at(own, exits), own.step, gaps != 0);
        for line in (0..4).filter(|&line| gaps >> exits[line] & 1 != 0) {
            let bridge = cache.bridge(field, self.subcell(line, 3), self.level);
            self.heights[line] = bridge.unwrap_or(self.heights[line]);
        }
        self
    }

    /// The subcell of the current cell that lies `depth` along a line.
    fn subcell(&self, line: usize, depth: i32) -> IVec2 {
        let entry = ENTRIES[self.direction.index()][line] as i32;
        self.cell * SUBCELLS
            + IVec2::new(entry % 4, entry / 4)
            + IVec2::from(self.direction.offset()) * depth
    }

    /// Follows the lines until one of them stops, for two cells at most.
    #[inline(always)]
    pub(super) fn find_boundary(
        mut self,
        cache: &mut SubcellCache,
        floors: &Floors,
        field: &Heightfield,
    ) -> Option<Boundary> {
        let mut masks = [0; 2];
        if self.faces_wall {
            let way = IVec2::from(self.direction.offset());
            let walled_off = cache.walled_off(field, self.cell + way, way, self.heights.x);
            masks[0] = first_of_each_line(turned([walled_off, 0], self.direction)[0]);
            self.cell += way * i32::from(walled_off != 0);
        }
        for _ in 0..2 {
            if masks[0] == 0 {
                masks = self.cross_cell(cache, floors, field);
            }
        }
        let [stops, edges] = Some(masks).filter(|masks| masks[0] != 0)?;
        // A wall lies within the subcell that stops a line, and an edge before its centre.
        let any = stops.trailing_zeros() / 4 % 4;
        let point = |line: u32| {
            // A line that did not stop repeats the point of one that did.
            let line = if stops >> (4 * line) & 15 != 0 { line } else { any };
            let depth = (u32::from(stops) >> (4 * line)).trailing_zeros();
            let is_edge = u32::from(edges) >> (4 * line + depth) & 1 != 0;
            [line as f32, depth as f32 + if is_edge { 0.0 } else { 0.5 }]
        };
        let [a, b, c, d] = [point(0), point(1), point(2), point(3)];
        let across = (Vec4::new(a[0], b[0], c[0], d[0]) + 0.5) * 0.25;
        let depths = Vec4::new(a[1], b[1], c[1], d[1]) * 0.25;
        let [x, z] = self.direction.offset();
        let along = if x + z > 0 { depths } else { 1.0 - depths };
        let (x, z) = if z == 0 { (along, across) } else { (across, along) };
        Some(Boundary { x: x + self.cell.x as f32, z: z + self.cell.y as f32 })
    }

    /// Goes through the next cell. Gives the subcell at which each line stops, and those of them
    /// that are edges and not walls.
    #[inline(always)]
    fn cross_cell(
        &mut self,
        cache: &mut SubcellCache,
        floors: &Floors,
        field: &Heightfield,
    ) -> [u16; 2] {
        let way = IVec2::from(self.direction.offset());
        self.cell += way;
        let subcells = cache.get(field, self.cell, self.level);
        let entry = heights_at(subcells, ENTRIES[self.direction.index()]);
        let too_high =
            (entry - self.heights).abs().cmpgt(Vec4::splat(self.step.max(subcells.step)));
        // Going backward, a difference belongs to the lower of its two subcells.
        let uneven =
            subcells.uneven[usize::from(way.x == 0)] >> (way.dot(IVec2::new(-1, -4))).max(0);
        let [blocked, gaps] = turned([!subcells.ground | uneven, subcells.gaps], self.direction);
        let stops = first_of_each_line(blocked | at_first_subcells(too_high));
        let edges = stops & gaps;
        let (exit, step) =
            (heights_at(subcells, ENTRIES[self.direction.turned(2).index()]), subcells.step);
        if edges != 0 && self.may_be_crack(cache, floors, field, [stops, gaps]) {
            // On a copy, so that the direction stays a constant here.
            let mut lines = *self;
            let masks = lines.cross_cell_with_cracks(cache, field);
            (self.heights, self.step) = (lines.heights, lines.step);
            return masks;
        }
        (self.heights, self.step) = (exit, step);
        [stops, edges]
    }

    /// Whether the gaps that stop the lines may be anything but a plain edge.
    #[inline(always)]
    fn may_be_crack(
        &self,
        cache: &mut SubcellCache,
        floors: &Floors,
        field: &Heightfield,
        [stops, gaps]: [u16; 2],
    ) -> bool {
        // Each line's subcells from its stop on.
        let beyond = stops | (stops << 1 & 0xeeee);
        let beyond = beyond | (beyond << 2 & 0xcccc);
        let has_far_side = beyond & !gaps != 0;
        // A crack along the lines stops one much sooner than the next.
        let differences = (beyond ^ beyond >> 4) & 0x0fff;
        let has_notch = differences & differences >> 1 & 0x0777 != 0;
        if self.is_cracked || has_far_side || has_notch {
            return true;
        }
        let next = self.cell + IVec2::from(self.direction.offset());
        floors.may_end_crack(next, self.level) && {
            let subcells = cache.get(field, next, self.level);
            let [ground, _] = turned([subcells.ground & !subcells.gaps, 0], self.direction);
            let stopped_lines = (beyond >> 3 & FIRST) * 15;
            // A crack that is wider than a cell may end further on.
            ground & stopped_lines != 0 || floors.grid.rules.limits.crack > 1.001
        }
    }

    /// As [`cross_cell`](Self::cross_cell), one subcell at a time.
    #[inline(never)]
    fn cross_cell_with_cracks(
        &mut self,
        cache: &mut SubcellCache,
        field: &Heightfield,
    ) -> [u16; 2] {
        let subcells = *cache.get(field, self.cell, self.level);
        let (mut stops, mut edges) = (0, 0);
        for line in 0..4 {
            let mut step = self.step.max(subcells.step);
            for depth in 0..SUBCELLS {
                let at = self.subcell(line, depth);
                let lane = Subcells::lane(at);
                let is_gap = subcells.gaps >> lane & 1 != 0;
                let is_near = |height: &f32| (height - self.heights[line]).abs() <= step;
                let ground = (subcells.ground >> lane & 1 != 0).then_some(subcells.heights[lane]);
                let bridge = || {
                    is_gap.then(|| cache.bridge(field, at, self.level)).flatten().filter(is_near)
                };
                let Some(height) = ground.filter(is_near).or_else(bridge) else {
                    let bit = 4 * line as i32 + depth;
                    (stops, edges) = (stops | 1 << bit, edges | u16::from(is_gap) << bit);
                    break;
                };
                (self.heights[line], step) = (height, subcells.step);
            }
        }
        self.step = subcells.step;
        [stops, edges]
    }
}

#[inline(always)]
fn heights_at(subcells: &Subcells, [a, b, c, d]: [usize; 4]) -> Vec4 {
    let height = |lane: usize| subcells.heights[lane % 16];
    Vec4::new(height(a), height(b), height(c), height(d))
}

#[inline(always)]
fn at_first_subcells(lines: BVec4A) -> u16 {
    let bits = lines.bitmask() as u16;
    (bits | bits << 3 | bits << 6 | bits << 9) & FIRST
}

#[inline(always)]
fn first_of_each_line(bits: u16) -> u16 {
    let later = (bits << 1 & 0xeeee) | (bits << 2 & 0xcccc) | (bits << 3 & 0x8888);
    bits & !later
}

/// Two masks of a cell, turned for lines that run in `direction`.
#[inline(always)]
fn turned([a, b]: [u16; 2], direction: Direction) -> [u16; 2] {
    let swap = |bits: u32, mask: u32, shift: u32| {
        let differing = (bits ^ bits >> shift) & mask;
        bits ^ differing ^ differing << shift
    };
    let ([x, z], mut bits) = (direction.offset(), u32::from(a) | u32::from(b) << 16);
    let (transposed, reversed) = (u32::from(z != 0), u32::from(x + z < 0));
    bits = swap(swap(bits, 0x0a0a_0a0a * transposed, 3), 0x00cc_00cc * transposed, 6);
    bits = swap(swap(bits, 0x5555_5555 * reversed, 1), 0x3333_3333 * reversed, 2);
    [bits as u16, (bits >> 16) as u16]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn turned_masks_follow_the_lines() {
        for direction in Direction::ALL {
            let [x, z] = direction.offset();
            for (line, depth) in (0..16).map(|bit| (bit / 4, bit % 4)) {
                let lane = ENTRIES[direction.index()][line as usize] as i32 + depth * (x + 4 * z);
                let bit = 1 << (4 * line + depth);
                assert_eq!(turned([1 << lane, !(1 << lane)], direction), [bit, !bit]);
            }
        }
    }
}
