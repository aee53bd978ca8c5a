//! `navmesh why`

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use detour::Vec3;
use recast::{Connection, Explanation};
use serde::Serialize;

use crate::arguments::{self, BakeArguments, LevelArguments};
use crate::output::{self, Output};
use crate::preflight;
use crate::project::Project;

const EXAMPLES: &str = "\
Examples:
  navmesh why level.glb --at 12,0,-3.5
  navmesh why level.glb --from 1,0,2 --to -30,4,12
  navmesh why navmesh.toml --profile ogre --at 12,0,-3.5";

/// Explain why ground is not in the mesh, or why two points are not joined, and what to change
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Levels, and at most one settings file, as for `bake`
    #[arg(value_name = "LEVEL", required = true)]
    inputs: Vec<PathBuf>,
    /// A point on or near the ground
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(required_unless_present_any = ["from", "to"], conflicts_with_all = ["from", "to"])]
    at: Option<Vec3>,
    /// Where a path should start
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(requires = "to")]
    from: Option<Vec3>,
    /// Where it should end
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(requires = "from")]
    to: Option<Vec3>,
    #[command(flatten)]
    level: LevelArguments,
    #[command(flatten)]
    bake: BakeArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let project = Project::open(&arguments.inputs, &arguments.level, &arguments.bake)?;
    let settings = project.only_settings()?;
    let level = project.load_level()?;
    let is_one_tile =
        arguments.at.is_some() && settings.seeds.is_empty() && settings.min_island_area == 0.0;
    preflight::run(&level, settings, arguments.bake.force || is_one_tile)?;
    arguments::thread_pool(arguments.bake.threads)?.install(|| match arguments.at {
        Some(point) => output.print(&PointReport::new(recast::why(&level, settings, point)?)),
        None => {
            let (from, to) = arguments.from.zip(arguments.to).unwrap_or_default();
            output.print(&ConnectionReport::new(recast::why_between(&level, settings, from, to)?))
        }
    })
}

#[derive(Serialize)]
struct PointReport {
    walkable: bool,
    ground: Option<Vec3>,
    reason: Option<String>,
    setting: Option<&'static str>,
    measured: Option<f32>,
    explanation: String,
}

impl PointReport {
    fn new(explanation: Explanation) -> Self {
        let (ground, measured) = match explanation {
            Explanation::Walkable { ground, .. } => (Some(ground), None),
            Explanation::Removed { ground, measured, .. } => (Some(ground), measured),
            _ => (None, None),
        };
        Self {
            walkable: matches!(explanation, Explanation::Walkable { .. }),
            ground,
            reason: explanation.removal().map(output::json_name),
            setting: explanation.removal().map(|reason| reason.setting()),
            measured,
            explanation: explanation.to_string(),
        }
    }
}

impl fmt::Display for PointReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.explanation)
    }
}

#[derive(Default, Serialize)]
struct ConnectionReport {
    joined: bool,
    at: Option<Vec3>,
    ends: Option<[Vec3; 2]>,
    reason: Option<String>,
    setting: Option<&'static str>,
    measured: Option<f32>,
    limit: Option<f32>,
    fits: Option<bool>,
    explanation: String,
}

impl ConnectionReport {
    fn new(connection: Connection) -> Self {
        let base = Self { explanation: connection.to_string(), ..Self::default() };
        match connection {
            Connection::Apart(barrier) => Self {
                at: Some(barrier.at),
                ends: Some(barrier.ends),
                reason: Some(output::json_name(barrier.kind)),
                setting: barrier.setting(),
                measured: Some(barrier.measured),
                limit: Some(barrier.limit),
                fits: Some(barrier.fits),
                ..base
            },
            Connection::OffMesh { point, explanation, .. } => Self {
                at: Some(point),
                reason: Some("off_mesh".into()),
                setting: explanation.removal().map(|reason| reason.setting()),
                ..base
            },
            _ => Self { joined: connection == Connection::Joined, ..base },
        }
    }
}

impl fmt::Display for ConnectionReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.explanation)
    }
}
