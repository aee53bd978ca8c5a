//! The subcommands, one to a file. Each has `Arguments` and a `run`.

mod completions;
mod info;
mod render;

use anyhow::Result;

use crate::output::Output;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Info(info::Arguments),
    Render(render::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    pub(crate) fn run(self, output: Output) -> Result<()> {
        match self {
            Self::Info(arguments) => info::run(&arguments, output),
            Self::Render(arguments) => render::run(&arguments, output),
            Self::Completions(arguments) => completions::run(&arguments),
        }
    }
}
