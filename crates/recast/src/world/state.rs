//! What a world holds.

use std::collections::BTreeSet;
use std::sync::Arc;

use detour::{LinkId, NavMesh, Revision};

use super::cache::SurfaceCache;
use super::contents::Contents;
use super::generated_links::GeneratedLinks;
use super::index::Column;
use super::job::BakeContext;
use super::mask::Mask;
use super::queue::Queue;
use crate::{Level, Result, Settings};

/// A level with its mesh, which obstacles, areas and further geometry can change at run time.
///
/// After an update, every tile equals that of a fresh, unpruned bake byte for byte.
///
/// A clone shares its memory with the original, and goes on exactly as that would. Keep one to roll
/// back to.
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
#[derive(Clone)]
#[doc(alias("dtTileCache", "TileCache", "DynamicNavMesh"))]
pub struct World {
    pub(super) context: Arc<BakeContext>,
    pub(super) contents: Contents,
    pub(super) unloaded: Arc<BTreeSet<Column>>,
    pub(super) queue: Queue,
    pub(super) cache: Arc<SurfaceCache>,
    pub(super) mesh: NavMesh,
    /// The mesh's links that came from the settings.
    pub(super) settings_links: Arc<[LinkId]>,
    pub(super) generated_links: GeneratedLinks,
    /// The revision of the mesh for which the pruning mask is right.
    pub(super) masked: Option<Revision>,
    /// What makes the next mask quick. It is not saved.
    pub(super) mask: Option<Arc<Mask>>,
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields.field("mesh", &self.mesh).field("pending_tiles", &self.pending_tiles());
        fields.finish_non_exhaustive()
    }
}

impl World {
    pub(super) fn unbaked(level: Level, settings: &Settings) -> Result<Self> {
        let context = BakeContext::new(settings)?;
        Ok(Self {
            mesh: NavMesh::new(settings.for_mesh(level.conversion()))?,
            contents: Contents::new(level, context.rules, &settings.volumes)?,
            context,
            unloaded: Arc::default(),
            queue: Queue::default(),
            cache: Arc::default(),
            settings_links: Arc::default(),
            generated_links: GeneratedLinks::default(),
            masked: None,
            mask: None,
        })
    }

    /// The mesh as the last update left it. A clone is a cheap snapshot for other threads.
    pub fn mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The mesh, for what needs no bake: links, overrides of flags, and search tables. Its tiles
    /// are the world's to replace, and so is its mask if the settings prune.
    pub fn mesh_mut(&mut self) -> &mut NavMesh {
        &mut self.mesh
    }

    /// The settings that the world is baked with.
    pub fn settings(&self) -> &Settings {
        &self.context.settings
    }

    /// Bounds the memory, in bytes, that holds the voxels and earlier results of lately edited tiles,
    /// so that the next obstacle there comes and goes sooner. The default is 32 MiB. Results do not
    /// depend on it.
    pub fn set_cache_limit(&mut self, bytes: usize) {
        Arc::make_mut(&mut self.cache).set_limit(bytes);
    }
}
