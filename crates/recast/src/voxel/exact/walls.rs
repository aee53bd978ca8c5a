//! A shorter way for the commonest boundary: a wall beside plain ground.
//!
//! The ground is taken to go on up to the wall, since a gap there is less than a cell wide. Only
//! what lies between the agent's climb and its height is drawn, and nothing behind what is found.

use fearless_simd::{Simd, dispatch, prelude::*};
use glam::IVec2;

use super::subcells::SubcellCache;
use crate::voxel::Heightfield;
use crate::voxel::blocks::set_bits;

impl SubcellCache {
    /// The subcells that an agent on `ground` cannot come to, going through `cell` along `way`.
    /// It gives none if something in the way is so low that steps might lead onto it.
    #[inline]
    pub(super) fn walled_off(
        &mut self,
        field: &Heightfield,
        cell: IVec2,
        way: IVec2,
        ground: f32,
    ) -> u16 {
        dispatch!(field.instructions, simd => self.draw_walls(simd, field, cell, way, ground))
    }

    #[inline(always)]
    fn draw_walls<S: Simd>(
        &mut self,
        simd: S,
        field: &Heightfield,
        cell: IVec2,
        way: IVec2,
        ground: f32,
    ) -> u16 {
        let limits = &field.grid.rules.limits;
        let body = [ground + limits.step_over, ground + limits.headroom.max(limits.reach)];
        let world = cell + IVec2::from(field.grid.first_cell());
        let (block, lane) = field.blocks.locate([cell.x as usize, cell.y as usize]);
        // Where tall things stand, with all behind them; and where anything does.
        let (mut tall, mut low) = (0, 0);
        for page in field.triangles.pages(block) {
            for place in set_bits(page.select(simd, lane, !tall, body)) {
                let (triangle, heights) =
                    (page.triangles[place] as usize, [page.low[place], page.high[place]]);
                let cover = self.factors(field, triangle).cover(simd, triangle, world, heights);
                let blocks =
                    cover.touched & cover.top.simd_gt(body[0]) & cover.bottom.simd_lt(body[1]);
                low |= blocks.to_bitmask() as u16;
                tall |= (blocks & cover.top.simd_gt(ground + limits.reach)).to_bitmask() as u16;
            }
            tall = with_all_behind(tall, way);
        }
        if low & !tall == 0 { tall } else { 0 }
    }
}

#[inline(always)]
fn with_all_behind(bits: u16, way: IVec2) -> u16 {
    match [way.x, way.y] {
        [1, _] => bits | (bits << 1 & 0xeeee) | (bits << 2 & 0xcccc) | (bits << 3 & 0x8888),
        [-1, _] => bits | (bits >> 1 & 0x7777) | (bits >> 2 & 0x3333) | (bits >> 3 & 0x1111),
        [_, 1] => bits | bits << 4 | bits << 8 | bits << 12,
        _ => bits | bits >> 4 | bits >> 8 | bits >> 12,
    }
}
