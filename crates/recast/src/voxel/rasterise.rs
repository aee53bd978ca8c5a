//! Turns triangles into solid spans, a block of sixteen columns at a time.

use detour::Vec3;
use fearless_simd::{Level as InstructionSet, Simd, dispatch, f32x16, i32x16, prelude::*};

use super::blocks::{BLOCK_SIDE, Blocks, FAR, LANES, MAX_STOREYS, NOT_WALKABLE, Spans};
use super::footprint::{Footprint, Heights, Scale};
use super::heightfield::Heightfield;
use crate::settings::{MAX_CELL, TileGrid};
use crate::{Error, Level, Part, Result};

/// A surface that is a rounding error off a cell's boundary counts as on it.
const HEIGHT_TOLERANCE: f32 = 1e-3;
const LANE_X: [f32; LANES] = [0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3., 0., 1., 2., 3.];
const LANE_Z: [f32; LANES] = [0., 0., 0., 0., 1., 1., 1., 1., 2., 2., 2., 2., 3., 3., 3., 3.];

/// Collects the triangles of one tile into a [`Heightfield`].
///
/// Triangles are marked walkable by slope as they come. Gaps too low for the agent close at once,
/// which is the low-ceiling filter.
#[derive(Clone, Debug)]
pub struct Rasteriser {
    field: Heightfield,
    /// The solid in hand, filled from its lowest point to its highest in each column.
    solid: Blocks,
    chain: Vec<usize>,
}

impl Rasteriser {
    /// Starts an empty tile.
    pub fn new(grid: TileGrid) -> Self {
        Self::on(grid, InstructionSet::new())
    }

    pub(crate) fn on(grid: TileGrid, instructions: InstructionSet) -> Self {
        let field = Heightfield { grid, instructions, blocks: Blocks::default() };
        let mut rasteriser = Self { field, solid: Blocks::default(), chain: Vec::new() };
        rasteriser.restart(grid);
        rasteriser
    }

    /// Starts another tile in the same memory.
    pub fn restart(&mut self, grid: TileGrid) {
        self.field.grid = grid;
        self.field.blocks.reset(grid.width());
    }

    /// Adds the triangles of `level` with these indices. Those outside the grid do no harm.
    ///
    /// The triangles of a solid must come one after another, as they do in ascending order.
    ///
    /// # Errors
    ///
    /// An index is not in the level, or a triangle lies too far from the origin.
    pub fn add(&mut self, level: &Level, triangles: &[u32]) -> Result<()> {
        let rules = &self.field.grid.rules;
        for &triangle in triangles {
            if triangle as usize >= level.triangles().len() {
                return Err(Error::Geometry(format!("the level has no triangle {triangle}")));
            }
            level
                .corners(triangle as usize)
                .into_iter()
                .try_for_each(|corner| rules.check_range(corner))?;
        }
        self.add_checked(level, triangles);
        Ok(())
    }

    /// As [`add`](Self::add), for triangles that are known to be in range.
    pub(crate) fn add_checked(&mut self, level: &Level, mut triangles: &[u32]) {
        let target = Target::new(&self.field.grid);
        while let Some(&first) = triangles.first() {
            let parts = level.parts();
            let part = &parts[parts.partition_point(|part| part.triangles().end <= first as usize)];
            let range = part.triangles();
            let count = triangles
                .iter()
                .take_while(|&&triangle| range.contains(&(triangle as usize)))
                .count();
            let (batch, rest) = triangles.split_at(count);
            dispatch!(self.field.instructions, simd => self.add_part(simd, &target, level, part, batch));
            triangles = rest;
        }
    }

    /// Orders the spans of each column, and gives the result.
    ///
    /// # Errors
    ///
    /// A column has more than 1,000 spans.
    pub fn finish(&mut self) -> Result<&Heightfield> {
        let (blocks, headroom) = (&mut self.field.blocks, self.field.grid.rules.headroom);
        if blocks.overflowed {
            return Err(Error::Limit {
                what: "storeys above one another",
                limit: MAX_STOREYS as u64,
            });
        }
        dispatch!(self.field.instructions, simd => blocks.settle(simd, headroom, &mut self.chain));
        Ok(&self.field)
    }

    #[inline(always)]
    fn add_part<S: Simd>(
        &mut self,
        simd: S,
        target: &Target,
        level: &Level,
        part: &Part,
        triangles: &[u32],
    ) {
        let headroom = self.field.grid.rules.headroom;
        let (blocks, gap) = if part.is_solid() {
            self.solid.reset(self.field.grid.width());
            (&mut self.solid, FAR)
        } else {
            (&mut self.field.blocks, headroom)
        };
        let area = part.is_walkable().then_some(i32::from(part.area()));
        for &triangle in triangles {
            let footprint = Footprint::new(&target.scale, level.corners(triangle as usize));
            target.draw(simd, &footprint, area.filter(|_| footprint.is_gentle), blocks, gap);
        }
        if part.is_solid() {
            for block in 0..self.solid.across * self.solid.across {
                for slab in self.solid.chain(block) {
                    let spans = Spans::load(simd, slab);
                    self.field.blocks.insert(block, spans, spans.present(), headroom);
                }
            }
        }
    }
}

impl crate::settings::Rules {
    /// Refuses a point that the grid cannot resolve.
    pub(crate) fn check_range(&self, point: Vec3) -> Result<()> {
        let reach = Vec3::new(self.cell_size, self.cell_height, self.cell_size) * MAX_CELL as f32;
        if point.abs().cmplt(reach).all() {
            return Ok(());
        }
        Err(Error::Geometry(format!(
            "the level reaches {point}, more than {MAX_CELL} cells from the origin: \
             move it nearer, leave that part out, or raise cell_size and cell_height"
        )))
    }
}

