//! The flags that choose what is taken from a level file.

use std::path::Path;

use anyhow::Result;
use detour::{Conversion, Up};
use recast::{LevelSettings, SettingsFile};

use super::height_map::HeightMapArguments;
use super::usage;

/// Flags that apply wherever a level is read.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Level")]
pub(crate) struct LevelArguments {
    /// The axis that points up in the file; every point and result has Y up [default: y]
    #[arg(long, ignore_case = true)]
    up: Option<Axis>,
    /// Multiply the file's lengths by this: 0.01 turns centimetres into metres [default: 1]
    #[arg(long, value_name = "N", value_parser = super::positive, allow_negative_numbers = true)]
    scale: Option<f32>,
    /// Leave out the nodes with this name, and their children; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Take only these nodes and their children, where they stand in the world; may be repeated
    #[arg(long, value_name = "GLOB")]
    only: Vec<String>,
    /// Take this node and its children, without the transforms of its ancestors
    #[arg(long, value_name = "NAME")]
    root: Option<String>,
    /// The glTF scene to read, by name or index [default: the file's own choice]
    #[arg(long, value_name = "NAME")]
    scene: Option<String>,
    #[command(flatten)]
    height_map: HeightMapArguments,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Axis {
    Y,
    Z,
}

impl LevelArguments {
    /// Overrides all that a settings file says of its levels with the flags that were given.
    pub(crate) fn apply_to_file(&self, file: &mut SettingsFile) -> Result<()> {
        self.apply(&mut file.level_settings);
        self.height_map.apply(&mut file.height_map)
    }

    /// Overrides `settings` with the flags that were given.
    pub(crate) fn apply(&self, settings: &mut LevelSettings) {
        settings.up = match self.up {
            Some(Axis::Y) => Up::Y,
            Some(Axis::Z) => Up::Z,
            None => settings.up,
        };
        settings.scale = self.scale.unwrap_or(settings.scale);
        if !self.exclude.is_empty() {
            settings.exclude.clone_from(&self.exclude);
        }
        if !self.only.is_empty() {
            settings.only.clone_from(&self.only);
        }
        settings.root = self.root.clone().or(settings.root.take());
        settings.scene = self.scene.clone().or(settings.scene.take());
    }

    /// These flags, with a mesh's own conversion wherever they give none.
    pub(crate) fn or_converted_as(&self, conversion: Conversion) -> Self {
        let up = if conversion.up == Up::Z { Axis::Z } else { Axis::Y };
        Self {
            up: self.up.or(Some(up)),
            scale: self.scale.or(Some(conversion.scale)),
            ..self.clone()
        }
    }

    /// Refuses any flag, since a file is a mesh and no level is read.
    pub(crate) fn refuse_for(&self, mesh: &Path) -> Result<()> {
        if *self == Self::default() {
            return Ok(());
        }
        Err(usage(format!("{} is baked already, so level flags have no effect", mesh.display())))
    }

    /// Whether any flag picks among the nodes.
    pub(crate) fn selects_nodes(&self) -> bool {
        Self { up: None, scale: None, ..self.clone() } != Self::default()
    }
}
