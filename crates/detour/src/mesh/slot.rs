//! A tile in its place in a mesh, with everything about it that depends on the rest.

use std::sync::Arc;

use glam::Vec3;

use super::arena::Key;
use super::tile::{PolygonState, label_components};
use crate::{Polygon, PolygonId, Tile};

/// A portal across a tile's border, seen from one side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seam {
    /// Its ends on this side's edge, in the edge's direction.
    pub(crate) start: Vec3,
    pub(crate) end: Vec3,
    pub(crate) neighbour: PolygonId,
}

/// A way off a polygon by a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Exit {
    pub(crate) polygon: u32,
    /// The link's index in its arena.
    pub(crate) link: u32,
    /// Which part of a wide link it is, or else 0.
    pub(crate) part: u32,
    /// The end that is on this polygon: 0 for the link's start, 1 for its end.
    pub(crate) end: u8,
}

#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub(crate) key: Key,
    pub(crate) tile: Tile,
    /// The tile's own until something changes.
    pub(crate) states: Arc<[PolygonState]>,
    pub(crate) component_count: u32,
    /// Sorted by border edge, then along it.
    pub(crate) seams: Arc<[Seam]>,
    /// Where each border edge's seams begin, and where the last one's end.
    pub(crate) first_seams: Arc<[u32]>,
    /// Sorted.
    pub(crate) exits: Option<Arc<Vec<Exit>>>,
    /// The count of the mesh's revision when anything here last changed.
    pub(crate) revision: u64,
    /// The same for its states, which matter to its neighbours too.
    pub(super) states_revision: u64,
}

impl Slot {
    pub(crate) fn new(key: Key, tile: Tile, revision: u64) -> Self {
        let (states, component_count) = (tile.0.states.clone(), tile.0.component_count);
        let (seams, first_seams) = Default::default();
        Self {
            key,
            tile,
            states,
            component_count,
            seams,
            first_seams,
            exits: None,
            revision,
            states_revision: 0,
        }
    }

    #[inline]
    pub(crate) fn polygon(&self, index: u32) -> Polygon<'_> {
        Polygon { slot: self, index }
    }

    /// All of them, hidden or not.
    pub(crate) fn polygons(&self) -> impl Iterator<Item = Polygon<'_>> + Clone {
        (0..self.states.len() as u32).map(|index| self.polygon(index))
    }

    #[inline]
    pub(crate) fn id(&self, index: u32) -> PolygonId {
        PolygonId { slot: self.key.index, generation: self.key.generation, index }
    }

    /// The indices of the seams on one border edge.
    #[inline]
    pub(crate) fn seam_range(&self, border: usize) -> std::ops::Range<usize> {
        self.first_seams[border] as usize..self.first_seams[border + 1] as usize
    }

    #[inline]
    pub(crate) fn exits_from(&self, polygon: u32) -> &[Exit] {
        let Some(exits) = &self.exits else { return &[] };
        let rest = &exits[exits.partition_point(|exit| exit.polygon < polygon)..];
        &rest[..rest.partition_point(|exit| exit.polygon == polygon)]
    }

    /// Edits flags, areas or the mask, and brings the components up to date.
    pub(crate) fn change_states(&mut self, change: impl FnOnce(&mut [PolygonState])) {
        let (tile, states) = (&*self.tile.0, Arc::make_mut(&mut self.states));
        change(states);
        self.states_revision = self.revision;
        self.component_count = label_components(&tile.starts, &tile.corners, states);
        if self.states == tile.states {
            self.states = tile.states.clone();
        }
    }
}
