//! `navmesh info`

use std::path::PathBuf;

use anyhow::Result;

use crate::arguments::LevelArguments;
use crate::files::{self, Kind};
use crate::output::Output;
use crate::project::Project;
use crate::summary::LevelSummary;

const EXAMPLES: &str = "\
Examples:
  navmesh info level.glb --only 'Floor*'
  navmesh info level.nav --json";

/// Describe a level or a mesh
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A level (.obj, .gltf, .glb, or the .toml or .gset that names it) or a mesh (.nav, .bin)
    file: PathBuf,
    #[command(flatten)]
    level: LevelArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    if Kind::of(&arguments.file) == Kind::Mesh {
        arguments.level.refuse_for(&arguments.file)?;
        return output.print(&files::load_mesh(&arguments.file)?.summary());
    }
    let project = Project::open(&[&arguments.file], &arguments.level, &Default::default())?;
    output.print(&LevelSummary::of(&project.load_level()?))
}
