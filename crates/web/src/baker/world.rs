//! A level whose mesh follows edits.
//!
//! To update in a worker, a copy of the world there gets the same edits and bakes the tiles. The
//! original holds the jobs meanwhile, and finishes them with the copy's tiles.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use detour::{MeshSettings, NavMesh, Tile, TileKey, Vec3};
use recast::{GeometryId, TileJob, VolumeId, WorldUpdate};
use wasm_bindgen::prelude::*;

use super::{OnProgress, level, settings};
use crate::boundary::{Error, Fields, Result, ToJs, argument, exclusive, list};
use crate::mesh::{Mesh, Owner};

impl Owner for recast::World {
    fn mesh(&mut self) -> &mut NavMesh {
        self.mesh_mut()
    }
}

#[wasm_bindgen]
pub struct World {
    world: Rc<RefCell<recast::World>>,
    /// Those that a worker has yet to bake. The last comes first.
    jobs: RefCell<Vec<TileJob>>,
}

impl From<recast::World> for World {
    fn from(world: recast::World) -> Self {
        Self { world: Rc::new(world.into()), jobs: RefCell::default() }
    }
}

impl World {
    /// Reading an argument can run the caller's getters, so all are read before this.
    fn world(&self) -> Result<RefMut<'_, recast::World>> {
        exclusive(&self.world)
    }

    fn names(&self) -> Result<MeshSettings> {
        Ok(self.world()?.mesh_mut().settings().clone())
    }
}

fn tiles(update: WorldUpdate) -> JsValue {
    list(update.tiles().iter().copied())
}

