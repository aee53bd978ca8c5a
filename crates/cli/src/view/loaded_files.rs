//! The files that the viewer shows, as they were when it last read them.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use detour::{NavMesh, Vec3};
use recast::{ChunkTree, Level, LevelHit};

use super::bake_config::BakeConfig;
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
}

pub(super) enum Content {
    /// Something to bake, and the config that the files and flags give for it.
    Project(Box<Project>, Box<BakeConfig>),
    Mesh(Box<NavMesh>),
}

/// Triangles that can be pointed at.
pub(super) struct Geometry {
    pub level: Level,
    tree: OnceLock<ChunkTree>,
}

impl Inputs {
    /// Reads everything. `follow` learns which files matter, before the large ones are read.
    ///
    /// `configs` are the files' last one and the page's. The page's conversion is used unless the
    /// files' config has changed.
    pub(super) fn read(
        &self,
        configs: Option<(&BakeConfig, &BakeConfig)>,
        follow: impl FnOnce(Vec<PathBuf>),
    ) -> Result<LoadedFiles> {
        let Some(mut project) = self.source.project()? else {
            follow(self.level.iter().chain([&self.source.file]).cloned().collect());
            let (level, mesh) = self.source.level_and_mesh(self.level.as_deref())?;
            let mesh = mesh.context("the file holds no mesh")?;
            let geometry = Geometry::new(level.unwrap_or_default());
            return Ok(LoadedFiles {
                geometry,
                content: Content::Mesh(mesh.into()),
                warnings: Vec::new(),
            });
        };
        if self.level.is_some() {
            return Err(usage("--level goes with a mesh that is baked already"));
        }
        follow(project.files());
        let config = BakeConfig::new(project.only_settings()?.clone(), project.conversion());
        if let Some((_, edited)) = configs.filter(|(earlier, _)| **earlier == config) {
            project.set_conversion(edited.conversion);
        }
        let (level, warnings) = project.file.load_level()?;
        let geometry = Geometry::new(level);
        Ok(LoadedFiles {
            geometry,
            content: Content::Project(project.into(), config.into()),
            warnings,
        })
    }
}

impl LoadedFiles {
    /// The config that the files and flags give, unless the mesh is baked already.
    pub(super) fn config(&self) -> Option<&BakeConfig> {
        match &self.content {
            Content::Project(_, config) => Some(config),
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

impl Geometry {
    pub(super) fn new(level: Level) -> Self {
        Self { level, tree: OnceLock::new() }
    }

    /// The first triangle on a segment. Without `back_faces` it passes those that face away.
    pub(super) fn cast(&self, mut from: Vec3, to: Vec3, back_faces: bool) -> Option<LevelHit> {
        /// No view needs to look through more walls than this.
        const MAX_BACK_FACES: usize = 256;
        let tree = self.tree.get_or_init(|| ChunkTree::new(&self.level));
        let forward = (to - from).try_normalize()?;
        for _ in 0..MAX_BACK_FACES {
            let hit = tree.cast(&self.level, from, to)?;
            if back_faces || hit.normal.dot(forward) < 0.0 || self.is_two_sided(tree, &hit) {
                return Some(hit);
            }
            from = hit.point + forward * 1e-5 * hit.point.abs().max_element().max(1.0);
        }
        None
    }

    /// Whether another triangle in the same place faces the other way, as in a two-sided floor.
    fn is_two_sided(&self, tree: &ChunkTree, hit: &LevelHit) -> bool {
        let corners = |triangle: usize| {
            self.level.triangles()[triangle].map(|vertex| self.level.vertices()[vertex as usize])
        };
        let own = corners(hit.triangle);
        tree.chunks_in_rectangle(hit.point, hit.point).flatten().any(|&other| {
            let [a, b, c] = corners(other as usize);
            [a, b, c].iter().all(|corner| own.contains(corner))
                && (b - a).cross(c - a).dot(hit.normal) < 0.0
        })
    }
}
