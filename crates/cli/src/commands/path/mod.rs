//! `navmesh path`

mod batch;
mod result;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use detour::Vec3;

use crate::arguments::{self, CostArguments, CurveArguments, RadiusArguments};
use crate::files::queries::{self, TestCase};
use crate::output::{self, Output};
use crate::source::SourceArguments;

use batch::Batch;

const EXAMPLES: &str = "\
Examples:
  navmesh path level.nav --from 1,0,2 --to -30,4,12
  navmesh path level.glb --from 1,0,2 --to -30,4,12 --shortest
  navmesh path level.nav --from 1,0,2 --to -30,4,12 --cost water=10
  navmesh path level.nav --from 1,0,2 --to -30,4,12 --radius 1.5
  navmesh path level.nav --from 1,0,2 --to -30,4,12 --wall-distance 1 --corner-radius 3
  navmesh path level.nav --queries tests.txt --repeat 5 --json";

/// Find a path, or answer and time a file of queries
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Where the path starts
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(requires = "to", required_unless_present = "queries")]
    from: Option<Vec3>,
    /// Where it should end
    #[arg(long, value_name = "X,Y,Z", value_parser = arguments::point, allow_hyphen_values = true)]
    #[arg(requires = "from")]
    to: Option<Vec3>,
    /// Find the exact shortest path seen from above, whatever its ground costs
    #[arg(long, conflicts_with = "costs")]
    shortest: bool,
    /// Give the line on the ground, over hills and steps, and not only the corners
    #[arg(long)]
    follow_ground: bool,
    #[command(flatten)]
    size: RadiusArguments,
    /// How far an end may be from the mesh along each axis [default: the agent's height sideways and
    /// twice that up and down; 2,4,2 for a query file]
    #[arg(long, value_name = "X,Y,Z", value_parser = reach)]
    snap: Option<Vec3>,
    /// Use only ground that has one of these flags
    #[arg(long, value_name = "HEX", value_parser = queries::hex, conflicts_with = "queries")]
    include_flags: Option<u32>,
    /// Avoid ground that has any of these flags
    #[arg(long, value_name = "HEX", value_parser = queries::hex, conflicts_with = "queries")]
    exclude_flags: Option<u32>,
    #[command(flatten)]
    costs: CostArguments,
    /// A file of RecastDemo test cases: `pf` or `rc`, two points, include and exclude flags
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to"], help_heading = "Query file")]
    queries: Option<PathBuf>,
    /// Answer the file without building search tables first
    #[arg(long, conflicts_with = "from", help_heading = "Query file")]
    no_tables: bool,
    /// Answer the file this many times, and report the fastest
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "from")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..), help_heading = "Query file")]
    repeat: u32,
    #[command(flatten)]
    curve: CurveArguments,
    #[command(flatten)]
    source: SourceArguments,
}

fn reach(text: &str) -> Result<Vec3, String> {
    let reach = arguments::point(text)?;
    if reach.min_element() < 0.0 { Err("a reach cannot be negative".into()) } else { Ok(reach) }
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let cases = arguments.queries.as_deref().map(queries::read).transpose()?;
    let (mesh, start) = (arguments.source.mesh()?, Instant::now());
    let mut mesh = arguments.size.applied_to(mesh)?;
    let widening = start.elapsed();
    let filter = arguments.costs.filter(&mesh)?;
    let Some(cases) = cases else {
        let (from, to) = arguments.from.zip(arguments.to).unwrap_or_default();
        let include = arguments.include_flags.unwrap_or(u32::MAX);
        let exclude = arguments.exclude_flags.unwrap_or(0);
        let reach = arguments.snap.unwrap_or(mesh.snap_reach());
        let case = TestCase { is_ray: false, from, to, include, exclude };
        let batch = Batch::new(&[case], &filter, reach, arguments.shortest);
        return output.print(
            &batch
                .on_ground(arguments.follow_ground)
                .curved(arguments.curve.settings())
                .only_result(&mesh)?,
        );
    };
    let reach = arguments.snap.unwrap_or(Vec3::new(2.0, 4.0, 2.0));
    let batch = Batch::new(&cases, &filter, reach, arguments.shortest)
        .on_ground(arguments.follow_ground)
        .curved(arguments.curve.settings());
    let mut results = batch.timed(&mut mesh, !arguments.no_tables, arguments.repeat)?;
    results.prepare_ms += arguments.size.radius.map_or(0.0, |_| output::milliseconds(widening));
    output.print(&results)
}
