//! The routes under `/api/`: each takes a JSON body and returns a [`BinaryResponse`].

use std::sync::Arc;

use anyhow::{Context, Result};
use detour::Vec3;
use recast::Baker;
use recast::debug::{self, Colouring, Diagram, Scope, View};
use recast::picture::replaces_level;
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::binary_response::BinaryResponse;
use super::config::{BakeConfig, Profiles};
use super::displayed_mesh::DisplayedMesh;
use super::session::{State, lock};
use super::viewer_crowd::CrowdCommand;
use super::{Viewer, download, editing, queries};

/// About what a laptop's browser takes in at once and still turns smoothly.
const MAX_STAGE_TRIANGLES: usize = 1_500_000;

/// `None` if there is no such route.
pub(super) fn answer(viewer: &Viewer, name: &str, body: &[u8]) -> Result<Option<BinaryResponse>> {
    let (session, state) = (&viewer.session, viewer.session.state());
    let displayed = || state.displayed.as_ref().context("there is no mesh yet");
    let response = match name {
        "about" => about(viewer),
        "status" => status(&session.state_after(from_slice::<StatusRequest>(body)?.seen)),
        "recipe" => editing::replace(session, from_slice(body)?),
        "edit" => editing::edit(session, from_slice(body)?),
        "profile" => editing::choose_profile(session, &from_slice(body)?),
        "level" => level(&state),
        "mesh" => mesh(displayed()?, from_slice(body)?),
        "stage" => stage(&state, &from_slice(body)?),
        "pick" => queries::pick(&state, &from_slice(body)?),
        "inspect" => queries::inspect(&state, &from_slice(body)?),
        "path" => queries::path(displayed()?, from_slice(body)?),
        "ray" => queries::ray(&displayed()?.mesh, from_slice(body)?),
        "walls" => queries::walls(&displayed()?.mesh, from_slice(body)?),
        "barrier" => queries::barrier(displayed()?, from_slice(body)?),
        "costs" => queries::costs(&displayed()?.mesh, from_slice(body)?),
        "crowd" => crowd(viewer, displayed()?, from_slice(body)?),
        "download" => download::file(&state, &session.inputs.source.file, from_slice(body)?),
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
    let profiles = state.profiles.as_deref();
    let opened = state.loaded.profiles().zip(profiles).map(|(file, own)| file.config_for(own));
    BinaryResponse::new(&json!({
        "versions": state.versions,
        "progress": state.progress,
        "errors": state.read_error.iter().chain(&state.bake_error).collect::<Vec<_>>(),
        "read_error": state.read_error,
        "bake_error": state.bake_error,
        "is_out_of_date": state.is_out_of_date(),
        "warnings": state.warnings[..],
        "recipe": for_page(state.config())?,
        "opened_recipe": for_page(opened)?,
        "profile": profiles.and_then(Profiles::chosen),
        "profiles": profiles.map(Profiles::names).unwrap_or_default(),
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
struct MeshRequest {
    colouring: ColourBy,
    radius: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum ColourBy {
    Area,
    Island,
    Tile,
}

fn mesh(displayed: &DisplayedMesh, request: MeshRequest) -> Result<BinaryResponse> {
    let colouring = match request.colouring {
        ColourBy::Area => Colouring::Area,
        ColourBy::Island => Colouring::Island,
        ColourBy::Tile => Colouring::Tile,
    };
    diagram(&debug::mesh(&displayed.for_radius(request.radius)?, colouring))
}

/// Other tabs learn of an order through the status.
fn crowd(
    viewer: &Viewer,
    displayed: &Arc<DisplayedMesh>,
    command: CrowdCommand,
) -> Result<BinaryResponse> {
    let is_order = !matches!(command, CrowdCommand::Watch | CrowdCommand::Step { steps: 0 });
    let response = lock(&viewer.crowd).apply(displayed, command)?;
    if is_order {
        viewer.session.change(|state| state.versions.crowd += 1);
    }
    Ok(response)
}

#[derive(Deserialize)]
struct StageRequest {
    stage: String,
    centre: Option<Vec3>,
}

/// A stage follows the config even if its bake failed, since the stages show why it did.
fn stage(state: &State, request: &StageRequest) -> Result<BinaryResponse> {
    let view = View::from_name(&request.stage).context("there is no such stage")?;
    let config = state.config().context("a mesh that is baked already has no stages")?;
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
