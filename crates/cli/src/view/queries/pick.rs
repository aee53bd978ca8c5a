//! Finds what a pixel shows.

use anyhow::Result;
use detour::Vec3;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::view::binary_response::BinaryResponse;
use crate::view::session::State;

/// The ray through a pixel, and what the page shows of what it may meet.
#[derive(Deserialize)]
pub(crate) struct PickRay {
    from: Vec3,
    to: Vec3,
    level: bool,
    back_faces: bool,
}

pub(crate) fn pick(
    state: &State,
    &PickRay { from, to, level, back_faces }: &PickRay,
) -> Result<BinaryResponse> {
    let on_level = level.then(|| state.loaded.geometry.cast(from, to, back_faces)).flatten();
    let on_mesh =
        state.displayed.as_ref().and_then(|displayed| displayed.surface()?.cast(from, to, true));
    // Where the mesh lies on the level, the level is the truer ground, and has names.
    let tolerance =
        state.displayed.as_ref().map_or(0.0, |displayed| displayed.mesh.settings().max_climb);
    let picked = match (on_level, on_mesh) {
        (Some(level), Some(mesh))
            if mesh.point.distance(from) < level.point.distance(from)
                && (mesh.point.y - level.point.y).abs() > tolerance =>
        {
            json!({ "point": mesh.point })
        }
        (Some(level), _) => json!({ "point": level.point, "triangle": level.triangle }),
        (None, Some(mesh)) => json!({ "point": mesh.point }),
        (None, None) => Value::Null,
    };
    BinaryResponse::new(&picked)
}
