//! The flags that choose what is taken from a level file.

use std::path::Path;

use anyhow::Result;
use recast::{Level, LevelSettings};

/// Flags that apply wherever a level is read.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Level")]
pub(crate) struct LevelArguments {
    /// Leave out the nodes with this name, and their children; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Take only these nodes and their children, where they stand in the world; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Take this node and its children, without the transforms of its ancestors
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
}

impl LevelArguments {
    /// Overrides `settings` with the flags that were given.
    pub(crate) fn apply(&self, settings: &mut LevelSettings) {
        if !self.exclude.is_empty() {
            settings.exclude.clone_from(&self.exclude);
        }
        if !self.only.is_empty() {
            settings.only.clone_from(&self.only);
        }
        settings.root = self.root.clone().or(settings.root.take());
    }

    /// Reads level files as one level.
    pub(crate) fn load(&self, paths: &[impl AsRef<Path>]) -> Result<Level> {
        let mut settings = LevelSettings::default();
        self.apply(&mut settings);
        Ok(Level::load_all(paths, &settings)?)
    }
}
