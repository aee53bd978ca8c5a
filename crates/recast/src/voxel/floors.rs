//! The tops of the solid spans, and which of them can be stood on.
//!
//! Floors are laid out in rows, one line of the grid's width for each storey that the row has, so
//! that the ledge filter and the search for neighbours are one vector pass.

use fearless_simd::{Level as InstructionSet, Simd, dispatch, f32x16, i32x16, prelude::*};

use super::blocks::{BLOCK_SIDE, FAR, LANES, NOT_WALKABLE, Slab};
use super::exact::{Boundary, Place, Refiner};
use super::{Heightfield, Removal};
use crate::settings::{Rules, TileGrid};

/// Values of `state` that are not an area.
const ABSENT: i32 = -1;
const STEEP: i32 = -2;
const COVERED: i32 = -3;
const OUT_OF_BOUNDS: i32 = -4;
pub(super) const LEDGE: i32 = -5;

/// A [`Heightfield`] after the low-obstacle and ledge filters.
#[derive(Clone, Debug)]
#[doc(alias = "rcFilterLedgeSpans", alias = "rcFilterLowHangingWalkableObstacles")]
pub struct Floors {
    pub(super) grid: TileGrid,
    pub(super) instructions: InstructionSet,
    /// Cells from one line to the next. The slack at the end lets a vector overhang.
    pub(super) stride: usize,
    /// The first line of each row, and one more for the end. Line 0 is empty.
    pub(super) first_line: Vec<usize>,
    /// The top of each span, in cells.
    pub(super) floor: Vec<i32>,
    /// The bottom of each span, which is the ceiling of the span below.
    pub(super) bottom: Vec<i32>,
    pub(super) ground: Vec<f32>,
    /// The area where the floor is walkable, and a negative reason where it is not.
    pub(super) state: Vec<i32>,
    /// The storeys, counted from 1, that lie a step away toward -x, +x and -z.
    pub(super) steps: Vec<i32>,
    /// For an exact fit: the ground at each walkable floor's centre in cells, or far below if it has
    /// none; the storey toward +z with the refiner's flags; the floors that it must look at; and
    /// what it found beside them.
    pub(super) centre: Vec<i32>,
    pub(super) ahead: Vec<i32>,
    pub(super) pending: Vec<Place>,
    pub(super) boundaries: Vec<(Place, Boundary)>,
    refiner: Refiner,
    /// Walkable floors, padding included.
    pub(super) walkable: usize,
    /// Whether any of the tile's own floors came to the ledge filter.
    pub(super) has_own: bool,
    /// The tile's own cells that each filter removed: too steep, no headroom, out of bounds, ledge.
    pub(crate) removed: [u32; 4],
}

/// The top of one solid span.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The height in world units: the true one if the floor is walkable, or was before a filter.
    pub height: f32,
    /// Why the floor cannot be stood on, or `None` if it can.
    pub removal: Option<Removal>,
}

impl Floors {
    /// Filters the tops of `field`'s spans.
    pub fn new(field: &Heightfield) -> Self {
        let mut floors = Self::empty(field.grid);
        floors.rebuild(field);
        floors
    }

    pub(crate) fn empty(grid: TileGrid) -> Self {
        Self {
            grid,
            instructions: InstructionSet::new(),
            stride: 0,
            first_line: Vec::new(),
            floor: Vec::new(),
            bottom: Vec::new(),
            ground: Vec::new(),
            state: Vec::new(),
            steps: Vec::new(),
            centre: Vec::new(),
            ahead: Vec::new(),
            pending: Vec::new(),
            boundaries: Vec::new(),
            refiner: Refiner::default(),
            walkable: 0,
            has_own: false,
            removed: [0; 4],
        }
    }

    /// The floors of one column, from the bottom up. A column outside the grid has none.
    pub fn column(&self, x: usize, z: usize) -> impl Iterator<Item = Floor> {
        let lines = if x.max(z) < self.grid.width() { self.lines(z) } else { 0..0 };
        lines
            .map(move |line| line * self.stride + x)
            .filter(|&cell| self.state[cell] != ABSENT)
            .map(|cell| {
                let top = self.floor[cell] as f32 * self.grid.rules.cell_height;
                let (height, removal) = match self.state[cell] {
                    STEEP => (top, Some(Removal::TooSteep)),
                    COVERED => (top, Some(Removal::LowCeiling)),
                    OUT_OF_BOUNDS => (self.ground[cell], Some(Removal::OutOfBounds)),
                    LEDGE => (self.ground[cell], Some(Removal::Ledge)),
                    _ => (self.ground[cell], None),
                };
                Floor { height, removal }
            })
    }

    pub(super) fn lines(&self, row: usize) -> std::ops::Range<usize> {
        self.first_line[row]..self.first_line[row + 1]
    }

    pub(crate) fn rebuild(&mut self, field: &Heightfield) {
        (self.grid, self.instructions) = (field.grid, field.instructions);
        (self.walkable, self.has_own, self.removed) = (0, false, [0; 4]);
        self.make_room(field);
        dispatch!(field.instructions, simd => self.filter(simd, field));
        if self.grid.rules.is_exact && self.has_own {
            let mut refiner = std::mem::take(&mut self.refiner);
            refiner.refine(self, field);
            self.refiner = refiner;
        }
    }

