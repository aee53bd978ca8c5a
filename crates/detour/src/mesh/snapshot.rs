//! A mesh taken apart into plain data, with all that its history has left in it: ids, the order in
//! which free ids are used again, and the record of change.

use super::arena::{Arena, Layout};
use super::change_log::{ChangeLog, Record};
use super::flags::PolygonChange;
use super::tile::PolygonState;
use crate::{Error, Link, MeshSettings, NavMesh, Override, Revision, Tile, TileKey};

/// Each list of entries is in the order of its layout.
pub(crate) struct Snapshot {
    pub(crate) settings: MeshSettings,
    /// Of tiles, links and overrides.
    pub(crate) layouts: [Layout; 3],
    pub(crate) tiles: Vec<TileEntry>,
    pub(crate) links: Vec<Link>,
    pub(crate) overrides: Vec<OverrideEntry>,
    pub(crate) revision: Revision,
    pub(crate) log: Vec<(Revision, Option<TileKey>)>,
    pub(crate) overhang: f32,
    pub(crate) link_radius: f32,
    pub(crate) is_streamed: bool,
}

pub(crate) struct TileEntry {
    pub(crate) tile: Tile,
    /// How its polygons differ from the tile's own, overrides included.
    pub(crate) changes: Vec<PolygonChange>,
    pub(crate) last_edit: u64,
}

pub(crate) struct OverrideEntry {
    pub(crate) change: Override,
    pub(crate) added: u64,
    pub(crate) is_from_file: bool,
}

impl Snapshot {
    pub(crate) fn of(mesh: &NavMesh) -> Self {
        let tiles = mesh.slots.values().map(|slot| TileEntry {
            tile: slot.tile.clone(),
            changes: PolygonChange::between(&slot.tile.0.states, &slot.states),
            last_edit: slot.revision,
        });
        let overrides = mesh.overrides.entries.values().map(|entry| OverrideEntry {
            change: entry.change,
            added: entry.added,
            is_from_file: entry.is_from_file,
        });
        Self {
            settings: mesh.settings().clone(),
            layouts: [
                mesh.slots.layout(),
                mesh.links.entries.layout(),
                mesh.overrides.entries.layout(),
            ],
            tiles: tiles.collect(),
            links: mesh.links().map(|(_, &link)| link).collect(),
            overrides: overrides.collect(),
            revision: mesh.revision,
            log: mesh.log.records.iter().map(|record| (record.before, record.tile)).collect(),
            overhang: mesh.overhang,
            link_radius: mesh.links.radius,
            is_streamed: mesh.streamed,
        }
    }

    /// Puts everything back by ordinary edits, which find portals and attach links, and then
    /// replaces the history of those edits by the saved one.
    pub(crate) fn restore(self) -> Result<NavMesh, Error> {
        let damaged = || Error::Malformed { problem: "the snapshot contradicts itself".into() };
        let is_size = |value: f32| value.is_finite() && value >= 0.0;
        // Half the range leaves room for more edits than can ever be made.
        if self.revision.count > u64::MAX / 2 || !is_size(self.overhang + self.link_radius) {
            return Err(damaged());
        }
        let mut mesh = NavMesh::new(self.settings)?;
        let [tiles, links, overrides] = &self.layouts;
        mesh.slots = Arena::reserved(tiles, self.tiles.len()).ok_or_else(damaged)?;
        mesh.links.entries = Arena::reserved(links, self.links.len()).ok_or_else(damaged)?;
        mesh.overrides.entries =
            Arena::reserved(overrides, self.overrides.len()).ok_or_else(damaged)?;
        // The table's size sets the order in which a large box visits tiles.
        mesh.columns.reserve(mesh.slots.index_limit());

        for OverrideEntry { change, added, is_from_file } in self.overrides {
            let id = mesh.insert_override(change, is_from_file)?;
            mesh.overrides.entries.at_mut(id.0.index).added = added;
        }
        mesh.place_all(self.tiles.iter().map(|entry| entry.tile.clone()))?;
        for TileEntry { tile, changes, .. } in &self.tiles {
            let mut states: Vec<PolygonState> = tile.0.states.to_vec();
            changes.iter().for_each(|change| change.apply(&mut states));
            mesh.set_states(tile.key(), &states);
        }
        mesh.overhang = mesh.overhang.max(self.overhang);
        mesh.links.radius = self.link_radius.max(0.0);
        self.links.into_iter().try_for_each(|link| mesh.add_link(link).map(drop))?;

        let slots: Vec<u32> = mesh.slots.values().map(|slot| slot.key.index).collect();
        for (slot, entry) in slots.into_iter().zip(&self.tiles) {
            mesh.slots.at_mut(slot).revision = entry.last_edit;
        }
        let records = self.log.into_iter().map(|(before, tile)| Record { before, tile });
        mesh.log = ChangeLog { records: records.collect::<Vec<_>>().into() };
        (mesh.revision, mesh.streamed) = (self.revision, self.is_streamed);
        Ok(mesh)
    }
}
