//! Run-time changes to single polygons: their flags, their areas and the mask that hides them.
//! They last as long as the tile, and are saved as differences from it and the overrides.

use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::revision::Edit;
use super::slot::Slot;
use super::tile::PolygonState;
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
    /// The changes that turn some states into others.
    pub(super) fn between(old: &[PolygonState], new: &[PolygonState]) -> Vec<Self> {
        let pairs = (0..).zip(old.iter().zip(new));
        let changed = pairs.filter(|(_, (old, new))| old.to_bits() != new.to_bits());
        let change = |(polygon, (old, new)): (u32, (&PolygonState, &PolygonState))| Self {
            polygon,
            hidden: new.hidden,
            area: (new.area != old.area).then_some(new.area),
            flags: (new.flags != old.flags).then_some(new.flags),
        };
        changed.map(change).collect()
    }

    pub(super) fn apply(&self, states: &mut [PolygonState]) {
        let state = &mut states[self.polygon as usize];
        state.hidden |= self.hidden;
        state.area = self.area.unwrap_or(state.area);
        state.flags = self.flags.unwrap_or(state.flags);
    }
}

impl NavMesh {
    /// Sets a polygon's flags until its tile is replaced. Flags of 0 close it to every query.
    ///
    /// # Errors
    /// If the handle is stale.
    #[doc(alias = "setPolyFlags")]
    pub fn set_flags(&mut self, polygon: PolygonId, flags: u32) -> Result<(), Error> {
        self.change_polygons([polygon], |state| state.flags = flags)
    }

    /// Sets a polygon's area until its tile is replaced.
    ///
    /// # Errors
    /// If the handle is stale.
    #[doc(alias = "setPolyArea")]
    pub fn set_area(&mut self, polygon: PolygonId, area: u8) -> Result<(), Error> {
        self.change_polygons([polygon], |state| state.area = area)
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
        self.change_polygons(polygons, |state| state.hidden = hidden)?;
        if !hidden && self.revision != revision {
            self.exact_tables = None;
        }
        Ok(())
    }

    /// Every hidden polygon.
    pub fn hidden_polygons(&self) -> impl Iterator<Item = PolygonId> {
        let changed =
            self.slots.values().filter(|slot| !Arc::ptr_eq(&slot.states, &slot.tile.0.states));
        changed
            .flat_map(|slot| slot.polygons())
            .filter(|polygon| polygon.is_hidden())
            .map(|polygon| polygon.id())
    }

    fn change_polygons(
        &mut self,
        polygons: impl IntoIterator<Item = PolygonId>,
        change: impl Fn(&mut PolygonState),
    ) -> Result<(), Error> {
        let mut changing = Vec::new();
        for id in polygons {
            let old = self.require(id)?.state();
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
            self.change_states(ids[0].slot, |states| {
                ids.iter().for_each(|id| change(&mut states[id.index as usize]))
            });
            let slot = self.slots.at(ids[0].slot);
            self.revision.record(states_fingerprint(slot));
            boxes.push(slot.tile.bounds());
        }
        self.reattach_links_near(boxes);
        Ok(())
    }

    /// Changes the polygons of one slot, as a part of the present edit.
    pub(super) fn change_states(&mut self, slot: u32, change: impl FnOnce(&mut [PolygonState])) {
        self.kinds.count_polygons(&self.slots.at(slot).states, -1);
        self.edit_slot(slot).change_states(change);
        self.kinds.count_polygons(&self.slots.at(slot).states, 1);
    }

    /// What has been done to the single polygons of a tile.
    pub(crate) fn polygon_changes(&self, key: TileKey) -> Vec<PolygonChange> {
        let Some(slot) = self.slot_of(key) else { return Vec::new() };
        PolygonChange::between(&self.overridden_states(&slot.tile, &[]), &slot.states)
    }

    /// Gives a tile that has just been loaded the changes from its file.
    pub(crate) fn apply_changes(&mut self, key: TileKey, changes: &[PolygonChange]) {
        if let Some(tile) = self.tile(key).filter(|_| !changes.is_empty()) {
            self.set_states(key, &self.overridden_states(tile, changes));
        }
    }

    /// Sets the flags, areas and mask of a whole tile. If they are so already, it is no edit.
    pub(crate) fn set_states(&mut self, key: TileKey, states: &[PolygonState]) {
        let Some(slot) = self.slot_of(key) else { return };
        let pairs = || slot.states.iter().zip(states);
        if pairs().all(|(old, new)| old.to_bits() == new.to_bits()) {
            return;
        }
        let (index, bounds) = (slot.key.index, slot.tile.bounds());
        if pairs().any(|(old, new)| old.hidden && !new.hidden) {
            self.exact_tables = None;
        }
        self.begin_edit(Edit::Polygons);
        self.change_states(index, |old| old.copy_from_slice(states));
        self.revision.record(states_fingerprint(self.slots.at(index)));
        self.reattach_links_near([bounds]);
    }
}

fn states_fingerprint(slot: &Slot) -> Fingerprint {
    let bits = slot.states.iter().map(|state| state.to_bits());
    bits.fold(slot.tile.0.fingerprint, Fingerprint::with_pair)
}
