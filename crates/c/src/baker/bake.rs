//! Bakes, and the questions that are answered by one.

use std::sync::atomic::{AtomicBool, Ordering};

use recast::debug::View;
use recast::{Baker, Level, Shard};

use super::level::navmesh_level;
use super::settings::{bake_settings, navmesh_settings};
use crate::boundary::*;
use crate::drawing::{draw, navmesh_drawing};
use crate::mesh::navmesh_mesh;

/// # Safety
///
/// As [`bake_settings`], and the progress callback can be called.
unsafe fn with_baker<T>(
    level: navmesh_level,
    from: Option<&navmesh_settings>,
    work: impl FnOnce(&Baker<'_>, &Level, f32) -> Result<T>,
) -> Result<T> {
    // SAFETY: the caller's.
    let settings = unsafe { bake_settings(from) }?;
    let cancelled = &AtomicBool::new(false);
    let threads = from.map_or(0, |from| from.threads as usize);
    let mut baker = Baker::new(&settings)?.threads(threads).cancel_flag(cancelled);
    if let Some(&navmesh_settings { progress: Some(report), user, .. }) = from {
        let user = UserData::new(user);
        baker = baker.on_progress(move |progress| {
            // SAFETY: the caller's function, with the caller's pointer.
            if !unsafe { report(user.get(), progress.done, progress.total) } {
                cancelled.store(true, Ordering::Relaxed);
            }
        });
    }
    work(&baker, &*level.read()?, settings.agent_height)
}

/// Bakes a level, on the workers. It gives warnings, such as of a level that seems to lie on its side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_bake(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    let bake = |baker: &Baker<'_>, level: &Level, agent_height| {
        let baked = baker.bake(level);
        // What is wrong with a level matters most when it has left nothing to walk on.
        let of_level = level.warnings(agent_height).into_iter().map(|warning| warning.to_string());
        let of_bake = baked.iter().flat_map(|baked| baked.report.warnings().map(String::from));
        set_warnings(of_level.chain(of_bake));
        Ok(baked?.mesh.into())
    };
    // SAFETY: the header's rules for strings, arrays and callbacks.
    Handle::create(mesh, || unsafe { with_baker(level, settings, bake) })
}

/// Bakes share `number` of `count`, counted from 1, into a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_bake_shard(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    number: u32,
    count: u32,
    path: *const c_char,
) -> navmesh_result {
    // SAFETY: the header's rules for strings, arrays and callbacks.
    call(|| unsafe {
        let path = file_path(path)?;
        with_baker(level, settings, |baker, level, _| {
            Ok(baker.bake_shard(level, number, count)?.save(path)?)
        })
    })
}

/// Joins the files of all shares into the very mesh that one bake gives. It gives warnings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_merge_shards(
    paths: *const *const c_char,
    count: usize,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    Handle::create(mesh, || {
        // SAFETY: the header's rules for strings and arrays.
        let shards: Result<Vec<Shard>> = unsafe {
            array(paths, count, "paths")?
                .iter()
                .map(|&path| Ok(Shard::load(file_path(path)?)?))
                .collect()
        };
        let baked = Shard::merge(shards?)?;
        set_warnings(baked.report.warnings());
        Ok(baked.mesh.into())
    })
}

/// Makes a mesh of a DetourTileCache set, as RecastDemo saves it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_bake_tile_cache(
    bytes: *const c_void,
    size: usize,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    Handle::create(
        mesh,
        || Ok(recast::bake_tile_cache(unsafe { byte_array(bytes, size) }?)?.into()),
    )
}

/// Says what became of the ground at a point, and which setting to change. The sentence ends in a zero,
/// which counts in `size`; 1,024 bytes are ample.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_why(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    point: navmesh_vec3,
    sentence: *mut c_char,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rules for buffers, strings and arrays.
        let (out, settings) =
            unsafe { (Buffer::new(sentence.cast(), capacity, size)?, bake_settings(settings)?) };
        out.fill_text(&recast::why(&*level.read()?, &settings, point)?.to_string())
    })
}

/// Says in the same way whether two points are joined, and if not, what parts them. It may bake the
/// whole level several times.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_why_between(
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    from: navmesh_vec3,
    to: navmesh_vec3,
    sentence: *mut c_char,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rules for buffers, strings and arrays.
        let (out, settings) =
            unsafe { (Buffer::new(sentence.cast(), capacity, size)?, bake_settings(settings)?) };
        out.fill_text(&recast::why_between(&*level.read()?, &settings, from, to)?.to_string())
    })
}

/// One stage of a bake: "slopes", "chunks", "spans", "filters", "erosion", "distances", "regions",
/// "contours", "polygons" or "detail". It stops at about four million triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_draw_stage(
    drawing: navmesh_drawing,
    level: navmesh_level,
    settings: Option<&navmesh_settings>,
    stage: *const c_char,
) -> navmesh_result {
    draw(drawing, || {
        // SAFETY: the header's rules for strings and arrays.
        let (name, settings) = unsafe { (text(stage, "stage")?, bake_settings(settings)?) };
        let view = View::from_name(name)
            .ok_or_else(|| Error::invalid(format!("no stage is called {name:?}")))?;
        Ok(recast::debug::stage(&*level.read()?, &settings, view)?.drawing)
    })
}
