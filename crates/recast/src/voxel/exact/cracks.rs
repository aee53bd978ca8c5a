//! Cracks: gaps in the ground that are narrow enough to carry the agent.

use fearless_simd::dispatch;
use glam::IVec2;

use super::subcells::{SUBCELLS, SubcellCache, Subcells};
use crate::settings::Rules;
use crate::voxel::Heightfield;
use crate::voxel::blocks::{BLOCK_SIDE, Blocks, LANES, NOT_WALKABLE, set_bits};

/// A straight crack is at most this much wider along one of the axes than straight across.
const DIAGONAL: f32 = std::f32::consts::SQRT_2;

impl SubcellCache {
    /// The height at which the agent crosses a subcell among the gaps, if it lies in a crack.
    pub(super) fn bridge(&mut self, field: &Heightfield, at: IVec2, level: i32) -> Option<f32> {
        // A count of subcells can be one too high.
        let widest = field.grid.rules.limits.crack * SUBCELLS as f32 + 0.75;
        let most = (DIAGONAL * widest) as i32;
        let (axis, (width, height)) = [IVec2::X, IVec2::Y]
            .into_iter()
            .find_map(|axis| Some((axis, self.gap(field, at, axis, level, most)?)))?;
        // Widths a and b along the axes make 1 / √(1/a² + 1/b²) straight across.
        let lacking = 1.0 / (widest * widest) - 1.0 / (width * width) as f32;
        let most = (1.0 / lacking.max(0.0)).sqrt().min(2.0 * widest) as i32;
        let is_narrow = lacking <= 0.0 || self.gap(field, at, axis.perp(), level, most).is_some();
        let own = self.get(field, at >> 2, level);
        let top = own.heights[Subcells::lane(at)];
        (is_narrow && top - height <= field.grid.rules.limits.step_over).then_some(top.max(height))
    }

    /// The width of the gap through `at` along an axis, if ground ends it both ways within `most`
    /// subcells, and the height between those ends.
    fn gap(
        &mut self,
        field: &Heightfield,
        at: IVec2,
        axis: IVec2,
        level: i32,
        most: i32,
    ) -> Option<(i32, f32)> {
        let (ahead, high) = self.shore(field, at, axis, level, most)?;
        let (behind, low) = self.shore(field, at, -axis, level, most + 1 - ahead)?;
        let is_level = (high - low).abs() <= field.grid.rules.limits.climb;
        is_level.then_some((ahead + behind - 1, high.min(low)))
    }

    /// How many subcells away the gap ends in ground, and the height there.
    #[inline]
    fn shore(
        &mut self,
        field: &Heightfield,
        from: IVec2,
        way: IVec2,
        level: i32,
        most: i32,
    ) -> Option<(i32, f32)> {
        let (mut at, mut steps) = (from + way, 1);
        while steps <= most {
            let cell = at >> 2;
            let subcells = self.get(field, cell, level);
            while at >> 2 == cell && steps <= most {
                let lane = Subcells::lane(at);
                if subcells.gaps >> lane & 1 == 0 {
                    return (subcells.ground >> lane & 1 != 0)
                        .then_some((steps, subcells.heights[lane]));
                }
                (at, steps) = (at + way, steps + 1);
            }
        }
        None
    }
}

/// Gives a span to each column that lies wholly within what may be a crack. The spans have no
/// ground at their centres, so their subcells decide. Says whether it added any.
pub(in crate::voxel) fn span_wide_cracks(field: &mut Heightfield) -> bool {
    let (rules, width) = (&field.grid.rules, field.grid.width());
    if rules.limits.crack <= 1.001 {
        return false;
    }
    let most = (DIAGONAL * rules.limits.crack) as usize;
    let mut added = Vec::new();
    for block in 0..field.blocks.across.pow(2) {
        let corner = [block % field.blocks.across, block / field.blocks.across];
        for slab in field.blocks.slabs(block) {
            for (axis, stride, last) in [(0, 1, 0x8888), (1, BLOCK_SIDE, 0xf000)] {
                let bit = |is_set: bool, lane: usize| u64::from(is_set) << lane;
                let walkable = (0..LANES).fold(0, |bits, lane| {
                    bits | bit(slab.walkable_top[lane] != NOT_WALKABLE, lane)
                });
                let falls = |lane: usize| slab.high[lane] - slab.high[lane + stride] > rules.climb;
                let unknown =
                    (0..LANES - stride).fold(last, |bits, lane| bits | bit(falls(lane), lane));
                for lane in set_bits(walkable & unknown) {
                    let (top, [x, z]) = (slab.high[lane], [lane % BLOCK_SIDE, lane / BLOCK_SIDE]);
                    let cell = |steps: usize| {
                        let mut cell = [corner[0] * BLOCK_SIDE + x, corner[1] * BLOCK_SIDE + z];
                        cell[axis] += steps;
                        cell
                    };
                    let end = (1..=most + 1)
                        .take_while(|&steps| cell(steps)[axis] < width)
                        .find_map(|steps| {
                            Some((steps, solid_at(&field.blocks, cell(steps), top, rules)?))
                        });
                    if let Some((steps, other)) = end.filter(|end| end.1 - top <= rules.climb) {
                        let area = slab.walkable_top[lane] as u8;
                        added.extend((1..steps).map(|steps| (cell(steps), top.min(other), area)));
                    }
                }
            }
        }
    }
    let blocks = &mut field.blocks;
    for &(cell, top, area) in &added {
        let walkable_top = rules.pack_top(top, area);
        dispatch!(field.instructions, simd => blocks.insert_one(simd, cell, [top - 1, top], walkable_top, rules.headroom));
    }
    !added.is_empty()
}

/// The top of the span in a column that an agent at `level` would step onto or walk into.
fn solid_at(blocks: &Blocks, cell: [usize; 2], level: i32, rules: &Rules) -> Option<i32> {
    let (block, lane) = blocks.locate(cell);
    let slab = blocks.slabs(block).find(|slab| slab.high[lane] >= level - rules.climb)?;
    (slab.low[lane] < level + rules.headroom.max(rules.climb)).then_some(slab.high[lane])
}
