//! The solid spans of a tile.

use fearless_simd::Level as InstructionSet;

use super::blocks::{Blocks, NOT_WALKABLE};
use super::exact::TileTriangles;
use crate::settings::TileGrid;

/// Where a tile is solid: for each column, spans with room for the agent between them.
///
/// A [`Rasteriser`](super::Rasteriser) makes it.
#[derive(Clone, Debug)]
#[doc(alias = "rcHeightfield", alias = "solid heightfield", alias = "voxels")]
pub struct Heightfield {
    pub(super) grid: TileGrid,
    pub(super) instructions: InstructionSet,
    pub(super) blocks: Blocks,
    /// Kept for an exact fit only.
    pub(super) triangles: TileTriangles,
}

/// A solid stretch of one column. Heights are in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcSpan")]
pub struct SolidSpan {
    /// The bottom, rounded down to a cell.
    pub low: f32,
    /// The top, rounded up to a cell.
    pub high: f32,
    /// The true height of the highest walkable triangle in the span, if it has one.
    pub ground: Option<f32>,
    /// The height of walkable ground that lies deep inside the span, for want of headroom.
    pub buried: Option<f32>,
}

impl Heightfield {
    /// The grid that the columns stand on.
    pub fn grid(&self) -> &TileGrid {
        &self.grid
    }

    /// The spans of one column, from the bottom up. A column outside the grid has none.
    pub fn column(&self, x: usize, z: usize) -> impl Iterator<Item = SolidSpan> {
        let rules = &self.grid.rules;
        let (block, lane) = self.blocks.locate([x, z].map(|along| along % self.grid.width()));
        let block = (x.max(z) < self.grid.width()).then_some(block);
        let world = |cells: i32| cells as f32 * rules.cell_height;
        let slabs = block.into_iter().flat_map(|block| self.blocks.slabs(block));
        slabs.filter(move |slab| slab.low[lane] < slab.high[lane]).map(move |slab| SolidSpan {
            low: world(slab.low[lane]),
            high: world(slab.high[lane]),
            ground: (slab.walkable_top[lane] != NOT_WALKABLE).then(|| {
                // No walkable triangle need lie over the very centre.
                let top = (slab.walkable_top[lane] >> 8 << rules.height_bits).min(slab.high[lane]);
                let is_top = slab.ground[lane] >= world(top - rules.highest_rise);
                if is_top || !rules.is_exact { slab.ground[lane] } else { world(top) }
            }),
            buried: (slab.high[lane] - slab.lowest_walkable[lane] > rules.step_over)
                .then(|| world(slab.lowest_walkable[lane] - 1)),
        })
    }
}
