//! A tile's spatial index: boxes rounded to 15 bits and packed eight to a block, so that
//! a few vector instructions test them all. Small tiles scan their blocks. Large ones sort the
//! boxes along a Morton curve and box each eight in turn, as in a packed R-tree.

use glam::Vec3;

const WIDTH: usize = 8;
/// This many blocks are scanned rather than given a level above them.
const TOP_BLOCKS: usize = 8;
const STEPS: f32 = 32_000.0;

/// The low corner and the negated high corner, so that all six comparisons run the same way.
type Packed = [i16; 6];

/// The box that is looked for, the other way round, in every lane.
type Limits = [[i16; WIDTH]; 6];

#[derive(Clone, Copy, Debug)]
struct Block([[i16; WIDTH]; 6]);

impl Block {
    const EMPTY: Self = Self([[i16::MAX; WIDTH]; 6]);

    fn set(&mut self, lane: usize, packed: Packed) {
        for (row, value) in self.0.iter_mut().zip(packed) {
            row[lane] = value;
        }
    }

    fn bounds(&self) -> Packed {
        self.0.map(|row| row.into_iter().fold(i16::MAX, i16::min))
    }

    /// A bit for each box that meets the limits.
    #[inline]
    fn hits(&self, limits: &Limits) -> u64 {
        let mut excess = [i16::MIN; WIDTH];
        for (row, limit) in self.0.iter().zip(limits) {
            for lane in 0..WIDTH {
                excess[lane] = excess[lane].max(row[lane].saturating_sub(limit[lane]));
            }
        }
        // The product gathers the lowest bit of each byte in the highest byte.
        let bytes = u64::from_le_bytes(excess.map(|excess| u8::from(excess <= 0)));
        bytes.wrapping_mul(0x0102_0408_1020_4080) >> 56
    }
}

#[derive(Debug)]
pub(crate) struct BoxTree {
    origin: Vec3,
    scale: Vec3,
    /// Level by level, leaves first.
    blocks: Box<[Block]>,
    /// Where each level above the leaves begins.
    levels: Box<[u32]>,
    /// The item in each leaf lane; empty when they are in their own order.
    order: Box<[u32]>,
}

impl BoxTree {
    pub(crate) fn new([low, high]: [Vec3; 2], boxes: &[[Vec3; 2]]) -> Self {
        let scale = STEPS / (high - low).max(Vec3::splat(1e-6));
        let mut tree =
            Self { origin: low, scale, blocks: [].into(), levels: [].into(), order: [].into() };
        if boxes.len() > WIDTH * TOP_BLOCKS {
            let mut order: Vec<u32> = (0..boxes.len() as u32).collect();
            order.sort_by_cached_key(|&item| tree.morton_code(boxes[item as usize]));
            tree.order = order.into();
        }
        let mut blocks = vec![Block::EMPTY; boxes.len().div_ceil(WIDTH)];
        for place in 0..boxes.len() {
            let [low, high] = boxes[tree.item(place) as usize];
            let (low, high) = (tree.round(low), tree.round(high));
            blocks[place / WIDTH]
                .set(place % WIDTH, [low[0], low[1], low[2], -high[0], -high[1], -high[2]]);
        }
        let (mut levels, mut first) = (Vec::new(), 0);
        while blocks.len() - first > TOP_BLOCKS {
            let (count, next) = (blocks.len() - first, blocks.len());
            blocks.resize(next + count.div_ceil(WIDTH), Block::EMPTY);
            for place in 0..count {
                let bounds = blocks[first + place].bounds();
                blocks[next + place / WIDTH].set(place % WIDTH, bounds);
            }
            levels.push(next as u32);
            first = next;
        }
        Self { blocks: blocks.into(), levels: levels.into(), ..tree }
    }

    /// Never decreases as the point grows, so boxes that meet still meet once rounded.
    #[inline]
    fn round(&self, point: Vec3) -> [i16; 3] {
        let scaled = (point - self.origin) * self.scale;
        // Adding 1.5 * 2^23 leaves the nearest integer in the low bits, with no slow conversion.
        let round = |value: f32| {
            let value = if value > -1.0 { value } else { -1.0 };
            let value = if value < STEPS + 1.0 { value } else { STEPS + 1.0 };
            (value + 12_582_912.0).to_bits() as i16
        };
        [round(scaled.x), round(scaled.y), round(scaled.z)]
    }

    fn morton_code(&self, [low, high]: [Vec3; 2]) -> u32 {
        let [x, _, z] = self.round(low * 0.5 + high * 0.5);
        let spread = |value: i16| {
            let steps = [(8, 0x00FF_00FF), (4, 0x0F0F_0F0F), (2, 0x3333_3333), (1, 0x5555_5555)];
            steps
                .iter()
                .fold(value.max(0) as u32, |bits, (shift, mask)| (bits | bits << shift) & mask)
        };
        spread(x) | spread(z) << 1
    }

    #[inline]
    fn item(&self, place: usize) -> u32 {
        self.order.get(place).copied().unwrap_or(place as u32)
    }

    #[inline]
    fn first_block(&self, level: usize) -> usize {
        level.checked_sub(1).map_or(0, |above| self.levels[above] as usize)
    }

    /// Visits every item whose box meets the given one, and perhaps some that nearly do.
    #[inline]
    pub(crate) fn for_each_near(&self, low: Vec3, high: Vec3, mut visit: impl FnMut(u32)) {
        let (low, high) = (self.round(low), self.round(high));
        let limits =
            [high[0], high[1], high[2], -low[0], -low[1], -low[2]].map(|limit| [limit; WIDTH]);
        // One mask for the whole top level makes one loop, and so one mispredicted exit.
        let top = self.levels.len();
        let blocks = self.blocks[self.first_block(top)..].iter();
        let hits = blocks.rfold(0, |hits, block| hits << WIDTH | block.hits(&limits));
        for place in places(0, hits) {
            match top {
                0 => visit(place as u32),
                _ => self.descend(top - 1, place, &limits, &mut visit),
            }
        }
    }

    fn descend(&self, level: usize, block: usize, limits: &Limits, visit: &mut impl FnMut(u32)) {
        let hits = self.blocks[self.first_block(level) + block].hits(limits);
        for place in places(block * WIDTH, hits) {
            match level {
                0 => visit(self.item(place)),
                _ => self.descend(level - 1, place, limits, visit),
            }
        }
    }
}

/// The numbers of the set bits, counted from `first`.
#[inline]
fn places(first: usize, mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| first + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
