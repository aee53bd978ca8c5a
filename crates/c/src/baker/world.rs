//! Worlds: their handle, their updates and their saves.

use recast::{Level, Settings, World, WorldUpdate};

use super::level::navmesh_level;
use super::settings::{bake_settings, navmesh_settings};
use crate::boundary::*;
use crate::mesh::{MeshOwner, navmesh_mesh};

/// A level with its mesh, which obstacles, areas and further geometry change at run time. An update
/// bakes only the tiles that the edits touch. For the thread rules, a world and its mesh are one object.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_world {
    pub id: u64,
}

/// A world's id leads to the table of meshes, where it may find a plain one.
fn not_a_world() -> Error {
    Error::new(NAVMESH_STALE_HANDLE, "the handle is a mesh's, and not a world's")
}

impl Handle for navmesh_world {
    type Object = MeshOwner;
    type Lock = <navmesh_mesh as Handle>::Lock;

    fn table() -> &'static Table<Self::Lock> {
        navmesh_mesh::table()
    }

    fn id(self) -> u64 {
        self.id
    }

    fn from_id(id: u64) -> Self {
        Self { id }
    }
}

impl navmesh_world {
    pub(super) fn look<T>(self, work: impl FnOnce(&World) -> Result<T>) -> Result<T> {
        let MeshOwner::World(world) = &*self.read()? else { return Err(not_a_world()) };
        work(world)
    }

    /// The body of a function that changes a world.
    pub(super) fn change(self, work: impl FnOnce(&mut World) -> Result) -> navmesh_result {
        call(|| {
            let MeshOwner::World(world) = &mut *self.write()? else { return Err(not_a_world()) };
            work(world)
        })
    }
}

impl From<World> for MeshOwner {
    fn from(world: World) -> Self {
        Self::World(world.into())
    }
}

/// What an update did. `navmesh_mesh_tiles_changed_since` names the tiles.
#[repr(C)]
pub struct navmesh_world_changes {
    /// How many tiles were added, replaced or removed.
    pub tile_count: usize,
    /// How many must still be baked before the mesh shows every edit.
    pub pending_tiles: usize,
    /// Whether a reload had to start another mesh. Its handle stays, but all ids are stale, and crowds
    /// need `navmesh_crowd_mesh_replaced`.
    pub is_new_mesh: bool,
}

/// The body of a function that updates a world.
pub(super) fn update(
    world: navmesh_world,
    changes: Option<&mut MaybeUninit<navmesh_world_changes>>,
    work: impl FnOnce(&mut World) -> Result<WorldUpdate>,
) -> navmesh_result {
    world.change(|world| {
        let done = work(world)?;
        let (tile_count, is_new_mesh) = (done.tiles().len(), done.is_new_mesh());
        put(
            changes,
            navmesh_world_changes { tile_count, pending_tiles: world.pending_tiles(), is_new_mesh },
        )
    })
}

/// # Safety
///
/// As [`bake_settings`].
unsafe fn start(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    make: fn(Level, &Settings) -> recast::Result<World>,
) -> Result<MeshOwner> {
    // SAFETY: the caller's.
    let (level, settings) = (level.read()?.clone(), unsafe { bake_settings(settings) }?);
    set_warnings(level.warnings(settings.agent_height));
    Ok(make(level, &settings)?.into())
}

/// Bakes a copy of a level, on the workers. A level without ground is no error here, but it gives
/// warnings if the level looks wrong.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_create(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    world: Option<&mut MaybeUninit<navmesh_world>>,
) -> navmesh_result {
    // SAFETY: the header's rules for strings and arrays.
    Handle::create(world, || unsafe { start(level, settings, World::new) })
}

/// The same, with no tile baked until `navmesh_world_load_tiles` asks for it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_create_unloaded(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    world: Option<&mut MaybeUninit<navmesh_world>>,
) -> navmesh_result {
    // SAFETY: the header's rules for strings and arrays.
    Handle::create(world, || unsafe { start(level, settings, World::unloaded) })
}

