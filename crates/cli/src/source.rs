//! The file that a subcommand works on: a mesh, or a level that is baked on the spot.

use std::path::{Path, PathBuf};

use anyhow::Result;
use detour::NavMesh;
use recast::{Level, Settings};

use crate::arguments::{BakeArguments, LevelArguments, usage};
use crate::files::{self, Kind};
use crate::project::Project;
use crate::{baking, output};

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct SourceArguments {
    /// A mesh (.nav, .bin), or something to bake first (.obj, .gltf, .glb, .ply, .stl, .png, .raw, .r16, .r32, .json, .toml, .gset)
    #[arg(help_heading = None::<&str>)]
    pub(crate) file: PathBuf,
    #[command(flatten)]
    pub(crate) level: LevelArguments,
    #[command(flatten)]
    pub(crate) bake: BakeArguments,
}

impl SourceArguments {
    /// What to bake, unless the file is a mesh already.
    pub(crate) fn project(&self) -> Result<Option<Project>> {
        if Kind::of(&self.file) != Kind::Mesh {
            return Project::open(&[&self.file], &self.level, &self.bake).map(Some);
        }
        if self.bake != BakeArguments::default() {
            let file = self.file.display();
            return Err(usage(format!("{file} is baked already, so bake flags have no effect")));
        }
        Ok(None)
    }

    /// The mesh, loaded or baked.
    pub(crate) fn mesh(&self) -> Result<NavMesh> {
        match self.project()? {
            Some(project) => self.baked(project.only_settings()?, &project.load_level()?),
            None => self.level.refuse_for(&self.file).and_then(|()| files::load_mesh(&self.file)),
        }
    }

    fn baked(&self, settings: &Settings, level: &Level) -> Result<NavMesh> {
        Ok(baking::bake(level, settings, &self.bake)?.0.mesh)
    }

    /// Whatever there is to show. A mesh has a level only if `under_mesh` names one.
    pub(crate) fn level_and_mesh(
        &self,
        under_mesh: Option<&Path>,
    ) -> Result<(Option<Level>, Option<NavMesh>)> {
        let Some(project) = self.project()? else {
            if under_mesh.is_none() {
                self.level.refuse_for(&self.file)?;
            }
            let mesh = files::load_mesh(&self.file)?;
            let level = self.level.or_converted_as(mesh.settings().conversion);
            let load = |path| Project::open(&[path], &level, &self.bake)?.load_level();
            return Ok((under_mesh.map(load).transpose()?, Some(mesh)));
        };
        if under_mesh.is_some() {
            return Err(usage("--level goes with a mesh that is baked already"));
        }
        let (settings, level) = (project.only_settings()?, project.load_level()?);
        // A picture of the level helps most when it does not bake.
        let mesh = self.baked(settings, &level).map_err(output::warn).ok();
        Ok((Some(level), mesh))
    }
}
