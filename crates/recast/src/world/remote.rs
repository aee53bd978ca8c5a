//! Lets a copy of a world bake for the original where the two share no memory, as in a web worker.
//! This is for the bindings, and no part of the stable interface.

use std::sync::Arc;

use detour::{Tile, TileKey};

use super::cache::CacheUse;
use super::job::{FinishedJob, JobToken, TileJob};
use super::state::World;
use crate::Result;

impl World {
    /// Bakes one tile with all edits so far, and leaves the mesh as it is.
    #[doc(hidden)]
    pub fn bake_tile(&mut self, key: TileKey) -> Result<Option<Tile>> {
        let job = self.job([key.x, key.z], JobToken::default(), CacheUse::Wanted);
        let FinishedJob { job, tile } = job.run();
        if let CacheUse::Known(cached) = job.voxels {
            Arc::make_mut(&mut self.cache).insert(job.column, &job.input.pieces, cached);
        }
        Ok(tile?)
    }
}

impl TileJob {
    /// In place of [`run`](Self::run), takes what [`World::bake_tile`] gave in an equal world.
    #[doc(hidden)]
    pub fn finish_with(self, tile: Option<Tile>) -> FinishedJob {
        Self { known: Some(Ok(tile)), ..self }.run()
    }
}
