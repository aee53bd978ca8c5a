//! How the components of each tile join those of its neighbours: the small graph from which the
//! islands follow. An edit finds it afresh only for the tiles near it.

use std::sync::Arc;

use super::paged::Paged;
use super::slot::Slot;
use crate::{NavMesh, Revision};

#[derive(Debug, Default)]
pub(super) struct TileJoins {
    /// A component, and the slot and component of a neighbour in a lower slot.
    pub(super) pairs: Vec<[u32; 3]>,
    /// The components that border on a column without a tile.
    pub(super) leading_out: Vec<u32>,
}

#[derive(Clone, Debug)]
pub(super) struct Joins {
    /// Those of a free slot are left over.
    pub(super) by_slot: Paged<Arc<TileJoins>>,
    revision: Revision,
}

impl Joins {
    pub(super) fn of(mesh: &NavMesh, earlier: Option<&Self>) -> Self {
        let changed = earlier.and_then(|earlier| mesh.tiles_near_changes(earlier.revision));
        let mut by_slot = earlier.map(|earlier| earlier.by_slot.clone()).unwrap_or_default();
        let none = Arc::default();
        while by_slot.len() < mesh.slots.index_limit() {
            by_slot.push(Arc::clone(&none));
        }
        let redo =
            |slot: &Slot| by_slot[slot.key.index as usize] = TileJoins::of(mesh, slot).into();
        match changed {
            Some(keys) => keys.into_iter().filter_map(|key| mesh.slot_of(key)).for_each(redo),
            None => mesh.slots.values().for_each(redo),
        }
        Self { by_slot, revision: mesh.revision() }
    }
}

impl TileJoins {
    fn of(mesh: &NavMesh, slot: &Slot) -> Self {
        let mut joins = Self::default();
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
        joins.pairs.dedup();
        joins.leading_out.dedup();
        joins
    }
}
