//! Storage for solid spans: blocks of four by four columns, each a list of slabs.
//!
//! A slab holds at most one span of each of its sixteen columns, one in each vector lane. A block
//! has as many slabs as its deepest column has spans, so a tower costs nothing beside it. Spans
//! merge by minimum and maximum alone, which makes the result independent of the triangles' order.

use fearless_simd::{Simd, f32x16, i32x16, mask32x16, prelude::*};

/// Columns along each side of a block.
pub(super) const BLOCK_SIDE: usize = 4;
pub(super) const LANES: usize = BLOCK_SIDE * BLOCK_SIDE;
/// A height beyond any real one, whose sums and differences still fit.
pub(super) const FAR: i32 = 1 << 29;
/// The value of `walkable_top` where a span holds no walkable ground.
pub(super) const NOT_WALKABLE: i32 = i32::MIN;
/// The most spans in one column.
pub(super) const MAX_STOREYS: usize = 1000;

/// Room for this many slabs or pages a block is reserved at once.
pub(super) const USUAL_DEPTH: usize = 6;
/// How many of a block's newest slabs are searched for room. Sorting merges what that misses.
const SEARCHED: u32 = 8;
/// A list is sorted and merged once it is this much longer than twice what that last left.
const SLACK: u32 = 32;

/// Runs vector code as a function of its own.
///
/// Vector code must be inlined into a function that has its instruction set. Inlined all into one,
/// it takes minutes to compile.
#[inline(never)]
pub(super) fn outlined_simd<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn set_bits(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize % LANES);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// One span or none for each column of a block. Heights are in cells, except `ground`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Slab {
    pub low: [i32; LANES],
    pub high: [i32; LANES],
    /// The top of the highest walkable triangle in whole voxels, shifted up by eight bits, with its
    /// area below.
    pub walkable_top: [i32; LANES],
    /// The top of the lowest walkable triangle.
    pub lowest_walkable: [i32; LANES],
    /// The height in world units of the highest walkable triangle, at the column's centre.
    pub ground: [f32; LANES],
}

impl Slab {
    const EMPTY: Self = Self {
        low: [FAR; LANES],
        high: [-FAR; LANES],
        walkable_top: [NOT_WALKABLE; LANES],
        lowest_walkable: [FAR; LANES],
        ground: [f32::MIN; LANES],
    };
}

/// A [`Slab`] in registers.
#[derive(Clone, Copy)]
pub(super) struct Spans<S: Simd> {
    pub low: i32x16<S>,
    pub high: i32x16<S>,
    pub walkable_top: i32x16<S>,
    pub lowest_walkable: i32x16<S>,
    pub ground: f32x16<S>,
}

impl<S: Simd> Spans<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, slab: &Slab) -> Self {
        Self {
            low: i32x16::from_slice(simd, &slab.low),
            high: i32x16::from_slice(simd, &slab.high),
            walkable_top: i32x16::from_slice(simd, &slab.walkable_top),
            lowest_walkable: i32x16::from_slice(simd, &slab.lowest_walkable),
            ground: f32x16::from_slice(simd, &slab.ground),
        }
    }

    #[inline(always)]
    fn store(self, slab: &mut Slab) {
        self.low.store_slice(&mut slab.low);
        self.high.store_slice(&mut slab.high);
        self.walkable_top.store_slice(&mut slab.walkable_top);
        self.lowest_walkable.store_slice(&mut slab.lowest_walkable);
        self.ground.store_slice(&mut slab.ground);
    }

    #[inline(always)]
    pub(super) fn present(self) -> mask32x16<S> {
        self.low.simd_lt(self.high)
    }

    #[inline(always)]
    fn merged(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            walkable_top: self.walkable_top.max(other.walkable_top),
            lowest_walkable: self.lowest_walkable.min(other.lowest_walkable),
            ground: self.ground.max(other.ground),
        }
    }

    /// These spans in the lanes of `mask`, and `other` in the rest.
    #[inline(always)]
    fn or_else(self, mask: mask32x16<S>, other: Self) -> Self {
        Self {
            low: mask.select(self.low, other.low),
            high: mask.select(self.high, other.high),
            walkable_top: mask.select(self.walkable_top, other.walkable_top),
            lowest_walkable: mask.select(self.lowest_walkable, other.lowest_walkable),
            // As floats, this becomes a masked store, which is very slow on AMD's processors.
            ground: mask
                .select(self.ground.bitcast::<i32x16<S>>(), other.ground.bitcast())
                .bitcast(),
        }
    }

    /// The lanes in which the gap between the two is less than `headroom`.
    #[inline(always)]
    fn close_to(self, other: Self, headroom: i32) -> mask32x16<S> {
        (self.low - other.high).max(other.low - self.high).simd_lt(headroom)
    }
}

