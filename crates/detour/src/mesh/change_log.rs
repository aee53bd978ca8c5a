//! The one record of which tiles the recent edits touched. Tables, islands, worlds and crowds read
//! it, and redo only their share.

use super::paged::Paged;
use crate::{NavMesh, Revision, TileKey};

/// The log keeps at least this many records, and eight for each tile. A reader that is further
/// behind loses little by looking at every tile.
const LEAST_RECORDS: usize = 2048;

#[derive(Clone, Copy, Debug)]
pub(super) struct Record {
    /// The revision that the edit began from.
    pub(super) before: Revision,
    /// `None` in the first record of each edit.
    pub(super) tile: Option<TileKey>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct ChangeLog {
    pub(super) records: Paged<Record>,
}

impl ChangeLog {
    pub(super) fn begin_edit(&mut self, before: Revision, tile_count: usize) {
        let kept = LEAST_RECORDS + 8 * tile_count;
        if self.records.len() > 2 * kept {
            let newer = self.records.iter().skip(self.records.len() - kept);
            self.records = newer.copied().collect::<Vec<_>>().into();
        }
        self.records.push(Record { before, tile: None });
    }

    /// Notes that the present edit touches a tile. A new mesh's first tiles are no edit.
    pub(super) fn touch(&mut self, key: TileKey) {
        let last = self.records.len().checked_sub(1).map(|last| self.records[last]);
        if let Some(last) = last.filter(|last| last.tile != Some(key)) {
            self.records.push(Record { tile: Some(key), ..last });
        }
    }

    /// The index of the first record of the edit that began from a revision.
    fn find(&self, revision: Revision) -> Option<usize> {
        let (mut low, mut high) = (0, self.records.len());
        while low < high {
            let middle = low.midpoint(high);
            match self.records[middle].before.count < revision.count {
                true => low = middle + 1,
                false => high = middle,
            }
        }
        let first = self.records.get(low)?;
        (first.before == revision && first.tile.is_none()).then_some(low)
    }
}

impl NavMesh {
    /// The tiles that were added, replaced or removed since an earlier [`revision`](Self::revision),
    /// and those whose portals, links, flags, areas or mask may have changed. Some come twice.
    ///
    /// `None` means that any tile may have changed: the revision is another mesh's, was rolled
    /// back, or is thousands of edits old.
    ///
    /// ```
    /// # let mut builder = detour::MeshBuilder::new(Default::default());
    /// # let corners = [[0., 0.], [0., 9.], [9., 9.], [9., 0.]].map(|[x, z]| builder.add_vertex([x, 0., z]));
    /// # builder.add_face(&corners, 0, 1);
    /// # let mut mesh = builder.build()?;
    /// let seen = mesh.revision();
    /// let door = mesh.nearest([4.0, 0.0, 4.0]).unwrap().polygon;
    /// mesh.set_flags(door, 0)?;
    /// let changed: Vec<_> = mesh.tiles_changed_since(seen).unwrap().collect();
    /// assert_eq!(changed, [detour::TileKey::new(0, 0, 0)]);
    /// # Ok::<(), detour::Error>(())
    /// ```
    pub fn tiles_changed_since(
        &self,
        revision: Revision,
    ) -> Option<impl Iterator<Item = TileKey> + Clone> {
        let records = &self.log.records;
        let first =
            if revision == self.revision { records.len() } else { self.log.find(revision)? };
        Some((first..records.len()).filter_map(|index| records[index].tile))
    }

    /// Those tiles, and the neighbours of those whose polygons changed state; sorted, each once.
    pub(crate) fn tiles_near_changes(&self, revision: Revision) -> Option<Vec<TileKey>> {
        let changed = self.tiles_changed_since(revision)?;
        let has_new_states = |key: &TileKey| {
            self.slot_of(*key).is_some_and(|slot| slot.states_revision > revision.count)
        };
        let mut keys = self.with_neighbours(changed.clone().filter(has_new_states).collect());
        keys.extend(changed);
        keys.sort_unstable();
        keys.dedup();
        Some(keys)
    }

    /// Some tiles and the tiles beside, over and under them, sorted, each once.
    pub(crate) fn with_neighbours(&self, mut keys: Vec<TileKey>) -> Vec<TileKey> {
        keys.sort_unstable();
        keys.dedup();
        for index in 0..keys.len() {
            let own = keys[index].column();
            for [x, z] in crate::Side::ALL.map(|side| side.beyond(own)).into_iter().chain([own]) {
                keys.extend(self.tiles_at(x, z).map(crate::Tile::key));
            }
        }
        keys.sort_unstable();
        keys.dedup();
        keys
    }

    /// Frees the log of a mesh that no reader has seen yet.
    pub(crate) fn forget_changes(&mut self) {
        self.log = ChangeLog::default();
    }
}
