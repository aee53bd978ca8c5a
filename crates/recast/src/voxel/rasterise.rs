//! Turns triangles into solid spans, a block of sixteen columns at a time.

use fearless_simd::{Level as InstructionSet, Simd, dispatch};

use super::batch::{Batch, Target};
use super::blocks::{Blocks, FAR, LANES, MAX_STOREYS, Spans};
use super::exact::{TileTriangles, span_wide_cracks};
use super::heightfield::Heightfield;
use super::interiors::Interiors;
use crate::settings::TileGrid;
use crate::{Error, Level, Part, Result};

/// Collects the triangles of one tile into a [`Heightfield`].
///
/// Triangles are marked walkable by slope as they come. Gaps too low for the agent close at once,
/// which is the low-ceiling filter. Recast calls this voxelisation, or rasterisation.
#[derive(Clone, Debug)]
#[doc(
    alias = "Rasterizer",
    alias = "voxelize",
    alias = "rcCreateHeightfield",
    alias = "rcFilterWalkableLowHeightSpans"
)]
pub struct Rasteriser {
    field: Heightfield,
    /// The current solid, filled from its lowest point to its highest in each column.
    solid: Blocks,
    interiors: Interiors,
    is_finished: bool,
}

impl Rasteriser {
    /// Starts an empty tile.
    pub fn new(grid: TileGrid) -> Self {
        Self::on(grid, InstructionSet::new())
    }

    pub(crate) fn on(grid: TileGrid, instructions: InstructionSet) -> Self {
        let field = Heightfield {
            grid,
            instructions,
            blocks: Blocks::default(),
            triangles: TileTriangles::default(),
        };
        let mut rasteriser = Self {
            field,
            solid: Blocks::default(),
            interiors: Interiors::default(),
            is_finished: false,
        };
        rasteriser.restart(grid);
        rasteriser
    }

    /// Starts another tile in the same memory.
    pub fn restart(&mut self, grid: TileGrid) {
        self.field.grid = grid;
        self.field.blocks.reset(grid.width());
        self.interiors.clear();
        self.field.triangles.reset(self.field.blocks.across.pow(2));
        self.is_finished = false;
    }

    /// Adds the triangles of `level` with these indices. Those outside the grid do no harm.
    ///
    /// The triangles of a solid must come one after another, as they do in ascending order.
    ///
    /// # Errors
    ///
    /// An index is not in the level, or a triangle lies too far from the origin.
    #[doc(alias = "rcRasterizeTriangles", alias = "rcMarkWalkableTriangles")]
    pub fn add(&mut self, level: &Level, triangles: &[u32]) -> Result<()> {
        self.field.grid.rules.check_triangles(level, triangles)?;
        self.add_checked(level, triangles);
        Ok(())
    }

    /// As [`add`](Self::add), for triangles that are known to be in range.
    pub(crate) fn add_checked(&mut self, level: &Level, mut triangles: &[u32]) {
        self.is_finished = false;
        if self.field.grid.rules.fill_closed_shapes {
            self.interiors.add(&self.field.grid, level, triangles);
        }
        let mut batch = Batch::new(&self.field.grid);
        while let Some(&first) = triangles.first() {
            let parts = level.parts();
            let part = &parts[parts.partition_point(|part| part.triangles().end <= first as usize)];
            let range = part.triangles();
            let count = triangles
                .iter()
                .take_while(|&&triangle| range.contains(&(triangle as usize)))
                .count();
            let (of_part, rest) = triangles.split_at(count);
            dispatch!(self.field.instructions, simd => self.add_part(simd, &mut batch, level, part, of_part));
            triangles = rest;
        }
    }

    /// Orders the spans of each column, and gives the result.
    ///
    /// # Errors
    ///
    /// A column has more than 1,000 spans.
    pub fn finish(&mut self) -> Result<&Heightfield> {
        if !std::mem::replace(&mut self.is_finished, true) {
            self.interiors.fill(&mut self.field);
            self.sort_and_merge();
            if self.field.grid.rules.is_exact && span_wide_cracks(&mut self.field) {
                self.sort_and_merge();
            }
        }
        if self.field.blocks.overflowed {
            return Err(Error::Limit {
                what: "storeys above one another",
                limit: MAX_STOREYS as u64,
            });
        }

        Ok(&self.field)
    }

    fn sort_and_merge(&mut self) {
        let (blocks, headroom) = (&mut self.field.blocks, self.field.grid.rules.headroom);
        dispatch!(self.field.instructions, simd => blocks.sort_and_merge(simd, headroom));
    }

    #[inline(always)]
    fn add_part<S: Simd>(
        &mut self,
        simd: S,
        batch: &mut Batch,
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
        let area = part.is_walkable().then_some(part.area());
        let kept = self.field.grid.rules.is_exact.then_some(&mut self.field.triangles);
        let mut target = Target { blocks, headroom: gap, area, triangles: kept };
        for sixteen in triangles.chunks(LANES) {
            batch.draw(simd, &self.field.grid.rules, level, sixteen, &mut target);
        }
        if part.is_solid() {
            for block in 0..self.solid.across * self.solid.across {
                for slab in self.solid.slabs(block) {
                    let spans = Spans::load(simd, slab);
                    self.field.blocks.insert(block, spans, spans.present(), headroom);
                }
            }
        }
    }
}
