//! The voxels of lately edited tiles, in bounded memory.
//!
//! Volumes act only on the second half of the pipeline, so while a tile's geometry stays the same,
//! the result of the first half stands in for its triangles. The entry longest unused goes first.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use super::contents::BinnedGeometry;
use super::index::Column;
use crate::voxel::Surface;

const DEFAULT_LIMIT: usize = 32 << 20;

/// Whether a job's voxels come from the cache, or are wanted for it.
#[derive(Clone)]
pub(super) enum CacheUse {
    Unwanted,
    Wanted,
    Known(Arc<Surface>),
}

#[derive(Clone)]
struct Entry {
    surface: Arc<Surface>,
    /// The geometry that it was made from. A piece that moves is a new piece.
    pieces: Vec<Weak<BinnedGeometry>>,
    last_use: u64,
}

impl Entry {
    fn size(&self) -> usize {
        self.surface.size() + size_of::<(Self, Surface)>() + size_of_val(&*self.pieces)
    }
}

#[derive(Clone)]
pub(super) struct SurfaceCache {
    entries: BTreeMap<Column, Entry>,
    by_last_use: BTreeMap<u64, Column>,
    uses: u64,
    size: usize,
    limit: usize,
}

impl Default for SurfaceCache {
    fn default() -> Self {
        Self {
            entries: BTreeMap::new(),
            by_last_use: BTreeMap::new(),
            uses: 0,
            size: 0,
            limit: DEFAULT_LIMIT,
        }
    }
}

impl SurfaceCache {
    pub(super) fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
        self.shrink_to(limit);
    }

    pub(super) fn clear(&mut self) {
        self.shrink_to(0);
    }

    /// How many tiles the limit has room for if each is one storey of `cells` cells. A larger batch
    /// must not hold on to the voxels of all its tiles.
    pub(super) fn capacity(&self, cells: usize) -> usize {
        const BYTES_PER_SPAN: usize = 24;
        self.limit / (cells * BYTES_PER_SPAN)
    }

    pub(super) fn get(
        &self,
        column: Column,
        pieces: &[Arc<BinnedGeometry>],
    ) -> Option<Arc<Surface>> {
        let entry = self.entries.get(&column)?;
        let is_current = entry.pieces.iter().map(Weak::as_ptr).eq(pieces.iter().map(Arc::as_ptr));
        is_current.then(|| entry.surface.clone())
    }

    pub(super) fn insert(
        &mut self,
        column: Column,
        pieces: &[Arc<BinnedGeometry>],
        surface: Arc<Surface>,
    ) {
        self.remove(column);
        self.uses += 1;
        let entry = Entry {
            surface,
            pieces: pieces.iter().map(Arc::downgrade).collect(),
            last_use: self.uses,
        };
        self.size += entry.size();
        self.by_last_use.insert(entry.last_use, column);
        self.entries.insert(column, entry);
        self.shrink_to(self.limit);
    }

    fn remove(&mut self, column: Column) {
        if let Some(entry) = self.entries.remove(&column) {
            self.by_last_use.remove(&entry.last_use);
            self.size -= entry.size();
        }
    }

    fn shrink_to(&mut self, size: usize) {
        while let Some(&column) = self.by_last_use.values().next().filter(|_| self.size > size) {
            self.remove(column);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Settings;
    use crate::settings::TileGrid;

    #[test]
    fn the_entry_longest_unused_makes_room() {
        let surface = Arc::new(Surface::empty(TileGrid::new(&Settings::default(), 0, 0).unwrap()));
        let mut cache = SurfaceCache::default();
        cache.insert([0, 0], &[], surface.clone());
        cache.set_limit(2 * cache.size);
        for x in [1, 0, 2] {
            cache.insert([x, 0], &[], surface.clone());
        }
        assert_eq!([0, 1, 2].map(|x| cache.get([x, 0], &[]).is_some()), [true, false, true]);
        cache.clear();
        assert_eq!((cache.size, cache.entries.len()), (0, 0));
    }
}
