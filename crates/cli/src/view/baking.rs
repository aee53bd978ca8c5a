//! The thread that reads saved files and bakes. Whatever fails, the last good level and mesh stay.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use anyhow::Result;
use recast::Baker;

use super::displayed_mesh::{DisplayedMesh, Origin};
use super::live_world::LiveWorld;
use super::loaded_files::Content;
use super::session::{Session, State, lock};
use crate::preflight;

pub(super) fn bake_loop(session: &Session) {
    let mut baking = Baking { session, live: None, warnings: Vec::new() };
    loop {
        let job = session.next_job();
        let read_as = job.loaded.project().map(|project| project.conversion());
        if job.must_read || read_as != job.config().map(|config| config.conversion) {
            baking.read(&job);
        }
        let mut state = session.state();
        state.cancel = job.cancel;
        baking.bake(&state);
    }
}

struct Baking<'a> {
    session: &'a Session,
    live: Option<LiveWorld>,
    /// Those of the last whole bake.
    warnings: Vec<String>,
}

impl Baking<'_> {
    fn read(&self, job: &State) {
        let Session { inputs, watcher, .. } = self.session;
        let follow = |files| lock(watcher).follow(files);
        let loaded = inputs.read_again(&job.loaded, job.config(), follow);
        self.session.change(|state| {
            let taken = loaded.and_then(|loaded| state.set_files(loaded));
            state.read_error = taken.err().map(|error| format!("{error:#}"));
        });
    }

    fn bake(&mut self, job: &State) {
        let result = match (&job.loaded.content, job.origin()) {
            (Content::Mesh(mesh), _) => Ok(DisplayedMesh::loaded(*mesh.clone()).into()),
            (_, Some(origin)) => match self.update(job, &origin) {
                Some(updated) => Ok(updated.into()),
                None if job.cancel.load(Relaxed) => return,
                None => self.bake_whole(job, origin).map(Arc::new),
            },
            (_, None) => return,
        };
        let shown = result.as_ref().ok().cloned();
        self.session.change(|state| state.finish_bake(job, result, &self.warnings));
        if self.live.is_none() && !job.cancel.load(Relaxed) {
            self.live = shown.and_then(|baked| start_world(job, baked));
        }
    }

    /// `None` if it takes a whole bake, which also explains whatever has gone wrong here.
    fn update(&mut self, job: &State, origin: &Origin) -> Option<DisplayedMesh> {
        let live = self.live.as_mut().filter(|live| live.can_follow(origin))?;
        let start = Instant::now();
        let (mesh, tiles) = live.follow(&origin.settings, &job.cancel).ok()??;
        Some(live.baked.updated(mesh, tiles, start.elapsed(), origin.clone()))
    }

    fn bake_whole(&mut self, job: &State, origin: Origin) -> Result<DisplayedMesh> {
        let (session, level) = (self.session, &job.loaded.geometry.level);
        (self.live, self.warnings) = (None, job.loaded.warnings.clone());
        let force = session.inputs.source.bake.force;
        preflight::check(level, &origin.settings, force, |warning| self.warnings.push(warning))?;
        let start = Instant::now();
        let baked = Baker::new(&origin.settings)?
            .cancel_flag(&job.cancel)
            .on_progress(|tiles| session.set_progress([tiles.done, tiles.total]))
            .bake(level)?;
        let time = start.elapsed();
        self.warnings.extend(baked.report.warnings().map(String::from));
        Ok(DisplayedMesh::baked(baked, time, origin))
    }
}

/// Without one, the next change is baked whole.
fn start_world(job: &State, baked: Arc<DisplayedMesh>) -> Option<LiveWorld> {
    let mut live = LiveWorld::new(&baked.origin.clone()?, baked).ok()?;
    live.catch_up(&job.cancel).is_ok().then_some(live)
}
