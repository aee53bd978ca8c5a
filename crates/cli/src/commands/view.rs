//! `navmesh view`

use std::fmt;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::Serialize;

use crate::output::{self, Output};
use crate::source::SourceArguments;
use crate::view::{Inputs, Viewer};

const EXAMPLES: &str = "\
Examples:
  navmesh view level.glb
  navmesh view navmesh.toml --profile ogre
  navmesh view level.nav --level level.glb --port 8080 --no-open";

/// Look at a level or a mesh in the browser, tune its settings and try it out
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The port to listen on, for this computer only [default: any free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Print the address, but start no browser
    #[arg(long)]
    no_open: bool,
    /// The level to show under a mesh that is baked already
    #[arg(long, value_name = "LEVEL")]
    level: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArguments,
}

#[derive(Serialize)]
struct Listening {
    url: String,
}

impl fmt::Display for Listening {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "the viewer is at {}; Ctrl-C stops it", self.url)
    }
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let port = arguments.port.unwrap_or(0);
    let listener = match TcpListener::bind((Ipv4Addr::LOCALHOST, port)) {
        Err(error) if error.kind() == ErrorKind::AddrInUse => {
            bail!("port {port} is in use: choose another, or leave out --port for any free one")
        }
        result => result.with_context(|| format!("cannot listen on port {port}"))?,
    };
    let inputs = Inputs { source: arguments.source.clone(), level: arguments.level.clone() };
    let viewer = Viewer::open(inputs)?;

    let url = format!("http://{}/", listener.local_addr()?);
    output.print(&Listening { url: url.clone() })?;
    if !arguments.no_open
        && let Err(error) = open::that_detached(&url)
    {
        output::warn(format_args!("cannot start a browser ({error}): open {url} yourself"));
    }
    viewer.serve(&listener);
    Ok(())
}
