//! Tiles, and the record of which have changed.

use detour::{DetourTile, ReferenceSize, Revision, Tile, TileKey};

use super::{navmesh_format, navmesh_mesh, with_warnings};
use crate::boundary::*;

/// Names one state of a mesh. Two are the same if both numbers are.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_revision {
    /// Rises with every edit.
    pub count: u64,
    pub history: u64,
}

fn no_tile(key: TileKey) -> Error {
    Error::new(NAVMESH_NOT_FOUND, format!("the mesh has no tile {key}"))
}

/// The key of every loaded tile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_tiles(
    mesh: navmesh_mesh,
    keys: *mut navmesh_tile_key,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        unsafe { Buffer::new(keys, capacity, count) }?.fill(mesh.read()?.tiles().map(Tile::key))
    })
}

/// The key of layer 0 in the column over a point, loaded or not.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_column_at(
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    key: Option<&mut MaybeUninit<navmesh_tile_key>>,
) -> navmesh_result {
    call(|| {
        let [x, z] = mesh.read()?.settings().column_at(point);
        put(key, TileKey::new(x, z, 0))
    })
}

/// Adds or replaces a tile, from what `navmesh_mesh_tile_to_bytes` wrote as `NAVMESH_FORMAT_NAV`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_insert_tile(
    mesh: navmesh_mesh,
    bytes: *const c_void,
    size: usize,
    key: Option<&mut MaybeUninit<navmesh_tile_key>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let tile = Tile::from_bytes(unsafe { byte_array(bytes, size) }?)?;
        let inserted = tile.key();
        mesh.write()?.insert_tile(tile)?;
        put(key, inserted)
    })
}

/// Adds or replaces a tile and its off-mesh connections, from what dtCreateNavMeshData made or from
/// an .mmtile. The bytes stay yours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_insert_detour_tile(
    mesh: navmesh_mesh,
    bytes: *const c_void,
    size: usize,
    key: Option<&mut MaybeUninit<navmesh_tile_key>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let tile = DetourTile::from_bytes(unsafe { byte_array(bytes, size) }?)?;
        let inserted = tile.tile.key();
        mesh.write()?.insert_detour_tile(tile)?;
        put(key, inserted)
    })
}

/// Removes a tile. Its links and overrides stay, and apply again when it returns.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_remove_tile(
    mesh: navmesh_mesh,
    key: navmesh_tile_key,
) -> navmesh_result {
    call(|| mesh.write()?.remove_tile(key.into()).map(drop).ok_or_else(|| no_tile(key.into())))
}

/// Writes one tile as `NAVMESH_FORMAT_NAV`, or in one of Detour's formats, which give warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_tile_to_bytes(
    mesh: navmesh_mesh,
    key: navmesh_tile_key,
    format: u32,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    use navmesh_format::*;
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(bytes.cast::<u8>(), capacity, size) }?;
        let (mesh, key) = (mesh.read()?, key.into());
        let tile = mesh.tile(key).ok_or_else(|| no_tile(key))?;
        let for_detour = |size| mesh.to_detour_tile(key, size).map(with_warnings);
        out.fill(match navmesh_format::of(format)? {
            NAVMESH_FORMAT_NAV => tile.to_bytes(),
            NAVMESH_FORMAT_DETOUR_32 => for_detour(ReferenceSize::Bits32)?,
            NAVMESH_FORMAT_DETOUR_64 => for_detour(ReferenceSize::Bits64)?,
            _ => return Err(Error::invalid("`format` is one for whole meshes only")),
        })
    })
}

/// Says that the mesh is the loaded part of a larger one, so that paths can be
/// `NAVMESH_PATH_UNLOADED`. A streamer does this by itself.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_set_streamed(mesh: navmesh_mesh, streamed: bool) -> navmesh_result {
    call(|| mesh.write().map(|mut mesh| mesh.set_streamed(streamed)))
}

/// Changes with every edit of tiles, links, flags or areas.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_revision(
    mesh: navmesh_mesh,
    revision: Option<&mut MaybeUninit<navmesh_revision>>,
) -> navmesh_result {
    call(|| {
        let [count, history] = mesh.read()?.revision().to_bits();
        put(revision, navmesh_revision { count, history })
    })
}

/// The tiles that edits, updates and streaming have touched since a revision; some come twice.
/// `NAVMESH_NOT_FOUND` means that any may have changed: the revision is another mesh's, was rolled
/// back, or is thousands of edits old.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_tiles_changed_since(
    mesh: navmesh_mesh,
    revision: navmesh_revision,
    keys: *mut navmesh_tile_key,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(keys, capacity, count) }?;
        let mesh = mesh.read()?;
        let changed =
            mesh.tiles_changed_since(Revision::from_bits([revision.count, revision.history]));
        out.fill(
            changed.ok_or(Error::new(NAVMESH_NOT_FOUND, "the mesh does not know the revision"))?,
        )
    })
}
