//! Draws sixteen triangles into blocks.
//!
//! Most triangles touch one to four blocks, a count that no branch predictor can learn. Their blocks
//! are listed without branching and drawn in one flat loop; only large triangles get loops of
//! their own.
//!
//! # Lanes
//!
//! A vector has sixteen lanes, which mean two things in turn. In `prepare` a lane is a *triangle*:
//! one pass finds the edge functions, planes and cell ranges of all sixteen. In `draw_block` a lane
//! is a *cell* of a block of four by four, row by row, and one triangle's factors go to all lanes:
//!
//! ```text
//!          x = 0  1  2  3
//! z = 0        0  1  2  3      lane 6 is the cell at x = 2, z = 1,
//! z = 1        4  5  6  7      so LANE_X[6] is 2 and LANE_Z[6] is 1
//! z = 2        8  9 10 11
//! z = 3       12 13 14 15
//! ```
//!
//! Take triangle 5 of a batch, over the grid's cells 6 to 9 along x and 1 to 2 along z. Along x its
//! `first_block` is 6 / 4 = 1, `more_blocks` is 9 / 4 - 1 = 1, and `offset` is 4 - 6 = -2, since
//! cells count from the triangle's own first. The lanes of its first block then hold x = -2, -1, 0
//! and 1, of which `first` = 0 and `last` = 3 keep two; those of its second hold 2 to 5.
//!
//! # Packing
//!
//! - A *job* is one block of a small triangle, as the byte `triangle << 2 | step_z << 1 | step_x`.
//!   Triangle 5 is wide and not deep, so its jobs are 20 and 21. Four jobs are always written, and
//!   the count moves on by 1, 2 or 4, so that the next triangle overwrites those not wanted.
//! - A span's `walkable_top` is `top << 8 | area`. A top of 7 cells with area 3 is 0x703, so one
//!   `max` picks the higher of two floors and takes its area along.

use fearless_simd::{Simd, f32x16, i32x16, mask32x16, prelude::*};

use super::blocks::{BLOCK_SIDE, Blocks, FAR, LANES, NOT_WALKABLE, Spans, outlined_simd, set_bits};
use super::exact::TileTriangles;
use super::footprint::{
    Coordinates, EdgeFunctions, Extent, Heights, Lanes, Planes, Profiles, load_corners,
};
use crate::Level;
use crate::settings::{Rules, TileGrid};

/// A surface that is a rounding error off a cell's boundary counts as on it.
const HEIGHT_TOLERANCE: f32 = 1e-3;
pub(super) const LANE_X: Lanes<f32> =
    [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
pub(super) const LANE_Z: Lanes<f32> =
    [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];

/// The cells that each triangle covers along one axis of the grid.
#[derive(Default)]
struct CellRanges {
    first_block: Lanes<i32>,
    /// How many blocks follow the first.
    more_blocks: Lanes<i32>,
    /// The first block's first cell, and the last cell to draw, counted from the triangle's first.
    offset: Lanes<f32>,
    first: Lanes<f32>,
    last: Lanes<f32>,
    /// A bit for each quarter of a cell that the triangle covers in its first two blocks, or all
    /// bits if it reaches further.
    quarters: Lanes<i32>,
}

impl CellRanges {
    /// Gives the triangles that reach into `window`, and those that span more than two blocks.
    #[inline(always)]
    fn set<S: Simd>(
        &mut self,
        extent: &Extent<S>,
        first_cell: i32,
        window: [i32; 2],
    ) -> [mask32x16<S>; 2] {
        let start = extent.first - first_cell;
        let (first, last) = (start.max(window[0]), (extent.last - first_cell).min(window[1]));
        let (first_block, last_block) = (first >> BLOCK_SIDE.ilog2(), last >> BLOCK_SIDE.ilog2());
        first_block.store_slice(&mut self.first_block);
        (last_block - first_block).store_slice(&mut self.more_blocks);
        ((first_block << BLOCK_SIDE.ilog2()) - start)
            .to_float::<f32x16<S>>()
            .store_slice(&mut self.offset);
        (first - start).to_float::<f32x16<S>>().store_slice(&mut self.first);
        (last - start).to_float::<f32x16<S>>().store_slice(&mut self.last);
        let before = (start - (first_block << BLOCK_SIDE.ilog2())) << 2;
        let [from, to] = [extent.quarters[0] + before, extent.quarters[1] + before];
        let all = i32x16::splat(from.simd, -1);
        let quarters = (all << from.max(0).min(31)) & !((all + all) << to.max(0).min(30));
        to.simd_gt(30).select(all, quarters).store_slice(&mut self.quarters);
        [first.simd_le(last), (last_block - first_block).simd_gt(1)]
    }

    /// Each lane's cell in a triangle's block number `step`, and whether to draw it.
    #[inline(always)]
    fn cells<S: Simd>(
        &self,
        lanes: f32x16<S>,
        triangle: usize,
        step: i32,
    ) -> (f32x16<S>, mask32x16<S>) {
        let cells = lanes + (self.offset[triangle] + (step * BLOCK_SIDE as i32) as f32);
        (cells, cells.simd_ge(self.first[triangle]) & cells.simd_le(self.last[triangle]))
    }
}

/// One row of blocks under one triangle.
#[derive(Clone, Copy)]
struct Row<S: Simd> {
    triangle: usize,
    /// Whether the triangle's profiles bound it better than its plane alone.
    is_steep: bool,
    first_block: usize,
    /// In its low half, the quarters of cells along z that the triangle covers in these blocks.
    quarters: i32,
    z: f32x16<S>,
    inside: mask32x16<S>,
    heights: Heights<S>,
}

/// Where a batch is drawn.
pub(super) struct Target<'a> {
    pub blocks: &'a mut Blocks,
    /// Gaps lower than this close.
    pub headroom: i32,
    /// `None` if the triangles only block.
    pub area: Option<u8>,
    /// Where an exact fit keeps the triangles. Only those over a cell's centre then give its ground.
    pub triangles: Option<&'a mut TileTriangles>,
}

