//! The geometry and volumes of a world, indexed by the tiles that they touch.
//!
//! Each thing has a number that is never used again. Numbers also give the order of a fresh bake:
//! the level and the volumes of the settings come first, and then the rest as they were added.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use detour::Vec3;
use glam::Affine3A;

use super::ids::FIRST_ADDED;
use super::index::{Column, ColumnRange, Index};
use crate::bake::bin_triangles;
use crate::link::{Colliders, TriangleTest, find_triangle};
use crate::settings::Rules;
use crate::{ChunkTree, Level, Result, Volume};

const LEVEL: u64 = 0;
/// A volume over more tiles than this is not listed under each, so that any size costs the same.
const MAX_LISTED_COLUMNS: u64 = 64;

/// Triangles in their place in the world, handed out to tiles.
pub(super) struct BinnedGeometry {
    pub level: Level,
    pub bounds: Option<[Vec3; 2]>,
    bins: BTreeMap<Column, Vec<u32>>,
    /// Only generated links need it.
    tree: OnceLock<ChunkTree>,
}

impl BinnedGeometry {
    fn new(level: Level, rules: &Rules) -> Result<Arc<Self>> {
        let bins =
            bin_triangles(&level, rules, &[])?.into_iter().map(|bin| (bin.column, bin.triangles));
        Ok(Arc::new(Self {
            bins: bins.collect(),
            bounds: level.bounds(),
            level,
            tree: OnceLock::new(),
        }))
    }

    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        self.bins.keys().copied()
    }

    pub(super) fn triangles_in(&self, column: Column) -> &[u32] {
        self.bins.get(&column).map_or(&[], Vec::as_slice)
    }
}

/// Added geometry as it was given, so that moving it never adds up rounding errors.
#[derive(Clone)]
pub(super) struct Placement {
    pub geometry: Arc<Level>,
    pub transform: Affine3A,
}

/// All that one tile is baked from.
#[derive(Clone, Default)]
pub(super) struct TileInput {
    pub pieces: Vec<Arc<BinnedGeometry>>,
    pub volumes: Vec<Arc<Volume>>,
}

/// Clones share each list until one of them changes it.
#[derive(Clone)]
pub(super) struct Contents {
    rules: Rules,
    pub next_number: u64,
    pub placements: Arc<BTreeMap<u64, Placement>>,
    pub volumes: Arc<BTreeMap<u64, Arc<Volume>>>,
    pieces: Arc<BTreeMap<u64, Arc<BinnedGeometry>>>,
    pieces_at: Index,
    volumes_at: Index,
    large_volumes: Arc<BTreeSet<u64>>,
}

impl Contents {
    pub(super) fn new(level: Level, rules: Rules, volumes: &[Volume]) -> Result<Self> {
        let mut contents = Self {
            rules,
            next_number: FIRST_ADDED,
            placements: Arc::default(),
            volumes: Arc::default(),
            pieces: Arc::default(),
            pieces_at: Index::default(),
            volumes_at: Index::default(),
            large_volumes: Arc::default(),
        };
        contents.insert_piece(LEVEL, BinnedGeometry::new(level, &rules)?);
        for (number, volume) in (0..).zip(volumes) {
            contents.insert_volume(number, Arc::new(volume.clone()));
        }
        Ok(contents)
    }

    pub(super) fn take_number(&mut self) -> u64 {
        self.next_number += 1;
        self.next_number - 1
    }

    pub(super) fn level(&self) -> &Level {
        &self.pieces[&LEVEL].level
    }

    /// The columns that have geometry.
    pub(super) fn columns(&self) -> impl Iterator<Item = Column> {
        self.pieces_at.columns()
    }

    pub(super) fn has_geometry(&self, column: Column) -> bool {
        self.pieces_at.contains(column)
    }

    /// Those of them whose tiles something within a box can change.
    pub(super) fn columns_near(&self, bounds: [Vec3; 2]) -> impl Iterator<Item = Column> {
        self.pieces_at.within(self.column_range(bounds)).map(|(column, _)| column)
    }

