//! The questions that the page can ask: each has a name, a JSON body and a [`Parcel`] for an answer.

use anyhow::{Context, Result};
use detour::Vec3;
use recast::Baker;
use recast::debug::{self, Colouring, Diagram, Scope, View};
use serde::Deserialize;
use serde_json::{Value, from_slice, json};

use super::parcel::Parcel;
use super::recipe::Recipe;
use super::session::{State, lock};
use super::{Viewer, download, probes};
use crate::picture::replaces_level;

/// About what a laptop's browser takes in at once and still turns smoothly.
const MAX_STAGE_TRIANGLES: usize = 1_500_000;

/// `None` if there is no such question.
pub(super) fn answer(viewer: &Viewer, name: &str, body: &[u8]) -> Result<Option<Parcel>> {
    let (session, state) = (&viewer.session, viewer.session.state());
    let shown = || state.shown.as_ref().context("there is no mesh yet");
    let parcel = match name {
        "about" => about(viewer),
        "status" => status(&session.state_after(from_slice::<Seen>(body)?.seen)),
        "recipe" => Parcel::new(&session.set_recipe(Recipe::from_page(from_slice(body)?)?)?),
        "level" => level(&state),
        "mesh" => diagram(&debug::mesh(&shown()?.mesh, from_slice::<MeshLook>(body)?.into())),
        "stage" => stage(&state, &from_slice(body)?),
        "pick" => probes::pick(&state, &from_slice(body)?),
        "inspect" => probes::inspect(&state, &from_slice(body)?),
        "path" => probes::path(&shown()?.mesh, from_slice(body)?),
        "ray" => probes::ray(&shown()?.mesh, from_slice(body)?),
        "walls" => probes::walls(&shown()?.mesh, from_slice(body)?),
        "crowd" => lock(&viewer.throng).obey(shown()?, from_slice(body)?),
        "download" => download::file(shown()?, &session.inputs.source.file, from_slice(body)?),
        _ => return Ok(None),
    };
    parcel.map(Some)
}

/// What never changes.
fn about(viewer: &Viewer) -> Result<Parcel> {
    let name = viewer.session.inputs.source.file.file_name().unwrap_or_default().to_string_lossy();
    let describe = |view: &View| {
        json!({
            "name": view.name(),
            "description": view.description(),
            "replaces_level": replaces_level(*view),
        })
    };
    let stages: Vec<_> = View::ALL.iter().map(describe).collect();
    Parcel::new(&json!({ "name": name, "stages": stages }))
}

#[derive(Deserialize)]
struct Seen {
    seen: Option<u64>,
}

fn status(state: &State) -> Result<Parcel> {
    let for_page = |recipe: Option<&Recipe>| recipe.map(Recipe::to_page).transpose();
    Parcel::new(&json!({
        "versions": state.versions,
        "progress": state.progress,
        "errors": state.read_error.iter().chain(&state.bake_error).collect::<Vec<_>>(),
        "warnings": state.warnings[..],
        "recipe": for_page(state.recipe.as_deref())?,
        "opened_recipe": for_page(state.opened.recipe())?,
        "triangles": state.opened.geometry.level.triangles().len(),
        "mesh": state.shown.as_ref().map(|shown| &shown.facts),
    }))
}

fn level(state: &State) -> Result<Parcel> {
    let level = &state.opened.geometry.level;
    Ok(Parcel::new(&json!({ "bounds": level.bounds() }))?
        .with_points("vertices", level.vertices().iter().copied())
        .with_words("indices", level.triangles().iter().flatten().map(|at| at.to_le_bytes())))
}

#[derive(Deserialize)]
#[serde(tag = "colouring", rename_all = "lowercase")]
enum MeshLook {
    Area,
    Island,
    Tile,
}

impl From<MeshLook> for Colouring {
    fn from(look: MeshLook) -> Self {
        match look {
            MeshLook::Area => Self::Area,
            MeshLook::Island => Self::Island,
            MeshLook::Tile => Self::Tile,
        }
    }
}

#[derive(Deserialize)]
struct StageLook {
    stage: String,
    centre: Option<Vec3>,
}

/// A stage follows the recipe even if its bake failed, since the stages show why it did.
fn stage(state: &State, look: &StageLook) -> Result<Parcel> {
    let view = View::from_name(&look.stage).context("there is no such stage")?;
    let recipe = state.recipe.as_ref().context("a mesh that is baked already has no stages")?;
    let mut scope = Scope::default();
    (scope.centre, scope.max_triangles) = (look.centre, MAX_STAGE_TRIANGLES);
    let baker = Baker::new(&recipe.settings)?.cancel_flag(&state.cancel);
    match baker.draw(&state.opened.geometry.level, view, &scope) {
        // The page asks again when it hears of the change.
        Err(recast::Error::Cancelled) => Parcel::new(&Value::Null),
        result => diagram(&result?),
    }
}

fn diagram(diagram: &Diagram) -> Result<Parcel> {
    let entry = |key: &debug::Key| json!({ "label": key.label, "colours": key.colours, "is_line": key.is_line });
    let legend: Vec<_> = diagram.legend.iter().map(entry).collect();
    let value = json!({ "legend": legend, "is_complete": diagram.is_complete });
    Ok(Parcel::new(&value)?.with_drawing(&diagram.drawing))
}
