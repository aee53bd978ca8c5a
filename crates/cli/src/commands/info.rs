//! `navmesh info`

use std::path::PathBuf;

use anyhow::Result;
use recast::{LevelWarning, Settings};

use crate::arguments::LevelArguments;
use crate::files::{self, Kind};
use crate::output::{self, Output};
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
    /// A level as `bake` takes it, the .toml or .gset that names one, or a mesh (.nav, .bin)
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
    let level = project.load_level()?;
    // The other warnings depend on the agent, which `info` is not told of.
    if level.warnings(Settings::default().agent_height).contains(&LevelWarning::NamesNotUtf8) {
        output::warn(LevelWarning::NamesNotUtf8);
    }
    output.print(&LevelSummary::of(&level))
}
