//! Saves and restores run-time changes of flags and areas, apart from the mesh itself.

use super::slot::Slot;
use super::tile::Traits;
use crate::{Error, NavMesh, Override, Tile, TileKey};

/// The overrides and the changed polygons of a mesh, from [`NavMesh::save_changes`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedChanges {
    version: u32,
    overrides: Vec<Override>,
    tiles: Vec<SavedTile>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTile {
    key: TileKey,
    /// Of its corners, since polygon numbers mean nothing in another bake.
    checksum: u32,
    /// Each polygon's area and flags.
    polygons: Vec<(u8, u32)>,
}

const SAVED_VERSION: u32 = 1;

fn checksum(tile: &Tile) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for value in tile.0.corners.iter().flat_map(|corner| corner.point.to_array()) {
        hasher.update(&value.to_le_bytes());
    }
    hasher.finalize()
}

impl NavMesh {
    /// The overrides, and the flags and areas of the tiles in which any has changed.
    pub fn save_changes(&self) -> SavedChanges {
        let listed = |traits: &[Traits]| {
            traits.iter().map(|traits| (traits.area, traits.flags)).collect::<Vec<_>>()
        };
        let overridden = |slot: &&Slot| !self.overrides_near(slot.tile.bounds()).is_empty();
        let changed = self
            .slots
            .values()
            .filter(|slot| listed(&slot.traits) != listed(&slot.tile.0.traits) || overridden(slot));
        let mut tiles: Vec<SavedTile> = changed
            .map(|slot| SavedTile {
                key: slot.tile.key(),
                checksum: checksum(&slot.tile),
                polygons: listed(&slot.traits),
            })
            .collect();
        tiles.sort_unstable_by_key(|tile| tile.key);
        SavedChanges {
            version: SAVED_VERSION,
            overrides: self.overrides().map(|(_, change)| *change).collect(),
            tiles,
        }
    }

    /// Replaces all overrides, flags and areas by saved ones. The overrides get new ids, in their
    /// old order. Returns the saved tiles that are absent or have been rebaked, in which only the
    /// overrides apply.
    ///
    /// # Errors
    /// If the changes are damaged or come from a newer version; nothing has then changed.
    pub fn restore_changes(&mut self, saved: &SavedChanges) -> Result<Vec<TileKey>, Error> {
        Error::require(saved.version == SAVED_VERSION, "the version of saved changes", "1")?;
        saved.overrides.iter().try_for_each(Override::validate)?;
        for id in self.overrides().map(|(id, _)| id).collect::<Vec<_>>() {
            self.remove_override(id);
        }
        for changed in self.save_changes().tiles {
            let built = self.tile(changed.key).into_iter().flat_map(|tile| tile.polygons());
            self.set_all(
                changed.key,
                &built.map(|polygon| (polygon.area(), polygon.flags())).collect::<Vec<_>>(),
            );
        }
        for change in &saved.overrides {
            self.add_override(*change)?;
        }
        let mut skipped = Vec::new();
        for tile in &saved.tiles {
            match self.tile(tile.key) {
                Some(loaded) if checksum(loaded) == tile.checksum => {
                    self.set_all(tile.key, &tile.polygons)
                }
                _ => skipped.push(tile.key),
            }
        }
        Ok(skipped)
    }

    fn set_all(&mut self, key: TileKey, polygons: &[(u8, u32)]) {
        self.change_tile_traits(key, |traits| {
            for (traits, &values) in traits.iter_mut().zip(polygons) {
                (traits.area, traits.flags) = values;
            }
        });
    }

    /// Edits the flags, areas and mask of a whole tile, if it is loaded.
    pub(crate) fn change_tile_traits(&mut self, key: TileKey, change: impl FnOnce(&mut [Traits])) {
        let Some((index, bounds)) =
            self.slot_of(key).map(|slot| (slot.key.index, slot.tile.bounds()))
        else {
            return;
        };
        self.begin_edit();
        self.slots.at_mut(index).change_traits(self.revision, change);
        self.reattach_links_near([bounds]);
    }
}
