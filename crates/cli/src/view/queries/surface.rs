//! A straight walk along the ground, and the nearest wall.

use anyhow::{Context, Result};
use detour::debug::Drawing;
use detour::{NavMesh, Path, Query};
use serde_json::json;

use super::drawing::{FILL, MAIN, SECOND, circle, draw_moves, draw_path, highlight};
use super::{Endpoints, PickedPoint, snap};
use crate::snapping::Moved;
use crate::view::binary_response::BinaryResponse;

pub(crate) fn ray(mesh: &NavMesh, Endpoints { from, to, .. }: Endpoints) -> Result<BinaryResponse> {
    let ((start, start_moved), mut crossed) = (snap(mesh, from, "the start")?, Vec::new());
    let ray = mesh.trace_ray(start, to, mesh.filter(), |polygon| crossed.push(polygon.id()))?;
    let (end, mut walk, mut drawing) = (ray.position().point, Path::new(), Drawing::default());
    highlight(mesh, crossed.iter().copied(), &mut drawing);
    walk.pull_through(mesh, &crossed, start.point, end)?;
    draw_path(mesh, &walk, MAIN, &mut drawing)?;
    if let Some(wall) = ray.wall() {
        drawing.line(wall.start, wall.end, SECOND);
        drawing.line(end, end + wall.normal() * 0.5 * mesh.snap_reach().x, SECOND);
    }
    // A ray ignores its target's height, so one that hits nothing may end on another storey.
    let missed = Moved::between(mesh, to, end).filter(|_| !ray.is_blocked());
    draw_moves(mesh, &[start_moved, missed], &mut drawing);
    let value = json!({
        "is_blocked": ray.is_blocked(), "distance": ray.distance(),
        "end": end, "polygons": crossed.len(),
        "start_moved": start_moved, "under_target": missed.map(|_| to.y - end.y),
    });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

pub(crate) fn walls(
    mesh: &NavMesh,
    PickedPoint { point, .. }: PickedPoint,
) -> Result<BinaryResponse> {
    let ((centre, moved), mut drawing) = (snap(mesh, point, "the point")?, Drawing::default());
    let nearest = Query::default().nearest_wall(mesh, centre, f32::INFINITY, mesh.filter())?;
    let nearest = nearest.context("this ground has no wall")?;
    for side in circle(centre.point, nearest.distance).windows(2) {
        drawing.triangle([centre.point, side[0], side[1]], FILL);
    }
    drawing.line(centre.point, nearest.position.point, MAIN);
    drawing.line(nearest.wall.start, nearest.wall.end, SECOND);
    draw_moves(mesh, &[moved], &mut drawing);
    let value =
        json!({ "distance": nearest.distance, "point": nearest.position.point, "moved": moved });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}
