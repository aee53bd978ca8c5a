//! The compact heightfield: the walkable floors of a tile, packed, each with its four neighbours.
//!
//! Spans are numbered along runs: stretches of a row that an agent can walk from end to end. The
//! neighbours along x are then the numbers before and after, which makes every later sweep a pass
//! over flat arrays, whatever the number of storeys.

use std::ops::Range;

use detour::Vec3;

use super::exact::WallDistances;
use super::steps::{STOREY_BITS, STOREY_MASK};
use super::{Floors, Removal};
use crate::scan::count_while;
use crate::settings::{TileGrid, Volume};

/// The number of the span that stands for "none". It is no part of the surface.
pub(crate) const NO_SPAN: u32 = 0;
/// Values of `state` that are not an area.
pub(super) const NOWHERE: u16 = 0x100;
pub(super) const BLOCKED: u16 = 0x101;
pub(super) const ERODED: u16 = 0x102;

/// A way to a neighbouring cell. Each is a quarter turn from the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Direction(u8);

impl Direction {
    pub(crate) const NEGATIVE_X: Self = Self(0);
    pub(crate) const POSITIVE_Z: Self = Self(1);
    pub(crate) const POSITIVE_X: Self = Self(2);
    pub(crate) const NEGATIVE_Z: Self = Self(3);
    pub(crate) const ALL: [Self; 4] = [Self(0), Self(1), Self(2), Self(3)];

    #[inline]
    pub(crate) fn turned(self, quarters: u8) -> Self {
        Self((self.0 + quarters) & 3)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 & 3)
    }

    #[inline]
    pub(crate) fn offset(self) -> [i32; 2] {
        [[-1, 0], [0, 1], [1, 0], [0, -1]][self.index()]
    }
}

/// Spans that follow one another along x.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Run {
    pub first: u32,
    pub length: u16,
    pub x: u16,
    pub z: u16,
}

impl Run {
    pub(crate) fn spans(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.length)
    }

    pub(crate) fn columns(&self) -> Range<usize> {
        usize::from(self.x)..usize::from(self.x + self.length)
    }

    /// The part of the run that has these of its spans.
    pub(crate) fn part(&self, spans: Range<usize>) -> Self {
        let x = self.x + (spans.start as u32 - self.first) as u16;
        Self { first: spans.start as u32, length: spans.len() as u16, x, z: self.z }
    }

    /// The part of the run within `columns`, if there is one.
    pub(crate) fn clipped(&self, columns: &Range<usize>) -> Option<Self> {
        let (start, end) =
            (columns.start.max(self.columns().start), columns.end.min(self.columns().end));
        (start < end).then(|| Self {
            first: self.first + (start as u32 - u32::from(self.x)),
            length: (end - start) as u16,
            x: start as u16,
            z: self.z,
        })
    }
}

/// The walkable floors of a tile and of its padding: Recast's compact heightfield.
///
/// Obstacles and erosion remove spans by marking them, so their heights stay known.
#[derive(Clone, Debug)]
#[doc(
    alias = "compact heightfield",
    alias = "rcCompactHeightfield",
    alias = "rcBuildCompactHeightfield"
)]
pub struct Surface {
    pub(crate) grid: TileGrid,
    /// Row by row.
    pub(crate) runs: Vec<Run>,
    /// The neighbours of each span, by [`Direction`].
    pub(crate) neighbours: Vec<[u32; 4]>,
    /// The true height at the centre of each span's cell.
    pub(crate) ground: Vec<f32>,
    /// Each span's area, or the reason why it has none.
    pub(crate) state: Vec<u16>,
    /// For an exact fit: where walls, edges and obstacles truly lie, and the volumes that gave areas.
    pub(crate) walls: WallDistances,
    pub(crate) area_volumes: Vec<Volume>,
    /// The spans under the highest of the settings' low ceilings, each with its headroom.
    pub(super) low_spans: Vec<(u32, f32)>,
}

/// One cell of a [`Surface`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcCompactSpan")]
pub struct SurfaceSpan {
    /// The span's number, by which later stages give their values for it.
    pub index: usize,
    /// Its column in the grid, as x and z.
    pub cell: [usize; 2],
    /// The point on the ground at the cell's centre.
    pub centre: Vec3,
    /// Its area, or why it was removed.
    pub area: Result<u8, Removal>,
}

/// The span numbers of two rows, laid out as the lines of [`Floors`] are.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowNumbers {
    previous: Vec<u32>,
    current: Vec<u32>,
    /// Every row's, for an exact fit or low ceilings.
    all: Vec<u32>,
}

impl Surface {
    /// Packs the walkable ones of `floors`.
    pub fn new(floors: &Floors) -> Self {
        let mut surface = Self::empty(floors.grid);
        surface.rebuild(floors, &mut RowNumbers::default());
        surface
    }

