//! What `bake` prints.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::time::Duration;

use recast::{Baked, Level, Removal, Report, Stage};
use serde::Serialize;

use crate::output::{counted, milliseconds};
use crate::project::Profile;
use crate::summary::MeshSummary;

/// One finished mesh.
#[derive(Serialize)]
pub(super) struct Outcome {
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

impl Outcome {
    pub(super) fn new(
        profile: &Profile,
        path: &Path,
        level: &Level,
        baked: Baked,
        time: Duration,
    ) -> Self {
        let Baked { mesh, report, .. } = baked;
        let stage_time =
            |&stage: &Stage| Some((stage.to_string(), milliseconds(report.time(stage)?)));
        let removed =
            |&reason: &Removal| (crate::output::json_name(reason), report.removed(reason));
        Self {
            profile: profile.name.clone(),
            output: path.display().to_string(),
            bake_ms: milliseconds(time),
            triangles: level.triangles().len(),
            mesh: MeshSummary::of(&mesh),
            stages_ms: Stage::ALL.iter().filter_map(stage_time).collect(),
            removed: Removal::ALL.iter().map(removed).collect(),
            report: Some(report),
        }
    }

    /// Whether people are shown the stages. JSON always has them.
    pub(super) fn with_report(self, shown: bool) -> Self {
        Self { report: self.report.filter(|_| shown), ..self }
    }
}

impl fmt::Display for Outcome {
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
pub(super) struct Outcomes {
    pub(super) profiles: Vec<Outcome>,
}

impl fmt::Display for Outcomes {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(
            &self.profiles.iter().map(Outcome::to_string).collect::<Vec<_>>().join("\n\n"),
        )
    }
}