    pub(super) fn input(&self, column: Column) -> TileInput {
        let range = ColumnRange { first: column, last: column };
        TileInput {
            pieces: self.pieces_in(range).cloned().collect(),
            volumes: self.volumes_over(range).cloned().collect(),
        }
    }

    /// Readies geometry for [`insert_geometry`](Self::insert_geometry), which then cannot fail.
    pub(super) fn place(&self, placement: &Placement) -> Result<Arc<BinnedGeometry>> {
        BinnedGeometry::new(placement.geometry.transformed(placement.transform)?, &self.rules)
    }

    pub(super) fn insert_geometry(
        &mut self,
        number: u64,
        placement: Placement,
        piece: Arc<BinnedGeometry>,
    ) {
        Arc::make_mut(&mut self.placements).insert(number, placement);
        self.insert_piece(number, piece);
    }

    pub(super) fn remove_geometry(
        &mut self,
        number: u64,
    ) -> Option<(Placement, Arc<BinnedGeometry>)> {
        let placement = Arc::make_mut(&mut self.placements).remove(&number)?;
        let piece = Arc::make_mut(&mut self.pieces).remove(&number)?;
        piece.columns().for_each(|column| self.pieces_at.remove(column, number));
        Some((placement, piece))
    }

    pub(super) fn insert_volume(&mut self, number: u64, volume: Arc<Volume>) {
        match self.column_range(volume.bounds()).columns(MAX_LISTED_COLUMNS) {
            Some(columns) => columns.for_each(|column| self.volumes_at.insert(column, number)),
            None => Arc::make_mut(&mut self.large_volumes).extend([number]),
        }
        Arc::make_mut(&mut self.volumes).insert(number, volume);
    }

    pub(super) fn remove_volume(&mut self, number: u64) -> Option<Arc<Volume>> {
        let volume = Arc::make_mut(&mut self.volumes).remove(&number)?;
        let columns = self.column_range(volume.bounds()).columns(MAX_LISTED_COLUMNS);
        columns.into_iter().flatten().for_each(|column| self.volumes_at.remove(column, number));
        Arc::make_mut(&mut self.large_volumes).remove(&number);
        Some(volume)
    }

    fn insert_piece(&mut self, number: u64, piece: Arc<BinnedGeometry>) {
        piece.columns().for_each(|column| self.pieces_at.insert(column, number));
        Arc::make_mut(&mut self.pieces).insert(number, piece);
    }

    /// The columns whose tiles something within a box can change.
    pub(super) fn column_range(&self, [low, high]: [Vec3; 2]) -> ColumnRange {
        let (x, z) = (self.rules.tiles_near(low.x, high.x), self.rules.tiles_near(low.z, high.z));
        ColumnRange { first: [x[0], z[0]], last: [x[1], z[1]] }
    }

    fn pieces_in(&self, range: ColumnRange) -> impl Iterator<Item = &Arc<BinnedGeometry>> {
        self.pieces_at.numbers_within(range).into_iter().map(|number| &self.pieces[&number])
    }

    fn volumes_over(&self, range: ColumnRange) -> impl Iterator<Item = &Arc<Volume>> {
        let is_near = |number: &u64| self.column_range(self.volumes[number].bounds()).meets(range);
        let mut numbers = self.volumes_at.numbers_within(range);
        numbers.extend(self.large_volumes.iter().copied().filter(is_near));
        numbers.sort_unstable();
        numbers.into_iter().map(|number| &self.volumes[&number])
    }
}

impl Colliders for Contents {
    fn find_triangle(&self, bounds: [Vec3; 2], test: TriangleTest<'_>) -> Option<[Vec3; 3]> {
        self.pieces_in(self.column_range(bounds)).find_map(|piece| {
            let tree = piece.tree.get_or_init(|| ChunkTree::new(&piece.level));
            find_triangle(&piece.level, tree, bounds, test)
        })
    }

    fn volumes_in(&self, bounds: [Vec3; 2]) -> Vec<&Volume> {
        self.volumes_over(self.column_range(bounds)).map(Arc::as_ref).collect()
    }
}
