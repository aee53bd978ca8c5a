//! `navmesh bake`

mod outcome;

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::arguments::{BakeArguments, LevelArguments, usage};
use crate::baking;
use crate::files::{self, SaveArguments};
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
    #[command(flatten)]
    level: LevelArguments,
    #[command(flatten)]
    bake: BakeArguments,
    #[command(flatten)]
    save: SaveArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let project = arguments.project()?;
    let mut jobs = Vec::new();
    for profile in &project.profiles {
        let path = arguments.destination(&project, profile)?;
        jobs.push((profile, arguments.save.format(&path)?, path));
    }
    let level = project.load_level()?;
    // Every profile is baked before any is written, so that a failure leaves the old set whole.
    let bake = |(profile, ..): &(&Profile, _, _)| {
        profile.named_in(baking::bake(&level, &profile.settings, arguments.bake.threads))
    };
    let bakes = jobs.iter().map(bake).collect::<Result<Vec<_>>>()?;
    let mut outcomes = Vec::new();
    for ((profile, format, path), (baked, time)) in jobs.into_iter().zip(bakes) {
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
    fn project(&self) -> Result<Project> {
        match &self.inputs[..] {
            [] if Path::new(DEFAULT_FILE).exists() => {
                Project::open(&[DEFAULT_FILE], &self.level, &self.bake)
            }
            [] => Err(usage(format!(
                "name a level to bake, or write a {DEFAULT_FILE} with `navmesh init`"
            ))),
            inputs => Project::open(inputs, &self.level, &self.bake),
        }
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
        files::keep_inputs(project.files(), &path)?;
        Ok(path)
    }
}