    pub(crate) fn empty(grid: TileGrid) -> Self {
        Self {
            grid,
            runs: Vec::new(),
            neighbours: Vec::new(),
            ground: Vec::new(),
            state: Vec::new(),
            walls: WallDistances::default(),
            area_volumes: Vec::new(),
            low_spans: Vec::new(),
        }
    }

    /// The grid that the surface lies on.
    pub fn grid(&self) -> &TileGrid {
        &self.grid
    }

    /// Every span, those in the padding and those removed too.
    pub fn spans(&self) -> impl Iterator<Item = SurfaceSpan> {
        self.runs.iter().flat_map(move |run| {
            run.spans().zip(run.columns()).map(move |(index, x)| SurfaceSpan {
                index,
                cell: [x, usize::from(run.z)],
                centre: self.grid.point(x as f64 + 0.5, self.ground[index], f64::from(run.z) + 0.5),
                area: match self.state[index] {
                    BLOCKED => Err(Removal::Obstacle),
                    ERODED => Err(Removal::NearWall),
                    area => Ok(area as u8),
                },
            })
        })
    }

    #[inline]
    pub(crate) fn neighbour(&self, span: u32, direction: Direction) -> u32 {
        self.neighbours[span as usize][direction.index()]
    }

    /// Whether an agent may stand on the span.
    #[inline]
    pub(crate) fn is_open(&self, span: usize) -> bool {
        self.state[span] < NOWHERE
    }

    /// The runs within the tile, without their parts in the padding.
    pub(crate) fn own_runs(&self) -> impl Iterator<Item = Run> {
        let inner = self.grid.inner();
        self.runs.iter().filter_map(move |run| {
            run.clipped(&inner).filter(|_| inner.contains(&usize::from(run.z)))
        })
    }

    /// Tells surfaces apart, so that a stage can refuse the results of another.
    pub(crate) fn fingerprint(&self) -> u32 {
        crc32fast::hash(bytemuck::cast_slice(&self.neighbours))
            ^ crc32fast::hash(bytemuck::cast_slice(&self.state))
    }

    /// The memory that a copy holds, in bytes.
    pub(crate) fn size(&self) -> usize {
        size_of_val(&*self.runs)
            + size_of_val(&*self.neighbours)
            + size_of_val(&*self.ground)
            + size_of_val(&*self.state)
            + size_of_val(&*self.low_spans)
            + self.walls.size()
    }

    pub(crate) fn rebuild(&mut self, floors: &Floors, numbers: &mut RowNumbers) {
        self.grid = floors.grid;
        self.runs.clear();
        // One span more at each end, so that sweeps may look a step past any real one.
        let count = floors.walkable + 2;
        self.neighbours.resize(count, [NO_SPAN; 4]);
        self.ground.resize(count, 0.0);
        self.state.resize(count, NOWHERE);
        (self.neighbours[count - 1], self.state[count - 1]) = ([NO_SPAN; 4], NOWHERE);

        numbers.current.clear();
        numbers.all.clear();
        let (mut next, low_ceiling) = (1, self.grid.rules.low_ceilings[0]);
        for z in 0..self.grid.width() {
            std::mem::swap(&mut numbers.previous, &mut numbers.current);
            let lines = floors.lines(z);
            // Storeys count from 1, so the first line stays empty and answers for "no step".
            numbers.previous.resize(numbers.previous.len().max(floors.stride), NO_SPAN);
            numbers.current.clear();
            numbers.current.resize((lines.len() + 1) * floors.stride, NO_SPAN);
            let row = Row::new(floors, z);
            for storey in 1..=lines.len() {
                let mut x = 0;
                while let Some(start) = row.next_start(storey, x, &numbers.current) {
                    let length = self.add_run(&row, storey, start, next, numbers);
                    self.runs.push(Run {
                        first: next,
                        length: length as u16,
                        x: start as u16,
                        z: z as u16,
                    });
                    next += length;
                    // Another run may start under or over this one, if it left the storey.
                    let last = storey * floors.stride + start + length as usize - 1;
                    let numbered = &numbers.current[last + 1 - length as usize..=last];
                    let stayed = numbered.iter().fold(true, |all, &span| all & (span != NO_SPAN));
                    x = start + if stayed { length as usize } else { 1 };
                }
            }
            if !floors.boundaries.is_empty() || low_ceiling.is_some() {
                numbers.all.extend(&numbers.current[floors.stride..]);
            }
        }
        self.walls.clear();
        self.area_volumes.clear();
        self.low_spans.clear();
        let low = low_ceiling.into_iter().flat_map(|ceiling| floors.lower_than(ceiling.height));
        self.low_spans
            .extend(low.map(|(floor, headroom)| (numbers.all[floor - floors.stride], headroom)));
        for &(place, boundary) in &floors.boundaries {
            self.walls.add(numbers.all[place.index - floors.stride], place.cell, boundary);
        }
    }

