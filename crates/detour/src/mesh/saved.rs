//! Saves and restores run-time changes of flags and areas, apart from the mesh itself. The records
//! are a stored format, so they hold only plain numbers.

use super::flags::PolygonChange;
use crate::{Error, NavMesh, Override, Tile, TileKey};

const VERSION: u32 = 1;

/// The overrides and the changed polygons of a mesh, from [`NavMesh::save_changes`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SavedChanges {
    version: u32,
    overrides: Vec<SavedOverride>,
    /// In order of key.
    tiles: Vec<SavedTile>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedOverride {
    bounds: [[f32; 3]; 2],
    only_area: Option<u8>,
    flags: Option<u32>,
    clear_flags: u32,
    set_flags: u32,
    area: Option<u8>,
    user_id: u64,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedTile {
    column: [i32; 2],
    layer: u32,
    /// Of its corners, since polygon numbers mean nothing on other ground.
    checksum: u32,
    polygons: Vec<SavedPolygon>,
}

/// What a polygon has that its tile and the overrides do not give it.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct SavedPolygon {
    index: u32,
    area: Option<u8>,
    flags: Option<u32>,
}

impl SavedOverride {
    fn of(change: &Override) -> Self {
        let Override { low, high, only_area, flags, clear_flags, set_flags, area, user_id } =
            *change;
        let bounds = [low.to_array(), high.to_array()];
        Self { bounds, only_area, flags, clear_flags, set_flags, area, user_id }
    }

    fn restore(&self) -> Override {
        let Self { bounds, only_area, flags, clear_flags, set_flags, area, user_id } = *self;
        let [low, high] = bounds.map(Into::into);
        Override { low, high, only_area, flags, clear_flags, set_flags, area, user_id }
    }
}

impl SavedTile {
    fn of(mesh: &NavMesh, tile: &Tile) -> Option<Self> {
        let (key, changes) = (tile.key(), mesh.polygon_changes(tile.key()).into_iter());
        let polygons: Vec<_> = changes
            .filter(|change| change.area.is_some() || change.flags.is_some())
            .map(|PolygonChange { polygon: index, area, flags, .. }| SavedPolygon {
                index,
                area,
                flags,
            })
            .collect();
        let (column, layer) = (key.column(), key.layer);
        (!polygons.is_empty()).then(|| Self { column, layer, checksum: checksum(tile), polygons })
    }

    fn key(&self) -> TileKey {
        TileKey::new(self.column[0], self.column[1], self.layer)
    }

    fn fits(&self, tile: &Tile) -> bool {
        checksum(tile) == self.checksum
            && self.polygons.iter().all(|saved| tile.polygon(saved.index).is_some())
    }
}

fn checksum(tile: &Tile) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    for value in tile.0.corners.iter().flat_map(|corner| corner.point.to_array()) {
        hasher.update(&value.to_le_bytes());
    }
    hasher.finalize()
}

impl NavMesh {
    /// The overrides, and the flags and areas that were given to single polygons.
    #[doc(alias = "storeTileState")]
    pub fn save_changes(&self) -> SavedChanges {
        let mut tiles: Vec<_> = self.tiles().filter_map(|tile| SavedTile::of(self, tile)).collect();
        tiles.sort_unstable_by_key(SavedTile::key);
        let overrides = self.overrides().map(|(_, change)| SavedOverride::of(change)).collect();
        SavedChanges { version: VERSION, overrides, tiles }
    }

    /// Replaces all overrides, and all changes of flags and areas, by saved ones. The overrides get
    /// new ids, in their old order. Returns the tiles with changed polygons that are absent or now
    /// have other ground, in which only the overrides apply.
    ///
    /// # Errors
    /// If the changes are damaged or come from a newer version; nothing has then changed.
    #[doc(alias = "restoreTileState")]
    pub fn restore_changes(&mut self, saved: &SavedChanges) -> Result<Vec<TileKey>, Error> {
        Error::require(saved.version == VERSION, "the version of saved changes", "1")?;
        saved.overrides.iter().try_for_each(|change| change.restore().validate())?;
        for id in self.overrides().map(|(id, _)| id).collect::<Vec<_>>() {
            self.remove_override(id);
        }
        for changed in self.save_changes().tiles {
            self.restore_tile(changed.key(), &[]);
        }
        for change in &saved.overrides {
            self.add_override(change.restore())?;
        }
        let mut skipped = Vec::new();
        for changed in &saved.tiles {
            match self.tile(changed.key()) {
                Some(tile) if changed.fits(tile) => {
                    self.restore_tile(changed.key(), &changed.polygons)
                }
                _ => skipped.push(changed.key()),
            }
        }
        Ok(skipped)
    }

    /// The mask stays as it is.
    fn restore_tile(&mut self, key: TileKey, polygons: &[SavedPolygon]) {
        let Some(slot) = self.slot_of(key) else { return };
        let mut states = self.overridden_states(&slot.tile, &[]);
        states.iter_mut().zip(slot.states.iter()).for_each(|(new, old)| new.hidden = old.hidden);
        for &SavedPolygon { index: polygon, area, flags } in polygons {
            PolygonChange { polygon, hidden: false, area, flags }.apply(&mut states);
        }
        self.set_states(key, &states);
    }
}
