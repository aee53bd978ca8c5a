//! The triangles of a tile, listed by the cells that they touch, so that a cell can be drawn again.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*};

use super::factors::Factors;
use crate::settings::Rules;
use crate::voxel::blocks::{BLOCK_SIDE, LANES, USUAL_DEPTH};
use crate::voxel::footprint::{Coordinates, Lanes};

/// Sixteen triangles, as the rasteriser gathered them.
#[derive(Clone, Debug)]
struct Sixteen {
    coordinates: [Coordinates; 3],
    /// A bit for each that can be walked on.
    walkable: u16,
}

/// Up to sixteen of the triangles in one block, so that one vector pass picks those of a cell.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Page {
    pub triangles: Lanes<u32>,
    /// A bit for each cell of the block that the triangle touches. Unused places have none.
    pub cells: Lanes<i32>,
    /// A bit for each of the block's sixteen subcells along x that the triangle's box covers, and
    /// above those the same along z.
    pub boxes: Lanes<i32>,
    pub low: Lanes<f32>,
    pub high: Lanes<f32>,
}

impl Page {
    /// A bit for each triangle that may touch some `subcells` of the block's cell number `cell`
    /// between two heights.
    #[inline(always)]
    pub(super) fn select<S: Simd>(
        &self,
        simd: S,
        cell: usize,
        subcells: u16,
        [low, high]: [f32; 2],
    ) -> u64 {
        let mut selected = (i32x16::from_slice(simd, &self.cells) & (1 << cell)).simd_gt(0)
            & f32x16::from_slice(simd, &self.high).simd_ge(low)
            & f32x16::from_slice(simd, &self.low).simd_le(high);
        if subcells != u16::MAX {
            let boxes = i32x16::from_slice(simd, &self.boxes);
            let along_x = (boxes >> (4 * (cell % BLOCK_SIDE) as u32)) & 15;
            let along_z = (boxes >> (16 + 4 * (cell / BLOCK_SIDE) as u32)) & 15;
            let rows = (along_z | along_z << 3 | along_z << 6 | along_z << 9) & 0x1111;
            selected &= ((along_x * rows) & i32::from(subcells)).simd_gt(0);
        }
        selected.to_bitmask()
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::voxel) struct TileTriangles {
    batches: Vec<Sixteen>,
    /// Page 0 belongs to no block. Those past the end of `earlier` are left from earlier tiles.
    pages: Vec<Page>,
    /// For each page, its block's page before it, or 0.
    earlier: Vec<u32>,
    /// Each block's latest page, and the places that are left on it.
    latest: Vec<[u32; 2]>,
}

impl TileTriangles {
    pub(in crate::voxel) fn reset(&mut self, blocks: usize) {
        self.batches.clear();
        self.earlier.clear();
        self.earlier.push(0);
        self.latest.clear();
        self.latest.resize(blocks, [0; 2]);
    }

    #[inline(always)]
    pub(in crate::voxel) fn add_batch(&mut self, coordinates: &[Coordinates; 3], walkable: u16) {
        self.batches.push(Sixteen { coordinates: *coordinates, walkable });
    }

    /// Lists a triangle of the latest batch in a block. [`Page`] explains the values.
    #[inline(always)]
    pub(in crate::voxel) fn list(
        &mut self,
        lane: usize,
        block: usize,
        [cells, boxes]: [i32; 2],
        [low, high]: [f32; 2],
    ) {
        let [mut page, mut left] = self.latest[block];
        if left == 0 {
            (page, left) = (self.add_page(page), LANES as u32);
        }
        self.latest[block] = [page, left - 1];
        let (page, place) = (&mut self.pages[page as usize], (left - 1) as usize % LANES);
        page.triangles[place] = ((self.batches.len() - 1) * LANES + lane) as u32;
        (page.cells[place], page.boxes[place]) = (cells, boxes);
        (page.low[place], page.high[place]) = (low, high);
    }

    #[inline(always)]
    fn add_page(&mut self, earlier: u32) -> u32 {
        let added = self.earlier.len();
        self.earlier.push(earlier);
        if added >= self.pages.len() {
            self.grow();
        }
        self.pages[added].cells = [0; LANES];
        added as u32
    }

    #[cold]
    fn grow(&mut self) {
        self.pages.reserve((USUAL_DEPTH * self.latest.len()).saturating_sub(self.pages.len()));
        self.pages.resize(self.earlier.len(), Page::default());
    }

    pub(super) fn batch_count(&self) -> usize {
        self.batches.len()
    }

    #[inline(always)]
    pub(super) fn pages(&self, block: usize) -> impl Iterator<Item = &Page> {
        let mut next = self.latest[block][0];
        std::iter::from_fn(move || {
            let page = (next != 0).then(|| &self.pages[next as usize])?;
            next = self.earlier[next as usize];
            Some(page)
        })
    }

    #[inline(always)]
    pub(super) fn set_factors<S: Simd>(
        &self,
        simd: S,
        batch: usize,
        rules: &Rules,
        factors: &mut Factors,
    ) {
        let Sixteen { coordinates, walkable } = &self.batches[batch];
        factors.set(simd, rules, coordinates, *walkable);
    }
}
