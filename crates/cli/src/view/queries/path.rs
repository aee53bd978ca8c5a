//! The default path, the shortest, and a curve, for an agent of any radius.

use anyhow::Result;
use detour::debug::Drawing;
use detour::{Curve, CurveSettings, NavMesh, Path, Query, Vec3};
use serde::Deserialize;
use serde_json::{Value, json};

use super::drawing::{CURVE, MAIN, SECOND, dash, draw_moves, draw_path, highlight, polyline};
use super::{Endpoints, snap};
use crate::view::binary_response::BinaryResponse;
use crate::view::displayed_mesh::DisplayedMesh;

#[derive(Deserialize)]
pub(crate) struct PathRequest {
    #[serde(flatten)]
    ends: Endpoints,
    curve: Option<CurveRequest>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CurveRequest {
    wall_distance: f32,
    corner_radius: f32,
    turning_radius: f32,
}

pub(crate) fn path(
    displayed: &DisplayedMesh,
    PathRequest { ends, curve }: PathRequest,
) -> Result<BinaryResponse> {
    let mesh = &displayed.for_radius(ends.radius)?;
    let (from, start_moved) = snap(mesh, ends.from, "the start")?;
    let (to, goal_moved) = snap(mesh, ends.to, "the goal")?;
    let (mut query, mut default, mut shortest) = (Query::default(), Path::new(), Path::new());
    query.find_path(mesh, from, to, mesh.filter(), &mut default)?;
    query.find_shortest_path(mesh, from, to, mesh.filter(), &mut shortest)?;

    let mut drawing = Drawing::default();
    highlight(mesh, default.polygons().iter().copied(), &mut drawing);
    draw_path(mesh, &default, MAIN, &mut drawing)?;
    let mut solid = Drawing::default();
    draw_path(mesh, &shortest, SECOND, &mut solid)?;
    dash(&solid, (0.3 * mesh.snap_reach().x).max(shortest.length() / 200.0), &mut drawing);
    draw_moves(mesh, &[start_moved, goal_moved], &mut drawing);
    let curve = curve.map(|wanted| shape(mesh, &default, &wanted, &mut drawing)).transpose()?;
    let describe = |path: &Path| -> Result<Value> {
        Ok(json!({
            "status": path.status().to_string(),
            "is_complete": path.is_complete(),
            "length": path.length(),
            "plan_length": path.plan_length(),
            "cost": path.cost(mesh, mesh.filter())?,
            "points": path.points().len(),
            "polygons": path.polygons().len(),
        }))
    };
    let value = json!({
        "default": describe(&default)?, "shortest": describe(&shortest)?, "curve": curve,
        "start_moved": start_moved, "goal_moved": goal_moved,
    });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

fn shape(
    mesh: &NavMesh,
    path: &Path,
    wanted: &CurveRequest,
    drawing: &mut Drawing,
) -> Result<Value> {
    let settings = CurveSettings::default()
        .with_wall_distance(wanted.wall_distance)
        .with_corner_radius(wanted.corner_radius)
        .with_turning_radius(wanted.turning_radius, Vec3::ZERO);
    let (mut curve, mut points) = (Curve::new(), Vec::new());
    Query::default().find_curve(mesh, path, mesh.filter(), &settings, &mut curve)?;
    curve.follow_ground(mesh, &mut points)?;
    polyline(&points, CURVE, drawing);
    Ok(json!({
        "status": curve.status().to_string(),
        "is_complete": curve.is_complete(),
        "plan_length": curve.length(),
    }))
}
