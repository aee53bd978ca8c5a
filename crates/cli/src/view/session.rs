//! The state that all requests share.
//!
//! A change, from the page or from a saved file, cancels the bake that is running and sets a flag
//! for the [baking thread](super::baking).

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use super::config::{BakeConfig, Profiles};
use super::displayed_mesh::{DisplayedMesh, Origin};
use super::loaded_files::{Inputs, LoadedFiles};
use crate::arguments::usage;
use crate::files::FileWatcher;

pub(super) struct Session {
    pub inputs: Inputs,
    state: Mutex<State>,
    changed: Condvar,
    /// The files as they were when they were last read.
    pub watcher: Mutex<FileWatcher>,
}

/// A clone is a cheap snapshot.
#[derive(Clone)]
pub(super) struct State {
    pub loaded: Arc<LoadedFiles>,
    /// The last valid configs that were asked for, whether or not they baked.
    pub profiles: Option<Arc<Profiles>>,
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
    pub must_read: bool,
}

/// Counters by which the page knows what to fetch again.
#[derive(Clone, Copy, Default, serde::Serialize)]
pub(super) struct Versions {
    pub any: u64,
    pub level: u64,
    #[serde(rename = "recipe")]
    pub config: u64,
    pub mesh: u64,
    /// Counts the bakes that have ended, well or not.
    pub bake: u64,
    /// Counts the orders that the crowd was given.
    pub crowd: u64,
}

/// No state is ever left half changed, so a panic elsewhere spoils nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    pub(super) fn config(&self) -> Option<&BakeConfig> {
        self.profiles.as_deref().map(Profiles::config)
    }

    /// What a bake would start from now.
    pub(super) fn origin(&self) -> Option<Origin> {
        self.profiles.as_ref().map(|profiles| Origin {
            loaded: Arc::clone(&self.loaded),
            settings: profiles.config().settings.clone(),
            profile: profiles.chosen().map(String::from),
        })
    }

    /// Whether the files or the settings have moved on, and no mesh could be made of them.
    pub(super) fn is_out_of_date(&self) -> bool {
        self.displayed.is_some() && (self.read_error.is_some() || self.bake_error.is_some())
    }

    /// Takes in files that were read again. The page's changes to other settings stay.
    pub(super) fn set_files(&mut self, loaded: LoadedFiles) -> Result<()> {
        if let (Some(edited), Some(old), Some(new)) =
            (&self.profiles, self.loaded.profiles(), loaded.profiles())
            && old != new
        {
            self.set_profiles(edited.after_save([old, new])?);
        }
        self.loaded = Arc::new(loaded);
        self.versions.level += 1;
        Ok(())
    }

    /// Takes in the result of a job, unless that has been cancelled.
    pub(super) fn finish_bake(
        &mut self,
        job: &Self,
        result: Result<Arc<DisplayedMesh>>,
        warnings: &[String],
    ) {
        if !job.cancel.load(Relaxed) {
            self.bake_error = result.map(|new| self.show(new)).err().map(|e| e.to_string());
            (self.warnings, self.progress) = (warnings.into(), None);
            self.versions.bake += 1;
        }
    }

    fn restart_bake(&mut self) {
        std::mem::take(&mut self.cancel).store(true, Relaxed);
        (self.must_bake, self.progress) = (true, Some([0, 0]));
    }

    fn set_profiles(&mut self, profiles: Profiles) {
        self.profiles = Some(Arc::new(profiles));
        self.versions.config += 1;
    }

    fn show(&mut self, displayed: Arc<DisplayedMesh>) {
        self.displayed = Some(displayed);
        self.versions.mesh += 1;
    }
}

impl Session {
    pub(super) fn open(inputs: Inputs) -> Result<Self> {
        let mut watcher = FileWatcher::default();
        let loaded = inputs.read(None, |files| watcher.follow(files))?;
        let mut profiles = loaded.profiles().cloned();
        if let Some((profiles, name)) = profiles.as_mut().zip(inputs.source.bake.profile.as_ref()) {
            let known = profiles.names().join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            let refuse = |error| usage(format!("{error}; the profiles are: {known}"));
            profiles.choose(name).map_err(refuse)?;
        }
        let state = State {
            profiles: profiles.map(Arc::new),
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

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        state.versions.any += 1;
        self.changed.notify_all();
        change(&mut state)
    }

    /// Changes the profiles, given those of the files, and starts a bake. An error changes nothing.
    /// Also gives the config's version.
    pub(super) fn configure<T>(
        &self,
        edit: impl FnOnce(&mut Profiles, &Profiles) -> Result<T>,
    ) -> Result<(T, u64)> {
        self.change(|state| {
            let both = state.profiles.as_deref().cloned().zip(state.loaded.profiles());
            let (mut profiles, in_file) =
                both.context("the mesh is baked already, so it has no settings")?;
            let result = edit(&mut profiles, in_file)?;
            state.set_profiles(profiles);
            state.restart_bake();
            Ok((result, state.versions.config))
        })
    }

    pub(super) fn set_progress(&self, tiles: [usize; 2]) {
        lock(&self.state).progress = Some(tiles);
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

    /// Waits until there is something to bake.
    pub(super) fn next_job(&self) -> State {
        let waited = self.changed.wait_while(lock(&self.state), |state| !state.must_bake);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let job = state.clone();
        (state.must_bake, state.must_read) = (false, false);
        job
    }
}
