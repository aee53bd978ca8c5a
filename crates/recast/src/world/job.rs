//! The bake of one tile as a value that borrows nothing, so that any thread can run it.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use detour::{Tile, TileKey};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

use super::cache::{CacheUse, CachedTile};
use super::contents::{Contents, TileInput};
use super::index::{Column, key_of};
use super::packed_surface::PackedSurface;
use crate::bake::TileBaker;
use crate::settings::{Rules, TileGrid};
use crate::{Error, Result, Settings};

/// What all jobs of a world share.
pub(super) struct BakeContext {
    pub settings: Settings,
    pub rules: Rules,
    /// Working memory between jobs: as many as have ever run at once.
    idle_bakers: Mutex<Vec<TileBaker>>,
}

impl BakeContext {
    pub(super) fn new(settings: &Settings) -> Result<Arc<Self>> {
        settings.validate()?;
        Ok(Arc::new(Self {
            settings: settings.clone(),
            rules: Rules::new(settings)?,
            idle_bakers: Mutex::default(),
        }))
    }

    fn idle_bakers(&self) -> MutexGuard<'_, Vec<TileBaker>> {
        self.idle_bakers.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn bake(
        &self,
        column: Column,
        input: &TileInput,
        voxels: &mut CacheUse,
    ) -> Result<Option<Tile>> {
        if input.pieces.is_empty() {
            return Ok(None);
        }
        let grid = TileGrid::with_rules(self.rules, column[0], column[1])?;
        let sources = input.pieces.iter().map(|piece| (&piece.level, piece.triangles_in(column)));
        let volumes = input.volumes.iter().map(Arc::as_ref);
        // The level comes first, so it decides for all that is added to its tiles.
        #[cfg(feature = "outlines")]
        if input.pieces[0].level.is_from_outlines() {
            let tally = &mut Default::default();
            return crate::outline::build_tile(grid, &self.settings, sources, volumes, tally);
        }
        if let CacheUse::Known(cached) = voxels
            && let Some(tile) = cached.result_for(&input.volumes)
        {
            return Ok(tile);
        }
        let idle = self.idle_bakers().pop();
        let mut baker = idle.unwrap_or_else(|| TileBaker::new(grid));
        if let CacheUse::Known(cached) = voxels {
            cached.surface.unpack(&mut baker.surface);
        } else {
            baker.voxelise(grid, sources)?;
            if matches!(voxels, CacheUse::Wanted) {
                *voxels = CacheUse::Known(CachedTile::new(PackedSurface::new(&mut baker.surface)));
            }
        }
        let tile = baker.finish(volumes, &self.settings.areas);
        self.idle_bakers().push(baker);
        if let (CacheUse::Known(cached), Ok(tile)) = (voxels, &tile) {
            cached.add_result(&input.volumes, tile.clone());
        }
        tile
    }
}

/// What the bake of a tile gave: `None` where there is no ground.
pub(super) type Outcome = Result<Option<Tile>, Failure>;

/// An error that clones of a world can share. It never changes, so a panic cannot leave it half done.
#[derive(Clone)]
pub(super) struct Failure(Arc<AssertUnwindSafe<Error>>);

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self(Arc::new(AssertUnwindSafe(error)))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        let unshared = Arc::try_unwrap(failure.0).map(|error| error.0);
        unshared.unwrap_or_else(|shared| match shared.0 {
            Self::Limit { what, limit } => Self::Limit { what, limit },
            _ => Self::geometry(shared.to_string()),
        })
    }
}

/// Stands for one job. The queue keeps a weak pointer, by which it knows the job's result, or that
/// the job was dropped.
pub(super) type JobToken = Arc<()>;

/// One tile to bake, from [`World::take_jobs`](crate::World::take_jobs). It holds all that it
/// needs, so the world may be edited while it runs.
#[must_use = "the tile does not change until the job is run and applied"]
pub struct TileJob {
    pub(super) context: Arc<BakeContext>,
    pub(super) column: Column,
    pub(super) input: TileInput,
    pub(super) voxels: CacheUse,
    pub(super) token: JobToken,
    /// The result, if it came with a saved world.
    pub(super) known: Option<Outcome>,
}

/// A baked tile, for [`World::apply`](crate::World::apply).
#[must_use = "the tile does not change until the job is applied"]
pub struct FinishedJob {
    pub(super) job: TileJob,
    pub(super) tile: Outcome,
}

impl TileJob {
    /// The tile that it bakes.
    pub fn key(&self) -> TileKey {
        key_of(self.column)
    }

    /// Bakes the tile on the calling thread.
    pub fn run(mut self) -> FinishedJob {
        let tile = self.known.take().unwrap_or_else(|| {
            Ok(self.context.bake(self.column, &self.input, &mut self.voxels)?)
        });
        FinishedJob { job: self, tile }
    }

    /// The same work, as a job that no queue expects yet.
    pub(super) fn duplicate(&self) -> Self {
        Self {
            context: self.context.clone(),
            column: self.column,
            input: self.input.clone(),
            voxels: self.voxels.clone(),
            token: JobToken::default(),
            known: self.known.clone(),
        }
    }
}

impl fmt::Debug for TileJob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("TileJob").field(&self.key()).finish()
    }
}

impl fmt::Debug for FinishedJob {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("FinishedJob").field(&self.job.key()).finish()
    }
}

/// Bakes some columns at once, and keeps none of their voxels.
pub(super) fn bake_columns(
    context: &BakeContext,
    contents: &Contents,
    columns: &[Column],
    cancel: &AtomicBool,
) -> Result<Vec<Option<Tile>>> {
    let bake = |column| {
        if cancel.load(Relaxed) {
            return Err(Error::Cancelled);
        }
        context.bake(column, &contents.input(column), &mut CacheUse::Unwanted)
    };
    map_on_all_cores(columns.to_vec(), bake).into_iter().collect()
}

pub(super) fn map_on_all_cores<T: Send, U: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> U + Send + Sync,
) -> Vec<U> {
    // One small obstacle touches up to four tiles, which are done before other threads would wake.
    #[cfg(feature = "parallel")]
    if items.len() > 4 {
        return items.into_par_iter().map(work).collect();
    }
    items.into_iter().map(work).collect()
}
