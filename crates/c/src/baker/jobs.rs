//! A world's bakes as jobs for the engine's own threads.

use std::sync::RwLock;

use recast::{FinishedJob, TileJob};

use super::world::{navmesh_world, navmesh_world_changes, update};
use crate::boundary::*;

/// The bake of one tile. It holds all that it needs, so its world may be edited, searched or destroyed
/// while it runs.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_job {
    pub id: u64,
}
handle!(navmesh_job, "job", RwLock<Job>);

/// It holds one of the two, unless its run panicked.
pub(crate) struct Job {
    waiting: Option<TileJob>,
    finished: Option<FinishedJob>,
}

/// Hands out jobs for the tiles that wait for a bake, as many as fit. `count` is the number written,
/// and the rest wait for the next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_take_jobs(
    world: navmesh_world,
    jobs: *mut navmesh_job,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for buffers.
    let out = unsafe { Buffer::new(jobs, capacity, count) };
    world.change(|world| {
        let out = out?;
        let taken = world.take_jobs().into_iter().take(capacity);
        out.fill(taken.map(|job| navmesh_job::new(Job { waiting: Some(job), finished: None })))
    })
}

/// Bakes the tile on the calling thread, which may be any. Running it again does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_job_run(job: navmesh_job) -> navmesh_result {
    call(|| {
        let mut job = job.write()?;
        if let Some(waiting) = job.waiting.take() {
            job.finished = Some(waiting.run());
        }
        Ok(())
    })
}

/// Takes in jobs that have run, in any order and any number at a time, and destroys them. An edit shows
/// once all its tiles, and those of earlier edits, are in. If any job is stale, running or not yet
/// run, none is taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_world_apply(
    world: navmesh_world,
    jobs: *const navmesh_job,
    count: usize,
    changes: Option<&mut MaybeUninit<navmesh_world_changes>>,
) -> navmesh_result {
    update(world, changes, |world| {
        // SAFETY: the header's rule for arrays.
        let jobs = unsafe { array(jobs, count, "jobs") }?;
        for (index, job) in jobs.iter().enumerate() {
            if job.read().map_err(|error| error.at(index))?.finished.is_none() {
                return Err(Error::invalid("the job has not been run").at(index));
            }
        }
        Ok(world.apply(jobs.iter().filter_map(|job| job.take().ok()?.finished))?)
    })
}

/// Drops a job in place of applying it. Its tile is handed out again.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_job_destroy(job: navmesh_job) -> navmesh_result {
    job.destroy()
}
