//! The last good mesh, and what it was made from.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use detour::{MeshSummary, NavMesh};
use recast::{Baked, Level, Removal, Settings, Stage};
use serde::Serialize;

use super::loaded_files::{Geometry, LoadedFiles};
use crate::output::milliseconds;

pub(super) struct DisplayedMesh {
    pub mesh: NavMesh,
    pub stats: MeshStats,
    /// The files and settings of the bake, unless the mesh was loaded.
    pub origin: Option<(Arc<LoadedFiles>, Settings)>,
    surface: OnceLock<Option<Geometry>>,
}

/// What the page says about a mesh.
#[derive(Clone, Serialize)]
pub(super) struct MeshStats {
    #[serde(flatten)]
    mesh: MeshSummary,
    agent_radius: f32,
    agent_height: f32,
    cell_height: f32,
    bake_ms: Option<f64>,
    stages_ms: Vec<(String, f64)>,
    removed: Vec<(String, f32)>,
}

impl DisplayedMesh {
    pub(super) fn loaded(mesh: NavMesh) -> Self {
        let stats = MeshStats {
            mesh: mesh.summary(),
            agent_radius: mesh.settings().agent_radius,
            agent_height: mesh.settings().agent_height,
            cell_height: mesh.settings().cell_height,
            bake_ms: None,
            stages_ms: Vec::new(),
            removed: Vec::new(),
        };
        Self { mesh, stats, origin: None, surface: OnceLock::new() }
    }

    pub(super) fn baked(
        baked: Baked,
        time: Duration,
        origin: (Arc<LoadedFiles>, Settings),
    ) -> Self {
        let (report, mut displayed) = (baked.report, Self::loaded(baked.mesh));
        let timed = |&stage: &Stage| Some((stage.to_string(), milliseconds(report.time(stage)?)));
        let removed = Removal::ALL.iter().map(|&why| (why.to_string(), report.removed(why)));
        displayed.stats.bake_ms = Some(milliseconds(time));
        displayed.stats.stages_ms = Stage::ALL.iter().filter_map(timed).collect();
        displayed.stats.removed = removed.filter(|&(_, area)| area > 0.0).collect();
        Self { origin: Some(origin), ..displayed }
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
