//! `navmesh check`

use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};
use detour::FaultKind;
use serde::Serialize;

use crate::arguments::UsageError;
use crate::files;
use crate::output::{self, Output, counted};

const EXAMPLES: &str = "\
Examples:
  navmesh check level.nav
  navmesh check all_tiles_navmesh.bin --json";

/// Look for faults in a mesh, and exit with status 1 if there are any
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// A .nav or .bin file
    mesh: PathBuf,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let faults = match files::load_mesh(&arguments.mesh) {
        Ok(mesh) => {
            let faults = mesh.validate();
            // A link that attaches to nothing is a fault only where there are tiles to attach to.
            if !faults.iter().any(|fault| matches!(fault.kind, FaultKind::LooseLink(_))) {
                output::warn_of_loose_links(&mesh);
            }
            faults.iter().map(ToString::to_string).collect()
        }
        Err(damage) if arguments.mesh.is_file() && !damage.is::<UsageError>() => {
            vec![damage.to_string()]
        }
        Err(other) => return Err(other),
    };
    let list = FaultList { faults };
    output.print(&list)?;
    match list.faults.len() {
        0 => Ok(()),
        count => bail!("{} has {}", arguments.mesh.display(), counted(count, "fault")),
    }
}

#[derive(Serialize)]
struct FaultList {
    faults: Vec<String>,
}

impl fmt::Display for FaultList {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&if self.faults.is_empty() {
            "no faults".into()
        } else {
            self.faults.join("\n")
        })
    }
}
