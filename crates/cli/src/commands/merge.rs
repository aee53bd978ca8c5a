//! `navmesh merge`

use std::path::PathBuf;

use anyhow::Result;
use recast::Shard;

use crate::files::{self, SaveArguments};
use crate::output::{self, Output};

const EXAMPLES: &str = "\
Examples:
  parallel navmesh bake world.glb --shard {}/8 -o part-{}.shard ::: $(seq 8)
  navmesh merge part-*.shard -o world.nav";

/// Join the shards of one bake into the mesh that a single bake gives
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// Every file that `bake --shard` wrote, in any order
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// The mesh to write
    #[arg(short, long, value_name = "MESH")]
    output: PathBuf,
    #[command(flatten)]
    save: SaveArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let format = arguments.save.format(&arguments.output)?;
    files::keep_inputs(&arguments.shards, &arguments.output)?;
    let shards = arguments.shards.iter().map(Shard::load).collect::<Result<Vec<_>, _>>()?;
    let merged = Shard::merge(shards)?;
    merged.report.warnings().for_each(output::warn);
    format.save(&merged.mesh, &arguments.output)?;
    output.print(&merged.mesh.summary())
}
