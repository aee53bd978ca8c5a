//! A world's first bake.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use detour::NavMesh;

use super::index::Column;
use super::job::bake_columns;
use super::state::World;
use crate::{Level, Result, Settings};

impl World {
    /// Bakes a level, on all cores. It may have no walkable ground yet.
    ///
    /// # Errors
    ///
    /// A setting cannot work, or the level is past a limit.
    pub fn new(level: Level, settings: &Settings) -> Result<Self> {
        Self::new_cancellable(level, settings, &AtomicBool::new(false))
    }

    /// As [`new`](Self::new), and stops between tiles once `cancel` is set.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new), or [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn new_cancellable(level: Level, settings: &Settings, cancel: &AtomicBool) -> Result<Self> {
        let mut world = Self::unbaked(level, settings)?;
        let columns: Vec<Column> = world.contents.columns().collect();
        let tiles = bake_columns(&world.context, &world.contents, &columns, cancel)?;
        world.mesh =
            NavMesh::from_tiles(world.mesh.settings().clone(), tiles.into_iter().flatten())?;
        world.restart_passes()?;
        Ok(world)
    }

    /// A world in which no tile is baked until [`load_tile`](Self::load_tile) asks for it.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new).
    pub fn unloaded(level: Level, settings: &Settings) -> Result<Self> {
        let mut world = Self::unbaked(level, settings)?;
        world.unloaded = Arc::new(world.contents.columns().collect());
        world.restart_passes()?;
        Ok(world)
    }
}
