//! Run-time changes to single polygons: their flags, their areas and the mask that hides them.
//! They last as long as the tile, and are saved as differences from it and the overrides.

use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::revision::Edit;
use super::slot::Slot;
use super::tile::Traits;
use crate::{Error, NavMesh, PolygonId, TileKey};

/// How a polygon differs from what its tile and the overrides say.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PolygonChange {
    pub(crate) polygon: u32,
    pub(crate) hidden: bool,
    pub(crate) area: Option<u8>,
    pub(crate) flags: Option<u32>,
}

impl PolygonChange {
    pub(super) fn apply(&self, traits: &mut [Traits]) {
        let traits = &mut traits[self.polygon as usize];
        traits.hidden |= self.hidden;
        traits.area = self.area.unwrap_or(traits.area);
        traits.flags = self.flags.unwrap_or(traits.flags);
    }
}

impl NavMesh {
    /// Sets a polygon's flags until its tile is replaced. Flags of 0 close it to every query.
    ///
    /// # Errors
    /// If the handle is stale.
    #[doc(alias = "setPolyFlags")]
    pub fn set_flags(&mut self, polygon: PolygonId, flags: u32) -> Result<(), Error> {
        self.change_polygons([polygon], |traits| traits.flags = flags)
    }

    /// Sets a polygon's area until its tile is replaced.
    ///
    /// # Errors
    /// If the handle is stale.
    #[doc(alias = "setPolyArea")]
    pub fn set_area(&mut self, polygon: PolygonId, area: u8) -> Result<(), Error> {
        self.change_polygons([polygon], |traits| traits.area = area)
    }

    /// Hides polygons or shows them again, until their tiles are replaced. A hidden polygon is
    /// closed, keeps its flags, and is left out of [`polygons`](Self::polygons).
    ///
    /// # Errors
    /// If a handle is stale; nothing has then changed.
    pub fn set_hidden(
        &mut self,
        polygons: impl IntoIterator<Item = PolygonId>,
        hidden: bool,
    ) -> Result<(), Error> {
        let revision = self.revision;
        self.change_polygons(polygons, |traits| traits.hidden = hidden)?;
        if !hidden && self.revision != revision {
            self.drop_tables();
        }
        Ok(())
    }

    /// Every hidden polygon.
    pub fn hidden_polygons(&self) -> impl Iterator<Item = PolygonId> {
        let changed =
            self.slots.values().filter(|slot| !Arc::ptr_eq(&slot.traits, &slot.tile.0.traits));
        changed
            .flat_map(|slot| slot.polygons())
            .filter(|polygon| polygon.is_hidden())
            .map(|polygon| polygon.id())
    }

    fn change_polygons(
        &mut self,
        polygons: impl IntoIterator<Item = PolygonId>,
        change: impl Fn(&mut Traits),
    ) -> Result<(), Error> {
        let mut changing = Vec::new();
        for id in polygons {
            let old = self.require(id)?.traits();
            let mut new = old;
            change(&mut new);
            if new != old {
                changing.push(id);
            }
        }
        if changing.is_empty() {
            return Ok(());
        }
        changing.sort_unstable();
        self.begin_edit(Edit::Polygons);
        let mut boxes = Vec::new();
        for ids in changing.chunk_by(|a, b| a.slot == b.slot) {
            let slot = self.slots.at_mut(ids[0].slot);
            slot.change_traits(self.revision.count, |traits| {
                ids.iter().for_each(|id| change(&mut traits[id.index as usize]))
            });
            self.revision.record(traits_fingerprint(slot));
            boxes.push(slot.tile.bounds());
        }
        self.reattach_links_near(boxes);
        Ok(())
    }

    /// What has been done to the single polygons of a tile.
    pub(crate) fn polygon_changes(&self, key: TileKey) -> Vec<PolygonChange> {
        let Some(slot) = self.slot_of(key) else { return Vec::new() };
        let pairs = self.overridden_traits(&slot.tile, &[]).into_iter().zip(slot.traits.iter());
        let changed = (0..).zip(pairs).filter(|(_, (old, new))| old.to_bits() != new.to_bits());
        let change = |(polygon, (old, new)): (u32, (Traits, &Traits))| PolygonChange {
            polygon,
            hidden: new.hidden,
            area: (new.area != old.area).then_some(new.area),
            flags: (new.flags != old.flags).then_some(new.flags),
        };
        changed.map(change).collect()
    }

    /// Gives a tile that has just been loaded the changes from its file.
    pub(crate) fn apply_changes(&mut self, key: TileKey, changes: &[PolygonChange]) {
        if let Some(tile) = self.tile(key).filter(|_| !changes.is_empty()) {
            self.set_traits(key, &self.overridden_traits(tile, changes));
        }
    }

    /// Sets the flags, areas and mask of a whole tile. If they are so already, it is no edit.
    pub(super) fn set_traits(&mut self, key: TileKey, traits: &[Traits]) {
        let Some(slot) = self.slot_of(key) else { return };
        let pairs = || slot.traits.iter().zip(traits);
        if pairs().all(|(old, new)| old.to_bits() == new.to_bits()) {
            return;
        }
        let (index, bounds) = (slot.key.index, slot.tile.bounds());
        if pairs().any(|(old, new)| old.hidden && !new.hidden) {
            self.drop_tables();
        }
        self.begin_edit(Edit::Polygons);
        let slot = self.slots.at_mut(index);
        slot.change_traits(self.revision.count, |old| old.copy_from_slice(traits));
        self.revision.record(traits_fingerprint(slot));
        self.reattach_links_near([bounds]);
    }
}

fn traits_fingerprint(slot: &Slot) -> Fingerprint {
    let bits = slot.traits.iter().map(|traits| traits.to_bits());
    bits.fold(slot.tile.0.fingerprint, Fingerprint::with_pair)
}
