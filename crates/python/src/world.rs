//! A level whose mesh follows edits.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use detour::{NavMesh, TileKey};
use pyo3::prelude::*;
use recast::{GeometryId, Selector, TileJob, Volume, VolumeId, VolumeShape, WorldUpdate};

use crate::bake::Plan;
use crate::convert::{Data, Key, Matrix, affine, keys};
use crate::error::{Error, Result};
use crate::level::Level;
use crate::mesh::{Mesh, Owner};
use crate::threads::{Pool, each, lock, released};

#[pyclass(frozen, module = "navmesh._native")]
pub(crate) struct World(Arc<Mutex<recast::World>>);

impl Owner for recast::World {
    fn mesh(&mut self) -> &mut NavMesh {
        self.mesh_mut()
    }
}

impl From<recast::World> for World {
    fn from(world: recast::World) -> Self {
        Self(Arc::new(world.into()))
    }
}

impl World {
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut recast::World) -> recast::Result<T> + Send,
    ) -> Result<T> {
        released(py, || Ok(work(&mut lock(&self.0))?))
    }

    /// For the calls that bake as they go.
    fn rebake(
        &self,
        py: Python,
        work: impl FnOnce(&mut recast::World) -> recast::Result<WorldUpdate> + Send,
    ) -> Result<(Vec<Key>, bool)> {
        let pool = Pool::new()?;
        let update = self.with(py, |world| pool.install(|| work(world)))?;
        Ok((keys(update.tiles().iter().copied()), update.is_new_mesh()))
    }
}

#[pymethods]
impl World {
    #[new]
    fn new(py: Python, level: &Level, plan: &Plan, loaded: bool) -> Result<Self> {
        let create = |cancel: &_| {
            let (level, settings) = (level.0.clone(), plan.settings());
            Ok(match loaded {
                true => recast::World::new_cancellable(level, settings, cancel)?,
                false => recast::World::unloaded(level, settings)?,
            })
        };
        Ok(Pool::new()?.interruptible(py, create, &|_| Ok(()))?.into())
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> Result<Self> {
        let pool = Pool::new()?;
        released(py, || Ok(pool.install(|| recast::World::load(path))?.into()))
    }

    #[staticmethod]
    fn from_bytes(py: Python, bytes: &[u8]) -> Result<Self> {
        let pool = Pool::new()?;
        released(py, || Ok(pool.install(|| recast::World::from_bytes(bytes))?.into()))
    }

    fn save(&self, py: Python, path: PathBuf) -> Result {
        self.with(py, |world| world.save(path))
    }

    fn to_bytes(&self, py: Python) -> Result<Vec<u8>> {
        self.with(py, |world| Ok(world.to_bytes()))
    }

    fn copy(&self, py: Python) -> Result<Self> {
        self.with(py, |world| Ok(world.clone().into()))
    }

    fn mesh(&self) -> Mesh {
        Mesh(self.0.clone())
    }

    fn add_volume(&self, py: Python, volume: Data<Volume>) -> Result<u64> {
        self.with(py, |world| Ok(world.add_volume(volume.0)?.to_bits()))
    }

    fn move_volume(&self, py: Python, id: u64, shape: Data<VolumeShape>) -> Result {
        self.with(py, |world| world.move_volume(VolumeId::from_bits(id), shape.0))
    }

    fn remove_volume(&self, py: Python, id: u64) -> Result {
        let removed = self.with(py, |world| Ok(world.remove_volume(VolumeId::from_bits(id))))?;
        removed.map(drop).ok_or_else(|| Error::stale("volume", id))
    }

    /// `role` holds the area, and whether it is walkable and solid, each unless it stays as it is.
    fn add_geometry(
        &self,
        py: Python,
        level: &Level,
        transform: Matrix,
        role: (Option<u8>, Option<bool>, Option<bool>),
    ) -> Result<u64> {
        let mut level = level.0.clone();
        if let Some(area) = role.0 {
            level.set_area(Selector::All, area);
        }
        if let Some(walkable) = role.1 {
            level.set_walkable(Selector::All, walkable);
        }
        if let Some(solid) = role.2 {
            level.set_solid(Selector::All, solid);
        }
        self.with(py, |world| Ok(world.add_geometry(level, affine(transform))?.to_bits()))
    }

    fn move_geometry(&self, py: Python, id: u64, transform: Matrix) -> Result {
        self.with(py, |world| world.move_geometry(GeometryId::from_bits(id), affine(transform)))
    }

    fn remove_geometry(&self, py: Python, id: u64) -> Result {
        let removed =
            self.with(py, |world| Ok(world.remove_geometry(GeometryId::from_bits(id))))?;
        removed.map(drop).ok_or_else(|| Error::stale("geometry", id))
    }

    /// The keys of the tiles with geometry, loaded or not.
    fn tile_keys(&self, py: Python) -> Result<Vec<Key>> {
        self.with(py, |world| Ok(keys(world.tile_keys())))
    }

    fn tile_at(&self, py: Python, point: [f32; 3]) -> Result<Key> {
        let [x, z] =
            self.with(py, |world| Ok(recast::World::mesh(world).settings().column_at(point)))?;
        Ok((x, z, 0))
    }

    fn set_loaded(&self, py: Python, key: Key, loaded: bool) -> Result {
        let set = if loaded { recast::World::load_tile } else { recast::World::unload_tile };
        self.with(py, |world| {
            set(world, TileKey::new(key.0, key.1, key.2));
            Ok(())
        })
    }

    fn pending_tiles(&self, py: Python) -> Result<usize> {
        self.with(py, |world| Ok(world.pending_tiles()))
    }

    /// The world is not locked while its tiles bake, so other threads go on with their queries. Jobs
    /// that Ctrl-C leaves undone come up again in the next update.
    fn update(&self, py: Python) -> Result<Vec<Key>> {
        let jobs = self.with(py, |world| Ok(world.take_jobs()))?;
        let jobs: Vec<_> = jobs.into_iter().map(|job| Mutex::new(Some(job))).collect();
        // One small obstacle's tiles are done before other threads would wake.
        let grain = if jobs.len() <= 4 { 4 } else { 1 };
        let finished = each(py, jobs.len(), grain, |_, index| {
            Ok(lock(&jobs[index]).take().map(TileJob::run))
        })?;
        self.with(py, |world| Ok(keys(world.apply(finished.flatten())?.tiles().iter().copied())))
    }

    fn update_some(&self, py: Python, tiles: usize) -> Result<Vec<Key>> {
        self.with(py, |world| Ok(keys(world.update_some(tiles)?.tiles().iter().copied())))
    }

    fn reload(&self, py: Python, level: &Level, plan: &Plan) -> Result<(Vec<Key>, bool)> {
        self.rebake(py, |world| world.reload(level.0.clone(), plan.settings()))
    }

    fn regenerate_links(&self, py: Python) -> Result<(Vec<Key>, bool)> {
        self.rebake(py, recast::World::regenerate_links)
    }
}
