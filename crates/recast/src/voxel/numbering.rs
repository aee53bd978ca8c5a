//! Numbers the walkable floors along their runs, sixteen at a time, and packs them into a surface.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch, f32x16, i32x16, mask32x16, prelude::*, u32x16};

use super::blocks::{LANES, set_bits};
use super::steps::{STOREY_BITS, STOREY_MASK, load};
use super::surface::NOWHERE;
use super::{Floors, NO_SPAN, Run, Surface};

const LANE_NUMBERS: [u32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[derive(Clone, Debug, Default)]
pub(crate) struct SpanNumbers {
    /// The span of each floor, laid out as the lines of [`Floors`] are.
    pub(super) of_floor: Vec<u32>,
    /// For each span of the current row, the floor that it steps to toward -z, or 0.
    behind: Vec<u32>,
}

/// The lines of one row of [`Floors`].
#[derive(Clone, Copy)]
struct Row<'a> {
    floors: &'a Floors,
    /// Where storey 0 would start in this row and in the one before, since storeys count from 1.
    start: usize,
    start_behind: usize,
    first_span: usize,
}

impl SpanNumbers {
    /// Sets the runs of `surface`, and the neighbours, ground and state of its spans.
    pub(super) fn pack(&mut self, floors: &Floors, surface: &mut Surface) {
        // One span more at each end, so that sweeps may look a step past any real one.
        let count = floors.walkable + 2;
        surface.runs.clear();
        surface.neighbours.resize(count, [NO_SPAN; 4]);
        // The last vector overhangs.
        surface.ground.resize(count + LANES, 0.0);
        surface.state.resize(count + LANES, NOWHERE);
        self.of_floor.clear();
        self.of_floor.resize(floors.state.len(), NO_SPAN);
        let mut next = 1;
        for z in 0..floors.grid.width() {
            let (first_span, first_run) = (next, surface.runs.len());
            next = dispatch!(floors.instructions, simd => self.number_row(simd, floors, z, next, surface));
            self.link(&mut surface.neighbours[..next], first_span, &surface.runs[first_run..]);
        }
        surface.ground.truncate(count);
        surface.state.truncate(count);
        (surface.neighbours[next], surface.ground[next]) = ([NO_SPAN; 4], 0.0);
        surface.state[next] = NOWHERE;
    }

    /// Adds the runs of a row, from span `next` on, and gives the span after them.
    #[inline(always)]
    fn number_row<S: Simd>(
        &mut self,
        simd: S,
        floors: &Floors,
        z: usize,
        mut next: usize,
        surface: &mut Surface,
    ) -> usize {
        let start_of = |z: usize| (floors.first_line[z] - 1) * floors.stride;
        let (start, start_behind) = (start_of(z), start_of(z.saturating_sub(1)));
        let (row, storeys) =
            (Row { floors, start, start_behind, first_span: next }, floors.lines(z).len());
        self.behind.resize(self.behind.len().max((storeys + 1) * floors.stride), 0);
        for storey in 1..storeys + 1 {
            for first_x in (0..floors.grid.width()).step_by(LANES) {
                let walkable = load(simd, &floors.state, row.index(storey, first_x)).simd_ge(0);
                let starts = walkable & !row.joined_to_previous(simd, storey, first_x);
                for x in set_bits(starts.to_bitmask()).map(|lane| first_x + lane) {
                    if !row.is_reached(storey, x) {
                        let end = self.add_run(simd, row, [storey, x], next, surface);
                        let (first, length) = (next as u32, (end - next) as u16);
                        surface.runs.push(Run { first, length, x: x as u16, z: z as u16 });
                        next = end;
                    }
                }
            }
        }
        next
    }

