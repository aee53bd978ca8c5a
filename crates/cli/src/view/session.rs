//! The state that all requests share, and the two threads that keep it up to date.
//!
//! A change, from the page or from a saved file, cancels the bake that is running and leaves a note
//! for the baking thread. Whatever fails, the last good level and mesh stay.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use recast::Baker;

use super::opened::{Content, Inputs, Opened};
use super::recipe::Recipe;
use super::shown::Shown;
use crate::files::Stamps;

pub(super) struct Session {
    pub inputs: Inputs,
    state: Mutex<State>,
    changed: Condvar,
    /// The files as they were when they were last read.
    stamps: Mutex<Stamps>,
}

/// A clone is a cheap snapshot.
#[derive(Clone)]
pub(super) struct State {
    pub opened: Arc<Opened>,
    /// The last valid recipe that was asked for, whether or not it baked.
    pub recipe: Option<Arc<Recipe>>,
    pub shown: Option<Arc<Shown>>,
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
    pub recipe: u64,
    pub mesh: u64,
}

/// No state is ever left half changed, so a panic elsewhere spoils nothing.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl State {
    fn start_again(&mut self) {
        std::mem::take(&mut self.cancel).store(true, Relaxed);
        (self.must_bake, self.progress) = (true, Some([0, 0]));
    }

    fn set_recipe(&mut self, recipe: Option<Recipe>) {
        self.recipe = recipe.map(Arc::new);
        self.versions.recipe += 1;
    }

    fn show(&mut self, shown: Shown) {
        self.shown = Some(Arc::new(shown));
        self.versions.mesh += 1;
    }
}

impl Session {
    pub(super) fn open(inputs: Inputs) -> Result<Self> {
        let mut stamps = Stamps::default();
        let opened = inputs.read(None, |files| stamps.follow(files))?;
        let state = State {
            recipe: opened.recipe().cloned().map(Arc::new),
            opened: Arc::new(opened),
            shown: None,
            versions: Versions::default(),
            read_error: None,
            bake_error: None,
            warnings: Arc::default(),
            progress: Some([0, 0]),
            cancel: Arc::default(),
            must_bake: true,
            must_read: false,
        };
        Ok(Self { inputs, state: state.into(), changed: Condvar::new(), stamps: stamps.into() })
    }

    pub(super) fn state(&self) -> State {
        lock(&self.state).clone()
    }

    /// The state as soon as it is newer than `seen`, or after a while, which is short during a bake.
    pub(super) fn state_after(&self, seen: Option<u64>) -> State {
        let state = lock(&self.state);
        let patience = Duration::from_millis(if state.progress.is_some() { 200 } else { 10_000 });
        let is_old = |state: &mut State| Some(state.versions.any) == seen;
        let waited = self.changed.wait_timeout_while(state, patience, is_old);
        waited.unwrap_or_else(PoisonError::into_inner).0.clone()
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = lock(&self.state);
        state.versions.any += 1;
        self.changed.notify_all();
        change(&mut state)
    }

    /// Starts a bake, and gives the recipe's version.
    pub(super) fn set_recipe(&self, recipe: Recipe) -> Result<u64> {
        self.change(|state| {
            ensure!(state.recipe.is_some(), "the mesh is baked already, so it has no settings");
            state.set_recipe(Some(recipe));
            state.start_again();
            Ok(state.versions.recipe)
        })
    }

    pub(super) fn keep_watching(&self) {
        let mut before = Stamps::default();
        loop {
            thread::sleep(Stamps::PAUSE);
            if lock(&self.stamps).notice_save(&mut before) {
                self.change(|state| {
                    state.must_read = true;
                    state.start_again();
                });
            }
        }
    }

    pub(super) fn keep_baking(&self) {
        loop {
            let asleep = self.changed.wait_while(lock(&self.state), |state| !state.must_bake);
            let mut state = asleep.unwrap_or_else(PoisonError::into_inner);
            let job = state.clone();
            (state.must_bake, state.must_read) = (false, false);
            drop(state);

            let read_as = job.opened.project().map(|project| project.conversion());
            if job.must_read || read_as != job.recipe.as_ref().map(|recipe| recipe.conversion) {
                self.read(&job);
            }
            self.bake(&State { cancel: job.cancel, ..self.state() });
        }
    }

    fn read(&self, job: &State) {
        let recipes = job.opened.recipe().zip(job.recipe.as_deref());
        let result = self.inputs.read(recipes, |files| lock(&self.stamps).follow(files));
        self.change(|state| match result {
            Ok(opened) => {
                // Edits in the page outlive a saved level, but not a changed settings file.
                if opened.recipe() != state.opened.recipe() {
                    state.set_recipe(opened.recipe().cloned());
                }
                (state.opened, state.read_error) = (Arc::new(opened), None);
                state.versions.level += 1;
            }
            Err(error) => state.read_error = Some(format!("{error:#}")),
        });
    }

    fn bake(&self, job: &State) {
        let mut warnings = job.opened.warnings.clone();
        let result = match (&job.opened.content, &job.recipe) {
            (Content::Mesh(mesh), _) => Ok(Shown::loaded(detour::NavMesh::clone(mesh))),
            (Content::Project(..), Some(recipe)) => self.run_baker(job, recipe, &mut warnings),
            (Content::Project(..), None) => return,
        };
        self.change(|state| {
            if !job.cancel.load(Relaxed) {
                state.bake_error = result.map(|new| state.show(new)).err().map(|e| e.to_string());
                (state.warnings, state.progress) = (warnings.into(), None);
            }
        });
    }

    fn run_baker(&self, job: &State, recipe: &Recipe, warnings: &mut Vec<String>) -> Result<Shown> {
        let (level, settings) = (&job.opened.geometry.level, &recipe.settings);
        warnings.extend(level.warnings(settings.agent_height).iter().map(ToString::to_string));
        let start = Instant::now();
        let baked = Baker::new(settings)?
            .threads(self.inputs.source.bake.threads.map_or(0, usize::from))
            .cancel_flag(&job.cancel)
            .on_progress(|tiles| lock(&self.state).progress = Some([tiles.done, tiles.total]))
            .bake(level)?;
        let time = start.elapsed();
        warnings.extend(baked.report.warnings().map(String::from));
        Ok(Shown::baked(baked, time, (Arc::clone(&job.opened), settings.clone())))
    }
}
