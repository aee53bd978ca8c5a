//! The last good mesh, and what it was made from.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use anyhow::{Result, ensure};
use detour::{MeshSummary, NavMesh};
use recast::{Baked, Level, Removal, Settings, Stage};
use serde::Serialize;

use super::geometry::Geometry;
use super::loaded_files::LoadedFiles;
use super::session::lock;
use crate::output::milliseconds;

pub(super) struct DisplayedMesh {
    pub mesh: NavMesh,
    pub stats: MeshStats,
    /// `None` if the mesh was loaded.
    pub origin: Option<Origin>,
    surface: OnceLock<Option<Geometry>>,
    /// The last wider agent's radius and mesh, so that a drag does not make it again and again.
    wider: Mutex<Option<(f32, NavMesh)>>,
}

/// What a bake starts from.
#[derive(Clone)]
pub(super) struct Origin {
    pub loaded: Arc<LoadedFiles>,
    pub settings: Settings,
    pub profile: Option<String>,
}

/// What the page says about a mesh.
#[derive(Clone, Serialize)]
pub(super) struct MeshStats {
    #[serde(flatten)]
    mesh: MeshSummary,
    agent_radius: f32,
    agent_height: f32,
    cell_height: f32,
    #[serde(flatten)]
    report: BakeReport,
    update: Option<Update>,
}

/// Of the last whole bake.
#[derive(Clone, Default, Serialize)]
struct BakeReport {
    bake_ms: Option<f64>,
    stages_ms: Vec<(String, f64)>,
    removed: Vec<(String, f32)>,
}

/// The work that the live world did for this mesh.
#[derive(Clone, Serialize)]
struct Update {
    tiles: usize,
    ms: f64,
}

impl DisplayedMesh {
    pub(super) fn loaded(mesh: NavMesh) -> Self {
        let stats = MeshStats {
            mesh: mesh.summary(),
            agent_radius: mesh.settings().agent_radius,
            agent_height: mesh.settings().agent_height,
            cell_height: mesh.settings().cell_height,
            report: BakeReport::default(),
            update: None,
        };
        Self { mesh, stats, origin: None, surface: OnceLock::new(), wider: Mutex::default() }
    }

    pub(super) fn baked(baked: Baked, time: Duration, origin: Origin) -> Self {
        let (report, mut displayed) = (baked.report, Self::loaded(baked.mesh));
        let timed = |&stage: &Stage| Some((stage.to_string(), milliseconds(report.time(stage)?)));
        let removed = Removal::ALL.iter().map(|&why| (why.to_string(), report.removed(why)));
        displayed.stats.report = BakeReport {
            bake_ms: Some(milliseconds(time)),
            stages_ms: Stage::ALL.iter().filter_map(timed).collect(),
            removed: removed.filter(|&(_, area)| area > 0.0).collect(),
        };
        Self { origin: Some(origin), ..displayed }
    }

    /// A mesh that the live world has made from this one.
    pub(super) fn updated(
        &self,
        mesh: NavMesh,
        tiles: usize,
        time: Duration,
        origin: Origin,
    ) -> Self {
        let mut displayed = Self::loaded(mesh);
        displayed.stats.report = self.stats.report.clone();
        displayed.stats.update = Some(Update { tiles, ms: milliseconds(time) });
        Self { origin: Some(origin), ..displayed }
    }

    /// The mesh as an agent of this radius finds it, or without one, as it is.
    pub(super) fn for_radius(&self, radius: Option<f32>) -> Result<NavMesh> {
        let Some(radius) = radius else { return Ok(self.mesh.clone()) };
        let baked = self.mesh.settings().agent_radius;
        ensure!(radius >= baked, "the agent's radius must be at least the mesh's own, {baked}");
        let mut wider = lock(&self.wider);
        match &*wider {
            Some((known, mesh)) if *known == radius => Ok(mesh.clone()),
            _ => Ok(wider.insert((radius, self.mesh.for_radius(radius)?.into_owned())).1.clone()),
        }
    }

    /// The mesh's own triangles, unless they are more than a level holds.
    pub(super) fn surface(&self) -> Option<&Geometry> {
        let gather = || {
            let surface = self.mesh.to_triangles();
            Level::new(surface.vertices, surface.triangles).ok().map(Geometry::new)
        };
        self.surface.get_or_init(gather).as_ref()
    }
}
