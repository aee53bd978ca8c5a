//! The files that the viewer shows, as they were when it last read them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use detour::{Conversion, NavMesh};
use recast::Level;

use super::config::{BakeConfig, Profiles};
use super::geometry::Geometry;
use crate::arguments::usage;
use crate::project::Project;
use crate::source::SourceArguments;

/// What the command line names.
pub(crate) struct Inputs {
    pub(crate) source: SourceArguments,
    /// The level under a baked mesh.
    pub(crate) level: Option<PathBuf>,
}

pub(super) struct LoadedFiles {
    /// Empty for a mesh that was given no level.
    pub geometry: Geometry,
    pub content: Content,
    /// What the settings file asks for that the level lacks.
    pub warnings: Vec<String>,
    empty_levels: Vec<PathBuf>,
}

pub(super) enum Content {
    /// Something to bake, and the configs that the files and flags give for it.
    Project(Box<Project>, Profiles),
    Mesh(Box<NavMesh>),
}

impl Inputs {
    /// Reads everything. `follow` learns which files matter, before the large ones are read.
    ///
    /// `conversions` are the files' last one and the page's, which is used unless theirs has changed.
    pub(super) fn read(
        &self,
        conversions: Option<(Conversion, Conversion)>,
        follow: impl FnOnce(Vec<PathBuf>),
    ) -> Result<LoadedFiles> {
        let Some(mut project) = self.project()? else {
            follow(self.level.iter().chain([&self.source.file]).cloned().collect());
            let (level, mesh) = self.source.level_and_mesh(self.level.as_deref())?;
            let mesh = mesh.context("the file holds no mesh")?;
            let geometry = Geometry::new(level.unwrap_or_default());
            return Ok(LoadedFiles {
                empty_levels: empty_among(self.level.as_slice(), &geometry.level),
                geometry,
                content: Content::Mesh(mesh.into()),
                warnings: Vec::new(),
            });
        };
        if self.level.is_some() {
            return Err(usage("--level goes with a mesh that is baked already"));
        }
        follow(project.files());
        let profiles = Profiles::of(&project);
        if let Some((_, edited)) = conversions.filter(|&(old, _)| old == project.conversion()) {
            project.set_conversion(edited);
        }
        let (level, warnings) = project.file.load_level()?;
        let geometry = Geometry::new(level);
        Ok(LoadedFiles {
            empty_levels: empty_among(&project.file.levels, &geometry.level),
            geometry,
            content: Content::Project(project.into(), profiles),
            warnings,
        })
    }

    /// As [`read`](Self::read), but refuses a level that has become empty, as a failed export is.
    pub(super) fn read_again(
        &self,
        before: &LoadedFiles,
        edited: Option<&BakeConfig>,
        follow: impl FnOnce(Vec<PathBuf>),
    ) -> Result<LoadedFiles> {
        let configs = before.profiles().map(Profiles::config).zip(edited);
        let loaded =
            self.read(configs.map(|(old, new)| (old.conversion, new.conversion)), follow)?;
        let is_new = |path: &&PathBuf| !before.empty_levels.contains(path);
        if let Some(path) = loaded.empty_levels.iter().find(is_new) {
            bail!("{} has no triangles, so the level stays as it was", path.display());
        }
        Ok(loaded)
    }

    /// With all its profiles, unless the flags suit only the one that they name.
    fn project(&self) -> Result<Option<Project>> {
        let mut all = self.source.clone();
        all.bake.profile = None;
        match all.project() {
            Ok(Some(project)) => Ok(Some(project)),
            _ => self.source.project(),
        }
    }
}

/// Those of the files that gave `level` no triangle.
fn empty_among(files: &[PathBuf], level: &Level) -> Vec<PathBuf> {
    /// An empty export has little more than a header, so larger files are not read a second time.
    const MAX_BYTES: u64 = 64 << 10;
    let is_empty = |path: &&PathBuf| {
        level.triangles().is_empty()
            || path.metadata().is_ok_and(|file| file.len() <= MAX_BYTES)
                && Level::load(path).is_ok_and(|alone| alone.triangles().is_empty())
    };
    files.iter().filter(is_empty).cloned().collect()
}

impl LoadedFiles {
    /// The configs that the files and flags give, unless the mesh is baked already.
    pub(super) fn profiles(&self) -> Option<&Profiles> {
        match &self.content {
            Content::Project(_, profiles) => Some(profiles),
            Content::Mesh(_) => None,
        }
    }

    pub(super) fn project(&self) -> Option<&Project> {
        match &self.content {
            Content::Project(project, _) => Some(project),
            Content::Mesh(_) => None,
        }
    }
}
