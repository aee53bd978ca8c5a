//! `navmesh completions`

use anyhow::Result;
use clap::CommandFactory;

use crate::{Cli, output};

const EXAMPLES: &str = "\
Examples:
  navmesh completions bash > ~/.local/share/bash-completion/completions/navmesh
  navmesh completions fish > ~/.config/fish/completions/navmesh.fish";

/// Print a script that lets a shell complete this command's arguments
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The shell to write for
    shell: clap_complete::Shell,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    // The generator panics when it cannot write, so it gets a buffer and not the pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "navmesh", &mut script);
    output::write_standard_output(|out| out.write_all(&script))
}
