//! `navmesh bake`

mod summary;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use recast::{Level, Profile};

use crate::arguments::{BakeArguments, LevelArguments, usage};
use crate::baking;
use crate::files::{self, MeshFormat, SaveArguments};
use crate::output::Output;
use crate::project::{DEFAULT_FILE, Project, in_profile};
use summary::{BakeSummary, ProfileSummaries};

const EXAMPLES: &str = "\
Examples:
  navmesh bake level.glb                         # writes level.nav
  navmesh bake terrain.obj props.glb -o level.nav --agent-radius 0.4 --up z
  navmesh bake terrain.png --spacing 0.5 --heights 0,120
  navmesh bake level.gset -o for_detour.bin
  navmesh bake                                   # reads navmesh.toml; see `navmesh init`";

const NAME_THE_MESH: &str = "name the mesh to write with -o, such as -o level.nav";

/// Bake levels into a navigation mesh
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Levels (.obj, .gltf, .glb, .ply, .stl; height maps as .png, .raw, .r16, .r32; outlines as
    /// .json), and at most one settings file (.toml, .gset) [default: navmesh.toml]
    #[arg(value_name = "LEVEL")]
    inputs: Vec<PathBuf>,
    /// The mesh to write: .nav, .bin for C++ Detour, or .obj, .gltf or .glb for its surface
    /// [default: a .nav named after the first level and beside it, unless that exists]
    #[arg(short, long, value_name = "MESH")]
    output: Option<PathBuf>,
    /// Also print the time of each stage and the surface that it removed
    #[arg(long)]
    report: bool,
    /// Keep running, and rebake the tiles that change whenever a level or the settings are saved
    #[arg(long, conflicts_with = "report")]
    watch: bool,
    /// Bake only share I of N, counted from 1, into a .shard file for `merge`
    #[arg(long, value_name = "I/N", value_parser = share)]
    #[arg(conflicts_with_all = ["report", "watch", "references_64"])]
    shard: Option<[u32; 2]>,
    #[command(flatten)]
    level: LevelArguments,
    #[command(flatten)]
    bake: BakeArguments,
    #[command(flatten)]
    save: SaveArguments,
}

/// One mesh to bake and write.
struct Job<'a> {
    profile: &'a Profile,
    path: PathBuf,
    format: MeshFormat,
}

/// Parses `I/N`.
fn share(text: &str) -> Result<[u32; 2], String> {
    let parts = text.split_once('/').and_then(|(a, b)| Some([a.parse().ok()?, b.parse().ok()?]));
    let share = parts.filter(|&[number, count]| (1..=count).contains(&number));
    share.ok_or("a shard looks like 3/8, and is counted from 1".into())
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    if arguments.watch {
        return watch::run(arguments, output);
    }
    let project = arguments.project()?;
    let jobs = arguments.jobs(&project, &[])?;
    let level = project.load_level()?;
    // Every profile is baked before any is written, so that a failure leaves the old set whole.
    let bakes = jobs.iter().map(|job| in_profile(job.profile, job.bake(&level, arguments)));
    let (files, summaries): (Vec<_>, Vec<_>) = bakes.collect::<Result<_>>()?;
    files::write_all(jobs.iter().zip(&files).map(|(job, bytes)| (&*job.path, &bytes[..])))?;
    match &summaries[..] {
        [only] => output.print(only),
        _ => output.print(&ProfileSummaries { profiles: summaries }),
    }
}

impl Job<'_> {
    /// The file's bytes, and what to say about it.
    fn bake(&self, level: &Level, arguments: &Arguments) -> Result<(Vec<u8>, BakeSummary)> {
        let (settings, flags) = (&self.profile.settings, &arguments.bake);
        if let Some([number, count]) = arguments.shard {
            let (shard, time) = baking::run(level, settings, flags, |baker| {
                baker.bake_shard(level, number, count)
            })?;
            return Ok((shard.to_bytes(), BakeSummary::new(self, level, shard.mesh(), time)));
        }
        let (baked, time) = baking::bake(level, settings, flags)?;
        let summary = BakeSummary::new(self, level, &baked.mesh, time);
        let bytes = self
            .format
            .encode(&baked.mesh)
            .with_context(|| format!("cannot write {}", self.path.display()))?;
        Ok((bytes, summary.with_report(baked.report, arguments.report)))
    }
}

impl Arguments {
    fn inputs(&self) -> Result<Vec<PathBuf>> {
        match &self.inputs[..] {
            [] if Path::new(DEFAULT_FILE).exists() => Ok(vec![DEFAULT_FILE.into()]),
            [] => Err(usage(format!(
                "name a level to bake, or write a {DEFAULT_FILE} with `navmesh init`"
            ))),
            inputs => Ok(inputs.to_vec()),
        }
    }

    fn project(&self) -> Result<Project> {
        Project::open(&self.inputs()?, &self.level, &self.bake)
    }

    /// `written` are the files that this run has made already, and may replace.
    fn jobs<'a>(&self, project: &'a Project, written: &[PathBuf]) -> Result<Vec<Job<'a>>> {
        let job = |profile| {
            let path = self.destination(project, profile)?;
            let is_named = self.output.is_some() || project.file.output.is_some();
            if !is_named && path.symlink_metadata().is_ok() && !written.contains(&path) {
                return Err(usage(format!(
                    "{} exists already, so {NAME_THE_MESH}",
                    path.display()
                )));
            }
            let format = match (self.shard, files::extension(&path).as_str()) {
                (None, _) => self.save.format(&path)?,
                (Some(_), "shard" | "nav") => MeshFormat::Nav,
                _ => return Err(usage("a shard's name must end in .shard or .nav")),
            };
            Ok(Job { profile, path, format })
        };
        project.file.profiles.iter().map(job).collect()
    }

    /// Where a profile's mesh goes. Its name replaces `{profile}`, or else goes before the
    /// extension, unless the flags give both the profile and the file.
    fn destination(&self, project: &Project, profile: &Profile) -> Result<PathBuf> {
        let after_level = || project.file.levels.first().map(|level| level.with_extension("nav"));
        // All shards would write to the one default.
        let default =
            project.file.output.clone().or_else(after_level).filter(|_| self.shard.is_none());
        let path = &self.output.clone().or(default).ok_or_else(|| usage(NAME_THE_MESH))?;
        let is_exact = self.output.is_some() && self.bake.profile.is_some();
        let path = match (&profile.name, path.to_str().filter(|text| text.contains("{profile}"))) {
            (Some(name), Some(pattern)) => pattern.replace("{profile}", name).into(),
            (None, Some(_)) => {
                return Err(usage("the output has {profile} in it, but there are no profiles"));
            }
            (Some(name), None) if !is_exact => {
                path.with_extension(format!("{name}.{}", files::extension(path)))
            }
            _ => path.clone(),
        };
        files::keep_inputs(&project.files(), &path)?;
        Ok(path)
    }
}
