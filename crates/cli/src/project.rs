//! What to bake and how, gathered from level files, a settings file and flags.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use detour::Conversion;
use recast::{GeometrySet, Level, Profile, Scene, Settings, SettingsFile};

use crate::arguments::{BakeArguments, LevelArguments, usage};
use crate::files::{self, Kind, LEVEL_ENDINGS};
use crate::output;

/// The settings file that is read when no file is named.
pub(crate) const DEFAULT_FILE: &str = "navmesh.toml";

/// Levels, and the settings of one or more meshes to bake from them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Project {
    /// The settings file or `.gset` that this came from.
    path: Option<PathBuf>,
    /// Its contents, with the flags applied.
    pub(crate) file: SettingsFile,
}

/// Adds a profile's name, if it has one, to an error.
pub(crate) fn in_profile<T>(profile: &Profile, result: Result<T>) -> Result<T> {
    match &profile.name {
        Some(name) => result.with_context(|| format!("profile {name}")),
        None => result,
    }
}

impl Project {
    /// Reads at most one settings file among `inputs`. Levels among them replace those that it
    /// names, and flags override its settings.
    pub(crate) fn open(
        inputs: &[impl AsRef<Path>],
        level: &LevelArguments,
        bake: &BakeArguments,
    ) -> Result<Self> {
        let inputs = inputs.iter().map(AsRef::as_ref);
        let (levels, others): (Vec<&Path>, Vec<_>) =
            inputs.partition(|path| Kind::of(path) == Kind::Level);
        let mut file = match others[..] {
            [] => SettingsFile::default(),
            [path] if Kind::of(path) == Kind::Settings => SettingsFile::load(path)?,
            [path] if Kind::of(path) == Kind::GeometrySet => load_geometry_set(path)?,
            [path, ..] | [_, path] if Kind::of(path) == Kind::Mesh => {
                files::refuse_unread_level(path)?;
                let endings = format!("{LEVEL_ENDINGS}, or in .toml or .gset");
                return Err(usage(format!("{} must end in {endings}", path.display())));
            }
            _ => return Err(usage("only one settings file or .gset can be read at a time")),
        };
        if !levels.is_empty() {
            file.levels = levels.into_iter().map(Path::to_owned).collect();
        }
        level.apply_to_file(&mut file)?;
        let mut project = Self { path: others.first().map(PathBuf::from), file };
        if let Some(name) = &bake.profile {
            project.keep_profile(name)?;
        }
        for profile in &mut project.file.profiles {
            bake.apply(&mut profile.settings);
            // The file's own values were checked as it was read, so the flags are at fault.
            profile.settings.validate().map_err(|error| usage(error.to_string()))?;
        }
        Ok(project)
    }

    fn keep_profile(&mut self, name: &str) -> Result<()> {
        let known = self.profile_names();
        self.file.profiles.retain(|profile| profile.name.as_deref() == Some(name));
        if self.file.profiles.is_empty() {
            return Err(usage(format!("there is no profile `{name}`; the profiles are: {known}")));
        }
        Ok(())
    }

    fn profile_names(&self) -> String {
        let names: Vec<_> = self
            .file
            .profiles
            .iter()
            .map(|profile| profile.name.as_deref().unwrap_or("none"))
            .collect();
        names.join(", ")
    }

    /// The settings, for a subcommand that works on one mesh.
    pub(crate) fn only_settings(&self) -> Result<&Settings> {
        match &self.file.profiles[..] {
            [profile] => Ok(&profile.settings),
            _ => Err(usage(format!("choose a profile with --profile: {}", self.profile_names()))),
        }
    }

    /// How the level's coordinates are converted as it is read.
    pub(crate) fn conversion(&self) -> Conversion {
        Conversion::new(self.file.level_settings.up, self.file.level_settings.scale)
    }

    pub(crate) fn set_conversion(&mut self, conversion: Conversion) {
        let level = &mut self.file.level_settings;
        (level.up, level.scale) = (conversion.up, conversion.scale);
    }

    /// Every input: the named files, and the buffers that they name in turn.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let levels = &self.file.levels;
        // A level that cannot be read is reported when it is loaded.
        let buffers = levels.iter().flat_map(Scene::external_files).flatten();
        self.path.iter().chain(levels).cloned().chain(buffers).collect()
    }

    /// Reads the levels as one, marks its parts, and warns of each name that it lacks.
    pub(crate) fn load_level(&self) -> Result<Level> {
        let (level, warnings) = self.file.load_level()?;
        warnings.iter().for_each(output::warn);
        Ok(level)
    }
}

fn load_geometry_set(path: &Path) -> Result<SettingsFile> {
    let GeometrySet { level, settings, .. } = GeometrySet::load(path)?;
    let mut file = SettingsFile::default();
    (file.levels, file.profiles[0].settings) = (vec![level], settings);
    Ok(file)
}