/// The slabs of one block.
#[derive(Clone, Copy, Debug, Default)]
struct SlabList {
    /// The first slab, or 0.
    first: u32,
    /// The first of the slabs that an insertion searches.
    searched: u32,
    length: u32,
    sorted_length: u32,
}

/// The spans of a grid.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    /// Blocks along each side.
    pub across: usize,
    lists: Vec<SlabList>,
    /// The slab after each slab, or 0.
    next: Vec<u32>,
    /// Slab 0 is never in a list. Those past the end of `next` are left from earlier tiles.
    slabs: Vec<Slab>,
    /// Slabs that merging has emptied.
    free: Vec<usize>,
    /// The slabs of the block that is being sorted.
    order: Vec<usize>,
    /// Whether a column has more than [`MAX_STOREYS`] spans.
    pub overflowed: bool,
}

impl Blocks {
    pub(super) fn reset(&mut self, width: usize) {
        self.across = width.div_ceil(BLOCK_SIDE);
        self.lists.clear();
        self.lists.resize(self.across * self.across, SlabList::default());
        self.next.clear();
        self.next.push(0);
        self.free.clear();
        self.overflowed = false;
    }

    pub(super) fn slabs(&self, block: usize) -> impl Iterator<Item = &Slab> {
        self.indices(block).map(|slab| &self.slabs[slab])
    }

    /// The block and the lane of a column.
    #[inline]
    pub(super) fn locate(&self, [x, z]: [usize; 2]) -> (usize, usize) {
        (
            z / BLOCK_SIDE * self.across + x / BLOCK_SIDE,
            z % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE,
        )
    }

    /// The number of slabs in a block.
    pub(super) fn depth(&self, block: usize) -> usize {
        self.lists[block].length as usize
    }

    fn indices(&self, block: usize) -> impl Iterator<Item = usize> {
        let linked = |slab: u32| (slab != 0).then_some(slab as usize);
        std::iter::successors(linked(self.lists[block].first), move |&slab| linked(self.next[slab]))
    }

    /// Adds the lanes in `pending`, each to the first searched slab where it is free or can merge.
    #[inline(always)]
    pub(super) fn insert<S: Simd>(
        &mut self,
        block: usize,
        spans: Spans<S>,
        mut pending: mask32x16<S>,
        headroom: i32,
    ) {
        let simd = spans.low.simd;
        let (mut last, mut slab) = (0, self.lists[block].searched as usize);
        while slab != 0 {
            let stored = Spans::load(simd, &self.slabs[slab]);
            let fits = pending & (stored.close_to(spans, headroom) | !stored.present());
            stored.merged(spans).or_else(fits, stored).store(&mut self.slabs[slab]);
            pending &= !fits;
            if !pending.any_true() {
                return;
            }
            (last, slab) = (slab, self.next[slab] as usize);
        }
        if !pending.any_true() || self.overflowed {
            return;
        }
        let added = self.extend(block, last);
        spans.or_else(pending, Spans::load(simd, &Slab::EMPTY)).store(&mut self.slabs[added]);
        let SlabList { length, sorted_length, .. } = self.lists[block];
        if length > 2 * sorted_length + SLACK {
            self.sort_and_merge_block(simd, block, headroom);
        }
    }

    /// Adds a span to one column, with no ground at its centre.
    #[inline(always)]
    pub(super) fn insert_one<S: Simd>(
        &mut self,
        simd: S,
        cell: [usize; 2],
        [low, high]: [i32; 2],
        walkable_top: i32,
        headroom: i32,
    ) {
        let (block, lane) = self.locate(cell);
        let spans = Spans {
            low: i32x16::splat(simd, low),
            high: i32x16::splat(simd, high),
            walkable_top: i32x16::splat(simd, walkable_top),
            ..Spans::load(simd, &Slab::EMPTY)
        };
        self.insert(block, spans, mask32x16::from_bitmask(simd, 1 << lane), headroom);
    }

