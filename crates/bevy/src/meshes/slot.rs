//! One mesh of the game. It has one bake at a time, and edits that come meanwhile share the next.

use std::collections::BTreeSet;

use bevy_tasks::{Task, block_on};
use detour::{NavMesh, Revision};

use super::bake::{Bake, Preparation};
use super::ground::{Ground, Placements};
use super::items::{Items, Number};
use crate::NavError;

/// Counts the times that the level's entities were read.
pub(crate) type Frame = u64;

/// What the slots have to tell the app.
#[derive(Debug, Default)]
pub(super) struct Outbox {
    pub errors: Vec<NavError>,
    pub updated: Vec<u8>,
    pub has_replaced_mesh: bool,
}

#[derive(Debug)]
pub(super) struct Slot {
    pub ground: Ground,
    /// The earlier mesh, which is shown until the ground has had its first bake.
    pub stand_in: Option<NavMesh>,
    #[cfg(feature = "asset")]
    pub asset: Option<bevy_asset::Handle<crate::NavMeshAsset>>,
    pub is_loading: bool,
    /// The mesh's revision after its last bake, if it has had one.
    baked: Option<Revision>,
    /// The latest frame whose whole level the mesh shows.
    pub shows: Frame,
    /// The same for when the edits so far have been baked.
    knows: Frame,
    is_moving: bool,
    placements: Placements,
    outdated: BTreeSet<Number>,
    task: Option<(Task<Bake>, Frame)>,
}

impl Slot {
    pub(super) fn new(ground: Ground, stand_in: Option<NavMesh>, items: &Items) -> Self {
        Self {
            ground,
            stand_in,
            #[cfg(feature = "asset")]
            asset: None,
            is_loading: false,
            baked: None,
            shows: 0,
            knows: 0,
            is_moving: false,
            placements: Placements::default(),
            outdated: items.all.keys().copied().collect(),
            task: None,
        }
    }

    pub(super) fn mesh(&self) -> &NavMesh {
        self.stand_in.as_ref().unwrap_or(self.ground.mesh())
    }

    pub(super) fn is_new(&self) -> bool {
        self.baked.is_none()
    }

    pub(super) fn is_baking(&self) -> bool {
        self.task.is_some()
    }

    pub(super) fn has_work(&self) -> bool {
        // The game may have edited the world itself. A link of its own can revive pruned ground.
        let is_edited = |world: &recast::World| {
            world.pending_tiles() > 0 || Some(world.mesh().revision()) != self.baked
        };
        self.is_new() || !self.outdated.is_empty() || self.ground.world().is_some_and(is_edited)
    }

    /// Entities are placed in the world, so a mesh that moves in its own coordinates holds none.
    pub(super) fn note_changes(&mut self, items: &Items, frame: Frame, is_moving: bool) {
        if std::mem::replace(&mut self.is_moving, is_moving) != is_moving {
            self.outdated.extend(items.all.keys().chain(&items.changed));
        } else if !is_moving {
            self.outdated.extend(&items.changed);
        }
        if !items.is_loading {
            self.knows = frame;
        }
    }

    pub(super) fn start(&mut self, index: u8, items: &Items, preparation: &Preparation) {
        if self.is_baking() || self.is_loading {
            return;
        } else if !self.has_work() {
            self.shows = self.knows;
            return;
        }
        let edit = |number| (number, items.all.get(&number).filter(|_| !self.is_moving).cloned());
        let bake = Bake {
            index,
            ground: self.ground.clone(),
            placements: std::mem::take(&mut self.placements),
            edits: std::mem::take(&mut self.outdated).into_iter().map(edit).collect(),
            preparation: self.is_new().then(|| preparation.clone()),
            errors: Vec::new(),
        };
        self.task = Some((bake.spawn(), self.knows));
    }

    pub(super) fn finish_if_done(&mut self, outbox: &mut Outbox) {
        if self.task.as_ref().is_some_and(|(task, _)| task.is_finished()) {
            self.finish(outbox);
        }
    }

    /// Waits for the bake that is under way, if any, and takes its result.
    pub(super) fn finish(&mut self, outbox: &mut Outbox) {
        let Some((task, frame)) = self.task.take() else { return };
        let Bake { index, ground, placements, errors, .. } = block_on(task);
        let revision = Some(ground.mesh().revision());
        if std::mem::replace(&mut self.baked, revision) != revision {
            outbox.updated.push(index);
        }
        outbox.errors.extend(errors);
        outbox.has_replaced_mesh |= self.stand_in.take().is_some();
        (self.ground, self.placements, self.shows) = (ground, placements, frame);
    }
}