    /// Numbers the spans of the run that starts at `x`, and gives its length.
    #[inline]
    fn add_run(
        &mut self,
        row: &Row,
        mut storey: usize,
        mut x: usize,
        first: u32,
        numbers: &mut RowNumbers,
    ) -> u32 {
        let (neighbours, ground, state) =
            (&mut self.neighbours[..], &mut self.ground[..], &mut self.state[..]);
        let (previous, current) = (&numbers.previous[..], &mut numbers.current[..]);
        let (mut span, mut before) = (first, NO_SPAN);
        loop {
            // A stretch whose floors all step to the same storeys is copied whole.
            let cell = storey * row.stride + x;
            let steps = row.steps[cell];
            let (ahead, length) =
                ((steps >> STOREY_BITS & STOREY_MASK) as usize, row.count_alike(storey, x));
            let (cells, spans) = (cell..cell + length, span as usize..span as usize + length);
            let behind = &previous
                [(steps >> (2 * STOREY_BITS) & STOREY_MASK) as usize * row.stride + x..][..length];
            let (earlier, own) = neighbours.split_at_mut(span as usize);
            for ((number, around), &behind) in (span..).zip(&mut own[..length]).zip(behind) {
                *around = [number - 1, NO_SPAN, number + 1, behind];
                // Only a climb above the agent's height lets two spans step to one; the first wins.
                match &mut earlier[behind as usize][1] {
                    back if behind != NO_SPAN && *back == NO_SPAN => *back = number,
                    _ => around[3] = NO_SPAN,
                }
            }
            own[0][0] = before;
            current[cells.clone()].iter_mut().zip(span..).for_each(|(to, number)| *to = number);
            // Adding zero turns -0 into 0, on which instruction sets disagree.
            ground[spans.clone()]
                .iter_mut()
                .zip(&row.ground[cells.clone()])
                .for_each(|(to, from)| *to = from + 0.0);
            state[spans]
                .iter_mut()
                .zip(&row.state[cells])
                .for_each(|(to, &from)| *to = from as u16);

            (span, x) = (span + length as u32, x + length);
            if ahead == 0 || !row.steps_back(ahead, x, storey) {
                own[length - 1][2] = NO_SPAN;
                return span - first;
            }
            (before, storey) = (span - 1, ahead);
        }
    }
}

/// The lines of one row of [`Floors`], indexed by storey from 1.
struct Row<'a> {
    stride: usize,
    width: usize,
    state: &'a [i32],
    steps: &'a [i32],
    ground: &'a [f32],
}

impl<'a> Row<'a> {
    fn new(floors: &'a Floors, z: usize) -> Self {
        let lines = floors.lines(z);
        let cells = (lines.start - 1) * floors.stride..(lines.end + 1) * floors.stride;
        Self {
            stride: floors.stride,
            width: floors.grid.width(),
            state: &floors.state[cells.clone()],
            steps: &floors.steps[cells.clone()],
            ground: &floors.ground[cells],
        }
    }

    /// Whether the floor on `storey` at `x` is walkable and steps toward -x onto storey `to`.
    #[inline]
    fn steps_back(&self, storey: usize, x: usize, to: usize) -> bool {
        let cell = storey * self.stride + x;
        self.state[cell] >= 0 && (self.steps[cell] & STOREY_MASK) as usize == to
    }

    /// How many floors from `x` on follow one another on `storey`, all with the same steps.
    #[inline]
    fn count_alike(&self, storey: usize, x: usize) -> usize {
        // The two highest bits hold nothing.
        let (cell, steps) = (storey * self.stride + x, self.steps[storey * self.stride + x] << 2);
        let along = (storey as i32) << STOREY_BITS | storey as i32;
        if (self.steps[cell] ^ along) & (STOREY_MASK << STOREY_BITS | STOREY_MASK) != 0 {
            return 1;
        }
        let is_alike = |other: i32, state: i32| (other << 2 == steps) & (state >= 0);
        1 + count_while(
            &self.steps[cell + 1..],
            &self.state[cell + 1..],
            self.width - x - 1,
            is_alike,
        )
    }

    /// The first column from `from` on at which a run starts on `storey`.
    #[inline]
    fn next_start(&self, storey: usize, mut x: usize, numbered: &[u32]) -> Option<usize> {
        let line = storey * self.stride;
        let is_taken = |state: i32, span: u32| (state < 0) | (span != NO_SPAN);
        loop {
            x += count_while(
                &self.state[line + x..],
                &numbered[line + x..],
                self.width - x,
                is_taken,
            );
            if x == self.width {
                return None;
            }
            let before = (self.steps[line + x] & STOREY_MASK) as usize;
            let cell = before * self.stride + x.saturating_sub(1);
            if before == 0
                || self.state[cell] < 0
                || (self.steps[cell] >> STOREY_BITS & STOREY_MASK) as usize != storey
            {
                return Some(x);
            }
            x += 1;
        }
    }
}