/// The grid as the inner loop needs it.
struct Target {
    scale: Scale,
    cells_per_height: f32,
    first_cell: [i32; 2],
    /// The first and last cell to draw along x, and along z.
    window: [[i32; 2]; 2],
}

impl Target {
    fn new(grid: &TileGrid) -> Self {
        let last = grid.width() as i32 - 1;
        let [low, high] = grid
            .rules
            .bounds
            .map_or([[0; 2], [last; 2]], |bounds| bounds.map(|corner| grid.cell_at(corner)));
        Self {
            scale: Scale::new(&grid.rules),
            cells_per_height: 1.0 / grid.rules.cell_height,
            first_cell: grid.first_cell(),
            window: [0, 1].map(|axis| [low[axis].max(0), high[axis].min(last)]),
        }
    }

    /// Adds one triangle. `area` is `None` unless it is walkable.
    #[inline(always)]
    fn draw<S: Simd>(
        &self,
        simd: S,
        triangle: &Footprint,
        area: Option<i32>,
        blocks: &mut Blocks,
        headroom: i32,
    ) {
        let (Some(columns), Some(rows)) =
            (self.clip(0, triangle.x.cells), self.clip(1, triangle.z.cells))
        else {
            return;
        };
        let outline = triangle.outline();
        // The plane alone bounds a gentle triangle well, and a low or tiny one needs no bound.
        let is_tall = (triangle.high - triangle.low) * self.cells_per_height > 1.0;
        let is_tiny = triangle.x.is_thin() & triangle.z.is_thin();
        let profiles = if is_tall & !is_tiny & !triangle.is_gentle {
            Some([triangle.profile(&triangle.x), triangle.profile(&triangle.z)])
        } else {
            None
        };
        for block_z in rows.blocks() {
            let z = f32x16::from_slice(simd, &LANE_Z) + rows.offset(block_z);
            let in_rows = z.simd_ge(rows.first) & z.simd_le(rows.last);
            let mut row_heights =
                [f32x16::splat(simd, triangle.low), f32x16::splat(simd, triangle.high)];
            if let Some([_, along_z]) = &profiles {
                row_heights = narrowed(row_heights, along_z.heights(z));
            }
            for block_x in columns.blocks() {
                let x = f32x16::from_slice(simd, &LANE_X) + columns.offset(block_x);
                let touched = in_rows
                    & x.simd_ge(columns.first)
                    & x.simd_le(columns.last)
                    & outline.touches(x, z);
                if !touched.any_true() {
                    continue;
                }
                let (ground, plane_heights) = triangle.plane(x, z);
                let mut heights = narrowed(row_heights, plane_heights);
                if let Some([along_x, _]) = &profiles {
                    heights = narrowed(heights, along_x.heights(x));
                }
                let spans = self.spans(heights, ground, area);
                blocks.insert(block_z * blocks.across + block_x, spans, touched, headroom);
            }
        }
    }

    #[inline(always)]
    fn clip(&self, axis: usize, cells: [i32; 2]) -> Option<Stretch> {
        let start = cells[0] - self.first_cell[axis];
        let (first, last) = (
            start.max(self.window[axis][0]),
            (cells[1] - self.first_cell[axis]).min(self.window[axis][1]),
        );
        (first <= last).then_some(Stretch {
            start,
            first_block: first as usize / BLOCK_SIDE,
            last_block: last as usize / BLOCK_SIDE,
            first: (first - start) as f32,
            last: (last - start) as f32,
        })
    }

    #[inline(always)]
    fn spans<S: Simd>(
        &self,
        [low, high]: Heights<S>,
        ground: f32x16<S>,
        area: Option<i32>,
    ) -> Spans<S> {
        let simd = ground.simd;
        let low: i32x16<S> = (low * self.cells_per_height + HEIGHT_TOLERANCE).floor().to_int();
        let high: i32x16<S> = (high * self.cells_per_height - HEIGHT_TOLERANCE).ceil().to_int();
        let high = high.max(low + 1);
        // Minimum and maximum in place of a branch that no predictor could learn.
        let (at_most, at_least) =
            if area.is_some() { (i32::MAX, -FAR) } else { (NOT_WALKABLE, FAR) };
        Spans {
            low,
            high,
            walkable_top: ((high << 8) | i32x16::splat(simd, area.unwrap_or(0))).min(at_most),
            lowest_walkable: high.max(at_least),
            ground: ground.min(if area.is_some() { f32::MAX } else { f32::MIN }),
        }
    }
}

/// The part of `bound` that `range` covers, or the end of `bound` that is nearest to it.
#[inline(always)]
fn narrowed<S: Simd>(bound: Heights<S>, range: Heights<S>) -> Heights<S> {
    [range[0].max(bound[0]).min(bound[1]), range[1].min(bound[1]).max(bound[0])]
}

/// The cells that a triangle covers along one axis of the grid.
struct Stretch {
    /// The grid cell at which the triangle starts, which may be outside the grid.
    start: i32,
    first_block: usize,
    last_block: usize,
    /// The first and last cell inside the grid, counted from `start`.
    first: f32,
    last: f32,
}

impl Stretch {
    #[inline(always)]
    fn blocks(&self) -> std::ops::Range<usize> {
        self.first_block..self.last_block + 1
    }

    #[inline(always)]
    fn offset(&self, block: usize) -> f32 {
        ((block * BLOCK_SIDE) as i32 - self.start) as f32
    }
}
