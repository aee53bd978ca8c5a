//! A small, lossy set of tile columns, by which an edit passes over most agents without a look at their corridors.

use detour::TileKey;

/// One bit for each column of a 16 by 16 grid that wraps round. It may hold columns that were never put in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TileSet([u64; 4]);

impl TileSet {
    pub(crate) const ALL: Self = Self([u64::MAX; 4]);

    pub(crate) fn insert(&mut self, key: TileKey) {
        let bit = bit_of(key);
        self.0[bit / 64] |= 1 << (bit % 64);
    }

    pub(crate) fn may_hold(&self, key: TileKey) -> bool {
        let bit = bit_of(key);
        self.0[bit / 64] & (1 << (bit % 64)) != 0
    }

    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }
}

fn bit_of(key: TileKey) -> usize {
    ((key.z & 15) * 16 + (key.x & 15)) as usize
}
