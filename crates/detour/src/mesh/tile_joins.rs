//! How the components of each tile join those of its neighbours: the small graph from which the
//! islands follow. An edit finds it afresh only for the tiles near it, and most edits leave it as it
//! was.

use std::sync::Arc;

use super::fingerprint::Fingerprint;
use super::paged::Paged;
use super::slot::Slot;
use crate::{NavMesh, Revision, Tile, TileKey};

/// All that the islands take from one slot.
#[derive(Debug, Default, PartialEq)]
pub(super) struct TileJoins {
    /// `None` for a free slot.
    key: Option<TileKey>,
    component_count: u32,
    /// A component, and the slot and component of a neighbour in a lower slot.
    pub(super) pairs: Vec<[u32; 3]>,
    /// The components that border on a column without a tile.
    pub(super) leading_out: Vec<u32>,
    /// The ends of links: each one's component, link, part and end, and the link's contents.
    link_ends: Vec<([u32; 4], Fingerprint)>,
}

#[derive(Clone, Debug)]
pub(super) struct Joins {
    pub(super) by_slot: Paged<Arc<TileJoins>>,
    revision: Revision,
}

impl Joins {
    /// The joins of a mesh, and whether they are the same as the `earlier` ones.
    pub(super) fn of(mesh: &NavMesh, earlier: Option<&Self>) -> (Self, bool) {
        let changed = earlier.and_then(|earlier| mesh.tiles_near_changes(earlier.revision));
        let mut by_slot = earlier.map(|earlier| earlier.by_slot.clone()).unwrap_or_default();
        let free = Arc::<TileJoins>::default();
        while by_slot.len() < mesh.slots.index_limit() {
            by_slot.push(Arc::clone(&free));
        }
        let mut is_same = changed.is_some();
        let keys = changed.unwrap_or_else(|| mesh.tiles().map(Tile::key).collect());
        for key in keys {
            let Some(slot) = mesh.slot_of(key) else {
                is_same = false;
                continue;
            };
            let (index, joins) = (slot.key.index as usize, TileJoins::of(mesh, slot));
            if *by_slot[index] != joins {
                (by_slot[index], is_same) = (joins.into(), false);
            }
        }
        if !is_same {
            // A tile that returns to its old slot must count as a change.
            for index in 0..by_slot.len() {
                if mesh.slots.get_at(index as u32).is_none() && by_slot[index].key.is_some() {
                    by_slot[index] = Arc::clone(&free);
                }
            }
        }
        (Self { by_slot, revision: mesh.revision() }, is_same)
    }
}

impl TileJoins {
    fn of(mesh: &NavMesh, slot: &Slot) -> Self {
        let (key, component_count) = (Some(slot.tile.key()), slot.component_count);
        let mut joins = Self { key, component_count, ..Self::default() };
        for (index, border) in slot.tile.0.borders.iter().enumerate() {
            let (own, seams) = (slot.polygon(border.polygon), &slot.seams[slot.seam_range(index)]);
            if !own.is_open() {
                continue;
            }
            if seams.is_empty() && !mesh.has_column(border.side.beyond(slot.tile.key().column())) {
                joins.leading_out.push(own.state().component);
            }
            for seam in seams.iter().filter(|seam| seam.neighbour.slot < slot.key.index) {
                let other = mesh.known(seam.neighbour).state();
                if other.is_open() {
                    joins.pairs.push([own.state().component, seam.neighbour.slot, other.component]);
                }
            }
        }
        for exit in slot.exits.iter().flat_map(|exits| exits.iter()) {
            let component = slot.states[exit.polygon as usize].component;
            let numbers = [component, exit.link, exit.part, exit.end.into()];
            joins.link_ends.push((numbers, mesh.links.by_exit(exit).fingerprint()));
        }
        // The order of a tile's polygons must not count.
        joins.link_ends.sort_unstable_by_key(|&(numbers, _)| numbers);
        joins.pairs.sort_unstable();
        joins.pairs.dedup();
        joins.leading_out.sort_unstable();
        joins.leading_out.dedup();
        joins
    }
}
