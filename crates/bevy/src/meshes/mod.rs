//! The game's meshes, and the bakes that keep them in step with the level.

mod bake;
mod ground;
mod items;
mod slot;
mod source;
mod volume;

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use detour::{MeshSettings, NavMesh};
use recast::{Level, World};

pub(crate) use self::bake::Preparation;
use self::ground::Ground;
pub(crate) use self::items::{Content, Item, Items, Marks, Role, Triangles};
pub(crate) use self::slot::Frame;
use self::slot::{Outbox, Slot};
pub use self::source::NavSource;
use self::source::Source;
use crate::NavError;
use crate::error::Errors;

/// A message that a bake or a load has changed a mesh. [`NavMesh::tiles_changed_since`] says where.
#[derive(Message, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NavMeshUpdated {
    /// The mesh's index.
    pub mesh: u8,
}

/// The navigation meshes, by the index that [`AgentSettings::mesh`](crowd::AgentSettings::mesh) names.
/// Most games have only mesh 0.
///
/// Reading never waits: during a bake it gives the mesh as it was before.
#[derive(Resource, Debug)]
pub struct NavMeshes {
    pub(crate) items: Items,
    slots: BTreeMap<u8, Slot>,
    preparation: Preparation,
    frame: Frame,
    outbox: Outbox,
    empty: NavMesh,
}

impl NavMeshes {
    pub(crate) fn new(preparation: Preparation) -> Self {
        Self {
            items: Items::default(),
            slots: BTreeMap::new(),
            preparation,
            frame: 0,
            outbox: Outbox::default(),
            empty: NavMesh::new(MeshSettings::default()).expect("the default settings are valid"),
        }
    }

    /// Adds or replaces a mesh. A world or a mesh shows at once. With settings or an asset, the old
    /// mesh stays until the new one is ready. Settings that cannot work give a [`NavError`], and
    /// change nothing.
    pub fn set(&mut self, index: u8, source: impl Into<NavSource>) {
        let old = self.get(index).cloned();
        let slot = match source.into().0 {
            Source::Ground(ground) => Slot::new(ground, None, &self.items),
            Source::Settings(settings) => match World::new(Level::default(), &settings) {
                Ok(world) => Slot::new(Ground::World(world.into()), old, &self.items),
                Err(error) => return self.outbox.errors.push(NavError::new(None, error)),
            },
            #[cfg(feature = "asset")]
            Source::Asset(handle) => {
                let mut slot = Slot::new(Ground::Mesh(self.empty.clone().into()), old, &self.items);
                (slot.asset, slot.is_loading) = (Some(handle), true);
                slot
            }
        };
        self.slots.insert(index, slot);
    }

    /// A mesh, if that index has been set. It is empty until its first bake or load has finished.
    pub fn get(&self, index: u8) -> Option<&NavMesh> {
        self.slots.get(&index).map(Slot::mesh)
    }

    /// The world behind a mesh that came from settings or from a world, as of its last bake.
    pub fn world(&self, index: u8) -> Option<&World> {
        self.slots.get(&index)?.ground.world()
    }

    /// A mesh to edit, unless it has yet to load. This waits while it [is baking](Self::is_baking).
    pub fn get_mut(&mut self, index: u8) -> Option<&mut NavMesh> {
        self.ground_mut(index).map(Ground::mesh_mut)
    }

    /// A world to edit, which the plugin then updates. This waits while it [is baking](Self::is_baking).
    ///
    /// To replace it or its settings, use [`set`](Self::set), which keeps track of the entities.
    pub fn world_mut(&mut self, index: u8) -> Option<&mut World> {
        self.ground_mut(index)?.world_mut()
    }

    /// Whether a task is working on a mesh. Even while the level changes in every frame, this is
    /// false during the `Update` that follows each bake.
    pub fn is_baking(&self, index: u8) -> bool {
        self.slots.get(&index).is_some_and(Slot::is_baking)
    }

    /// Whether every mesh has loaded, and shows the level as of the last [`Bake`](crate::NavSystems::Bake).
    pub fn is_ready(&self) -> bool {
        let is_busy = |slot: &Slot| slot.is_baking() || slot.has_work();
        !self.items.is_loading && !self.slots.values().any(is_busy)
    }

    /// Blocks until the meshes show the level as of the last [`Bake`](crate::NavSystems::Bake), for
    /// lockstep and for tests. It does not wait for assets.
    pub fn wait(&mut self) {
        for (&index, slot) in &mut self.slots {
            slot.finish(&mut self.outbox);
            slot.start(index, &self.items, &self.preparation);
            slot.finish(&mut self.outbox);
        }
    }

    fn ground_mut(&mut self, index: u8) -> Option<&mut Ground> {
        let slot = self.slots.get_mut(&index).filter(|slot| !slot.is_loading)?;
        slot.finish(&mut self.outbox);
        Some(&mut slot.ground)
    }

    pub(crate) fn get_or_empty(&self, index: u8) -> &NavMesh {
        self.get(index).unwrap_or(&self.empty)
    }

    /// Every mesh at its index, for a crowd's step.
    pub(crate) fn all(&self) -> Vec<&NavMesh> {
        let last = self.slots.keys().last().copied().unwrap_or(0);
        (0..=last).map(|index| self.get_or_empty(index)).collect()
    }

    pub(crate) fn frame(&self) -> Frame {
        self.frame
    }

    /// Whether a mesh has yet to have its first bake, before which it lacks its radii.
    pub(crate) fn is_new(&self, index: u8) -> bool {
        self.slots.get(&index).is_some_and(Slot::is_new)
    }

    /// Whether a mesh shows all that had been spawned when [`frame`](Self::frame) gave this.
    pub(crate) fn has_caught_up(&self, index: u8, frame: Frame) -> bool {
        self.slots.get(&index).is_some_and(|slot| slot.shows > frame)
    }

    pub(crate) fn take_replaced(&mut self) -> bool {
        std::mem::take(&mut self.outbox.has_replaced_mesh)
    }

    pub(crate) fn start_bakes(&mut self, is_moving: impl Fn(u8) -> bool) {
        self.frame += 1;
        for (&index, slot) in &mut self.slots {
            slot.note_changes(&self.items, self.frame, is_moving(index));
            slot.start(index, &self.items, &self.preparation);
        }
        self.items.changed.clear();
    }

    /// `newer` is given each asset, and whether it has yet to load.
    #[cfg(feature = "asset")]
    pub(crate) fn take_assets(
        &mut self,
        newer: impl Fn(bevy_asset::AssetId<crate::NavMeshAsset>, bool) -> Option<NavMesh>,
    ) {
        for slot in self.slots.values_mut() {
            if let Some(mesh) = slot.asset.as_ref().and_then(|it| newer(it.id(), slot.is_loading)) {
                let (asset, old) = (slot.asset.take(), slot.mesh().clone());
                *slot = Slot::new(Ground::Mesh(mesh.into()), Some(old), &self.items);
                slot.asset = asset;
            }
        }
    }
}

pub(crate) fn apply(
    mut meshes: ResMut<NavMeshes>,
    mut updates: MessageWriter<NavMeshUpdated>,
    mut errors: Errors,
) {
    let NavMeshes { slots, outbox, .. } = &mut *meshes;
    slots.values_mut().for_each(|slot| slot.finish_if_done(outbox));
    updates.write_batch(outbox.updated.drain(..).map(|mesh| NavMeshUpdated { mesh }));
    outbox.errors.drain(..).for_each(|error| errors.report(error));
}
