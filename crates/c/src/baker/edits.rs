//! Edits of a world. Each shows at the next update.

use recast::{GeometryId, VolumeId};

use super::level::{affine, navmesh_level, navmesh_transform};
use super::volume::navmesh_volume;
use super::world::navmesh_world;
use crate::boundary::*;

/// Names an obstacle or an area volume of a world. It stays good in a save.
pub type navmesh_volume_id = u64;

/// Names geometry that was added to a world. It stays good in a save.
pub type navmesh_geometry_id = u64;

/// Adds an obstacle or an area. Like every edit, it shows at the next update.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_add_volume(
    world: navmesh_world,
    volume: Option<&navmesh_volume>,
    id: Option<&mut MaybeUninit<navmesh_volume_id>>,
) -> navmesh_result {
    world.change(|world| {
        // SAFETY: the header's rule for arrays.
        let volume = unsafe { required(volume, "volume")?.to_volume() }?;
        put(id, world.add_volume(volume)?.to_bits())
    })
}

/// Gives a volume the place and shape of `volume`. It keeps its effect and its margin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_move_volume(
    world: navmesh_world,
    id: navmesh_volume_id,
    volume: Option<&navmesh_volume>,
) -> navmesh_result {
    world.change(|world| {
        // SAFETY: the header's rule for arrays.
        let volume = unsafe { required(volume, "volume")?.to_volume() }?;
        Ok(world.move_volume(VolumeId::from_bits(id), volume.shape)?)
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_remove_volume(
    world: navmesh_world,
    id: navmesh_volume_id,
) -> navmesh_result {
    let id = VolumeId::from_bits(id);
    world.change(|world| {
        Ok(world.remove_volume(id).map(drop).ok_or(recast::Error::StaleVolume(id))?)
    })
}

/// The volumes that were added, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_volumes(
    world: navmesh_world,
    ids: *mut navmesh_volume_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(ids, capacity, count) }?;
        world.look(|world| out.fill(world.volumes().map(|(id, _)| id.to_bits())))
    })
}

/// Adds a copy of a level, such as a bridge. Unlike an obstacle, it can be walked on.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_add_geometry(
    world: navmesh_world,
    geometry: navmesh_level,
    transform: Option<&navmesh_transform>,
    id: Option<&mut MaybeUninit<navmesh_geometry_id>>,
) -> navmesh_result {
    world.change(|world| {
        put(id, world.add_geometry(geometry.read()?.clone(), affine(transform))?.to_bits())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_move_geometry(
    world: navmesh_world,
    id: navmesh_geometry_id,
    transform: Option<&navmesh_transform>,
) -> navmesh_result {
    world.change(|world| Ok(world.move_geometry(GeometryId::from_bits(id), affine(transform))?))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_world_remove_geometry(
    world: navmesh_world,
    id: navmesh_geometry_id,
) -> navmesh_result {
    let id = GeometryId::from_bits(id);
    world.change(|world| {
        Ok(world.remove_geometry(id).map(drop).ok_or(recast::Error::StaleGeometry(id))?)
    })
}

/// The key of every tile that has geometry, loaded or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_tile_keys(
    world: navmesh_world,
    keys: *mut navmesh_tile_key,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(keys, capacity, count) }?;
        world.look(|world| out.fill(world.tile_keys()))
    })
}

/// Brings unloaded tiles into the mesh, with all that has happened there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_load_tiles(
    world: navmesh_world,
    keys: *const navmesh_tile_key,
    count: usize,
) -> navmesh_result {
    world.change(|world| {
        // SAFETY: the header's rule for arrays.
        unsafe { array(keys, count, "keys") }?.iter().for_each(|&key| world.load_tile(key.into()));
        Ok(())
    })
}

/// Takes tiles out of the mesh. Edits there cost no baking until they are loaded again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_unload_tiles(
    world: navmesh_world,
    keys: *const navmesh_tile_key,
    count: usize,
) -> navmesh_result {
    world.change(|world| {
        // SAFETY: the header's rule for arrays.
        unsafe { array(keys, count, "keys") }?
            .iter()
            .for_each(|&key| world.unload_tile(key.into()));
        Ok(())
    })
}
