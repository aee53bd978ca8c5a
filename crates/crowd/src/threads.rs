//! Runs the passes of a step, on rayon's threads when the `parallel` feature is on.
//!
//! A pass writes only to each item's own place and reads only what earlier passes wrote, so that neither the number of
//! threads nor their timing can change a result.

use std::sync::{Mutex, MutexGuard, PoisonError};

use detour::Query;
#[cfg(feature = "parallel")]
use rayon::prelude::*;

/// Agents are handed out this many at a time. Fewer are not worth waking a thread for.
pub(crate) const CHUNK: usize = 128;

/// Calls `work` on each of `chunks` and the [`CHUNK`] items of each slice that go with it.
pub(crate) fn for_chunks<C: Send, A: Send, B: Send>(
    chunks: &mut [C],
    (first, second): (&mut [A], &mut [B]),
    work: impl Fn(&mut C, &mut [A], &mut [B]) + Sync,
) {
    let run = |((chunk, first), second)| work(chunk, first, second);
    #[cfg(feature = "parallel")]
    if chunks.len() > 1 && count() > 1 {
        let parts = chunks
            .par_iter_mut()
            .zip(first.par_chunks_mut(CHUNK))
            .zip(second.par_chunks_mut(CHUNK));
        return parts.with_max_len(4).for_each(run);
    }
    chunks.iter_mut().zip(first.chunks_mut(CHUNK)).zip(second.chunks_mut(CHUNK)).for_each(run);
}

/// Calls `work` on each item with its index, on several threads only if it `is_much`.
pub(crate) fn for_each<T: Send>(
    items: &mut [T],
    is_much: bool,
    work: impl Fn((usize, &mut T)) + Sync,
) {
    #[cfg(feature = "parallel")]
    if is_much && count() > 1 {
        return items.par_iter_mut().with_max_len(1).enumerate().for_each(&work);
    }
    let _ = is_much;
    items.iter_mut().enumerate().for_each(work);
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

    /// The calling thread's.
    pub(crate) fn own(&self) -> MutexGuard<'_, Query> {
        self.0[current() % self.0.len()].lock().unwrap_or_else(PoisonError::into_inner)
    }
}
