//! The subcommands, one to a file. Each has `Arguments` and a `run`.

mod bake;
mod check;
mod completions;
mod convert;
mod crowd;
mod import;
mod info;
mod init;
mod merge;
mod path;
mod render;
mod view;
mod why;

use anyhow::Result;

use crate::output::Output;

#[derive(Debug, clap::Subcommand)]
pub(crate) enum Command {
    Bake(bake::Arguments),
    Init(init::Arguments),
    Import(import::Arguments),
    Convert(convert::Arguments),
    Merge(merge::Arguments),
    Info(info::Arguments),
    Check(check::Arguments),
    Path(path::Arguments),
    Why(why::Arguments),
    Crowd(crowd::Arguments),
    Render(render::Arguments),
    View(view::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    pub(crate) fn run(self, output: Output) -> Result<()> {
        match self {
            Self::Bake(arguments) => bake::run(&arguments, output),
            Self::Init(arguments) => init::run(&arguments, output),
            Self::Import(arguments) => import::run(&arguments, output),
            Self::Convert(arguments) => convert::run(&arguments, output),
            Self::Check(arguments) => check::run(&arguments, output),
            Self::Path(arguments) => path::run(&arguments, output),
            Self::Merge(arguments) => merge::run(&arguments, output),
            Self::Info(arguments) => info::run(&arguments, output),
            Self::Why(arguments) => why::run(&arguments, output),
            Self::Crowd(arguments) => crowd::run(&arguments, output),
            Self::Render(arguments) => render::run(&arguments, output),
            Self::View(arguments) => view::run(&arguments, output),
            Self::Completions(arguments) => completions::run(&arguments),
        }
    }
}
