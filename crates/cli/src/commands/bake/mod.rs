//! `navmesh bake`

mod outcome;
mod watch;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::arguments::{BakeArguments, LevelArguments, usage};
use crate::baking;
use crate::files::{self, MeshFormat, SaveArguments};
use crate::output::Output;
use crate::project::{DEFAULT_FILE, Profile, Project};
use outcome::{Outcome, Outcomes};

const EXAMPLES: &str = "\
Examples:
  navmesh bake level.glb -o level.nav
  navmesh bake terrain.obj props.glb -o level.nav --agent-radius 0.4 --up z
  navmesh bake level.gset -o for_detour.bin
  navmesh bake                                   # reads navmesh.toml; see `navmesh init`";

/// Bake levels into a navigation mesh
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Levels (.obj, .gltf, .glb), and at most one settings file (.toml, .gset) [default: navmesh.toml]
    #[arg(value_name = "LEVEL")]
    inputs: Vec<PathBuf>,
    /// The mesh to write: .nav, .bin for C++ Detour, or .obj, .gltf or .glb for its surface
    #[arg(short, long, value_name = "MESH")]
    output: Option<PathBuf>,
    /// Also print the time of each stage and the surface that it removed
    #[arg(long)]
    report: bool,
    /// Keep running, and rebake the tiles that change whenever a level or the settings are saved
    #[arg(long, conflicts_with_all = ["report", "threads"])]
    watch: bool,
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

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    if arguments.watch {
        return watch::run(arguments, output);
    }
    let project = arguments.project()?;
    let jobs = arguments.jobs(&project)?;
    let level = project.load_level()?;
    // Every profile is baked before any is written, so that a failure leaves the old set whole.
    let bake = |Job { profile, .. }: &Job| {
        profile.named_in(baking::bake(&level, &profile.settings, arguments.bake.threads))
    };
    let bakes = jobs.iter().map(bake).collect::<Result<Vec<_>>>()?;
    let mut outcomes = Vec::new();
    for (Job { profile, path, format }, (baked, time)) in jobs.into_iter().zip(bakes) {
        format.save(&baked.mesh, &path)?;
        outcomes
            .push(Outcome::new(profile, &path, &level, baked, time).with_report(arguments.report));
    }
    match &outcomes[..] {
        [only] => output.print(only),
        _ => output.print(&Outcomes { profiles: outcomes }),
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

    fn jobs<'a>(&self, project: &'a Project) -> Result<Vec<Job<'a>>> {
        let job = |profile| {
            let path = self.destination(project, profile)?;
            Ok(Job { profile, format: self.save.format(&path)?, path })
        };
        project.profiles.iter().map(job).collect()
    }

    /// Where a profile's mesh goes. Its name replaces `{profile}`, or else goes before the
    /// extension, unless the flags give both the profile and the file.
    fn destination(&self, project: &Project, profile: &Profile) -> Result<PathBuf> {
        let path = self.output.as_ref().or(project.output.as_ref());
        let path =
            path.ok_or_else(|| usage("name the mesh to write with -o, such as -o level.nav"))?;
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
