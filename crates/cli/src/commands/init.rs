//! `navmesh init`

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::arguments::usage;
use crate::files;
use crate::files::{Kind, LEVEL_ENDINGS};
use crate::output::{Output, Written};
use crate::project::DEFAULT_FILE;

const TEMPLATE: &str = include_str!("init.toml");

const EXAMPLES: &str = "\
Examples:
  navmesh init castle.glb && navmesh bake
  navmesh init terrain.obj props.glb -o world.toml";

/// Write a commented settings file for `bake`
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The levels that it should name
    #[arg(value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "FILE.toml", default_value = DEFAULT_FILE)]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub(crate) fn run(arguments: &Arguments, output: Output) -> Result<()> {
    let Arguments { levels, output: path, force } = arguments;
    if Kind::of(path) != Kind::Settings || levels.iter().any(|level| Kind::of(level) != Kind::Level)
    {
        levels.iter().try_for_each(|level| files::refuse_unread_level(level))?;
        return Err(usage(format!(
            "levels end in {LEVEL_ENDINGS}, and the settings file (-o) in .toml"
        )));
    }
    ensure!(*force || !path.exists(), "{} exists; --force replaces it", path.display());

    let mut text = TEMPLATE.to_owned();
    if let Some(name) = levels.first().and_then(|level| level.file_name()) {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut files = Vec::new();
        for level in levels {
            let level = std::path::absolute(level)?;
            files.push(pathdiff::diff_paths(&level, &folder).unwrap_or(level));
        }
        let mesh = PathBuf::from(name).with_extension("nav");
        text = text.replacen("[\"level.glb\"]", &toml::Value::try_from(files)?.to_string(), 1);
        text = text.replacen("\"level.nav\"", &toml::Value::try_from(mesh)?.to_string(), 1);
    }
    files::write_bytes(path, text.as_bytes())?;
    output.print(&Written::to(path))
}
