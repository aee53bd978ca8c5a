//! Runs the passes of a step, on rayon's threads when the `parallel` feature is on.
//!
//! A pass writes only to each item's own place and reads only what earlier passes wrote, so that neither the number of
//! threads nor their timing can change a result.

use std::sync::{Mutex, PoisonError};

use detour::Query;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Agents are handed out this many at a time. Fewer are not worth waking a thread for.
pub(crate) const CHUNK: usize = 128;

/// Calls `work` on matching chunks of two slices, with the index at which they start.
pub(crate) fn for_chunks<A: Send, B: Send>(
    (first, second): (&mut [A], &mut [B]),
    size: usize,
    work: impl Fn(usize, &mut [A], &mut [B]) + Sync,
) {
    let run = |(chunk, (first, second))| work(chunk * size, first, second);
    #[cfg(feature = "parallel")]
    if first.len() > size && count() > 1 {
        return first
            .par_chunks_mut(size)
            .zip(second.par_chunks_mut(size))
            .with_max_len(2)
            .enumerate()
            .for_each(run);
    }
    first.chunks_mut(size).zip(second.chunks_mut(size)).enumerate().for_each(run);
}

/// Runs a whole step inside the pool, so that its threads stay awake from one pass to the next.
pub(crate) fn enter(agents: usize, step: impl FnOnce() + Send) {
    #[cfg(feature = "parallel")]
    if agents > CHUNK && count() > 1 {
        return rayon::scope(|_| step());
    }
    let _ = agents;
    step();
}

fn count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

fn current() -> usize {
    #[cfg(feature = "parallel")]
    return rayon::current_thread_index().unwrap_or(0);
    #[cfg(not(feature = "parallel"))]
    0
}

/// Working memory for mesh queries, one for each thread.
#[derive(Debug, Default)]
pub(crate) struct Queries(Vec<Mutex<Query>>);

impl Queries {
    pub(crate) fn prepare(&mut self) {
        self.0.resize_with(count().max(self.0.len()), Mutex::default);
    }

    pub(crate) fn with<T>(&self, work: impl FnOnce(&mut Query) -> T) -> T {
        work(&mut self.0[current() % self.0.len()].lock().unwrap_or_else(PoisonError::into_inner))
    }
}
