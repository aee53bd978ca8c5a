//! `cargo xtask`: the tasks that keep this repository's generated files true.

mod assets;
mod bindings;
mod compare;
mod snapshot;
mod viewer;

use std::io::Write;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use benches::driver::Job;
use benches::levels::Generator;
use clap::Parser;

/// Tasks for working on this repository
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Write the reference levels in assets/ again from the code that models them
    Assets,
    /// Bake the reference levels into target/assets/
    Bake,
    /// Hold the reference levels' meshes against their snapshots
    Snapshot {
        /// Replace the snapshots that differ
        #[arg(long)]
        accept: bool,
    },
    Compare(compare::Arguments),
    /// Our side of `compare`, which runs it
    #[command(hide = true)]
    Driver {
        task: String,
        folder: PathBuf,
    },
    /// Write what a user of a binding installs into target/packages/
    Package {
        language: bindings::Language,
    },
    /// Install a binding's package outside the checkout, and run its tests and its page's snippets
    Test {
        language: bindings::Language,
    },
    /// Check the viewer's page, and drive it in headless Chromium; needs npm and chromium
    BrowserTest,
    /// Take docs/images/viewer.png again; needs npm and chromium
    ViewerScreenshot,
    /// Replace the viewer's copy of three.js; needs npm
    UpdateThree {
        #[arg(default_value = "latest")]
        version: String,
    },
    /// Print a seeded level as OBJ
    Level {
        /// terrain, city, maze, plaza or doorway
        kind: Generator,
        /// The side of the level, in metres
        #[arg(value_parser = clap::value_parser!(u32).range(20..=10_000))]
        size: u32,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

/// The repository's top folder.
fn root() -> PathBuf {
    benches::levels::assets().with_file_name("")
}

/// Runs a program to its end, and fails if it does.
fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed: {status}");
    Ok(())
}

/// npm, in a folder of the checkout.
fn npm(folder: &str) -> Command {
    let mut command = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    command.current_dir(root().join(folder)).args(["--no-audit", "--no-fund"]);
    command
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Assets => assets::write(),
        Task::Bake => assets::bake(),
        Task::Snapshot { accept } => snapshot::run(accept),
        Task::Compare(arguments) => compare::run(&arguments),
        Task::Driver { task, folder } => compare::ours::run(&Job { task, folder }),
        Task::Package { language } => language.package(),
        Task::Test { language } => language.test(),
        Task::BrowserTest => viewer::browser_test(),
        Task::ViewerScreenshot => viewer::screenshot(),
        Task::UpdateThree { version } => viewer::update_three(&version),
        Task::Level { kind, size, seed } => {
            Ok(std::io::stdout().write_all(kind.obj(size, seed).as_bytes())?)
        }
    }
}
