//! The TOML settings file: which levels to read, how to mark their parts, and what to bake.

mod area_names;
mod diagnostics;
mod markings;
mod profiles;
mod read;
mod write;

use std::path::{Path, PathBuf};

use crate::disk::{self, in_file};
use crate::{Error, Level, LevelSettings, Result, Settings};
use markings::Marking;

/// A settings file, as `navmesh bake` reads it. Needs the feature `toml`.
///
/// ```no_run
/// let file = recast::SettingsFile::load("navmesh.toml")?;
/// let (level, _warnings) = file.load_level()?;
/// let mesh = recast::bake(&level, file.settings(Some("ogre"))?)?;
/// # Ok::<(), recast::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "config", alias = "project")]
pub struct SettingsFile {
    /// The level files, which are baked as one.
    pub levels: Vec<PathBuf>,
    /// What is taken from them.
    pub level_settings: LevelSettings,
    /// The scales of the height maps among them.
    #[cfg(feature = "height-map")]
    pub height_map: Option<crate::HeightMapSettings>,
    /// One for each mesh, in the order of their names. A file without profiles has one, unnamed.
    pub profiles: Vec<Profile>,
    /// Where the command writes its meshes.
    pub output: Option<PathBuf>,
    markings: Vec<Marking>,
}

/// The settings of one mesh in a [`SettingsFile`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "agent type")]
pub struct Profile {
    /// `None` where there are no profiles to tell apart.
    pub name: Option<String>,
    /// Its own keys over those of `[bake]`, with the file's areas, volumes and links.
    pub settings: Settings,
}

impl Default for SettingsFile {
    /// What an empty file holds.
    fn default() -> Self {
        Self {
            levels: Vec::new(),
            level_settings: LevelSettings::default(),
            #[cfg(feature = "height-map")]
            height_map: None,
            profiles: vec![Profile::default()],
            output: None,
            markings: Vec::new(),
        }
    }
}

impl SettingsFile {
    /// Reads a file in UTF-8 or marked UTF-16. The paths in it start at its own folder.
    ///
    /// # Errors
    ///
    /// [`Error::File`], with a cause as in [`from_toml`](Self::from_toml) if the file can be read.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = disk::read(path)?;
        let mut file =
            Self::from_toml(&encoding_rs::UTF_8.decode(&bytes).0).map_err(in_file(path))?;
        let folder = path.parent().unwrap_or(path);
        for named in file.levels.iter_mut().chain(&mut file.output) {
            *named = folder.join(&named);
        }
        Ok(file)
    }

    /// Reads a file's text, and leaves its paths as they are written.
    ///
    /// # Errors
    ///
    /// Names the line or the table that is wrong, and suggests what a misspelt word should be.
    pub fn from_toml(text: &str) -> Result<Self> {
        read::parse(&text.replace("\r\n", "\n").replace('\r', "\n"))
    }

    /// The settings of the profile with this name, or with `None`, of the only profile.
    ///
    /// # Errors
    ///
    /// If there is no such profile, or there are several to choose from. It lists their names.
    pub fn settings(&self, profile: Option<&str>) -> Result<&Settings> {
        let found = match (profile, &self.profiles[..]) {
            (None, [only]) => Some(only),
            (_, all) => all.iter().find(|each| each.name.as_deref() == profile),
        };
        found.map(|found| &found.settings).ok_or_else(|| {
            let names = self.profiles.iter().map(|each| each.name.as_deref().unwrap_or("none"));
            let names = names.collect::<Vec<_>>().join(", ");
            let problem = match profile {
                Some(name) => format!("there is no profile `{name}`; the profiles are: {names}"),
                None => format!("choose one of: {names}"),
            };
            Error::setting("profile", problem)
        })
    }

    /// Reads the levels as one, and [marks](Self::mark) it. Returns it with the warnings.
    ///
    /// # Errors
    ///
    /// If no level is named, or as [`Level::load_all`].
    pub fn load_level(&self) -> Result<(Level, Vec<String>)> {
        if self.levels.is_empty() {
            return Err(Error::malformed("no level is named: set `files` under [level]".into()));
        }
        let (mut level, unused) = self.read_levels()?;
        let warnings = unused.into_iter().chain(self.mark(&mut level)).collect();
        Ok((level, warnings))
    }

    /// The levels as one, and a warning if there are scales for a height map but none to scale.
    fn read_levels(&self) -> Result<(Level, Option<String>)> {
        #[cfg(feature = "height-map")]
        if let Some(scales) = &self.height_map {
            let level = Level::load_scaled(&self.levels, &self.level_settings, scales)?;
            let is_unused = !self.levels.iter().any(|path| Level::is_height_map(path));
            let warning = "`spacing` and `heights` are set, but no level is a height map";
            return Ok((level, is_unused.then(|| warning.into())));
        }
        Ok((Level::load_all(&self.levels, &self.level_settings)?, None))
    }

    /// Gives a level's parts the areas that the file names for them, and makes them unwalkable or
    /// solid. Returns a warning for each pattern that matches nothing.
    ///
    /// ```
    /// let file = recast::SettingsFile::from_toml("[[area]]\nname = 'water'\nnodes = ['Pond']")?;
    /// # let mut level = recast::Level::default();
    /// assert_eq!(file.mark(&mut level), ["no node in the level matches `Pond`"]);
    /// # Ok::<(), recast::Error>(())
    /// ```
    pub fn mark(&self, level: &mut Level) -> Vec<String> {
        self.markings.iter().flat_map(|marking| marking.apply(level)).collect()
    }
}
