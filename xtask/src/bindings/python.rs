//! The Python package: one abi3 wheel.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;

use crate::{root, run};

pub(super) fn package(target: &Path, packages: &Path) -> Result<()> {
    let python = environment(&target.join("maturin"))?;
    run(pip(&python).arg("maturin").arg("--constraint").arg(requirements()))?;
    for entry in fs::read_dir(packages).into_iter().flatten() {
        let path = entry?.path();
        if path.extension().is_some_and(|extension| extension == "whl") {
            fs::remove_file(path)?;
        }
    }
    run(Command::new(&python)
        .args(["-m", "maturin", "build", "--release", "--out"])
        .arg(packages)
        .env("CARGO_TARGET_DIR", target)
        .current_dir(root().join("crates/python")))
}

pub(super) fn test(packages: &Path, outside: &Path) -> Result<()> {
    let python = environment(&outside.join("environment"))?;
    run(pip(&python).arg("--requirement").arg(requirements()))?;
    run(pip(&python).args(["--no-index", "navmesh", "--find-links"]).arg(packages))?;
    // The stubs of the compiled half are held against the module itself.
    run(Command::new(&python)
        .args(["-m", "mypy.stubtest", "navmesh._native"])
        .current_dir(outside))?;
    run(Command::new(&python)
        .args(["-B", "-m", "pytest", "--quiet", "-p", "no:cacheprovider"])
        .arg(root().join("crates/python/tests"))
        .current_dir(outside))
}

/// Makes a virtual environment with `$PYTHON` or `python3`, and returns its interpreter.
fn environment(folder: &Path) -> Result<PathBuf> {
    let python = env::var_os("PYTHON").unwrap_or("python3".into());
    run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
    Ok(folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" }))
}

fn pip(python: &Path) -> Command {
    let mut command = Command::new(python);
    command.args(["-m", "pip", "install", "--quiet", "--no-compile"]);
    command
}

fn requirements() -> PathBuf {
    root().join("crates/python/requirements-dev.txt")
}
