//! The mesh of a wider agent, made from that of a narrower one by moving every wall inwards: a
//! polygon offset, or the agent's configuration space (Lozano-Pérez 1983).
//!
//! The result is an ordinary mesh, so every query, table and crowd serves it as it is. Each tile
//! follows from the tiles within the offset of it, so an edit is redone only there. Tiles, ids and
//! links depend on the source as it is now, and not on when the inset last looked at it.

mod bands;
mod links;
mod pieces;
mod tile;

use std::sync::Arc;

use glam::Vec3;

use self::bands::Bands;
use self::tile::inset_tile;
use crate::mesh::{Arena, Attached, Fingerprint, Key, Paged, Slot};
use crate::{Error, NavMesh, Revision, Tile, TileKey};

/// What a tile of an inset was made from.
#[derive(Clone, Debug, Default)]
struct Origin {
    tile: Option<Tile>,
    bands: Fingerprint,
    /// For each polygon, the number of the one that it is a piece of.
    polygons: Arc<[u32]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Inset {
    /// Each tile has the slot that it has in the source.
    pub(crate) mesh: NavMesh,
    /// How far the walls are moved.
    depth: f32,
    /// By slot. Those of free slots are left over.
    origins: Paged<Origin>,
    seen: Option<Revision>,
    seen_links: Arena<Attached>,
}

impl Inset {
    /// One that has no tiles until it [follows](Self::follow) its source.
    pub(crate) fn new(source: &NavMesh, radius: f32) -> Result<Self, Error> {
        let mut settings = source.settings().clone();
        let depth = radius - std::mem::replace(&mut settings.agent_radius, radius);
        let (origins, seen, seen_links) = Default::default();
        Ok(Self { mesh: NavMesh::new(settings)?, depth, origins, seen, seen_links })
    }

    pub(crate) fn radius(&self) -> f32 {
        self.mesh.settings().agent_radius
    }

    /// Brings it up to date with the mesh that it was made for.
    pub(crate) fn follow(&mut self, source: &NavMesh) {
        let seen = self.seen.replace(source.revision());
        let seen = seen.filter(|_| self.mesh.is_streamed() == source.is_streamed());
        self.mesh.set_streamed(source.is_streamed());
        self.mesh.coarse_graph.clone_from(&source.coarse_graph);
        let known = seen.and_then(|seen| source.tiles_changed_since(seen));
        let is_total = known.is_none();
        let mut changed: Vec<TileKey> = match known {
            Some(keys) => keys.collect(),
            None => source.tiles().chain(self.mesh.tiles()).map(Tile::key).collect(),
        };
        changed.sort_unstable();
        changed.dedup();
        let due = if is_total { changed.clone() } else { self.near_new_tiles(source, &changed) };
        changed.extend(self.redo_tiles(source, &due));

        let mut boxes = Vec::new();
        for key in changed {
            boxes.push(source.settings().column_bounds(key));
            source.slot_of(key).into_iter().for_each(|slot| self.copy_states(slot));
        }
        self.follow_links(source, boxes);
    }

    /// Of some tiles, those that were added, replaced or removed, and all that their walls reach.
    fn near_new_tiles(&self, source: &NavMesh, changed: &[TileKey]) -> Vec<TileKey> {
        let mut due = Vec::new();
        for &key in changed {
            let index = |slot: &Slot| slot.key.index as usize;
            let old =
                self.mesh.slot_of(key).map(|own| (index(own), &self.origins[index(own)].tile));
            let old = old.and_then(|(index, tile)| Some((index, tile.as_ref()?)));
            if old != source.slot_of(key).map(|slot| (index(slot), &slot.tile)) {
                // The margin covers walls on the column's border, and their rounding.
                let reach = bands::REACH * self.depth + 0.02 * source.settings().tile_width;
                let margin = Vec3::splat(reach).with_y(2.0 * Tile::MAX_COORDINATE);
                let [low, high] = source.settings().column_bounds(key);
                due.push(key);
                source.for_each_slot_in(low - margin, high + margin, |slot| {
                    due.push(slot.tile.key())
                });
            }
        }
        due.sort_unstable();
        due.dedup();
        due
    }

    /// Cuts some tiles afresh, and returns those for which that changed anything.
    fn redo_tiles(&mut self, source: &NavMesh, due: &[TileKey]) -> Vec<TileKey> {
        while self.origins.len() < source.slots.index_limit() {
            self.origins.push(Origin::default());
        }
        let (mut outdated, mut made) = (Vec::new(), Vec::new());
        for &key in due {
            let old = self.mesh.slot_of(key).map(|own| (own.key.index, &own.tile));
            let Some(Slot { key: Key { index, .. }, tile, .. }) = source.slot_of(key) else {
                outdated.push(key);
                continue;
            };
            let (bands, origin) =
                (Bands::over(source, tile, self.depth), &self.origins[*index as usize]);
            let is_in_place = old.is_some_and(|(own, _)| own == *index);
            if is_in_place
                && (origin.tile.as_ref(), origin.bands) == (Some(tile), bands.fingerprint)
            {
                continue;
            }
            let (new, polygons) = inset_tile(source, tile, &bands, self.depth);
            self.origins[*index as usize] = Origin {
                tile: Some(tile.clone()),
                bands: bands.fingerprint,
                polygons: polygons.into(),
            };
            if old != Some((*index, &new)) {
                outdated.push(key);
                made.push((*index, new));
            }
        }
        made.sort_unstable_by_key(|&(index, _)| index);
        self.mesh.exchange_tiles_in_slots(&outdated, made);
        outdated
    }

    /// Gives the pieces of a tile's polygons the flags, areas and mask that those have now.
    fn copy_states(&mut self, slot: &Slot) {
        let polygons = self.origins[slot.key.index as usize].polygons.iter();
        let states: Vec<_> = polygons.map(|&polygon| slot.states[polygon as usize]).collect();
        self.mesh.set_states(slot.tile.key(), &states);
    }
}
