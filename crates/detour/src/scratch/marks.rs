//! A value for each polygon or portal that a search touches, forgotten in constant time.
//!
//! A tile gets a block of entries when it is first touched, so memory follows the search and not
//! the world. Stamps tell this search's entries from older ones.

use crate::Polygon;

#[derive(Clone, Debug)]
pub(crate) struct Marks<T> {
    stamp: u32,
    /// For each slot, a stamp and where its block begins.
    blocks: Vec<(u32, u32)>,
    entries: Vec<(u32, T)>,
    used: usize,
}

impl<T> Default for Marks<T> {
    fn default() -> Self {
        Self { stamp: 1, blocks: Vec::new(), entries: Vec::new(), used: 0 }
    }
}

impl<T: Copy + Default> Marks<T> {
    /// Sets every value back to its default. Due whenever the mesh may have changed.
    pub(crate) fn clear(&mut self) {
        self.used = 0;
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            self.blocks.clear();
            self.entries.clear();
            1
        });
    }

    /// The value for a polygon.
    #[inline]
    pub(crate) fn of(&mut self, polygon: Polygon<'_>) -> &mut T {
        let block = self.block(polygon.slot.key.index, polygon.slot.states.len());
        self.at(block + polygon.index as usize)
    }

    /// Where a slot's block of `len` entries begins. A slot always asks for the same length.
    #[inline]
    pub(crate) fn block(&mut self, slot: u32, len: usize) -> usize {
        match self.blocks.get(slot as usize) {
            Some(&(stamp, first)) if stamp == self.stamp => first as usize,
            _ => self.new_block(slot as usize, len),
        }
    }

    fn new_block(&mut self, slot: usize, len: usize) -> usize {
        let first = self.used;
        self.used += len;
        if self.entries.len() < self.used {
            self.entries.resize(self.used, (0, T::default()));
        }
        if self.blocks.len() <= slot {
            self.blocks.resize(slot + 1, (0, 0));
        }
        self.blocks[slot] = (self.stamp, first as u32);
        first
    }

    /// The value at an index within a block.
    #[inline]
    pub(crate) fn at(&mut self, index: usize) -> &mut T {
        let entry = &mut self.entries[index];
        if entry.0 != self.stamp {
            *entry = (self.stamp, T::default());
        }
        &mut entry.1
    }
}
