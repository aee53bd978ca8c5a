//! Follows changes of volumes and links by baking only the tiles that they touch.
//!
//! A whole bake comes first, since only that gives a report. The world then bakes its own tiles
//! while the user looks at the result.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use detour::{Link, NavMesh};
use rayon::prelude::*;
use recast::{Settings, TileJob, Volume, VolumeId, World};

use super::displayed_mesh::{DisplayedMesh, Origin};

pub(super) struct LiveWorld {
    /// It has no links, so that a copy can be given them in the order of a whole bake.
    world: World,
    /// The mesh of the whole bake.
    pub baked: Arc<DisplayedMesh>,
}

impl LiveWorld {
    /// A world whose tiles all wait for [`catch_up`](Self::catch_up).
    pub(super) fn new(origin: &Origin, baked: Arc<DisplayedMesh>) -> Result<Self> {
        let level = origin.loaded.geometry.level.clone();
        let mut world = World::unloaded(level, &without_placed(&origin.settings))?;
        set_volumes(&mut world, &origin.settings.volumes)?;
        world.tile_keys().collect::<Vec<_>>().into_iter().for_each(|key| world.load_tile(key));
        Ok(Self { world, baked })
    }

    /// Whether only volumes and links differ.
    pub(super) fn can_follow(&self, wanted: &Origin) -> bool {
        self.baked.origin.as_ref().is_some_and(|own| Arc::ptr_eq(&own.loaded, &wanted.loaded))
            && *self.world.settings() == without_placed(&wanted.settings)
    }

    /// Bakes the tiles that wait. Those that a cancellation leaves come up again in the next call.
    pub(super) fn catch_up(&mut self, cancel: &AtomicBool) -> Result<()> {
        let jobs = self.world.take_jobs().into_par_iter().filter(|_| !cancel.load(Relaxed));
        self.world.apply(jobs.map(TileJob::run).collect::<Vec<_>>())?;
        Ok(())
    }

    /// The mesh that a whole bake would give, and how many tiles were baked for the change. `None`
    /// if it is cancelled, or if a whole bake would have a new error or warning to explain.
    pub(super) fn follow(
        &mut self,
        settings: &Settings,
        cancel: &AtomicBool,
    ) -> Result<Option<(NavMesh, usize)>> {
        self.catch_up(cancel)?;
        set_volumes(&mut self.world, &settings.volumes)?;
        let tiles = self.world.pending_tiles();
        self.catch_up(cancel)?;
        if cancel.load(Relaxed) {
            return Ok(None);
        }
        let mut linked = self.world.clone();
        settings.links.iter().try_for_each(|&link| linked.mesh_mut().add_link(link).map(drop))?;
        linked.regenerate_links()?;
        let mesh = linked.pruned_mesh()?;
        let is_routine =
            mesh.polygon_count() > 0 && loose_links(&mesh).eq(loose_links(&self.baked.mesh));
        Ok(is_routine.then_some((mesh, tiles)))
    }
}

fn without_placed(settings: &Settings) -> Settings {
    let mut rest = settings.clone();
    (rest.volumes, rest.links) = Default::default();
    rest
}

/// A world only adds at the end, so it keeps the longest start of `wanted` that it has in order.
fn set_volumes(world: &mut World, wanted: &[Volume]) -> Result<()> {
    let mut missing = wanted.iter().peekable();
    let unwanted = world.volumes().filter(|&(_, held)| missing.next_if_eq(&held).is_none());
    for id in unwanted.map(|(id, _)| id).collect::<Vec<VolumeId>>() {
        world.remove_volume(id);
    }
    Ok(missing.try_for_each(|volume| world.add_volume(volume.clone()).map(drop))?)
}

fn loose_links(mesh: &NavMesh) -> impl Iterator<Item = &Link> {
    mesh.loose_links().filter_map(|id| mesh.link(id))
}
