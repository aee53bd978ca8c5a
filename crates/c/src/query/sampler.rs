//! Random places.

use std::sync::RwLock;

use detour::PointSampler;

use super::filter::{navmesh_filter, query};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;

/// Draws random places from some ground, evenly by area. Cover the ground again after edits.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_sampler {
    pub id: u64,
}
handle!(navmesh_sampler, "sampler", RwLock<PointSampler>);

/// Gives numbers that are even from 0 to 1.
pub type navmesh_random_fn = Option<unsafe extern "C" fn(user: *mut c_void) -> f32>;

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_sampler_create(
    sampler: Option<&mut MaybeUninit<navmesh_sampler>>,
) -> navmesh_result {
    Handle::create(sampler, || Ok(PointSampler::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_sampler_destroy(sampler: navmesh_sampler) -> navmesh_result {
    sampler.destroy()
}

/// Changes it to cover all the ground that a filter allows.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_sampler_cover_mesh(
    sampler: navmesh_sampler,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| sampler.write().map(|mut own| own.cover_mesh(mesh, filter)))
}

/// Changes it to cover what can be reached inside a circle without leaving it.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_sampler_cover_circle(
    sampler: navmesh_sampler,
    mesh: navmesh_mesh,
    centre: navmesh_position,
    radius: f32,
    filter: navmesh_filter,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        Ok(sampler.write()?.cover_circle(mesh, centre.into(), radius, filter)?)
    })
}

/// Draws `count` places; the same numbers give the same ones. It gives `NAVMESH_NO_GROUND` if nothing
/// is covered, or a draw falls on ground that an edit has taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_sampler_sample(
    sampler: navmesh_sampler,
    mesh: navmesh_mesh,
    random: navmesh_random_fn,
    user: *mut c_void,
    positions: *mut navmesh_position,
    count: usize,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let mut out = unsafe { Buffer::new(positions, count, None) }?;
        let random = random.ok_or(Error::invalid("`random` is null"))?;
        let (sampler, mesh) = (sampler.read()?, mesh.read()?);
        for _ in 0..count {
            // SAFETY: the caller's function, with the caller's pointer.
            let drawn = sampler.sample(&mesh, || unsafe { random(user) });
            out.push(
                drawn
                    .ok_or(Error::new(NAVMESH_NO_GROUND, "cover some ground of this mesh first"))?,
            );
        }
        out.finish()
    })
}
