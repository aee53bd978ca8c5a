//! The triangles of a tile, listed by the cells that they touch, so that a cell can be drawn again.

use fearless_simd::{Simd, f32x16, i32x16, prelude::*};
use glam::Vec3;

use super::factors::Factors;
use crate::settings::Rules;
use crate::voxel::blocks::{BLOCK_SIDE, LANES};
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
pub(super) struct Page {
    pub triangles: Lanes<u32>,
    /// A bit for each cell of the block that the triangle touches. Unused places have none.
    pub cells: Lanes<i32>,
    /// A bit for each of the block's sixteen subcells along x that the triangle's box covers, and
    /// above those the same along z.
    pub boxes: Lanes<i32>,
    pub low: Lanes<f32>,
    pub high: Lanes<f32>,
    /// The block's page before this one, or 0.
    earlier: u32,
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
        let boxes = i32x16::from_slice(simd, &self.boxes);
        let along_x = (boxes >> (4 * (cell % BLOCK_SIDE) as u32)) & 15;
        let along_z = (boxes >> (16 + 4 * (cell / BLOCK_SIDE) as u32)) & 15;
        let rows = (along_z | along_z << 3 | along_z << 6 | along_z << 9) & 0x1111;
        let selected = (i32x16::from_slice(simd, &self.cells) & (1 << cell)).simd_gt(0)
            & ((along_x * rows) & i32::from(subcells)).simd_gt(0)
            & f32x16::from_slice(simd, &self.high).simd_ge(low)
            & f32x16::from_slice(simd, &self.low).simd_le(high);
        selected.to_bitmask()
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::voxel) struct TileTriangles {
    batches: Vec<Sixteen>,
    /// Page 0 belongs to no block.
    pages: Vec<Page>,
    /// Each block's latest page, and the places that are left on it.
    latest: Vec<[u32; 2]>,
}

impl TileTriangles {
    pub(in crate::voxel) fn reset(&mut self, blocks: usize) {
        self.batches.clear();
        self.pages.clear();
        self.pages.push(Page::default());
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

    #[inline(never)]
    fn add_page(&mut self, earlier: u32) -> u32 {
        self.pages.push(Page { earlier, ..Page::default() });
        self.pages.len() as u32 - 1
    }

    pub(super) fn count(&self) -> usize {
        self.batches.len() * LANES
    }

    #[inline(always)]
    pub(super) fn pages(&self, block: usize) -> impl Iterator<Item = &Page> {
        let mut next = self.latest[block][0];
        std::iter::from_fn(move || {
            let page = (next != 0).then(|| &self.pages[next as usize])?;
            next = page.earlier;
            Some(page)
        })
    }

    #[inline(never)]
    pub(super) fn factors(&self, triangle: usize, rules: &Rules) -> Factors {
        let (Sixteen { coordinates: [x, y, z], walkable }, lane) =
            (&self.batches[triangle / LANES], triangle % LANES);
        let corner = |corner: usize| Vec3::new(x[corner][lane], y[corner][lane], z[corner][lane]);
        Factors::new([corner(0), corner(1), corner(2)], walkable >> lane & 1 != 0, rules)
    }
}
