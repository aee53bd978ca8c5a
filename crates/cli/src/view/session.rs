//! The state that all requests share, and the two threads that keep it up to date.
//!
//! A change, from the page or from a saved file, cancels the bake that is running and sets a flag
//! for the baking thread. Whatever fails, the last good level and mesh stay.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use recast::Baker;

use super::bake_config::BakeConfig;
use super::displayed_mesh::DisplayedMesh;
use super::loaded_files::{Content, Inputs, LoadedFiles};
use crate::files::FileWatcher;
use crate::preflight;

pub(super) struct Session {
    pub inputs: Inputs,
    state: Mutex<State>,
    changed: Condvar,
    /// The files as they were when they were last read.
    watcher: Mutex<FileWatcher>,
}

/// A clone is a cheap snapshot.
#[derive(Clone)]
pub(super) struct State {
    pub loaded: Arc<LoadedFiles>,
    /// The last valid config that was asked for, whether or not it baked.
    pub config: Option<Arc<BakeConfig>>,
    pub displayed: Option<Arc<DisplayedMesh>>,
    pub versions: Versions,
    pub read_error: Option<String>,
    pub bake_error: Option<String>,
    pub warnings: Arc<[String]>,
    /// The tiles done and the tiles in all, while there is work.
    pub progress: Option<[usize; 2]>,
    /// Set once work that began from this state is out of date.
    pub cancel: Arc<AtomicBool>,
    must_bake: bool,
    must_read: bool,
}

/// Counters by which the page knows what to fetch again.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(super) struct Versions {
    pub any: u64,
    pub level: u64,
    #[serde(rename = "recipe")]
    pub config: u64,
    pub mesh: u64,
}

/// No state is ever left half changed, so a panic elsewhere spoils nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn restart_bake(&mut self) {
        std::mem::take(&mut self.cancel).store(true, Relaxed);
        (self.must_bake, self.progress) = (true, Some([0, 0]));
    }

    fn set_config(&mut self, config: Option<BakeConfig>) {
        self.config = config.map(Arc::new);
        self.versions.config += 1;
    }

    fn show(&mut self, displayed: DisplayedMesh) {
        self.displayed = Some(Arc::new(displayed));
        self.versions.mesh += 1;
    }
}

impl Session {
    pub(super) fn open(inputs: Inputs) -> Result<Self> {
        let mut watcher = FileWatcher::default();
        let loaded = inputs.read(None, |files| watcher.follow(files))?;
        let state = State {
            config: loaded.config().cloned().map(Arc::new),
            loaded: Arc::new(loaded),
            displayed: None,
            versions: Versions::default(),
            read_error: None,
            bake_error: None,
            warnings: Arc::default(),
            progress: Some([0, 0]),
            cancel: Arc::default(),
            must_bake: true,
            must_read: false,
        };
        Ok(Self { inputs, state: state.into(), changed: Condvar::new(), watcher: watcher.into() })
    }

    pub(super) fn state(&self) -> State {
        lock(&self.state).clone()
    }

    /// The state as soon as it is newer than `seen`, or after a while, which is short during a bake.
    pub(super) fn state_after(&self, seen: Option<u64>) -> State {
        let state = lock(&self.state);
        let timeout = Duration::from_millis(if state.progress.is_some() { 200 } else { 10_000 });
        let is_old = |state: &mut State| Some(state.versions.any) == seen;
        let waited = self.changed.wait_timeout_while(state, timeout, is_old);
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        state.versions.any += 1;
        self.changed.notify_all();
        change(&mut state)
    }

    /// Starts a bake, and gives the config's version.
    pub(super) fn set_config(&self, config: BakeConfig) -> Result<u64> {
        self.change(|state| {
            ensure!(state.config.is_some(), "the mesh is baked already, so it has no settings");
            state.set_config(Some(config));
            state.restart_bake();
            Ok(state.versions.config)
        })
    }

    pub(super) fn watch_loop(&self) {
        let mut before = FileWatcher::default();
        loop {
            thread::sleep(FileWatcher::POLL_INTERVAL);
            if lock(&self.watcher).poll(&mut before) {
                self.change(|state| {
                    state.must_read = true;
                    state.restart_bake();
                });
            }
        }
    }

    pub(super) fn bake_loop(&self) {
        loop {
            let waited = self.changed.wait_while(lock(&self.state), |state| !state.must_bake);
            let mut state = waited.unwrap_or_else(PoisonError::into_inner);
            let job = state.clone();
            (state.must_bake, state.must_read) = (false, false);
            drop(state);

            let read_as = job.loaded.project().map(|project| project.conversion());
            if job.must_read || read_as != job.config.as_ref().map(|config| config.conversion) {
                self.read(&job);
            }
            self.bake(&State { cancel: job.cancel, ..self.state() });
        }
    }

    fn read(&self, job: &State) {
        let configs = job.loaded.config().zip(job.config.as_deref());
        let result = self.inputs.read(configs, |files| lock(&self.watcher).follow(files));
        self.change(|state| match result {
            Ok(loaded) => {
                // Edits in the page outlive a saved level, but not a changed settings file.
                if loaded.config() != state.loaded.config() {
                    state.set_config(loaded.config().cloned());
                }
                (state.loaded, state.read_error) = (Arc::new(loaded), None);
                state.versions.level += 1;
            }
            Err(error) => state.read_error = Some(format!("{error:#}")),
        });
    }

    fn bake(&self, job: &State) {
        let mut warnings = job.loaded.warnings.clone();
        let result = match (&job.loaded.content, &job.config) {
            (Content::Mesh(mesh), _) => Ok(DisplayedMesh::loaded(detour::NavMesh::clone(mesh))),
            (Content::Project(..), Some(config)) => self.run_baker(job, config, &mut warnings),
            (Content::Project(..), None) => return,
        };
        self.change(|state| {
            if !job.cancel.load(Relaxed) {
                state.bake_error = result.map(|new| state.show(new)).err().map(|e| e.to_string());
                (state.warnings, state.progress) = (warnings.into(), None);
            }
        });
    }

    fn run_baker(
        &self,
        job: &State,
        config: &BakeConfig,
        warnings: &mut Vec<String>,
    ) -> Result<DisplayedMesh> {
        let (level, settings) = (&job.loaded.geometry.level, &config.settings);
        let flags = &self.inputs.source.bake;
        preflight::check(level, settings, flags.force, |warning| warnings.push(warning))?;
        let start = Instant::now();
        let baked = Baker::new(settings)?
            .threads(flags.threads.map_or(0, usize::from))
            .cancel_flag(&job.cancel)
            .on_progress(|tiles| lock(&self.state).progress = Some([tiles.done, tiles.total]))
            .bake(level)?;
        let time = start.elapsed();
        warnings.extend(baked.report.warnings().map(String::from));
        Ok(DisplayedMesh::baked(baked, time, (Arc::clone(&job.loaded), settings.clone())))
    }
}
