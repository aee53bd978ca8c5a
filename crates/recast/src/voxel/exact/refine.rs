//! Decides the floors that the vector pass left in doubt, and finds the boundary of the ground.
//!
//! A floor stays if the agent can walk between all of its subcells. Any other holds a piece of the
//! boundary, so the erosion would take it anyway. Each floor that stays then looks for the boundary
//! in every cell that it cannot step to.

use glam::{IVec2, Vec4};

use super::lines::Lines;
use super::places::{PENDING, Place};
use super::subcells::{SUBCELLS, SubcellCache, Subcells};
use crate::voxel::blocks::LANES;
use crate::voxel::{Direction, Floors, Heightfield};

/// From this radius in cells on, the erosion takes every floor beside one that is missing.
const WIDE_RADIUS: f32 = 1.75;

#[derive(Clone, Debug, Default)]
pub(in crate::voxel) struct Refiner {
    cache: SubcellCache,
    dropped: Vec<Place>,
}

impl Refiner {
    pub(in crate::voxel) fn refine(&mut self, floors: &mut Floors, field: &Heightfield) {
        self.cache.reset(field);
        let pending = std::mem::take(&mut floors.pending);
        let is_wide = floors.grid.rules.limits.radius >= WIDE_RADIUS;
        self.dropped.clear();
        for &place in &pending {
            if floors.is_doubtful(place)
                && (is_wide && is_at_edge(floors, place) || !self.is_whole(floors, field, place))
            {
                self.dropped.push(place);
            }
        }
        self.dropped.iter().for_each(|&place| floors.drop_floor(place));
        for &place in &pending {
            self.examine_side::<0, 2>(floors, field, place);
            self.examine_side::<1, 3>(floors, field, place);
            self.examine_side::<2, 0>(floors, field, place);
            self.examine_side::<3, 1>(floors, field, place);
        }
        floors.pending = pending;
    }

    #[inline(always)]
    fn examine_side<const SIDE: usize, const BACK: usize>(
        &mut self,
        floors: &mut Floors,
        field: &Heightfield,
        place: Place,
    ) {
        let (direction, back) = (Direction::ALL[SIDE], Direction::ALL[BACK]);
        match (floors.state[place.index] >= 0, floors.beside(place, direction)) {
            (true, None) => self.find_boundary::<SIDE>(floors, field, place),
            (true, Some(other)) => {
                if floors.may_be_high_step(place, other)
                    && !self.can_step(floors, field, [place, other], direction)
                {
                    floors.cut(place, direction);
                    floors.cut(other, back);
                    self.find_boundary::<SIDE>(floors, field, place);
                    self.find_boundary::<BACK>(floors, field, other);
                }
            }
            // A pending floor looks for itself.
            (false, Some(other)) if floors.ahead[other.index] & PENDING == 0 => {
                self.find_boundary::<BACK>(floors, field, other);
            }
            (false, _) => {}
        }
    }

    /// Whether the agent can walk between all subcells of a floor. If so, it mends the floor's
    /// height where the centre lies in a crack.
    fn is_whole(&mut self, floors: &mut Floors, field: &Heightfield, place: Place) -> bool {
        let level = floors.floor[place.index];
        let Subcells { mut heights, step, ground, gaps, uneven, .. } =
            *self.cache.get(field, place.cell, level);
        if ground | gaps != u16::MAX {
            return false;
        }
        if ground != u16::MAX || uneven != [0; 2] {
            for lane in (0..LANES).filter(|lane| gaps >> lane & 1 != 0) {
                let at = place.cell * SUBCELLS + IVec2::new(lane as i32 % 4, lane as i32 / 4);
                match self.cache.bridge(field, at, level) {
                    Some(height) => heights[lane] = height,
                    None if ground >> lane & 1 != 0 => {}
                    None => return false,
                }
            }
            if !is_even(&heights, step) {
                return false;
            }
        }
        let middle = heights[5].min(heights[6]).min(heights[9].min(heights[10]));
        if floors.centre[place.index] < level - floors.grid.rules.highest_rise
            || floors.ground[place.index] < middle - step
        {
            floors.ground[place.index] = middle;
        }
        true
    }

    fn can_step(
        &mut self,
        floors: &Floors,
        field: &Heightfield,
        [from, to]: [Place; 2],
        direction: Direction,
    ) -> bool {
        let here = Lines::new(&mut self.cache, floors, field, from, direction);
        let there = Lines::new(&mut self.cache, floors, field, to, direction.turned(2));
        (here.heights - there.heights).abs().max_element() <= here.step.max(there.step)
    }

    /// There is a copy for each side, in which the turning of masks and lanes is constant.
    fn find_boundary<const SIDE: usize>(
        &mut self,
        floors: &mut Floors,
        field: &Heightfield,
        place: Place,
    ) {
        let lines = Lines::new(&mut self.cache, floors, field, place, Direction::ALL[SIDE]);
        let boundary = lines.find_boundary(&mut self.cache, floors, field);
        floors.boundaries.extend(boundary.map(|boundary| (place, boundary)));
    }
}

#[inline(always)]
fn is_at_edge(floors: &Floors, place: Place) -> bool {
    let [a, b, c, d] = Direction::ALL;
    floors.beside(place, a).is_none()
        || floors.beside(place, b).is_none()
        || floors.beside(place, c).is_none()
        || floors.beside(place, d).is_none()
}

/// Whether no two subcells side by side differ by more than `step`.
fn is_even(heights: &[f32; LANES], step: f32) -> bool {
    let row = |row: usize| Vec4::from_slice(&heights[4 * row..]);
    let column = |x: usize| Vec4::new(heights[x], heights[x + 4], heights[x + 8], heights[x + 12]);
    let steepest = (0..3).fold(Vec4::ZERO, |most, at| {
        most.max((row(at) - row(at + 1)).abs()).max((column(at) - column(at + 1)).abs())
    });
    steepest.max_element() <= step
}
