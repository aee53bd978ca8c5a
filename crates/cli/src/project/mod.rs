//! What to bake and how, gathered from level files, a settings file and flags.

mod file;
mod mistakes;
mod profiles;
mod write;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use recast::{GeometrySet, Level, LevelSettings, Scene, Selector, Settings};

use crate::arguments::{BakeArguments, LevelArguments, usage};
use crate::files::Kind;
use crate::output;

pub(crate) use write::name_areas;

/// The settings file that is read when no file is named.
pub(crate) const DEFAULT_FILE: &str = "navmesh.toml";

/// Levels, and the settings of one or more meshes to bake from them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Project {
    /// The settings file or `.gset` that this came from.
    settings_file: Option<PathBuf>,
    levels: Vec<PathBuf>,
    level_settings: LevelSettings,
    markings: Vec<Marking>,
    pub(crate) profiles: Vec<Profile>,
    /// Where the settings file wants its meshes.
    pub(crate) output: Option<PathBuf>,
}

/// The settings of one mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Profile {
    /// `None` where there are no profiles to tell apart.
    pub(crate) name: Option<String>,
    pub(crate) settings: Settings,
}

impl Profile {
    /// Adds the profile's name, if it has one, to an error.
    pub(crate) fn named_in<T>(&self, result: Result<T>) -> Result<T> {
        match &self.name {
            Some(name) => result.with_context(|| format!("profile {name}")),
            None => result,
        }
    }
}

/// A role for the parts of a level that have certain names.
#[derive(Clone, Debug)]
struct Marking {
    role: Role,
    materials: Vec<String>,
    nodes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Area(u8),
    Unwalkable,
    Solid,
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
        let (levels, others): (Vec<&Path>, _) =
            inputs.partition(|path| Kind::of(path) == Kind::Level);
        let mut project = match others[..] {
            [] => Self { profiles: vec![Profile::default()], ..Self::default() },
            [path] if Kind::of(path) == Kind::Settings => file::read(path)?,
            [path] if Kind::of(path) == Kind::GeometrySet => Self::from_geometry_set(path)?,
            [path, ..] | [_, path] if Kind::of(path) == Kind::Mesh => {
                let endings = ".obj, .gltf, .glb, .toml or .gset";
                return Err(usage(format!("{} must end in {endings}", path.display())));
            }
            _ => return Err(usage("only one settings file or .gset can be read at a time")),
        };
        if !levels.is_empty() {
            project.levels = levels.into_iter().map(Path::to_owned).collect();
        }
        level.apply(&mut project.level_settings);
        if let Some(name) = &bake.profile {
            project.keep_profile(name)?;
        }
        for profile in &mut project.profiles {
            bake.apply(&mut profile.settings);
            // The file's own values were checked as it was read, so the flags are at fault.
            profile.settings.validate().map_err(|error| usage(error.to_string()))?;
        }
        Ok(project)
    }

    fn from_geometry_set(path: &Path) -> Result<Self> {
        let GeometrySet { level, settings, .. } = GeometrySet::load(path)?;
        settings.validate().with_context(|| path.display().to_string())?;
        let profiles = vec![Profile { name: None, settings }];
        Ok(Self {
            settings_file: Some(path.into()),
            levels: vec![level],
            profiles,
            ..Self::default()
        })
    }

    fn keep_profile(&mut self, name: &str) -> Result<()> {
        let known = self.profile_names();
        self.profiles.retain(|profile| profile.name.as_deref() == Some(name));
        if self.profiles.is_empty() {
            return Err(usage(format!("there is no profile `{name}`; the profiles are: {known}")));
        }
        Ok(())
    }

    fn profile_names(&self) -> String {
        let names: Vec<_> =
            self.profiles.iter().map(|profile| profile.name.as_deref().unwrap_or("none")).collect();
        names.join(", ")
    }

    /// The settings, for a subcommand that works on one mesh.
    pub(crate) fn only_settings(&self) -> Result<&Settings> {
        match &self.profiles[..] {
            [profile] => Ok(&profile.settings),
            _ => Err(usage(format!("choose a profile with --profile: {}", self.profile_names()))),
        }
    }

    /// Every input: the named files, and the buffers that they name in turn.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        // A level that cannot be read is reported when it is loaded.
        let buffers = self.levels.iter().flat_map(Scene::external_files).flatten();
        self.settings_file.iter().chain(&self.levels).cloned().chain(buffers).collect()
    }

    /// Reads the levels as one, and gives its parts their roles.
    pub(crate) fn load_level(&self) -> Result<Level> {
        let (level, warnings) = self.load_level_quietly()?;
        warnings.iter().for_each(output::warn);
        Ok(level)
    }

    /// The same, with a warning for each name that the level lacks.
    pub(crate) fn load_level_quietly(&self) -> Result<(Level, Vec<String>)> {
        let mut warnings = Vec::new();
        ensure!(!self.levels.is_empty(), "no level is named: set `files` under [level]");
        let mut level = Level::load_all(&self.levels, &self.level_settings)?;
        for marking in &self.markings {
            let materials =
                marking.materials.iter().map(|name| ("material", name, Selector::Material(name)));
            let nodes = marking.nodes.iter().map(|name| ("node", name, Selector::Node(name)));
            for (what, name, parts) in materials.chain(nodes) {
                let matched = match marking.role {
                    Role::Area(area) => level.set_area(parts, area),
                    Role::Unwalkable => level.set_walkable(parts, false),
                    Role::Solid => level.set_solid(parts, true),
                };
                if matched == 0 {
                    warnings.push(format!("no {what} in the level matches `{name}`"));
                }
            }
        }
        Ok((level, warnings))
    }
}
