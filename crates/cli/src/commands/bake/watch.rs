//! `bake --watch`: keeps a live world for each profile, and reloads it when a file is saved.
//!
//! Files are polled, which works alike on every system and network share, and follows editors
//! that save by renaming.

use std::collections::btree_map::{BTreeMap, Entry};
use std::fmt;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use detour::NavMesh;
use recast::{Level, Settings, World};
use serde::Serialize;

use super::Arguments;
use crate::arguments::{self, UsageError};
use crate::files::FileWatcher;
use crate::output::{self, Output, counted};
use crate::preflight;
use crate::project::in_profile;

struct Rebaker<'a> {
    arguments: &'a Arguments,
    output: Output,
    /// The files as they were when they were last read.
    seen: FileWatcher,
    worlds: BTreeMap<Option<String>, World>,
    written: Vec<PathBuf>,
}

/// Runs until the process is interrupted, unless the command line is wrong.
pub(super) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    arguments::thread_pool(arguments.bake.threads)?.install(|| watch(arguments, output))
}

fn watch(arguments: &Arguments, output: Output) -> Result<()> {
    let mut rebaker = Rebaker {
        arguments,
        output,
        seen: FileWatcher::default(),
        worlds: BTreeMap::new(),
        written: Vec::new(),
    };
    rebaker.seen.follow(arguments.inputs()?);
    let mut first = true;
    loop {
        match rebaker.rebake() {
            Err(error) if first && error.is::<UsageError>() => return Err(error),
            Err(error) => output::note(format_args!("error: {error:#}")),
            Ok(()) => {}
        }
        if std::mem::take(&mut first) {
            output::note(format_args!(
                "watching {}; Ctrl-C stops",
                counted(rebaker.seen.count(), "file")
            ));
        }
        let mut before = FileWatcher::default();
        while !rebaker.seen.poll(&mut before) {
            std::thread::sleep(FileWatcher::POLL_INTERVAL);
        }
    }
}

impl Rebaker<'_> {
    fn rebake(&mut self) -> Result<()> {
        let project = self.arguments.project()?;
        // A file that is watched already keeps its time, which is from before it was read.
        self.seen.follow(project.files());
        let jobs = self.arguments.jobs(&project, &self.written)?;
        let level = project.load_level()?;
        if self.seen.now() != self.seen {
            // It was saved again meanwhile, so what was read may be half of it.
            return Ok(());
        }
        self.worlds.retain(|name, _| jobs.iter().any(|job| job.profile.name == *name));
        for job in jobs {
            preflight::run(&level, &job.profile.settings, self.arguments.bake.force)?;
            let start = Instant::now();
            let world = self.worlds.entry(job.profile.name.clone());
            let (mesh, changed_tiles) =
                in_profile(job.profile, reload(world, level.clone(), &job.profile.settings))?;
            let bake_ms = output::milliseconds(start.elapsed());
            output::warn_of_loose_links(&mesh);
            job.format.save(&mesh, &job.path)?;
            if !self.written.contains(&job.path) {
                self.written.push(job.path.clone());
            }
            let (tiles, output) = (mesh.tile_count(), job.path.display().to_string());
            let profile = job.profile.name.clone();
            self.output.print(&Rebaked { profile, output, changed_tiles, tiles, bake_ms })?;
        }
        Ok(())
    }
}

/// The mesh for a level, and how many of its tiles are new.
fn reload(
    world: Entry<Option<String>, World>,
    level: Level,
    settings: &Settings,
) -> Result<(NavMesh, usize)> {
    let (changed, world) = match world {
        Entry::Vacant(place) => (None, place.insert(World::new(level, settings)?)),
        Entry::Occupied(mut old) => (Some(old.get_mut().reload(level, settings)?), old.into_mut()),
    };
    let mesh = world.pruned_mesh()?;
    ensure!(mesh.polygon_count() > 0, "nothing is walkable; a bake without --watch says why");
    Ok((mesh, changed.map_or(world.mesh().tile_count(), |changes| changes.tiles().len())))
}

#[derive(Serialize)]
struct Rebaked {
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
    output: String,
    changed_tiles: usize,
    tiles: usize,
    bake_ms: f64,
}

impl fmt::Display for Rebaked {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { output, changed_tiles, tiles, bake_ms, .. } = self;
        write!(
            out,
            "wrote {output}: {changed_tiles} of {} changed, in {bake_ms:.1} ms",
            counted(*tiles, "tile")
        )
    }
}
