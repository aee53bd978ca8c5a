//! Draws one cell again as four by four subcells, one in each vector lane, near a given height.

use fearless_simd::{Simd, dispatch, f32x16, mask32x16, prelude::*};
use glam::IVec2;

use super::factors::{Cover, Factors};
use crate::voxel::Heightfield;
use crate::voxel::blocks::{BLOCK_SIDE, LANES, set_bits};

/// Subcells along each side of a cell.
pub(super) const SUBCELLS: i32 = BLOCK_SIDE as i32;
/// How many of a column's latest drawings are searched for one at the same height.
const SEARCHED: usize = 4;
/// The most batches whose factors are kept. Working some out again is quicker than memory that
/// outgrows the processor's cache.
const KEPT_FACTORS: usize = 512;
const UNSET: u32 = u32::MAX;

/// One cell near one height. Masks have a bit for each subcell, row by row.
#[derive(Clone, Copy, Debug)]
pub(super) struct Subcells {
    /// The top of whatever is solid there, in world units.
    pub heights: [f32; LANES],
    /// The highest step between two subcells: the climb, and what the slope here adds.
    pub step: f32,
    /// Where there is ground to stand on, with headroom.
    pub ground: u16,
    /// Where there is room, but no ground within a climb of the height: a drop or a crack.
    pub gaps: u16,
    /// Where the subcell toward -x differs by more than a step, and the same toward -z.
    pub uneven: [u16; 2],
    level: i32,
    /// The column's drawing before this one.
    earlier: u32,
}

impl Subcells {
    const OUTSIDE: Self = Self {
        heights: [f32::MIN; LANES],
        step: 0.0,
        ground: 0,
        gaps: 0,
        uneven: [0; 2],
        level: i32::MIN,
        earlier: 0,
    };

    /// The bit of a subcell, which counts from the grid's corner.
    #[inline]
    pub(super) fn lane(subcell: IVec2) -> usize {
        ((subcell.y & 3) * SUBCELLS + (subcell.x & 3)) as usize
    }
}

/// The cells of a tile that have been drawn again.
#[derive(Clone, Debug, Default)]
pub(super) struct SubcellCache {
    drawn: Vec<Subcells>,
    /// Each column's latest drawing.
    latest: Vec<u32>,
    /// Places are used in turn, round and round. Those not yet used are left from earlier tiles.
    factors: Vec<Factors>,
    /// The batch at each place.
    batches: Vec<usize>,
    factor_count: usize,
    /// The place in `factors` of each batch of triangles that has one.
    factors_of: Vec<u32>,
}

impl SubcellCache {
    pub(super) fn reset(&mut self, field: &Heightfield) {
        self.drawn.clear();
        self.drawn.push(Subcells::OUTSIDE);
        self.latest.clear();
        self.latest.resize(field.grid.width().pow(2), 0);
        self.factor_count = 0;
        // Growing would copy the old ones.
        self.factors.reserve_exact(KEPT_FACTORS - self.factors.len());
        self.batches.resize(KEPT_FACTORS, 0);
        self.factors_of.clear();
        self.factors_of.resize(field.triangles.batch_count(), UNSET);
    }

    /// The subcells of `cell` near `level`, which counts cell heights.
    #[inline]
    pub(super) fn get(&mut self, field: &Heightfield, cell: IVec2, level: i32) -> &Subcells {
        let width = field.grid.width();
        if (cell.x as usize).max(cell.y as usize) >= width {
            return &Subcells::OUTSIDE;
        }
        let column = cell.y as usize * width + cell.x as usize;
        let mut known = self.latest[column] as usize;
        for _ in 0..SEARCHED {
            if known == 0 {
                break;
            } else if self.drawn[known].level == level {
                return &self.drawn[known];
            }
            known = self.drawn[known].earlier as usize;
        }
        let added = self.drawn.len();
        let earlier = std::mem::replace(&mut self.latest[column], added as u32);
        self.add(field, cell, level, earlier);
        &self.drawn[added]
    }

    /// The factors of the batch that holds `triangle`.
    #[inline(always)]
    pub(super) fn factors(&mut self, field: &Heightfield, triangle: usize) -> &Factors {
        if self.factors_of[triangle / LANES] == UNSET {
            self.add_factors(field, triangle / LANES);
        }
        &self.factors[self.factors_of[triangle / LANES] as usize]
    }

    #[cold]
    #[inline(never)]
    fn add_factors(&mut self, field: &Heightfield, batch: usize) {
        let place = self.factor_count % KEPT_FACTORS;
        let earlier = std::mem::replace(&mut self.batches[place], batch);
        if self.factor_count >= KEPT_FACTORS {
            self.factors_of[earlier] = UNSET;
        } else if place == self.factors.len() {
            self.factors.push(Factors::default());
        }
        let (factors, rules) = (&mut self.factors[place], &field.grid.rules);
        dispatch!(field.instructions, simd => field.triangles.set_factors(simd, batch, rules, factors));
        self.factors_of[batch] = place as u32;
        self.factor_count += 1;
    }

