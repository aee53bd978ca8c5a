//! A mesh that follows edits of its level.
//!
//! An edit only notes which tiles it touches. An update bakes those tiles again with the pipeline of
//! a full bake, and swaps them into the mesh together. Then come the passes that depend on more than
//! one tile: the check of generated links, and the pruning mask.

mod cache;
mod contents;
mod edit;
mod index;
mod job;
mod leaps;
mod queue;
mod reload;
mod save;
mod update;

use std::collections::BTreeSet;
use std::sync::Arc;

use detour::{LinkId, NavMesh, Revision, TileKey};

use self::cache::SurfaceCache;
use self::contents::Contents;
pub use self::edit::{GeometryId, VolumeId};
use self::job::Recipe;
pub use self::job::{FinishedJob, TileJob};
use self::leaps::Leaps;
use self::queue::Queue;
pub use self::update::WorldUpdate;
use crate::bake::prune;
use crate::{Level, Result, Settings};

/// The x and z of a tile. A baked mesh has one layer.
type Column = [i32; 2];

fn key_of([x, z]: Column) -> TileKey {
    TileKey { x, z, layer: 0 }
}

/// A level with its mesh, which obstacles, areas and further geometry can change at run time.
///
/// After an update, every tile equals that of a fresh, unpruned bake byte for byte.
///
/// ```
/// use recast::{Level, Settings, VolumeShape, World};
///
/// # let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 30.0], [30.0, 0.0, 30.0], [30.0, 0.0, 0.0]];
/// # let level = Level::new(corners, [[0, 1, 2], [0, 2, 3]])?;
/// let mut world = World::new(level, &Settings::default())?;
/// let barrel = world.add_obstacle(VolumeShape::cylinder([9.0, 0.0, 9.0], 0.5, 1.2))?;
/// assert_eq!(world.update()?.tiles().len(), 1);
/// assert_eq!(world.mesh().height_at([9.0, 0.0, 9.0]), None);
///
/// world.remove_volume(barrel);
/// world.update()?;
/// assert_eq!(world.mesh().height_at([9.0, 0.0, 9.0]), Some(0.0));
/// # Ok::<(), recast::Error>(())
/// ```
#[doc(alias = "dtTileCache")]
pub struct World {
    recipe: Arc<Recipe>,
    contents: Contents,
    unloaded: BTreeSet<Column>,
    queue: Queue,
    cache: SurfaceCache,
    mesh: NavMesh,
    /// The mesh's links that came from the settings.
    recipe_links: Vec<LinkId>,
    leaps: Leaps,
    /// The revision of the mesh for which the pruning mask is right.
    masked: Option<Revision>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("mesh", &self.mesh).field("pending_tiles", &self.pending_tiles());
        fields.finish_non_exhaustive()
    }
}

impl World {
    /// Bakes a level, on all cores. It may have no walkable ground yet.
    ///
    /// # Errors
    ///
    /// A setting cannot work, or the level is past a limit.
    pub fn new(level: Level, settings: &Settings) -> Result<Self> {
        let mut world = Self::unbaked(level, settings)?;
        let columns: Vec<Column> = world.contents.columns().collect();
        let tiles = job::bake_columns(&world.recipe, &world.contents, &columns)?;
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
        world.unloaded = world.contents.columns().collect();
        world.restart_passes()?;
        Ok(world)
    }

    fn unbaked(level: Level, settings: &Settings) -> Result<Self> {
        let recipe = Recipe::new(settings)?;
        Ok(Self {
            mesh: NavMesh::new(settings.for_mesh(level.conversion()))?,
            contents: Contents::new(level, &recipe)?,
            recipe,
            unloaded: BTreeSet::new(),
            queue: Queue::default(),
            cache: SurfaceCache::default(),
            recipe_links: Vec::new(),
            leaps: Leaps::default(),
            masked: None,
        })
    }

    /// The mesh as the last update left it. A clone is a cheap snapshot for other threads.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The mesh, for what needs no bake: links, overrides of flags, and search tables. Its tiles
    /// are the world's to replace, and so is its mask if the settings have seeds.
    pub fn mesh_mut(&mut self) -> &mut NavMesh {
        &mut self.mesh
    }

    /// A copy of the mesh as a bake gives it: the ground that no seed reaches is gone, not hidden.
    /// Overrides stay, and prune nothing. Nor is anything pruned while tiles are unloaded.
    ///
    /// # Errors
    ///
    /// A seed has no ground near it.
    pub fn pruned_mesh(&self) -> Result<NavMesh> {
        if self.settings().seeds.is_empty() || self.mesh.is_streamed() {
            return Ok(self.mesh.clone());
        }
        let mut pruned = prune(&self.unlocked_mesh(), &self.settings().seeds)?;
        self.mesh.overrides().try_for_each(|(_, &change)| pruned.add_override(change).map(drop))?;
        Ok(pruned)
    }

    /// The settings that the world is baked with.
    pub fn settings(&self) -> &Settings {
        &self.recipe.settings
    }

    /// Bounds the memory, in bytes, that holds the voxels of lately edited tiles so that the next
    /// obstacle there is carved sooner. The default is 32 MiB. Results do not depend on it.
    pub fn set_cache_limit(&mut self, bytes: usize) {
        self.cache.set_limit(bytes);
    }
}