    /// Numbers the run that starts at a floor, from `span` on, and gives the span after it.
    #[inline(always)]
    fn add_run<S: Simd>(
        &mut self,
        simd: S,
        row: Row,
        [mut storey, mut x]: [usize; 2],
        mut span: usize,
        surface: &mut Surface,
    ) -> usize {
        let (floors, lanes) = (row.floors, u32x16::from_slice(simd, &LANE_NUMBERS));
        loop {
            let joined = row.joined_to_previous(simd, storey, x + 1).to_bitmask();
            let length = (joined.trailing_ones() as usize + 1).min(LANES);
            let index = row.index(storey, x);
            let numbers = &mut self.of_floor[index..][..LANES];
            lanes
                .simd_lt(length as u32)
                .select(lanes + span as u32, u32x16::from_slice(simd, numbers))
                .store_slice(numbers);

            // In the rest, the spans that come next overwrite the lanes past `length`.
            let steps: u32x16<S> = load(simd, &floors.steps, index).bitcast();
            let storeys = (steps >> (2 * STOREY_BITS)) & STOREY_MASK as u32;
            let behind = storeys * floors.stride as u32 + lanes + (row.start_behind + x) as u32;
            storeys
                .simd_eq(0)
                .select(storeys, behind)
                .store_slice(&mut self.behind[span - row.first_span..][..LANES]);
            // Adding zero turns -0 into 0, on which instruction sets disagree.
            (f32x16::from_slice(simd, &floors.ground[index..][..LANES]) + 0.0)
                .store_slice(&mut surface.ground[span..][..LANES]);
            let states = load(simd, &floors.state, index).to_array();
            for (to, from) in surface.state[span..][..LANES].iter_mut().zip(states) {
                *to = from as u16;
            }

            (span, x) = (span + length, x + length);
            let ahead = row.step_ahead(storey, x - 1);
            if ahead == 0 || row.step_back(ahead, x) != storey {
                return span;
            }
            storey = ahead;
        }
    }

    /// Sets the neighbours of the spans from `first` on, which are one row with these runs.
    fn link(&self, neighbours: &mut [[u32; 4]], first: usize, runs: &[Run]) {
        let (earlier, own) = neighbours.split_at_mut(first);
        for ((span, around), &floor) in (first as u32..).zip(own).zip(&self.behind) {
            let behind = self.of_floor[floor as usize];
            let back = &mut earlier[behind as usize][1];
            // Only a climb above the agent's height lets two spans step to one; the first wins.
            if *back != NO_SPAN {
                *around = [span - 1, NO_SPAN, span + 1, NO_SPAN];
            } else {
                *around = [span - 1, NO_SPAN, span + 1, behind];
                if behind != NO_SPAN {
                    *back = span;
                }
            }
        }
        for run in runs {
            neighbours[run.spans().start][0] = NO_SPAN;
            neighbours[run.spans().end - 1][2] = NO_SPAN;
        }
    }
}

impl Row<'_> {
    #[inline(always)]
    fn index(self, storey: usize, x: usize) -> usize {
        self.start + storey * self.floors.stride + x
    }

    /// The storey that a floor steps to toward -x, or 0, as it is if the floor is not walkable.
    #[inline(always)]
    fn step_back(self, storey: usize, x: usize) -> usize {
        (self.steps(self.index(storey, x)) & STOREY_MASK) as usize
    }

    /// The same toward +x.
    #[inline(always)]
    fn step_ahead(self, storey: usize, x: usize) -> usize {
        (self.steps(self.index(storey, x)) >> STOREY_BITS & STOREY_MASK) as usize
    }

    #[inline(always)]
    fn steps(self, index: usize) -> i32 {
        select_unpredictable(self.floors.state[index] >= 0, self.floors.steps[index], 0)
    }

    /// Whether a run comes to a floor from any storey.
    #[inline(always)]
    fn is_reached(self, storey: usize, x: usize) -> bool {
        let before = self.step_back(storey, x);
        before != 0 && self.step_ahead(before, x.saturating_sub(1)) == storey
    }

    /// The floors from `x` on to which a run comes along their own storey.
    #[inline(always)]
    fn joined_to_previous<S: Simd>(self, simd: S, storey: usize, x: usize) -> mask32x16<S> {
        let (Floors { state, steps, .. }, index) = (self.floors, self.index(storey, x));
        let storey = i32x16::splat(simd, storey as i32);
        (load(simd, state, index) | load(simd, state, index - 1)).simd_ge(0)
            & (load(simd, steps, index) & STOREY_MASK).simd_eq(storey)
            & ((load(simd, steps, index - 1) >> STOREY_BITS) & STOREY_MASK).simd_eq(storey)
    }
}