/// Makes a copy that shares its memory and goes on exactly as the original would, to roll back to.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_clone(
    world: navmesh_world,
    clone: Option<&mut MaybeUninit<navmesh_world>>,
) -> navmesh_result {
    Handle::create(clone, || world.look(|world| Ok(world.clone().into())))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_destroy(world: navmesh_world) -> navmesh_result {
    world.destroy()
}

/// The world's own mesh, as the last update left it. The handle is good for as long as the world's is.
/// Use it for queries, crowds, links, overrides and tables; its tiles are the world's to replace.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_mesh(world: navmesh_world) -> navmesh_mesh {
    navmesh_mesh { id: world.id }
}

/// Makes a copy of the mesh as a bake gives it, in which pruned ground is gone and not just hidden.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_pruned_mesh(
    world: navmesh_world,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    Handle::create(mesh, || world.look(|world| Ok(world.pruned_mesh()?.into())))
}

/// Writes its triangles, settings, mesh and edits to a file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_save(
    world: navmesh_world,
    path: *const c_char,
) -> navmesh_result {
    // SAFETY: the header's rule for strings.
    call(|| world.look(|world| Ok(world.save(unsafe { file_path(path) }?)?)))
}

/// Reads a saved world, which has the same ids and goes on bit for bit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_load(
    path: *const c_char,
    world: Option<&mut MaybeUninit<navmesh_world>>,
) -> navmesh_result {
    // SAFETY: the header's rule for strings.
    Handle::create(world, || Ok(World::load(unsafe { file_path(path) }?)?.into()))
}

/// As `navmesh_world_save`, to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_to_bytes(
    world: navmesh_world,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(bytes.cast::<u8>(), capacity, size) }?;
        world.look(|world| out.fill(world.to_bytes()))
    })
}

/// As `navmesh_world_load`, from memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_from_bytes(
    bytes: *const c_void,
    size: usize,
    world: Option<&mut MaybeUninit<navmesh_world>>,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    Handle::create(world, || Ok(World::from_bytes(unsafe { byte_array(bytes, size) }?)?.into()))
}

/// Brings all edits into the mesh, on the workers if they touch more than a few tiles.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_update(
    world: navmesh_world,
    changes: Option<&mut MaybeUninit<navmesh_world_changes>>,
) -> navmesh_result {
    update(world, changes, |world| Ok(world.update()?))
}

/// Bakes at most this many tiles, on the calling thread. The mesh never shows half an edit.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_update_some(
    world: navmesh_world,
    tiles: usize,
    changes: Option<&mut MaybeUninit<navmesh_world_changes>>,
) -> navmesh_result {
    update(world, changes, |world| Ok(world.update_some(tiles)?))
}

/// Replaces the level and the settings, and updates the mesh. All that was added stays.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_reload(
    world: navmesh_world,
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    changes: Option<&mut MaybeUninit<navmesh_world_changes>>,
) -> navmesh_result {
    update(world, changes, |world| {
        // SAFETY: the header's rules for strings and arrays.
        Ok(world.reload(level.read()?.clone(), &unsafe { bake_settings(settings) }?)?)
    })
}

/// Updates the world, and finds all its generated links afresh.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_regenerate_links(
    world: navmesh_world,
    changes: Option<&mut MaybeUninit<navmesh_world_changes>>,
) -> navmesh_result {
    update(world, changes, |world| Ok(world.regenerate_links()?))
}

/// How many tiles must still be baked before the mesh shows every edit.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_pending_tiles(
    world: navmesh_world,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| world.look(|world| put(count, world.pending_tiles())))
}

/// The tiles that are behind the edits because their last bake failed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_failed_tiles(
    world: navmesh_world,
    keys: *mut navmesh_tile_key,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(keys, capacity, count) }?;
        world.look(|world| out.fill(world.failed_tiles()))
    })
}

/// Bounds the memory that keeps the voxels of lately edited tiles. The default is 32 MiB.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_set_cache_limit(
    world: navmesh_world,
    bytes: usize,
) -> navmesh_result {
    world.change(|world| {
        world.set_cache_limit(bytes);
        Ok(())
    })
}
