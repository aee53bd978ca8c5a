//! Which neighbours each floor can step to, and the ledge filter, for sixteen floors at a time.
//!
//! A floor is held against every storey of the columns beside it. Where there are many, that would
//! take their square, so a window climbs those columns along with the floors.

use std::ops::Range;

use fearless_simd::{Simd, i32x16, mask32x16, prelude::*};
use glam::IVec2;

use super::Floors;
use super::blocks::{FAR, LANES, outlined_simd, set_bits};
use super::exact::{DOUBTFUL, PENDING, Place};
use super::floors::LEDGE;
use crate::settings::Rules;

/// Bits for each storey number in [`Floors::steps`].
pub(super) const STOREY_BITS: u32 = 10;
pub(super) const STOREY_MASK: i32 = (1 << STOREY_BITS) - 1;
/// Up to this many storeys, trying them all is cheaper than moving a window.
const FEW_STOREYS: usize = 6;

/// The room above one span of each of sixteen columns. A column without one has its floor far up.
#[derive(Clone, Copy)]
struct Gaps<S: Simd> {
    floor: i32x16<S>,
    ceiling: i32x16<S>,
    /// The ground at the cell's centre, for an exact fit.
    centre: i32x16<S>,
    /// Counted from 1.
    storey: i32x16<S>,
}

/// The columns on one side of sixteen floors.
struct Side<S: Simd> {
    lines: Range<usize>,
    /// The place of the first column in a line, plus 1 so that it may lie before the line.
    shift: usize,
    /// The lowest line that the window has not passed.
    window: usize,
    /// The highest gap that it has passed in each column. No floor still to come opens on a lower one.
    passed: Gaps<S>,
}

/// What sixteen floors have found beside them.
struct NeighbourScan<S: Simd> {
    own: Gaps<S>,
    lowest: i32x16<S>,
    highest: i32x16<S>,
    /// The storey that is a step away on the current side, or 0.
    step: i32x16<S>,
    /// The greatest range of heights over a floor's cell and that of any such step.
    range: i32x16<S>,
}

impl<S: Simd> NeighbourScan<S> {
    #[inline(always)]
    fn add(&mut self, other: Gaps<S>, rules: &Rules) {
        let opening = self.own.ceiling.min(other.ceiling) - self.own.floor.max(other.floor);
        let (rise, fall) = (other.floor - self.own.floor, self.own.floor - other.floor);
        let counts = opening.simd_gt(rules.headroom) & rise.simd_le(rules.climb);
        self.lowest = counts.select(self.lowest.min(rise), self.lowest);
        self.highest = counts.select(self.highest.max(rise), self.highest);
        let reachable =
            opening.simd_ge(rules.headroom) & rise.max(fall).simd_le(rules.highest_rise);
        self.step = reachable.select(other.storey, self.step);
        let range = self.own.floor.max(other.floor) - self.own.centre.min(other.centre);
        self.range = reachable.select(self.range.max(range), self.range);
    }
}

impl Floors {
    /// Finds the steps from every floor, and removes the floors at a ledge.
    pub(super) fn connect<S: Simd>(&mut self, simd: S) {
        for row in 0..self.grid.width() {
            if self.lines(row).len() <= FEW_STOREYS {
                outlined_simd(
                    simd,
                    #[inline(always)]
                    || self.connect_row::<S, false>(simd, row),
                );
            } else {
                outlined_simd(
                    simd,
                    #[inline(always)]
                    || self.connect_row::<S, true>(simd, row),
                );
            }
        }
    }

    #[inline(always)]
    fn connect_row<S: Simd, const WINDOWED: bool>(&mut self, simd: S, row: usize) {
        let own = self.lines(row);
        let before = if row == 0 { 0..0 } else { self.lines(row - 1) };
        let after = if row + 1 == self.grid.width() { 0..0 } else { self.lines(row + 1) };
        let far = i32x16::splat(simd, FAR);
        let passed = Gaps { floor: far, ceiling: far, centre: far, storey: far };
        let side = |lines: &Range<usize>, shift| Side {
            lines: lines.clone(),
            shift,
            window: lines.start,
            passed,
        };
        for x in (0..self.grid.width()).step_by(LANES) {
            let mut sides =
                [side(&after, x + 1), side(&before, x + 1), side(&own, x + 2), side(&own, x)];
            for line in own.clone() {
                self.connect_sixteen::<S, WINDOWED>(simd, [row, line, x], &mut sides);
            }
        }
    }

