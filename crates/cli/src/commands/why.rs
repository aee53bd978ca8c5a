//! `navmesh why`

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use detour::Vec3;
use recast::Explanation;
use serde::Serialize;

use crate::arguments::{self, BakeArguments, LevelArguments};
use crate::output::{self, Output};
use crate::project::Project;

const EXAMPLES: &str = "\
Examples:
  navmesh why level.glb --at 12,0,-3.5
  navmesh why navmesh.toml --profile ogre --at 12,0,-3.5";

/// Explain why the ground at a point is not in the mesh, and which setting to change
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Levels, and at most one settings file, as for `bake`
    #[arg(value_name = "LEVEL", required = true)]
    inputs: Vec<PathBuf>,
    /// A point on or near the ground
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    at: Vec3,
    #[command(flatten)]
    level: LevelArguments,
    #[command(flatten)]
    bake: BakeArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let project = Project::open(&arguments.inputs, &arguments.level, &arguments.bake)?;
    let settings = project.only_settings()?;
    let level = project.load_level()?;
    level.warnings(settings.agent_height).iter().for_each(output::warn);
    let explanation = recast::why(&level, settings, arguments.at)?;
    output.print(&PointReport {
        walkable: matches!(explanation, Explanation::Walkable { .. }),
        ground: match explanation {
            Explanation::Walkable { ground, .. } | Explanation::Removed { ground, .. } => {
                Some(ground)
            }
            _ => None,
        },
        reason: explanation.removal().map(output::json_name),
        setting: explanation.removal().map(|reason| reason.setting()),
        explanation: explanation.to_string(),
    })
}

#[derive(Serialize)]
struct PointReport {
    walkable: bool,
    ground: Option<Vec3>,
    reason: Option<String>,
    setting: Option<&'static str>,
    explanation: String,
}

impl fmt::Display for PointReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.explanation)
    }
}
