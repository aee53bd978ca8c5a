//! `navmesh info`

use std::fmt;
use std::path::PathBuf;

use anyhow::Result;
use recast::{Level, Part};
use serde::Serialize;

use crate::arguments::LevelArguments;
use crate::files::Kind;
use crate::output::{Output, point_text};

const EXAMPLES: &str = "\
Examples:
  navmesh info level.glb --only 'Floor*'
  navmesh info level.nav --json";

/// Describe a level or a mesh
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A level (.obj, .gltf, .glb) or a mesh (.nav, .bin)
    file: PathBuf,
    #[command(flatten)]
    level: LevelArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    match Kind::of(&arguments.file) {
        Kind::Level | Kind::Mesh => {
            output.print(&LevelSummary::of(&arguments.level.load(&[&arguments.file])?))
        }
    }
}

#[derive(Serialize)]
struct LevelSummary {
    triangles: usize,
    bounds: Option<[[f32; 3]; 2]>,
    nodes: Vec<String>,
    materials: Vec<String>,
}

impl LevelSummary {
    fn of(level: &Level) -> Self {
        let distinct = |name: fn(&Part) -> Option<&str>| {
            let names: std::collections::BTreeSet<_> =
                level.parts().iter().filter_map(name).collect();
            names.into_iter().map(String::from).collect()
        };
        Self {
            triangles: level.triangles().len(),
            bounds: level.bounds().map(|corners| corners.map(Into::into)),
            nodes: distinct(Part::name),
            materials: distinct(Part::material),
        }
    }
}

impl fmt::Display for LevelSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "triangles  {}", self.triangles)?;
        writeln!(out, "nodes      {}", first_names(&self.nodes))?;
        writeln!(out, "materials  {}", first_names(&self.materials))?;
        write!(out, "bounds     {}", bounds_text(self.bounds))
    }
}

fn first_names(names: &[String]) -> String {
    const SHOWN: usize = 12;
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => names.join(", "),
        count => format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN),
    }
}

fn bounds_text(bounds: Option<[[f32; 3]; 2]>) -> String {
    bounds
        .map_or("none".into(), |[low, high]| format!("{} to {}", point_text(low), point_text(high)))
}
