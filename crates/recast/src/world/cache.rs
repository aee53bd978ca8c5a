//! The voxels and the earlier results of lately edited tiles, in bounded memory.
//!
//! Volumes act only on the second half of the pipeline, so while a tile's geometry stays the same,
//! the result of the first half stands in for its triangles. And when the latest volumes leave a
//! tile, it is again what it was before they came. The entry longest unused goes first.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use detour::{Tile, TilePolygon};

use super::contents::BinnedGeometry;
use super::index::Column;
use super::packed_surface::PackedSurface;
use crate::Volume;

const DEFAULT_LIMIT: usize = 32 << 20;
/// The most results that are kept for one tile.
const MAX_RESULTS: usize = 4;

/// Whether a job's voxels come from the cache, or are wanted for it.
#[derive(Clone)]
pub(super) enum CacheUse {
    Unwanted,
    Wanted,
    Known(CachedTile),
}

/// What is kept of a tile while its geometry stays the same.
#[derive(Clone)]
pub(super) struct CachedTile {
    pub surface: Arc<PackedSurface>,
    /// Each has the volumes of the one before, and more.
    results: Vec<Arc<BakedTile>>,
}

struct BakedTile {
    /// A volume that moves is a new volume.
    volumes: Vec<Weak<Volume>>,
    tile: Option<Tile>,
    size: usize,
}

impl CachedTile {
    pub(super) fn new(surface: PackedSurface) -> Self {
        Self { surface: Arc::new(surface), results: Vec::new() }
    }

    /// The result of an earlier bake with just these volumes. Results with others are dropped, since
    /// a volume that has gone never returns.
    pub(super) fn result_for(&mut self, volumes: &[Arc<Volume>]) -> Option<Option<Tile>> {
        self.results.retain(|result| {
            let mut present = volumes.iter().map(Arc::as_ptr);
            result.volumes.iter().all(|own| present.any(|other| other == own.as_ptr()))
        });
        let latest = self.results.last().filter(|result| result.volumes.len() == volumes.len())?;
        Some(latest.tile.clone())
    }

    /// Keeps a result that [`result_for`](Self::result_for) has just lacked.
    pub(super) fn add_result(&mut self, volumes: &[Arc<Volume>], tile: Option<Tile>) {
        if self.results.len() == MAX_RESULTS {
            self.results.remove(0);
        }
        let polygons = tile.iter().flat_map(Tile::polygons);
        let size = size_of_val(volumes) + polygons.map(rough_size).sum::<usize>();
        let volumes = volumes.iter().map(Arc::downgrade).collect();
        self.results.push(Arc::new(BakedTile { volumes, tile, size }));
    }
}

/// About the memory that a polygon takes in its tile, in bytes.
fn rough_size(polygon: TilePolygon<'_>) -> usize {
    64 + 16 * polygon.corners().len()
        + size_of_val(polygon.detail_vertices())
        + size_of_val(polygon.detail_triangles())
}

#[derive(Clone)]
struct Entry {
    tile: CachedTile,
    /// The geometry that it was made from. A piece that moves is a new piece.
    pieces: Vec<Weak<BinnedGeometry>>,
    last_use: u64,
}

impl Entry {
    fn size(&self) -> usize {
        let results: usize = self.tile.results.iter().map(|result| result.size).sum();
        self.tile.surface.size() + results + size_of::<Self>() + size_of_val(&*self.pieces)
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
        const BYTES_PER_SPAN: usize = 8;
        self.limit / (cells * BYTES_PER_SPAN)
    }

    pub(super) fn get(&self, column: Column, pieces: &[Arc<BinnedGeometry>]) -> Option<CachedTile> {
        let entry = self.entries.get(&column)?;
        let is_current = entry.pieces.iter().map(Weak::as_ptr).eq(pieces.iter().map(Arc::as_ptr));
        is_current.then(|| entry.tile.clone())
    }

    pub(super) fn insert(
        &mut self,
        column: Column,
        pieces: &[Arc<BinnedGeometry>],
        tile: CachedTile,
    ) {
        self.remove(column);
        self.uses += 1;
        let entry = Entry {
            tile,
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
    use crate::settings::TileGrid;
    use crate::voxel::Surface;
    use crate::{Settings, VolumeShape};

    fn empty_tile() -> CachedTile {
        let grid = TileGrid::new(&Settings::default(), 0, 0).unwrap();
        CachedTile::new(PackedSurface::new(&mut Surface::empty(grid)))
    }

    #[test]
    fn a_result_serves_only_the_very_volumes_that_it_was_baked_with() {
        let volume = Volume::obstacle(VolumeShape::cylinder([0.0; 3], 1.0, 1.0));
        let volumes = [(); 3].map(|()| Arc::new(volume.clone()));
        let mut cached = empty_tile();
        let steps: [&[usize]; 8] = [&[], &[0], &[0, 1], &[0], &[0, 1], &[1], &[2], &[]];
        let served = steps.map(|present| {
            let present: Vec<_> = present.iter().map(|&at| volumes[at].clone()).collect();
            cached.result_for(&present).ok_or_else(|| cached.add_result(&present, None)).is_ok()
        });
        assert_eq!(served, [false, false, false, true, false, false, false, true]);
    }

    #[test]
    fn the_entry_longest_unused_makes_room() {
        let mut cache = SurfaceCache::default();
        cache.insert([0, 0], &[], empty_tile());
        cache.set_limit(2 * cache.size);
        for x in [1, 0, 2] {
            cache.insert([x, 0], &[], empty_tile());
        }
        assert_eq!([0, 1, 2].map(|x| cache.get([x, 0], &[]).is_some()), [true, false, true]);
        cache.clear();
        assert_eq!((cache.size, cache.entries.len()), (0, 0));
    }
}