    #[inline(always)]
    fn connect_sixteen<S: Simd, const WINDOWED: bool>(
        &mut self,
        simd: S,
        [row, line, x]: [usize; 3],
        sides: &mut [Side<S>; 4],
    ) {
        let cell = line * self.stride + x;
        let state = load(simd, &self.state, cell);
        let walkable = state.simd_ge(0);
        if !walkable.any_true() {
            return;
        }
        let (rules, zero) = (&self.grid.rules, i32x16::splat(simd, 0));
        let own = self.gaps(simd, &self.lines(row), line, x + 1);
        let (mut scan, mut steps) =
            (NeighbourScan { own, lowest: zero, highest: zero, step: zero, range: zero }, zero);
        let (mut ahead, mut least_step) = (zero, zero + 1);
        for (index, side) in sides.iter_mut().enumerate() {
            scan.step = zero;
            self.scan_side::<S, WINDOWED>(&mut scan, side, walkable);
            steps = (steps << STOREY_BITS) | scan.step;
            least_step = least_step.min(scan.step);
            ahead = if index == 0 { scan.step } else { ahead };
        }
        let ledge = if rules.is_exact {
            let lacks_step = least_step.simd_eq(0);
            let doubtful =
                scan.range.simd_gt(rules.plain_rise()) | scan.lowest.simd_lt(-rules.highest_rise);
            // Only a crack has no ground at its centre and yet floors all round.
            let ledge = walkable & lacks_step & own.centre.simd_eq(-FAR);
            self.leave_pending(
                [row, line, x],
                ahead,
                walkable & !ledge & (doubtful | lacks_step),
                doubtful,
            );
            ledge
        } else {
            // One test covers a drop, and a slope too steep between opposite neighbours.
            let most = if rules.filter_ledges { rules.climb } else { i32::MAX };
            walkable & (scan.highest - scan.lowest).simd_gt(most)
        };
        ledge.select(zero + LEDGE, state).store_slice(&mut self.state[cell..cell + LANES]);
        steps.store_slice(&mut self.steps[cell..cell + LANES]);
        self.walkable += (walkable & !ledge).to_bitmask().count_ones() as usize;
        if self.grid.inner().contains(&row) {
            let own = self.own_cells(x, LANES);
            self.removed[3] += (ledge.to_bitmask() as u32 & own).count_ones();
            self.has_own |= walkable.to_bitmask() as u32 & own != 0;
        }
    }

    /// Lists floors for the refiner. Those on the grid's rim lack neighbours that do exist.
    #[inline(always)]
    fn leave_pending<S: Simd>(
        &mut self,
        [row, line, x]: [usize; 3],
        ahead: i32x16<S>,
        pending: mask32x16<S>,
        doubtful: mask32x16<S>,
    ) {
        let (last, index) = (self.grid.width() - 1, line * self.stride + x);
        let within = ((1 << (last - x).min(LANES)) - 1) & !u64::from(x == 0);
        let pending = if row == 0 || row == last { 0 } else { pending.to_bitmask() & within };
        let ahead = doubtful.select(ahead | DOUBTFUL, ahead);
        let ahead = mask32x16::from_bitmask(ahead.simd, pending).select(ahead | PENDING, ahead);
        ahead.store_slice(&mut self.ahead[index..index + LANES]);
        let storey = (line - self.first_line[row] + 1) as i32;
        for lane in set_bits(pending) {
            let cell = IVec2::new((x + lane) as i32, row as i32);
            self.pending.push(Place { cell, storey, index: index + lane });
        }
    }

    #[inline(always)]
    fn scan_side<S: Simd, const WINDOWED: bool>(
        &self,
        scan: &mut NeighbourScan<S>,
        side: &mut Side<S>,
        walkable: mask32x16<S>,
    ) {
        let (own, rules) = (scan.own, &self.grid.rules);
        let simd = own.floor.simd;
        // Room under the neighbour's lowest span is a drop without end.
        let underside = if side.lines.is_empty() {
            i32x16::splat(simd, FAR)
        } else {
            load(simd, &self.bottom, side.lines.start * self.stride + side.shift - 1)
        };
        let is_drop = (own.ceiling.min(underside) - own.floor).simd_gt(rules.headroom);
        scan.lowest = is_drop.select(i32x16::splat(simd, -FAR), scan.lowest);

        if WINDOWED {
            self.raise_window(side, own.floor);
            scan.add(side.passed, rules);
        }
        for line in side.window..side.lines.end {
            let other = self.gaps(simd, &side.lines, line, side.shift);
            if !(walkable & other.floor.simd_lt(own.ceiling)).any_true() {
                break;
            }
            scan.add(other, rules);
        }
    }

    /// Passes the lines that lie at or below `floor` in every column.
    #[inline(always)]
    fn raise_window<S: Simd>(&self, side: &mut Side<S>, floor: i32x16<S>) {
        while side.window < side.lines.end {
            let next = self.gaps(floor.simd, &side.lines, side.window, side.shift);
            let present = next.floor.simd_lt(FAR);
            if (present & next.floor.simd_gt(floor)).any_true() {
                return;
            }
            side.passed = Gaps {
                floor: present.select(next.floor, side.passed.floor),
                ceiling: present.select(next.ceiling, side.passed.ceiling),
                centre: present.select(next.centre, side.passed.centre),
                storey: present.select(next.storey, side.passed.storey),
            };
            side.window += 1;
        }
    }

    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, lines: &Range<usize>, line: usize, shift: usize) -> Gaps<S> {
        let cell = line * self.stride + shift - 1;
        let ceiling = if line + 1 == lines.end {
            i32x16::splat(simd, FAR)
        } else {
            load(simd, &self.bottom, cell + self.stride)
        };
        let storey = i32x16::splat(simd, (line - lines.start + 1) as i32);
        let (floor, centre) = (load(simd, &self.floor, cell), load(simd, &self.centre, cell));
        Gaps { floor, ceiling, centre, storey }
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, values: &[i32], at: usize) -> i32x16<S> {
    i32x16::from_slice(simd, &values[at..at + LANES])
}
