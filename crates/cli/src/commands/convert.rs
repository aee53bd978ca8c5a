//! `navmesh convert`

use std::path::PathBuf;

use anyhow::Result;

use crate::files::{self, SaveArguments};
use crate::output::Output;

const EXAMPLES: &str = "\
Examples:
  navmesh convert all_tiles_navmesh.bin level.nav
  navmesh convert level.nav for_detour.bin --references-64
  navmesh convert level.nav surface.glb";

/// Write a mesh in another format, or its surface as geometry
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A .nav or .bin file
    input: PathBuf,
    /// A .nav or .bin file for the mesh, or an .obj, .gltf or .glb file for its surface
    output: PathBuf,
    #[command(flatten)]
    save: SaveArguments,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let format = arguments.save.format(&arguments.output)?;
    let mesh = files::load_mesh(&arguments.input)?;
    format.save(&mesh, &arguments.output)?;
    output.print(&mesh.summary())
}