    #[inline(never)]
    fn add(&mut self, field: &Heightfield, cell: IVec2, level: i32, earlier: u32) {
        dispatch!(field.instructions, simd => self.draw(simd, field, cell, level, earlier));
    }

    #[inline(always)]
    fn draw<S: Simd>(
        &mut self,
        simd: S,
        field: &Heightfield,
        cell: IVec2,
        level: i32,
        earlier: u32,
    ) {
        let (rules, limits) = (&field.grid.rules, &field.grid.rules.limits);
        let height = level as f32 * rules.cell_height;
        let (lowest, highest) = (height - limits.depth, height + limits.reach);
        let none = f32x16::splat(simd, f32::MIN);
        let mut layers = Layers {
            top: none,
            walkable: none,
            ground: none,
            ceiling: -none,
            rise: f32x16::splat(simd, 0.0),
        };
        let world = cell + IVec2::from(field.grid.first_cell());
        let (block, lane) = field.blocks.locate([cell.x as usize, cell.y as usize]);
        // No triangle changes what becomes of a subcell that is blocked already.
        let mut open = mask32x16::splat(simd, true);
        for page in field.triangles.pages(block) {
            let range = [lowest, highest + limits.headroom];
            for place in set_bits(page.select(simd, lane, open.to_bitmask() as u16, range)) {
                let triangle = page.triangles[place] as usize;
                let factors = self.factors(field, triangle);
                let cover =
                    factors.cover(simd, triangle, world, [page.low[place], page.high[place]]);
                let rise = factors.is_walkable(triangle).then_some(factors.rise[triangle % LANES]);
                layers.add(cover, rise, highest);
            }
            open = layers.top.simd_le(highest) & layers.ceiling.simd_ge(lowest + limits.headroom);
            if !open.any_true() {
                break;
            }
        }

        let Layers { top, walkable, ground, ceiling, rise } = layers;
        let rise = open.select(rise, f32x16::splat(simd, 0.0)).reduce_max();
        let step = limits.climb + rise;
        let stands = open
            & ground.simd_ge(lowest)
            & (top - ground).simd_le(step)
            & (top - walkable).simd_le(limits.step_over + rise)
            & (ceiling - top).simd_ge(limits.headroom);
        let has_room =
            open & top.simd_le(height + step) & ceiling.simd_ge(height + limits.headroom);
        let gaps = has_room & (!stands | top.simd_lt(height - step));
        let top = open.select(top, -none);
        let uneven_x = (top - top.shift_elements_right::<1>(0.0)).abs().simd_gt(step);
        let uneven_z = (top - top.shift_elements_right::<BLOCK_SIDE>(0.0)).abs().simd_gt(step);
        self.drawn.push(Subcells {
            // Adding zero turns -0 into 0, on which instruction sets disagree.
            heights: (top + 0.0).to_array(),
            step,
            ground: stands.to_bitmask() as u16,
            gaps: gaps.to_bitmask() as u16,
            uneven: [uneven_x.to_bitmask() as u16 & 0xeeee, uneven_z.to_bitmask() as u16 & 0xfff0],
            level,
            earlier,
        });
    }
}

/// What lies in each subcell. Triangles add to it by minimum and maximum alone, in any order.
struct Layers<S: Simd> {
    /// The top of all that starts low enough to be underfoot.
    top: f32x16<S>,
    /// The highest walkable triangle among that, and the highest that holds the subcell's centre.
    walkable: f32x16<S>,
    ground: f32x16<S>,
    /// The bottom of the rest.
    ceiling: f32x16<S>,
    /// The most that walkable ground rises toward the next subcell.
    rise: f32x16<S>,
}

impl<S: Simd> Layers<S> {
    /// Only a walkable triangle has a `rise`.
    #[inline(always)]
    fn add(&mut self, cover: Cover<S>, rise: Option<f32>, underfoot: f32) {
        let Cover { touched, holds_centre, bottom, top } = cover;
        let is_underfoot = bottom.simd_le(underfoot);
        if let Some(rise) = rise {
            let is_floor = touched & is_underfoot;
            self.walkable = is_floor.select(self.walkable.max(top), self.walkable);
            self.rise = is_floor.select(self.rise.max(rise), self.rise);
            self.ground = (is_floor & holds_centre).select(self.ground.max(top), self.ground);
        }
        self.top = (touched & is_underfoot).select(self.top.max(top), self.top);
        self.ceiling = (touched & !is_underfoot).select(self.ceiling.min(bottom), self.ceiling);
    }
}
