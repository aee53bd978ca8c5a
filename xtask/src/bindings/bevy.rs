//! The Bevy plugin. Games depend on it by path, so there is nothing to package.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::{root, run};

pub(super) fn test(outside: &Path) -> Result<()> {
    let (root, plugin) = (root(), root().join("crates/bevy"));
    let manifest = fs::read_to_string(plugin.join("tests/outside/manifest.toml"))?;
    fs::write(outside.join("Cargo.toml"), manifest.replace("CHECKOUT", &root.to_string_lossy()))?;
    fs::copy(plugin.join("Cargo.lock"), outside.join("Cargo.lock"))?;
    // Bevy is built unoptimised, and so shares nothing with the other bindings.
    run(Command::new("cargo")
        .args(["test", "--target-dir"])
        .arg(root.join("target/bevy"))
        .current_dir(outside))
}
