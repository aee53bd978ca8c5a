//! The routes under `/api/`: each takes a JSON body and returns a [`BinaryResponse`].

use anyhow::{Context, Result};
use detour::Vec3;
use recast::Baker;
use recast::debug::{self, Colouring, Diagram, Scope, View};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::bake_config::BakeConfig;
use super::binary_response::BinaryResponse;
use super::session::{State, lock};
use super::{Viewer, download, queries};
use recast::picture::replaces_level;

/// About what a laptop's browser takes in at once and still turns smoothly.
const MAX_STAGE_TRIANGLES: usize = 1_500_000;

/// `None` if there is no such route.
pub(super) fn answer(viewer: &Viewer, name: &str, body: &[u8]) -> Result<Option<BinaryResponse>> {
    let (session, state) = (&viewer.session, viewer.session.state());
    let displayed = || state.displayed.as_ref().context("there is no mesh yet");
    let response = match name {
        "about" => about(viewer),
        "status" => status(&session.state_after(from_slice::<StatusRequest>(body)?.seen)),
        "recipe" => {
            BinaryResponse::new(&session.set_config(BakeConfig::from_page(from_slice(body)?)?)?)
        }
        "level" => level(&state),
        "mesh" => {
            diagram(&debug::mesh(&displayed()?.mesh, from_slice::<MeshRequest>(body)?.into()))
        }
        "stage" => stage(&state, &from_slice(body)?),
        "pick" => queries::pick(&state, &from_slice(body)?),
        "inspect" => queries::inspect(&state, &from_slice(body)?),
        "path" => queries::path(&displayed()?.mesh, from_slice(body)?),
        "ray" => queries::ray(&displayed()?.mesh, from_slice(body)?),
        "walls" => queries::walls(&displayed()?.mesh, from_slice(body)?),
        "crowd" => lock(&viewer.crowd).apply(displayed()?, from_slice(body)?),
        "download" => download::file(displayed()?, &session.inputs.source.file, from_slice(body)?),
        _ => return Ok(None),
    };
    response.map(Some)
}

/// What never changes.
fn about(viewer: &Viewer) -> Result<BinaryResponse> {
    let name = viewer.session.inputs.source.file.file_name().unwrap_or_default().to_string_lossy();
    let describe = |view: &View| {
        json!({
            "name": view.name(),
            "description": view.description(),
            "replaces_level": replaces_level(*view),
        })
    };
    let stages: Vec<_> = View::ALL.iter().map(describe).collect();
    BinaryResponse::new(&json!({ "name": name, "stages": stages }))
}

#[derive(Deserialize)]
struct StatusRequest {
    seen: Option<u64>,
}

fn status(state: &State) -> Result<BinaryResponse> {
    let for_page = |config: Option<&BakeConfig>| config.map(BakeConfig::to_page).transpose();
    BinaryResponse::new(&json!({
        "versions": state.versions,
        "progress": state.progress,
        "errors": state.read_error.iter().chain(&state.bake_error).collect::<Vec<_>>(),
        "warnings": state.warnings[..],
        "recipe": for_page(state.config.as_deref())?,
        "opened_recipe": for_page(state.loaded.config())?,
        "triangles": state.loaded.geometry.level.triangles().len(),
        "mesh": state.displayed.as_ref().map(|displayed| &displayed.stats),
    }))
}

fn level(state: &State) -> Result<BinaryResponse> {
    let level = &state.loaded.geometry.level;
    Ok(BinaryResponse::new(&json!({ "bounds": level.bounds() }))?
        .with_points("vertices", level.vertices().iter().copied())
        .with_words("indices", level.triangles().iter().flatten().map(|at| at.to_le_bytes())))
}

#[derive(Deserialize)]
#[serde(tag = "colouring", rename_all = "lowercase")]
enum MeshRequest {
    Area,
    Island,
    Tile,
}

impl From<MeshRequest> for Colouring {
    fn from(request: MeshRequest) -> Self {
        match request {
            MeshRequest::Area => Self::Area,
            MeshRequest::Island => Self::Island,
            MeshRequest::Tile => Self::Tile,
        }
    }
}

#[derive(Deserialize)]
struct StageRequest {
    stage: String,
    centre: Option<Vec3>,
}

/// A stage follows the config even if its bake failed, since the stages show why it did.
fn stage(state: &State, request: &StageRequest) -> Result<BinaryResponse> {
    let view = View::from_name(&request.stage).context("there is no such stage")?;
    let config = state.config.as_ref().context("a mesh that is baked already has no stages")?;
    let mut scope = Scope::default();
    (scope.centre, scope.max_triangles) = (request.centre, MAX_STAGE_TRIANGLES);
    let baker = Baker::new(&config.settings)?.cancel_flag(&state.cancel);
    match baker.draw(&state.loaded.geometry.level, view, &scope) {
        // The page asks again when it learns of the change.
        Err(recast::Error::Cancelled) => BinaryResponse::new(&Value::Null),
        result => diagram(&result?),
    }
}

fn diagram(diagram: &Diagram) -> Result<BinaryResponse> {
    let entry = |key: &debug::Key| json!({ "label": key.label, "colours": key.colours, "is_line": key.is_line });
    let legend: Vec<_> = diagram.legend.iter().map(entry).collect();
    let value = json!({ "legend": legend, "is_complete": diagram.is_complete });
    Ok(BinaryResponse::new(&value)?.with_drawing(&diagram.drawing))
}
