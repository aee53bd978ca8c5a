//! The npm package: one archive, which `crates/web` builds with the tools that its lock file pins.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::{npm, run};

const FOLDER: &str = "crates/web";
const ARCHIVE: &str = concat!("recast-nav-", env!("CARGO_PKG_VERSION"), ".tgz");

pub(super) fn package(target: &Path, packages: &Path) -> Result<()> {
    run(npm(FOLDER).arg("ci"))?;
    run(npm(FOLDER).args(["run", "build"]).env("CARGO_TARGET_DIR", target))?;
    fs::create_dir_all(packages)?;
    run(npm(FOLDER).args(["pack", "--silent", "--pack-destination"]).arg(packages))
}

pub(super) fn test(packages: &Path, outside: &Path) -> Result<()> {
    run(npm(FOLDER).args(["test", "--"]).arg(packages.join(ARCHIVE)).arg(outside))
}
