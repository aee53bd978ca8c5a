//! The `navmesh` command: a thin front to the `recast`, `detour` and `crowd` libraries.

#![forbid(unsafe_code)]

mod arguments;
mod baking;
mod commands;
mod files;
mod output;
mod preflight;
mod project;
mod snapping;
mod source;
mod summary;
mod view;

use std::process::ExitCode;

use clap::Parser;

use arguments::UsageError;
use commands::Command;
use output::Output;

/// The length of a crowd's step, in `navmesh crowd` and in the viewer.
const STEP_SECONDS: f32 = 1.0 / 30.0;

const EXAMPLES: &str = "\
Examples:
  navmesh bake level.glb
  navmesh path level.nav --from 1,0,2 --to -30,4,12
  navmesh render level.nav --level level.glb -o level.png

Exit status: 0 on success, 1 when the work failed or `check` found a fault, 2 for wrong usage.";

/// Bake, inspect, query, convert and draw navigation meshes
#[derive(Debug, Parser)]
#[command(name = "navmesh", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    match cli.command.run(cli.output) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(format_args!("error: {error:#}"));
            ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
        }
    }
}
