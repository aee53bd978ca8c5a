//! What parts two points, as `navmesh why --from --to` finds it.

use anyhow::{Context, Result};
use detour::debug::Drawing;
use recast::Connection;
use serde_json::json;

use super::Endpoints;
use super::drawing::{MAIN, circle, draw_moves, polyline};
use crate::snapping::Moved;
use crate::view::binary_response::BinaryResponse;
use crate::view::displayed_mesh::DisplayedMesh;

pub(crate) fn barrier(displayed: &DisplayedMesh, ends: Endpoints) -> Result<BinaryResponse> {
    let origin = displayed.origin.as_ref();
    let origin = origin.context("a mesh that is baked already has no settings to try again")?;
    let (mesh, mut settings) = (&displayed.for_radius(ends.radius)?, origin.settings.clone());
    settings.agent_radius = ends.radius.unwrap_or(settings.agent_radius);
    let connection =
        recast::why_between(&origin.loaded.geometry.level, &settings, ends.from, ends.to)?;

    let mut drawing = Drawing::default();
    let mut value = json!({
        "is_joined": connection == Connection::Joined, "explanation": connection.to_string(),
    });
    match connection {
        Connection::Apart(barrier) => {
            polyline(&[barrier.ends[0], barrier.at, barrier.ends[1]], MAIN, &mut drawing);
            for end in barrier.ends {
                polyline(&circle(end, 0.15 * mesh.snap_reach().x), MAIN, &mut drawing);
            }
            value["at"] = json!(barrier.at);
        }
        // What is joined may be only the ground near the points.
        Connection::Joined => {
            let moves = [ends.from, ends.to]
                .map(|point| Moved::between(mesh, point, mesh.nearest(point)?.point));
            draw_moves(mesh, &moves, &mut drawing);
            [value["start_moved"], value["goal_moved"]] = moves.map(|moved| json!(moved));
        }
        _ => {}
    }
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}
