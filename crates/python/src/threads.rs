//! Runs work without the interpreter's lock: on this thread, or on others while this one looks
//! out for Ctrl-C.
//!
//! Nothing here uses rayon's global pool, whose threads a forked child would wait for in vain. Our
//! own pool is stopped before each fork, and started again by the next call that needs it.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use detour::{Path, Query};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, Result};

/// How often a waiting thread looks for signals.
const POLL: Duration = Duration::from_millis(30);

/// Locked only under the interpreter's lock, so never at the moment of a fork.
static SHARED: Mutex<Option<Arc<Pool>>> = Mutex::new(None);
/// The size of a pool, or 0 for one thread on each core.
static THREADS: AtomicUsize = AtomicUsize::new(0);

/// A panic has been reported as an error by then, and must not bar later calls.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pyfunction]
pub(crate) fn set_threads(count: usize) {
    THREADS.store(count, Relaxed);
    stop_threads();
}

/// Ends the shared pool's threads, at once unless another call is using them.
#[pyfunction]
pub(crate) fn stop_threads() {
    *lock(&SHARED) = None;
}

/// For a forked child, in which the pool's threads do not exist and cannot be joined.
#[pyfunction]
pub(crate) fn forget_threads() {
    std::mem::forget(lock(&SHARED).take());
}

/// Runs `work` on this thread, and turns a panic into an error.
pub(crate) fn released<T: Send>(py: Python, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied());
        Err(Error::Coded("panic", text.unwrap_or("a panic").into()))
    })
}

/// Threads that have ended by the time that it is dropped.
pub(crate) struct Pool {
    rayon: ThreadPool,
    _threads: Joined,
}

struct Joined(Vec<JoinHandle<()>>);

impl Drop for Joined {
    fn drop(&mut self) {
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Pool {
    /// A pool for one bake, so that queries from other threads do not queue behind it.
    pub(crate) fn new() -> Result<Self> {
        let mut threads = Joined(Vec::new());
        let builder = ThreadPoolBuilder::new().num_threads(THREADS.load(Relaxed));
        let builder = builder.spawn_handler(|worker| {
            threads.0.push(thread::Builder::new().name("navmesh".into()).spawn(|| worker.run())?);
            Ok(())
        });
        let rayon = builder.build().map_err(std::io::Error::other)?;
        Ok(Self { rayon, _threads: threads })
    }

    pub(crate) fn shared(_: Python) -> Result<Arc<Self>> {
        let mut shared = lock(&SHARED);
        let pool = shared.take().map_or_else(|| Self::new().map(Arc::new), Ok)?;
        Ok(shared.insert(pool).clone())
    }

    /// Runs library code that uses rayon.
    pub(crate) fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.rayon.install(work)
    }

    /// Runs `work`, and calls `tick` now and then. If that or a signal's handler raises, the flag
    /// that `work` was given is set.
    pub(crate) fn interruptible<T: Send>(
        &self,
        py: Python,
        work: impl Fn(&AtomicBool) -> Result<T> + Sync,
        tick: &(dyn Fn(Python) -> PyResult<()> + Sync),
    ) -> Result<T> {
        let result = Mutex::new(Err(recast::Error::Cancelled.into()));
        self.supervise(py, 1, &|cancel| *lock(&result) = work(cancel), tick)?;
        result.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    fn supervise(
        &self,
        py: Python,
        copies: usize,
        work: &(dyn Fn(&AtomicBool) + Sync),
        tick: &(dyn Fn(Python) -> PyResult<()> + Sync),
    ) -> Result {
        let cancel = &AtomicBool::new(false);
        released(py, || {
            self.rayon.in_place_scope(|scope| {
                let (running, ended) = mpsc::channel::<()>();
                for running in std::iter::repeat_n(running, copies) {
                    scope.spawn(move |_| {
                        work(cancel);
                        drop(running);
                    });
                }
                while ended.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                    let polled =
                        Python::try_attach(|py| py.check_signals().and_then(|()| tick(py)));
                    polled.transpose().inspect_err(|_| cancel.store(true, Relaxed))?;
                }
                Ok(())
            })
        })
    }
}

/// A thread's working memory.
#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) query: Query,
    pub(crate) path: Path,
}

pub(crate) fn with_scratch<T>(work: impl FnOnce(&mut Scratch) -> T) -> T {
    thread_local!(static SCRATCH: RefCell<Scratch> = RefCell::default());
    SCRATCH.with_borrow_mut(work)
}

/// The answers for the numbers up to `count`, in order. Threads take `grain` of them at a time,
/// and if there are no more than that, this thread does the work.
pub(crate) fn each<T: Send>(
    py: Python,
    count: usize,
    grain: usize,
    answer: impl Fn(&mut Scratch, usize) -> Result<T> + Sync,
) -> Result<std::iter::Flatten<std::vec::IntoIter<Vec<T>>>> {
    let chunks = Mutex::new(Vec::new());
    in_chunks(py, count.div_ceil(grain), &|scratch, chunk| {
        let numbers = chunk * grain..count.min((chunk + 1) * grain);
        let mut answers = Vec::with_capacity(numbers.len());
        for number in numbers {
            answers.push(answer(scratch, number)?);
        }
        lock(&chunks).push((chunk, answers));
        Ok(())
    })?;
    let mut chunks = chunks.into_inner().unwrap_or_else(PoisonError::into_inner);
    chunks.sort_unstable_by_key(|&(chunk, _)| chunk);
    Ok(chunks.into_iter().map(|(_, answers)| answers).collect::<Vec<_>>().into_iter().flatten())
}

fn in_chunks(
    py: Python,
    count: usize,
    work: &(dyn Fn(&mut Scratch, usize) -> Result + Sync),
) -> Result {
    if count <= 1 {
        return released(py, || {
            with_scratch(|own| (0..count).try_for_each(|chunk| work(own, chunk)))
        });
    }
    let (next, failure) = (AtomicUsize::new(0), Mutex::new(None));
    let worker = |cancel: &AtomicBool| {
        while let Some(chunk) = Some(next.fetch_add(1, Relaxed)).filter(|&chunk| chunk < count)
            && !cancel.load(Relaxed)
        {
            if let Err(error) = with_scratch(|scratch| work(scratch, chunk)) {
                cancel.store(true, Relaxed);
                *lock(&failure) = Some(error);
            }
        }
    };
    let pool = Pool::shared(py)?;
    pool.supervise(py, count.min(pool.rayon.current_num_threads()), &worker, &|_| Ok(()))?;
    lock(&failure).take().map_or(Ok(()), Err)
}