    /// Links a slab after `last`, which ends the block's list, and gives its index.
    #[inline(always)]
    fn extend(&mut self, block: usize, last: usize) -> usize {
        let added = self.free.pop().unwrap_or_else(|| {
            self.next.push(0);
            self.next.len() - 1
        });
        if added >= self.slabs.len() {
            self.grow();
        }
        self.next[added] = 0;
        let list = &mut self.lists[block];
        list.length += 1;
        if last == 0 {
            (list.first, list.searched) = (added as u32, added as u32);
        } else {
            self.next[last] = added as u32;
        }
        if list.length > SEARCHED {
            list.searched = self.next[list.searched as usize];
        }
        added
    }

    #[cold]
    fn grow(&mut self) {
        // Memory costs nothing until it is touched, and each move to a larger place touches all.
        self.slabs.reserve((USUAL_DEPTH * self.lists.len()).saturating_sub(self.slabs.len()));
        self.slabs.resize(self.next.len(), Slab::EMPTY);
    }

    /// Orders every column from the bottom up, and merges the spans that are too close.
    pub(super) fn sort_and_merge<S: Simd>(&mut self, simd: S, headroom: i32) {
        for block in 0..self.lists.len() {
            if self.lists[block].length > 1 {
                self.sort_and_merge_block(simd, block, headroom);
            }
        }
    }

    fn sort_and_merge_block<S: Simd>(&mut self, simd: S, block: usize, headroom: i32) {
        let mut order = std::mem::take(&mut self.order);
        order.clear();
        order.extend(self.indices(block));
        self.sort(simd, &order);
        if outlined_simd(
            simd,
            #[inline(always)]
            || self.merge_neighbours(simd, &order, headroom),
        ) {
            self.sort(simd, &order);
        }
        let used = order.partition_point(|&slab| self.slabs[slab].low != [FAR; LANES]).max(1);
        self.next[order[used - 1]] = 0;
        self.free.extend(order.drain(used..));
        let list = &mut self.lists[block];
        (list.length, list.sorted_length) = (order.len() as u32, order.len() as u32);
        list.searched = order[order.len().saturating_sub(SEARCHED as usize)] as u32;
        self.overflowed |= order.len() > MAX_STOREYS;
        self.order = order;
    }

    /// Shell's sort, of all sixteen columns at once. Free lanes sort last.
    fn sort<S: Simd>(&mut self, simd: S, order: &[usize]) {
        // Ciura's gaps, which suit the 2,000 slabs that a list can reach.
        for gap in [701, 301, 132, 57, 23, 10, 4, 1].into_iter().filter(|&gap| gap < order.len()) {
            outlined_simd(
                simd,
                #[inline(always)]
                || {
                    for place in gap..order.len() {
                        self.insertion_step(simd, &order[..=place], gap);
                    }
                },
            );
        }
    }

    /// Moves the spans of the last slab down, `gap` slabs at a time, past all that lie higher.
    #[inline(always)]
    fn insertion_step<S: Simd>(&mut self, simd: S, order: &[usize], gap: usize) {
        let mut place = order.len() - 1;
        while place >= gap {
            let (below, above) = (order[place - gap], order[place]);
            let (lower, upper) =
                (Spans::load(simd, &self.slabs[below]), Spans::load(simd, &self.slabs[above]));
            let swap = upper.low.simd_lt(lower.low);
            if !swap.any_true() {
                return;
            }
            upper.or_else(swap, lower).store(&mut self.slabs[below]);
            lower.or_else(swap, upper).store(&mut self.slabs[above]);
            place -= gap;
        }
    }

    /// Moves each span into the one above it where they are close. Says whether any moved.
    #[inline(always)]
    fn merge_neighbours<S: Simd>(&mut self, simd: S, order: &[usize], headroom: i32) -> bool {
        let mut merged = false;
        for pair in order.windows(2) {
            let (lower, upper) =
                (Spans::load(simd, &self.slabs[pair[0]]), Spans::load(simd, &self.slabs[pair[1]]));
            let close = lower.close_to(upper, headroom);
            if close.any_true() {
                lower.merged(upper).or_else(close, upper).store(&mut self.slabs[pair[1]]);
                Spans::load(simd, &Slab::EMPTY)
                    .or_else(close, lower)
                    .store(&mut self.slabs[pair[0]]);
                merged = true;
            }
        }
        merged
    }
}
