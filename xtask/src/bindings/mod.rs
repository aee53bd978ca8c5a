//! `cargo xtask package` and `test`, with a file for each language.
//!
//! The bindings are outside the workspace. They build into one folder, with the same profile and
//! the same features of the libraries, so that those are compiled once for all of them.

mod bevy;
mod c;
mod python;
mod web;

use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Language {
    /// The plugin for Bevy. It needs Rust 1.95, and has no package
    Bevy,
    /// C and C++. Its tests need their compilers, CMake, pkg-config and C++ Detour
    C,
    /// It needs Python 3.10 or later, as `python3` or as $PYTHON
    Python,
    /// The npm package. It needs Node 20.19 or later and Rust's wasm32 target, and its tests chromium
    Web,
}

impl Language {
    pub(crate) fn package(self) -> Result<()> {
        let target = crate::root().join("target");
        self.package_into(&target.join("bindings"), &target.join("packages"))
    }

    pub(crate) fn test(self) -> Result<()> {
        self.package()?;
        self.test_in(&crate::root().join("target/packages"), tempfile::tempdir()?.path())
    }

    /// Builds with `target` as Cargo's target folder, and writes the result into `packages`.
    fn package_into(self, target: &Path, packages: &Path) -> Result<()> {
        match self {
            Self::Bevy => Ok(()),
            Self::C => c::package(target, packages),
            Self::Python => python::package(target, packages),
            Self::Web => web::package(target, packages),
        }
    }

    /// Installs from `packages` into the empty folder `outside`, and tests there.
    fn test_in(self, packages: &Path, outside: &Path) -> Result<()> {
        match self {
            Self::Bevy => bevy::test(outside),
            Self::C => c::test(packages, outside),
            Self::Python => python::test(packages, outside),
            Self::Web => web::test(packages, outside),
        }
    }
}
