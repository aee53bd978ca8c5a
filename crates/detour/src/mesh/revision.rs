//! The state of a mesh, as a count of its edits and a hash of what they were.

use super::fingerprint::Fingerprint;
use super::slot::Slot;
use crate::{NavMesh, PolygonId};

/// Names one state of a mesh, from [`NavMesh::revision`].
///
/// Meshes that were loaded and edited alike have equal revisions, on any machine. Another bake, a
/// clone that was edited differently and an earlier snapshot all have other ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Revision {
    pub(super) count: u64,
    history: Fingerprint,
}

impl Revision {
    /// A number that rises with every edit. Different meshes may have the same.
    pub fn count(self) -> u64 {
        self.count
    }

    /// The revision as plain numbers, to store or to pass through another language.
    pub fn to_bits(self) -> [u64; 2] {
        [self.count, self.history.0]
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub const fn from_bits([count, history]: [u64; 2]) -> Self {
        Self { count, history: Fingerprint(history) }
    }

    /// Takes a part of the present edit into the hash.
    pub(super) fn record(&mut self, part: Fingerprint) {
        self.history = self.history.with(part.0);
    }
}

/// Keeps apart edits of different kinds that are about the same thing.
#[derive(Clone, Copy, Debug)]
pub(super) enum Edit {
    Tiles,
    Polygons,
    AddOverride,
    RemoveOverride,
    AddLink,
    SetLink,
    RemoveLink,
}

impl NavMesh {
    /// Changes with every edit of tiles, links, flags, areas or the mask.
    #[inline]
    pub fn revision(&self) -> Revision {
        self.revision
    }

    /// Whether an edit after an earlier `revision` of this mesh may have touched a polygon: it is
    /// stale, or the portals, links, flags, areas or mask of its tile have changed.
    ///
    /// Every polygon may have changed if the revision is another mesh's, was rolled back, or is
    /// thousands of edits old.
    #[inline]
    pub fn changed_since(&self, polygon: PolygonId, revision: Revision) -> bool {
        self.polygon(polygon).is_none_or(|polygon| polygon.slot.revision > revision.count)
            || self.tiles_changed_since(revision).is_none()
    }

    /// Every edit begins here, so that nothing derived from the mesh outlives it. It then records
    /// all that it does in the revision.
    pub(super) fn begin_edit(&mut self, edit: Edit) {
        self.log.begin_edit(self.revision, self.slots.len());
        self.revision.count += 1;
        self.revision.record(Fingerprint(edit as u64));
        self.islands = self.islands.after_edit().into();
        self.tables = self.tables.take().map(|tables| tables.after_edit());
        self.exact_tables = self.exact_tables.take().map(|tables| tables.after_edit());
        self.outdate_insets();
    }

    /// A slot to change as a part of the present edit.
    pub(super) fn edit_slot(&mut self, index: u32) -> &mut Slot {
        let slot = self.slots.at_mut(index);
        slot.revision = self.revision.count;
        self.log.touch(slot.tile.key());
        slot
    }
}
