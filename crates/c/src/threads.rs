//! The library's workers, and each calling thread's working memory.

use std::cell::Cell;
use std::io;

use detour::{Path, Query, Vec3, Waypoint};
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use crate::boundary::*;

/// The life of one worker. It never returns.
pub type navmesh_worker_fn = unsafe extern "C" fn(worker: *mut c_void);

/// Starts a thread that calls `run(worker)` once, or returns false to leave that to the library.
pub type navmesh_spawn_fn = Option<
    unsafe extern "C" fn(user: *mut c_void, run: navmesh_worker_fn, worker: *mut c_void) -> bool,
>;

/// Starts `count` workers, or one for each core if that is 0. With 1, crowds step on the calling
/// thread alone. `spawn` lets an engine make the threads, with its own names and affinities; it may
/// be null. Give each a stack of 2 MiB.
///
/// Call it once, before any bake, world or step. Otherwise the first of those that has enough work
/// starts a worker for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_start_workers(
    count: u32,
    spawn: navmesh_spawn_fn,
    user: *mut c_void,
) -> navmesh_result {
    unsafe extern "C" fn run(worker: *mut c_void) {
        // SAFETY: this is the box that `spawn` was given, and it runs once.
        unsafe { Box::from_raw(worker.cast::<ThreadBuilder>()) }.run();
    }

    call(|| {
        if count > 1024 {
            return Err(Error::invalid("`count` must be at most 1024"));
        }
        let builder = ThreadPoolBuilder::new().num_threads(count as usize);
        let started = match spawn {
            None => builder.build_global(),
            Some(spawn) => builder
                .spawn_handler(|worker| {
                    let worker = Box::into_raw(Box::new(worker));
                    // SAFETY: the caller's function, with the caller's pointer.
                    if unsafe { spawn(user, run, worker.cast()) } {
                        return Ok(());
                    }
                    // A pool that fails to start cannot be started again, so this worker is ours.
                    // SAFETY: no thread has taken the box.
                    let worker = unsafe { Box::from_raw(worker) };
                    std::thread::Builder::new().spawn(|| worker.run())?;
                    io::Result::Ok(())
                })
                .build_global(),
        };
        started.map_err(|error| Error::invalid(format!("the workers cannot be started: {error}")))
    })
}

/// What searches work in. It remembers no answers, so callers need not know of it.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) query: Query,
    pub(crate) path: Path,
    pub(crate) points: Vec<Vec3>,
    pub(crate) waypoints: Vec<Waypoint>,
}

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// Lends the thread's working memory. A callback that searches meanwhile gets some of its own.
#[inline]
pub(crate) fn with_scratch<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    let mut scratch = SCRATCH.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let result = work(&mut scratch);
    let _ = SCRATCH.try_with(|place| place.set(Some(scratch)));
    result
}

/// Frees the memory that searches keep on the calling thread, as the thread's end does.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_release_thread_memory() {
    let _ = SCRATCH.try_with(Cell::take);
}
