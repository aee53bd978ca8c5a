//! Single floors among the lines of [`Floors`], and the steps between them.

use glam::IVec2;

use crate::voxel::floors::LEDGE;
use crate::voxel::steps::{STOREY_BITS, STOREY_MASK};
use crate::voxel::{Direction, Floors};

/// Set in `Floors::ahead` where a floor has a side that is not plainly a step.
pub(in crate::voxel) const PENDING: i32 = 1 << STOREY_BITS;
/// Set there too if the floor's own cell may hold an edge or a high step.
pub(in crate::voxel) const DOUBTFUL: i32 = 2 << STOREY_BITS;

/// A floor.
#[derive(Clone, Copy, Debug)]
pub(in crate::voxel) struct Place {
    pub cell: IVec2,
    /// Counted from 1.
    pub storey: i32,
    /// Its index in the lines of [`Floors`].
    pub index: usize,
}

impl Floors {
    #[inline(always)]
    pub(super) fn is_doubtful(&self, place: Place) -> bool {
        self.ahead[place.index] & DOUBTFUL != 0
    }

    #[inline(always)]
    pub(super) fn may_be_high_step(&self, a: Place, b: Place) -> bool {
        let [a, b] = [a.index, b.index];
        // Each pair is judged once, unless one of the two lies on the grid's rim.
        (a < b || self.ahead[b] & PENDING == 0)
            && self.ahead[a] & self.ahead[b] & DOUBTFUL != 0
            && self.floor[a].max(self.floor[b]) - self.centre[a].min(self.centre[b])
                > self.grid.rules.plain_rise()
    }

    #[inline(always)]
    pub(super) fn faces_wall(&self, place: Place, direction: Direction) -> bool {
        self.ahead[place.index] & (DOUBTFUL | PENDING) == PENDING
            && self.step(place.index, direction) == 0
    }

    /// The storey that a floor steps to in one direction, or 0.
    #[inline(always)]
    fn step(&self, index: usize, direction: Direction) -> i32 {
        STOREY_MASK
            & match direction {
                Direction::POSITIVE_Z => self.ahead[index],
                _ => self.steps[index] >> step_shift(direction),
            }
    }

    pub(super) fn cut(&mut self, place: Place, direction: Direction) {
        match direction {
            Direction::POSITIVE_Z => self.ahead[place.index] &= !STOREY_MASK,
            _ => self.steps[place.index] &= !(STOREY_MASK << step_shift(direction)),
        }
    }

    /// The walkable floor that `place` steps to, if it steps back.
    #[inline(always)]
    pub(super) fn beside(&self, place: Place, direction: Direction) -> Option<Place> {
        let storey = self.step(place.index, direction);
        if storey == 0 {
            return None;
        }
        let cell = place.cell + IVec2::from(direction.offset());
        let line = self.first_line[cell.y as usize] + storey as usize - 1;
        let index = line * self.stride + cell.x as usize;
        (self.state[index] >= 0 && self.step(index, direction.turned(2)) == place.storey)
            .then_some(Place { cell, storey, index })
    }

    /// Whether a cell may hold the far side of a crack that begins at `level`.
    #[inline(always)]
    pub(super) fn may_end_crack(&self, cell: IVec2, level: i32) -> bool {
        let (rules, x, z) = (&self.grid.rules, cell.x as usize, cell.y as usize);
        x.max(z) < self.grid.width()
            && self.lines(z).map(|line| line * self.stride + x).any(|index| {
                let is_floor = self.state[index] >= 0 || self.state[index] == LEDGE;
                is_floor && (self.floor[index] - level).abs() <= rules.plain_rise()
            })
    }

    pub(super) fn drop_floor(&mut self, place: Place) {
        self.state[place.index] = LEDGE;
        self.walkable -= 1;
        let inner = self.grid.inner();
        let is_own = place.cell.to_array().iter().all(|&along| inner.contains(&(along as usize)));
        self.removed[3] += u32::from(is_own);
    }
}

/// Where in `Floors::steps` a direction other than +z lies.
#[inline(always)]
fn step_shift(direction: Direction) -> u32 {
    [0, 0, STOREY_BITS, 2 * STOREY_BITS][direction.index()]
}