    fn make_room(&mut self, field: &Heightfield) {
        let across = field.blocks.across;
        self.stride = (across * BLOCK_SIDE + 2).next_multiple_of(LANES);
        self.first_line.clear();
        let mut lines = 1;
        for block_z in 0..across {
            let depths = (0..across).map(|block_x| field.blocks.depth(block_z * across + block_x));
            let storeys = depths.max().unwrap_or(0);
            self.first_line.extend((0..BLOCK_SIDE).map(|row| lines + row * storeys));
            lines += BLOCK_SIDE * storeys;
        }
        self.first_line.push(lines);
        let cells = (lines + 2) * self.stride;
        for (values, absent) in
            [(&mut self.floor, FAR), (&mut self.bottom, FAR), (&mut self.state, ABSENT)]
        {
            values.clear();
            values.resize(cells, absent);
        }
        // These are read only where the state says that they were written.
        self.ground.resize(cells.max(self.ground.len()), 0.0);
        for values in [&mut self.steps, &mut self.centre, &mut self.ahead] {
            values.resize(cells.max(values.len()), 0);
        }
        self.pending.clear();
        self.boundaries.clear();
    }

    #[inline(always)]
    fn filter<S: Simd>(&mut self, simd: S, field: &Heightfield) {
        let across = field.blocks.across;
        for block_z in 0..across {
            for block_x in 0..across {
                for (storey, slab) in field.blocks.slabs(block_z * across + block_x).enumerate() {
                    self.unpack(simd, slab, storey, [block_x * BLOCK_SIDE, block_z * BLOCK_SIDE]);
                }
            }
        }
        self.connect(simd);
    }

    /// Copies a slab into its lines, and applies the low-obstacle filter.
    #[inline(always)]
    fn unpack<S: Simd>(&mut self, simd: S, slab: &Slab, storey: usize, [x, z]: [usize; 2]) {
        let Rules { step_over, bounds, height_bits, is_exact, cell_height, highest_rise, .. } =
            self.grid.rules;
        let [lowest, highest] = bounds.map_or([f32::MIN, f32::MAX], |[low, high]| [low.y, high.y]);
        let spans = super::blocks::Spans::load(simd, slab);
        let splat = |value: i32| i32x16::splat(simd, value);

        let (present, steep) = (spans.present(), spans.walkable_top.simd_eq(NOT_WALKABLE));
        let covered = (spans.high - (spans.walkable_top >> 8 << height_bits)).simd_gt(step_over);
        let (mut ground, mut centre) = (spans.ground, splat(-FAR));
        if is_exact {
            let top = spans.high.to_float::<f32x16<S>>() * cell_height;
            let has_centre = ground.simd_ge(top - highest_rise as f32 * cell_height);
            ground = has_centre.select(ground, top);
            let cells = (ground * (1.0 / cell_height)).floor().to_int();
            centre = (has_centre & !covered).select(cells, centre);
        }
        let outside =
            (ground.simd_lt(lowest) | ground.simd_gt(highest)) & present & !steep & !covered;
        let state = outside.select(splat(OUT_OF_BOUNDS), spans.walkable_top & splat(0xff));
        let state = covered.select(splat(COVERED), state);
        let state = present.select(steep.select(splat(STEEP), state), splat(ABSENT));
        let buried = (spans.high - spans.lowest_walkable).simd_gt(step_over);

        let own = self.own_lanes(x, z);
        for (count, lanes) in self.removed.iter_mut().zip([present & steep, buried, outside]) {
            *count += (lanes.to_bitmask() as u32 & own).count_ones();
        }
        let (state, floor) = (state.to_array(), present.select(spans.high, splat(FAR)).to_array());
        let (ground, centre) = (ground.to_array(), centre.to_array());
        for row in 0..BLOCK_SIDE {
            let to = (self.first_line[z + row] + storey) * self.stride + x;
            let (to, from) = (to..to + BLOCK_SIDE, row * BLOCK_SIDE..(row + 1) * BLOCK_SIDE);
            self.floor[to.clone()].copy_from_slice(&floor[from.clone()]);
            self.bottom[to.clone()].copy_from_slice(&slab.low[from.clone()]);
            self.ground[to.clone()].copy_from_slice(&ground[from.clone()]);
            self.centre[to.clone()].copy_from_slice(&centre[from.clone()]);
            self.state[to].copy_from_slice(&state[from]);
        }
    }

    /// A bit for each of the `count` cells from `first` on that is not padding.
    #[inline(always)]
    pub(super) fn own_cells(&self, first: usize, count: usize) -> u32 {
        let below = |cell: usize| (1u32 << cell.saturating_sub(first).min(count)) - 1;
        below(self.grid.inner().end) & !below(self.grid.inner().start)
    }

    /// A bit for each lane of the block at `x`, `z` that is not padding.
    #[inline(always)]
    fn own_lanes(&self, x: usize, z: usize) -> u32 {
        let rows = self.own_cells(z, BLOCK_SIDE);
        self.own_cells(x, BLOCK_SIDE)
            * ((rows & 1) | (rows & 2) << 3 | (rows & 4) << 6 | (rows & 8) << 9)
    }
}
