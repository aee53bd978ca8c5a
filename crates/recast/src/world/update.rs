//! Brings edits into the mesh: at once, a few tiles at a time, or through the caller's threads.

use std::sync::Arc;

use detour::{NavMesh, Tile, TileKey};

use super::cache::CacheUse;
use super::contents::TileInput;
use super::index::{Column, key_of};
use super::job::{FinishedJob, JobToken, TileJob, map_on_all_cores};
use super::queue::ReadyWork;
use super::state::World;
use crate::Result;

/// What an update did to the mesh.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WorldUpdate {
    tiles: Vec<TileKey>,
    pub(super) is_new_mesh: bool,
}

impl WorldUpdate {
    /// The tiles that were added, replaced or removed, by x and then z. A tile that was baked again
    /// and came out the same is not among them, and the handles of its polygons stay valid.
    pub fn tiles(&self) -> &[TileKey] {
        &self.tiles
    }

    /// Whether a [`reload`](World::reload) had to start another mesh. The old one's handles
    /// are then stale, and a crowd should be told.
    pub fn is_new_mesh(&self) -> bool {
        self.is_new_mesh
    }
}

impl World {
    /// Brings all edits into the mesh, on all cores if they touch more than a few tiles. Jobs that
    /// are still out are done afresh, and their results will be ignored.
    ///
    /// # Errors
    ///
    /// As [`apply`](Self::apply).
    pub fn update(&mut self) -> Result<WorldUpdate> {
        self.queue.requeue(true);
        let jobs = self.take_jobs();
        self.apply(map_on_all_cores(jobs, TileJob::run))
    }

    /// Bakes at most this many tiles on the calling thread. The edits that were waiting when the
    /// first of them began show together, in the call that bakes the last.
    ///
    /// # Errors
    ///
    /// As [`apply`](Self::apply).
    pub fn update_some(&mut self, tiles: usize) -> Result<WorldUpdate> {
        if self.queue.backlog.is_empty() {
            self.queue.backlog = self.take_jobs();
        }
        let now = self.queue.backlog.split_off(self.queue.backlog.len().saturating_sub(tiles));
        self.apply(now.into_iter().map(TileJob::run))
    }

    /// Hands out a job for each tile that waits for a bake, to be run on any thread and given to
    /// [`apply`](Self::apply). The tile of a job that is dropped instead comes up again here.
    pub fn take_jobs(&mut self) -> Vec<TileJob> {
        self.queue.requeue(false);
        let mut jobs = std::mem::take(&mut self.queue.backlog);
        let room = self.cache.capacity((self.context.rules.tile_size as usize).pow(2));
        for (column, token) in self.queue.start_batch() {
            let unknown = if jobs.len() < room { CacheUse::Wanted } else { CacheUse::Unwanted };
            jobs.push(self.job(column, token, unknown));
        }
        jobs
    }

    /// Takes in finished jobs, in any order and any number at a time. An edit shows once all its
    /// tiles, and those of earlier edits, are in. A result that a later one has overtaken, or that
    /// belongs to another world, is ignored.
    ///
    /// # Errors
    ///
    /// A tile is past a limit of the baker. It keeps its old ground and is listed in
    /// [`failed_tiles`](Self::failed_tiles), and the others are updated.
    pub fn apply(
        &mut self,
        finished: impl IntoIterator<Item = FinishedJob>,
    ) -> Result<WorldUpdate> {
        for FinishedJob { job, tile } in finished {
            if self.queue.deliver(job.column, &job.token, tile)
                && let CacheUse::Known(cached) = job.voxels
            {
                Arc::make_mut(&mut self.cache).insert(job.column, &job.input.pieces, cached);
            }
        }
        let ReadyWork { tiles, links_to_check } = self.queue.take_ready();
        let mut outcome = Ok(());
        let baked = tiles.into_iter().filter_map(|(column, tile)| {
            tile.map(|tile| (column, tile)).map_err(|error| outcome = Err(error.into())).ok()
        });
        let changes = self.swap_tiles(baked)?;
        self.generated_links.check(links_to_check, &self.contents, &mut self.mesh)?;
        self.refresh_mask()?;
        if !self.mesh.has_manual_repair() {
            self.mesh.repair_tables(usize::MAX);
        }
        outcome.map(|()| changes)
    }

    /// Updates the world, and then finds all generated links afresh, as a bake of its loaded tiles
    /// would. This takes time that follows the whole world. If
    /// [`generated_links`](crate::Settings::generated_links) is `None`, there are none.
    ///
    /// # Errors
    ///
    /// As [`update`](Self::update).
    pub fn regenerate_links(&mut self) -> Result<WorldUpdate> {
        let changes = self.update()?;
        self.replace_generated_links()?;
        self.refresh_mask()?;
        Ok(changes)
    }

    /// How many tiles must still be baked before the mesh shows every edit.
    pub fn pending_tiles(&self) -> usize {
        self.queue.pending()
    }

    /// The tiles that are behind the edits because their last bake failed. Each is tried again
    /// after the next edit there.
    pub fn failed_tiles(&self) -> impl Iterator<Item = TileKey> {
        self.queue.failed().map(key_of)
    }

    /// A job for a tile as the world is now. `unknown` applies if the cache lacks its voxels.
    pub(super) fn job(&self, column: Column, token: JobToken, unknown: CacheUse) -> TileJob {
        let input = if self.unloaded.contains(&column) {
            TileInput::default()
        } else {
            self.contents.input(column)
        };
        let voxels = self.cache.get(column, &input.pieces).map_or(unknown, CacheUse::Known);
        TileJob { context: self.context.clone(), column, input, voxels, token, known: None }
    }

    pub(super) fn swap_tiles(
        &mut self,
        tiles: impl IntoIterator<Item = (Column, Option<Tile>)>,
    ) -> Result<WorldUpdate> {
        let keyed = tiles.into_iter().map(|(column, tile)| (key_of(column), tile));
        let (keys, tiles): (Vec<TileKey>, Vec<Option<Tile>>) =
            keyed.filter(|(key, tile)| self.mesh.tile(*key) != tile.as_ref()).unzip();
        replace_tiles(&mut self.mesh, &keys, &tiles)?;
        Ok(WorldUpdate { tiles: keys, is_new_mesh: false })
    }
}

/// Gives each key its tile, or none, in one edit. A tile that replaces another keeps its slot, so
/// the mesh's islands can stay as they are.
pub(super) fn replace_tiles(
    mesh: &mut NavMesh,
    keys: &[TileKey],
    tiles: &[Option<Tile>],
) -> Result<()> {
    let gone = keys.iter().zip(tiles).filter(|(_, tile)| tile.is_none()).map(|(&key, _)| key);
    Ok(mesh.update_tiles(gone, tiles.iter().flatten().cloned())?)
}