/// Sixteen triangles, ready to draw.
#[derive(Default)]
pub(super) struct Batch {
    first_cell: [i32; 2],
    /// The first and last cell to draw along x, and along z.
    window: [[i32; 2]; 2],
    cells_per_height: f32,
    height_bits: u32,
    ranges: [CellRanges; 2],
    edges: EdgeFunctions,
    planes: Planes,
    profiles: [Profiles; 2],
    low: Lanes<f32>,
    high: Lanes<f32>,
    /// Limits that leave a walkable triangle's values alone and blank those of any other.
    most_walkable_top: Lanes<i32>,
    least_walkable_top: Lanes<i32>,
    most_ground: Lanes<f32>,
}

impl Batch {
    pub(super) fn new(grid: &TileGrid) -> Self {
        let last = grid.width() as i32 - 1;
        let corners = grid.rules.bounds.map(|bounds| bounds.map(|corner| grid.cell_at(corner)));
        let [low, high] = corners.unwrap_or([[0; 2], [last; 2]]);
        Self {
            first_cell: grid.first_cell(),
            window: [0, 1].map(|axis| [low[axis].max(0), high[axis].min(last)]),
            cells_per_height: 1.0 / grid.rules.cell_height,
            height_bits: grid.rules.height_bits,
            ..Self::default()
        }
    }

