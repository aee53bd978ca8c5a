//! Storage for solid spans: blocks of four by four columns, each a chain of slabs.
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

/// Runs vector code as a function of its own.
///
/// Vector code must be inlined into a function that has its instruction set. Inlined all into one,
/// it takes minutes to compile.
#[inline(never)]
pub(super) fn apart<S: Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}

/// One span or none for each column of a block. Heights are in cells, except `ground`.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(super) struct Slab {
    pub low: [i32; LANES],
    pub high: [i32; LANES],
    /// The top of the highest walkable triangle, shifted up by eight bits, with its area below.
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
            ground: mask.select(self.ground, other.ground),
        }
    }

    /// The lanes in which the gap between the two is less than `headroom`.
    #[inline(always)]
    fn close_to(self, other: Self, headroom: i32) -> mask32x16<S> {
        (self.low - other.high).max(other.low - self.high).simd_lt(headroom)
    }
}

/// The spans of a grid.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks {
    /// Blocks along each side.
    pub across: usize,
    /// The first slab of each block, or 0.
    first: Vec<u32>,
    /// The slab after each slab, or 0.
    next: Vec<u32>,
    /// Slab 0 is never in a chain.
    slabs: Vec<Slab>,
    /// Whether a column has more than [`MAX_STOREYS`] spans.
    pub overflowed: bool,
}

impl Blocks {
    pub(super) fn reset(&mut self, width: usize) {
        self.across = width.div_ceil(BLOCK_SIDE);
        self.first.clear();
        self.first.resize(self.across * self.across, 0);
        self.next.clear();
        self.next.push(0);
        self.slabs.clear();
        self.slabs.push(Slab::EMPTY);
        self.overflowed = false;
    }

    pub(super) fn chain(&self, block: usize) -> impl Iterator<Item = &Slab> {
        self.indices(block).map(|slab| &self.slabs[slab])
    }

    fn indices(&self, block: usize) -> impl Iterator<Item = usize> {
        let linked = |slab: u32| (slab != 0).then_some(slab as usize);
        std::iter::successors(linked(self.first[block]), move |&slab| linked(self.next[slab]))
    }

    /// Adds the lanes in `pending`, each to the first slab where it is free or can merge.
    #[inline(always)]
    pub(super) fn insert<S: Simd>(
        &mut self,
        block: usize,
        spans: Spans<S>,
        mut pending: mask32x16<S>,
        headroom: i32,
    ) {
        let simd = spans.low.simd;
        let (mut previous, mut slab, mut depth) = (0, self.first[block] as usize, 0);
        while slab != 0 {
            let stored = Spans::load(simd, &self.slabs[slab]);
            let fits = pending & (stored.close_to(spans, headroom) | !stored.present());
            stored.merged(spans).or_else(fits, stored).store(&mut self.slabs[slab]);
            pending &= !fits;
            if !pending.any_true() {
                return;
            }
            (previous, slab, depth) = (slab, self.next[slab] as usize, depth + 1);
        }
        if depth == MAX_STOREYS || !pending.any_true() {
            self.overflowed |= depth == MAX_STOREYS;
            return;
        }
        let mut added = Slab::EMPTY;
        spans.or_else(pending, Spans::load(simd, &Slab::EMPTY)).store(&mut added);
        let link = if previous == 0 { &mut self.first[block] } else { &mut self.next[previous] };
        *link = self.slabs.len() as u32;
        self.slabs.push(added);
        self.next.push(0);
    }

    /// Orders every column from the bottom up, and merges spans that a later one has bridged.
    #[inline(always)]
    pub(super) fn settle<S: Simd>(&mut self, simd: S, headroom: i32, chain: &mut Vec<usize>) {
        for block in 0..self.first.len() {
            if self.next[self.first[block] as usize] == 0 {
                continue;
            }
            chain.clear();
            chain.extend(self.indices(block));
            self.sort(simd, chain);
            if self.merge_neighbours(simd, chain, headroom) {
                self.sort(simd, chain);
                let used = chain.partition_point(|&slab| self.slabs[slab].low != [FAR; LANES]);
                self.next[chain[used.max(1) - 1]] = 0;
            }
        }
    }

    /// An insertion sort of all sixteen columns at once. Free lanes sort last.
    fn sort<S: Simd>(&mut self, simd: S, chain: &[usize]) {
        apart(
            simd,
            #[inline(always)]
            || self.sort_inline(simd, chain),
        );
    }

    #[inline(always)]
    fn sort_inline<S: Simd>(&mut self, simd: S, chain: &[usize]) {
        for sorted in 1..chain.len() {
            for pair in chain[..=sorted].windows(2).rev() {
                let (lower, upper) = (
                    Spans::load(simd, &self.slabs[pair[0]]),
                    Spans::load(simd, &self.slabs[pair[1]]),
                );
                let swap = upper.low.simd_lt(lower.low);
                if !swap.any_true() {
                    break;
                }
                upper.or_else(swap, lower).store(&mut self.slabs[pair[0]]);
                lower.or_else(swap, upper).store(&mut self.slabs[pair[1]]);
            }
        }
    }

    /// Moves each span into the one above it where they are close. Says whether any moved.
    #[inline(always)]
    fn merge_neighbours<S: Simd>(&mut self, simd: S, chain: &[usize], headroom: i32) -> bool {
        let mut merged = false;
        for pair in chain.windows(2) {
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
