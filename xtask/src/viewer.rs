//! The tasks that need Node: they work in the viewer's folder, with the tools that its lock file pins.

use std::env;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{npm, run};

const FOLDER: &str = "crates/cli/viewer";

/// Checks the page's types and style, and then drives it in headless Chromium.
pub(crate) fn browser_test() -> Result<()> {
    run(npm(FOLDER).arg("ci"))?;
    run(npm(FOLDER).args(["run", "check"]))?;
    run_with_navmesh(npm(FOLDER).arg("test"), "debug")
}

/// Takes the picture of the viewer that the documentation shows.
pub(crate) fn screenshot() -> Result<()> {
    run(npm(FOLDER).arg("ci"))?;
    run_with_navmesh(npm(FOLDER).args(["run", "screenshot"]), "release")
}

/// Replaces the vendored three.js, its licence and the types that the page is checked against.
pub(crate) fn update_three(version: &str) -> Result<()> {
    // The types follow only the library's first two numbers.
    let series = version.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
    let packages = [format!("three@{version}"), format!("@types/three@{series}")];
    run(npm(FOLDER).args(["install", "--save-dev", "--save-exact"]).args(packages))?;
    run(npm(FOLDER).args(["run", "vendor"]))
}

/// Builds the command and tells the scripts where it is, unless `$NAVMESH` names one.
fn run_with_navmesh(command: &mut Command, profile: &str) -> Result<()> {
    if env::var_os("NAVMESH").is_some() {
        return run(command);
    }
    let release = (profile == "release").then_some("--release");
    run(Command::new(env!("CARGO")).args(["build", "--package", "navmesh-cli"]).args(release))?;
    let xtask = env::current_exe()?;
    let target = xtask.ancestors().nth(2).context("xtask is not in a target folder")?;
    run(command
        .env("NAVMESH", target.join(format!("{profile}/navmesh{}", env::consts::EXE_SUFFIX))))
}