    /// Draws up to sixteen triangles of `level`.
    #[inline(always)]
    pub(super) fn draw<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        level: &Level,
        triangles: &[u32],
        target: &mut Target,
    ) {
        let mut coordinates = [Coordinates::default(); 3];
        for (lane, &triangle) in (0..LANES).zip(triangles) {
            let corners = level.corners(triangle as usize);
            for (corner, point) in [(0, corners[0]), (1, corners[1]), (2, corners[2])] {
                coordinates[0][corner][lane] = point.x;
                coordinates[1][corner][lane] = point.y;
                coordinates[2][corner][lane] = point.z;
            }
        }
        let may_walk = target.area.is_some();
        let [visible, large, steep, walkable] = outlined_simd(
            simd,
            #[inline(always)]
            || self.prepare(simd, rules, &coordinates, may_walk),
        );
        let visible = visible & ((1 << triangles.len()) - 1);
        if let Some(kept) = &mut target.triangles {
            kept.add_batch(&coordinates, walkable as u16);
        }
        // Like with like, so that the branches on steepness are predicted.
        for (triangles, is_steep) in [(visible & !steep, false), (visible & steep, true)] {
            if triangles & !large != 0 {
                outlined_simd(
                    simd,
                    #[inline(always)]
                    || self.draw_small(simd, triangles & !large, is_steep, target),
                );
            }
            if triangles & large != 0 {
                outlined_simd(
                    simd,
                    #[inline(always)]
                    || self.draw_large(simd, triangles & large, is_steep, target),
                );
            }
        }
    }

    /// Gives a bit for each triangle that is visible, that is large, that needs its profiles, and
    /// that is walkable.
    #[inline(always)]
    fn prepare<S: Simd>(
        &mut self,
        simd: S,
        rules: &Rules,
        [x, y, z]: &[Coordinates; 3],
        may_walk: bool,
    ) -> [u64; 4] {
        let extents = [Extent::new(simd, rules, x), Extent::new(simd, rules, z)];
        let [within_x, wide] = self.ranges[0].set(&extents[0], self.first_cell[0], self.window[0]);
        let [within_z, deep] = self.ranges[1].set(&extents[1], self.first_cell[1], self.window[1]);
        self.edges.set(&extents[0], &extents[1]);
        let y = load_corners(simd, y);
        let gentle =
            self.planes.set(rules, [load_corners(simd, x), y, load_corners(simd, z)], &extents);
        let (low, high) = (y[0].min(y[1]).min(y[2]), y[0].max(y[1]).max(y[2]));
        low.store_slice(&mut self.low);
        high.store_slice(&mut self.high);

        let (whole, walkable) = (i32x16::splat(simd, 0), gentle & mask32x16::splat(simd, may_walk));
        walkable
            .select(whole + i32::MAX, whole + NOT_WALKABLE)
            .store_slice(&mut self.most_walkable_top);
        walkable.select(whole - FAR, whole + FAR).store_slice(&mut self.least_walkable_top);
        walkable
            .select(f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN))
            .store_slice(&mut self.most_ground);

        // The plane alone bounds a gentle triangle well, and a low or tiny one needs no bound.
        let is_tiny =
            extents[0].first.simd_eq(extents[0].last) & extents[1].first.simd_eq(extents[1].last);
        let steep = ((high - low) * self.cells_per_height).simd_gt(1.0) & !is_tiny & !gentle;
        if steep.any_true() {
            self.profiles[0].set(&extents[0], y);
            self.profiles[1].set(&extents[1], y);
        }
        [
            (within_x & within_z).to_bitmask(),
            (wide | deep).to_bitmask(),
            steep.to_bitmask(),
            walkable.to_bitmask(),
        ]
    }

    #[inline(always)]
    fn draw_small<S: Simd>(&self, simd: S, triangles: u64, is_steep: bool, target: &mut Target) {
        // Each job is a triangle, shifted up by two bits that say which of its four blocks.
        let (mut jobs, mut count) = ([0u8; 5 * LANES], 0);
        for triangle in set_bits(triangles) {
            let [wide, deep] =
                [0, 1].map(|axis| self.ranges[axis].more_blocks[triangle] as usize & 1);
            let job = (triangle as u8) << 2;
            jobs[count..count + 4].copy_from_slice(&[job, job + 2 - wide as u8, job + 2, job + 3]);
            count += 1 << (wide + deep);
        }
        for &job in &jobs[..count] {
            let row = self.row(
                simd,
                usize::from(job >> 2) % LANES,
                i32::from(job >> 1 & 1),
                is_steep,
                target,
            );
            let (x, touched) = self.touched(&row, i32::from(job & 1));
            self.draw_block(&row, usize::from(job & 1), x, touched, target);
        }
    }

    #[inline(always)]
    fn draw_large<S: Simd>(&self, simd: S, triangles: u64, is_steep: bool, target: &mut Target) {
        for triangle in set_bits(triangles) {
            for step_z in 0..self.ranges[1].more_blocks[triangle] + 1 {
                let row = self.row(simd, triangle, step_z, is_steep, target);
                let mut entered = false;
                for step_x in
                    self.first_step(triangle, step_z)..self.ranges[0].more_blocks[triangle] + 1
                {
                    let (x, touched) = self.touched(&row, step_x);
                    if touched[0].any_true() {
                        self.draw_block(&row, step_x as usize, x, touched, target);
                        entered = true;
                    } else if entered {
                        break;
                    }
                }
            }
        }
    }

    /// How many blocks at the start of a row the triangle is sure to miss.
    #[inline(always)]
    fn first_step(&self, triangle: usize, step_z: i32) -> i32 {
        let [along_x, along_z] = &self.ranges;
        if along_x.more_blocks[triangle] < 3 {
            return 0;
        }
        let z = along_z.offset[triangle] + (step_z * BLOCK_SIDE as i32) as f32;
        let x = self.edges.first_touched(triangle, z) - 2.0;
        ((x - along_x.offset[triangle]) as i32).max(0) / BLOCK_SIDE as i32
    }

    #[inline(always)]
    fn row<S: Simd>(
        &self,
        simd: S,
        triangle: usize,
        step: i32,
        is_steep: bool,
        target: &Target,
    ) -> Row<S> {
        let (z, inside) = self.ranges[1].cells(f32x16::from_slice(simd, &LANE_Z), triangle, step);
        let mut heights =
            [f32x16::splat(simd, self.low[triangle]), f32x16::splat(simd, self.high[triangle])];
        if is_steep {
            heights = intersection(heights, self.profiles[1].heights(triangle, z));
        }
        let [block_x, block_z] =
            [0, 1].map(|axis| self.ranges[axis].first_block[triangle] as usize);
        Row {
            triangle,
            is_steep,
            first_block: (block_z + step as usize) * target.blocks.across + block_x,
            quarters: self.ranges[1].quarters[triangle].rotate_right(16 * step as u32),
            z,
            inside,
            heights,
        }
    }

    /// Each lane's cell along x, and whether the triangle touches it and holds its centre.
    #[inline(always)]
    fn touched<S: Simd>(&self, row: &Row<S>, step: i32) -> (f32x16<S>, [mask32x16<S>; 2]) {
        let (x, inside) =
            self.ranges[0].cells(f32x16::from_slice(row.z.simd, &LANE_X), row.triangle, step);
        let [touched, holds_centre] = self.edges.touches(row.triangle, x, row.z);
        (x, [row.inside & inside & touched, holds_centre])
    }

    #[inline(always)]
    fn draw_block<S: Simd>(
        &self,
        row: &Row<S>,
        step: usize,
        x: f32x16<S>,
        [touched, holds_centre]: [mask32x16<S>; 2],
        target: &mut Target,
    ) {
        let (mut ground, plane) = self.planes.heights(row.triangle, x, row.z);
        let mut heights = intersection(row.heights, plane);
        if row.is_steep {
            heights = intersection(heights, self.profiles[0].heights(row.triangle, x));
        }
        let low: i32x16<S> =
            (heights[0] * self.cells_per_height + HEIGHT_TOLERANCE).floor().to_int();
        let high: i32x16<S> =
            (heights[1] * self.cells_per_height - HEIGHT_TOLERANCE).ceil().to_int();
        let high = high.max(low + 1);
        let area = i32x16::splat(x.simd, target.area.unwrap_or(0).into());
        if let Some(kept) = &mut target.triangles {
            let along_x = self.ranges[0].quarters[row.triangle].rotate_right(16 * step as u32);
            let masks = [touched.to_bitmask() as i32, (along_x & 0xffff) | row.quarters << 16];
            let heights = [self.low[row.triangle], self.high[row.triangle]];
            kept.list(row.triangle, row.first_block + step, masks, heights);
            ground = holds_centre.select(ground, f32x16::splat(x.simd, f32::MIN));
        }
        let voxel_top = (high + ((1 << self.height_bits) - 1)) >> self.height_bits;
        let spans = Spans {
            low,
            high,
            walkable_top: ((voxel_top << 8) | area).min(self.most_walkable_top[row.triangle]),
            lowest_walkable: high.max(self.least_walkable_top[row.triangle]),
            ground: ground.min(self.most_ground[row.triangle]),
        };
        target.blocks.insert(row.first_block + step, spans, touched, target.headroom);
    }
}

/// The part of `bound` that `range` covers, or the end of `bound` that is nearest to it.
#[inline(always)]
fn intersection<S: Simd>(bound: Heights<S>, range: Heights<S>) -> Heights<S> {
    [range[0].max(bound[0]).min(bound[1]), range[1].min(bound[1]).max(bound[0])]
}