#[wasm_bindgen]
impl World {
    /// `World::new` tells no progress, so this loads all tiles of an unloaded world.
    #[wasm_bindgen(constructor)]
    pub fn new(
        level: &JsValue,
        settings: &JsValue,
        loaded: bool,
        progress: Option<OnProgress>,
    ) -> Result<Self> {
        let (settings, names) = settings::settings(settings)?;
        let mut world = recast::World::unloaded(level::level(level, &names)?, &settings)?;
        if loaded {
            let keys: Vec<TileKey> = world.tile_keys().collect();
            keys.into_iter().for_each(|key| world.load_tile(key));
            let jobs = world.take_jobs();
            let total = jobs.len();
            world.apply(
                jobs.into_iter()
                    .zip(1..)
                    .map(|(job, done)| {
                        let finished = job.run();
                        progress.iter().for_each(|to| to.call(JsValue::UNDEFINED, done, total));
                        finished
                    })
                    .collect::<Vec<_>>(),
            )?;
            world.regenerate_links()?;
        }
        Ok(world.into())
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(recast::World::from_bytes(bytes)?.into())
    }

    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok(self.world()?.to_bytes())
    }

    pub fn mesh(&self) -> Mesh {
        Mesh::of(self.world.clone())
    }

    #[wasm_bindgen(js_name = addObstacle)]
    pub fn add_obstacle(&self, shape: &JsValue) -> Result<f64> {
        let shape = Fields::read(shape, settings::shape)?;
        Ok(self.world()?.add_obstacle(shape)?.to_bits() as f64)
    }

    #[wasm_bindgen(js_name = addVolume)]
    pub fn add_volume(&self, volume: &JsValue) -> Result<f64> {
        let volume = settings::volume(volume, &self.names()?)?;
        Ok(self.world()?.add_volume(volume)?.to_bits() as f64)
    }

    #[wasm_bindgen(js_name = moveVolume)]
    pub fn move_volume(&self, id: &JsValue, shape: &JsValue) -> Result {
        let (id, shape) = (argument("volume", id)?, Fields::read(shape, settings::shape)?);
        Ok(self.world()?.move_volume(VolumeId::from_bits(id), shape)?)
    }

    #[wasm_bindgen(js_name = removeVolume)]
    pub fn remove_volume(&self, id: &JsValue) -> Result {
        let removed = self.world()?.remove_volume(VolumeId::from_bits(argument("volume", id)?));
        removed.map(drop).ok_or_else(|| Error::stale("volume"))
    }

    #[wasm_bindgen(js_name = addGeometry)]
    pub fn add_geometry(&self, level: &JsValue, transform: &JsValue) -> Result<f64> {
        let (level, transform) =
            (level::level(level, &self.names()?)?, argument("transform", transform)?);
        Ok(self.world()?.add_geometry(level, transform)?.to_bits() as f64)
    }

    #[wasm_bindgen(js_name = moveGeometry)]
    pub fn move_geometry(&self, id: &JsValue, transform: &JsValue) -> Result {
        let (id, transform) = (argument("geometry", id)?, argument("transform", transform)?);
        Ok(self.world()?.move_geometry(GeometryId::from_bits(id), transform)?)
    }

    #[wasm_bindgen(js_name = removeGeometry)]
    pub fn remove_geometry(&self, id: &JsValue) -> Result {
        let removed =
            self.world()?.remove_geometry(GeometryId::from_bits(argument("geometry", id)?));
        removed.map(drop).ok_or_else(|| Error::stale("geometry"))
    }

    #[wasm_bindgen(js_name = tileKeys)]
    pub fn tile_keys(&self) -> Result<JsValue> {
        Ok(list(self.world()?.tile_keys()))
    }

    #[wasm_bindgen(js_name = tileAt)]
    pub fn tile_at(&self, point: &JsValue) -> Result<JsValue> {
        let [x, z] = self.names()?.column_at(argument::<Vec3>("point", point)?);
        Ok(TileKey::new(x, z, 0).to_js())
    }

    #[wasm_bindgen(js_name = loadTile)]
    pub fn load_tile(&self, key: &JsValue) -> Result {
        let key = argument("key", key)?;
        self.world().map(|mut world| world.load_tile(key))
    }

    #[wasm_bindgen(js_name = unloadTile)]
    pub fn unload_tile(&self, key: &JsValue) -> Result {
        let key = argument("key", key)?;
        self.world().map(|mut world| world.unload_tile(key))
    }

    #[wasm_bindgen(js_name = pendingTiles)]
    pub fn pending_tiles(&self) -> Result<usize> {
        Ok(self.world()?.pending_tiles())
    }

    pub fn update(&self, options: &JsValue) -> Result<JsValue> {
        Ok(tiles(match Fields::read(options, |fields| fields.get("maxTiles"))? {
            Some(most) => self.world()?.update_some(most)?,
            None => self.world()?.update()?,
        }))
    }

    #[wasm_bindgen(js_name = regenerateLinks)]
    pub fn regenerate_links(&self) -> Result<JsValue> {
        Ok(tiles(self.world()?.regenerate_links()?))
    }

    /// Takes the jobs that wait, and gives their tiles' keys in the order that `finishJobs` expects.
    #[wasm_bindgen(js_name = takeJobs)]
    pub fn take_jobs(&self) -> Result<JsValue> {
        let jobs = self.world()?.take_jobs();
        let keys = list(jobs.iter().rev().map(TileJob::key));
        self.jobs.replace(jobs);
        Ok(keys)
    }

    /// Their tiles come up again in the next update.
    #[wasm_bindgen(js_name = dropJobs)]
    pub fn drop_jobs(&self) {
        self.jobs.take();
    }

    /// A tile's bytes, which are none where it has no ground, or `undefined` if its bake fails.
    #[wasm_bindgen(js_name = bakeTile)]
    pub fn bake_tile(&self, key: &JsValue) -> Result<Option<Vec<u8>>> {
        let key = argument("key", key)?;
        let tile = self.world()?.bake_tile(key).ok();
        Ok(tile.map(|tile| tile.as_ref().map_or(Vec::new(), Tile::to_bytes)))
    }

    /// Finishes the next jobs with results of `bakeTile`. One that failed runs here, for its error.
    #[wasm_bindgen(js_name = finishJobs)]
    pub fn finish_jobs(&self, results: Vec<JsValue>) -> Result<JsValue> {
        let mut finished = Vec::new();
        for result in &results {
            let Some(job) = self.jobs.borrow_mut().pop() else { break };
            finished.push(match argument::<Option<Vec<u8>>>("tile", result)?.as_deref() {
                None => job.run(),
                Some([]) => job.finish_with(None),
                Some(bytes) => job.finish_with(Some(Tile::from_bytes(bytes)?)),
            });
        }
        Ok(tiles(self.world()?.apply(finished)?))
    }
}
