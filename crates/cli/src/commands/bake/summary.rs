//! What `bake` prints.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use detour::{MeshSummary, NavMesh};
use recast::{Level, Removal, Report, Stage};
use serde::Serialize;

use super::Job;
use crate::output::{counted, json_name, milliseconds};

/// One finished mesh.
#[derive(Serialize)]
pub(super) struct BakeSummary {
    #[serde(skip_serializing_if = "Option::is_none")]
    profile: Option<String>,
    output: String,
    bake_ms: f64,
    triangles: usize,
    #[serde(flatten)]
    mesh: MeshSummary,
    stages_ms: BTreeMap<String, f64>,
    removed: BTreeMap<String, f32>,
    #[serde(skip)]
    report: Option<Report>,
}

impl BakeSummary {
    pub(super) fn new(job: &Job, level: &Level, mesh: &NavMesh, time: Duration) -> Self {
        Self {
            profile: job.profile.name.clone(),
            output: job.path.display().to_string(),
            bake_ms: milliseconds(time),
            triangles: level.triangles().len(),
            mesh: mesh.summary(),
            stages_ms: BTreeMap::new(),
            removed: BTreeMap::new(),
            report: None,
        }
    }

    /// Adds the stages: always to the JSON, and for people only if they are to be `shown`.
    pub(super) fn with_report(self, report: Report, shown: bool) -> Self {
        let time = |&stage: &Stage| Some((stage.to_string(), milliseconds(report.time(stage)?)));
        let removed = |&reason: &Removal| (json_name(reason), report.removed(reason));
        Self {
            stages_ms: Stage::ALL.iter().filter_map(time).collect(),
            removed: Removal::ALL.iter().map(removed).collect(),
            report: shown.then_some(report),
            ..self
        }
    }
}

impl fmt::Display for BakeSummary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let triangles = counted(self.triangles, "triangle");
        write!(
            out,
            "baked {triangles} into {} in {:.1} ms\n{}",
            self.output, self.bake_ms, self.mesh
        )?;
        self.report
            .iter()
            .try_for_each(|report| write!(out, "\n\n{}", report.to_string().trim_end()))
    }
}

/// A mesh for each of several profiles.
#[derive(Serialize)]
pub(super) struct ProfileSummaries {
    pub(super) profiles: Vec<BakeSummary>,
}

impl fmt::Display for ProfileSummaries {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(
            &self.profiles.iter().map(BakeSummary::to_string).collect::<Vec<_>>().join("\n\n"),
        )
    }
}
