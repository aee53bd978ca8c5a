//! Picking, inspection, and the path, ray and wall queries.

use anyhow::{Context, Result};
use detour::debug::{Colour, Drawing};
use detour::{NavMesh, Path, Polygon, PolygonId, Position, Query, Vec3};
use serde::Deserialize;
use serde_json::{Value, json};

use super::binary_response::BinaryResponse;
use super::session::State;

// The page's legends repeat these.
const DEFAULT_PATH: Colour = [213, 94, 0, 255];
const SHORTEST_PATH: Colour = [20, 20, 28, 255];
const CORRIDOR: Colour = [255, 255, 255, 135];

/// The ray through a pixel, and what the page shows of what it may meet.
#[derive(Deserialize)]
pub(super) struct PickRay {
    from: Vec3,
    to: Vec3,
    level: bool,
    back_faces: bool,
}

#[derive(Clone, Copy, Deserialize)]
pub(super) struct Endpoints {
    from: Vec3,
    to: Vec3,
}

/// A point, and the triangle of the level that it is on.
#[derive(Deserialize)]
pub(super) struct PickedPoint {
    point: Vec3,
    triangle: Option<usize>,
}

pub(super) fn pick(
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

pub(super) fn inspect(
    state: &State,
    &PickedPoint { point, triangle }: &PickedPoint,
) -> Result<BinaryResponse> {
    let (level, mut drawing) = (&state.loaded.geometry.level, Drawing::default());
    let why = state.config.as_ref().map(|config| recast::why(level, &config.settings, point));
    let why = why.transpose()?;
    let polygon = state.displayed.as_ref().and_then(|displayed| {
        let polygon = polygon_under(&displayed.mesh, point)?;
        highlight(&displayed.mesh, [polygon.id()], &mut drawing);
        let corners: Vec<_> = polygon.corners().collect();
        polyline(corners.iter().chain(corners.first()), DEFAULT_PATH, &mut drawing);
        Some(describe(&displayed.mesh, polygon))
    });
    let part = triangle.and_then(|triangle| level.part_of(triangle));
    let value = json!({
        "why": why.map(|why| why.to_string()),
        "setting": why.and_then(|why| why.removal()).map(|reason| reason.setting()),
        "polygon": polygon,
        "part": part.and_then(|part| part.name()),
        "material": part.and_then(|part| part.material()),
    });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

/// The polygon within a step of a point, closed ones too.
fn polygon_under(mesh: &NavMesh, point: Vec3) -> Option<Polygon<'_>> {
    let step = mesh.settings().max_climb.max(0.05 * mesh.snap_reach().y);
    let [x, z] = mesh.settings().column_at(point);
    let polygons = mesh.tiles_at(x, z).flat_map(|tile| mesh.polygons_of(tile.key()));
    let gaps = polygons.filter_map(|each| Some(((each.height_at(point)? - point.y).abs(), each)));
    gaps.filter(|&(gap, _)| gap <= step).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, each)| each)
}

fn describe(mesh: &NavMesh, polygon: Polygon<'_>) -> Value {
    let tile = polygon.tile_key();
    json!({
        "index": polygon.id().index(),
        "tile": (tile.x, tile.z, tile.layer),
        "area": mesh.settings().area_name(polygon.area()),
        "flags": polygon.flags(),
        "island": mesh.islands().of(polygon).map(|island| island.index()),
        "corners": polygon.corners().len(),
        "size": polygon.plan_area(),
    })
}

pub(super) fn snap(mesh: &NavMesh, point: Vec3, what: &str) -> Result<Position> {
    mesh.nearest(point).with_context(|| format!("{what} is not near the mesh"))
}

pub(super) fn path(mesh: &NavMesh, ends: Endpoints) -> Result<BinaryResponse> {
    let (from, to) = (snap(mesh, ends.from, "the start")?, snap(mesh, ends.to, "the goal")?);
    let (mut query, mut default, mut shortest) = (Query::default(), Path::new(), Path::new());
    query.find_path(mesh, from, to, mesh.filter(), &mut default)?;
    query.find_shortest_path(mesh, from, to, mesh.filter(), &mut shortest)?;

    let mut drawing = Drawing::default();
    highlight(mesh, default.polygons().iter().copied(), &mut drawing);
    draw_path(mesh, &default, DEFAULT_PATH, &mut drawing)?;
    let mut solid = Drawing::default();
    draw_path(mesh, &shortest, SHORTEST_PATH, &mut solid)?;
    dash(&solid, (0.3 * mesh.snap_reach().x).max(shortest.length() / 200.0), &mut drawing);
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
    let value = json!({ "default": describe(&default)?, "shortest": describe(&shortest)? });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

pub(super) fn ray(mesh: &NavMesh, Endpoints { from, to }: Endpoints) -> Result<BinaryResponse> {
    let (start, mut crossed) = (snap(mesh, from, "the start")?, Vec::new());
    let ray = mesh.trace_ray(start, to, mesh.filter(), |polygon| crossed.push(polygon.id()))?;
    let (end, mut drawing) = (ray.position().point, Drawing::default());
    highlight(mesh, crossed.iter().copied(), &mut drawing);
    drawing.line(start.point, end, DEFAULT_PATH);
    if let Some(wall) = ray.wall() {
        drawing.line(wall.start, wall.end, SHORTEST_PATH);
        drawing.line(end, end + wall.normal() * 0.5 * mesh.snap_reach().x, SHORTEST_PATH);
    }
    let value = json!({
        "is_blocked": ray.is_blocked(), "distance": ray.distance(),
        "end": end, "polygons": crossed.len(),
    });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

pub(super) fn walls(
    mesh: &NavMesh,
    PickedPoint { point, .. }: PickedPoint,
) -> Result<BinaryResponse> {
    const SIDES: u8 = 64;
    let (centre, mut drawing) = (snap(mesh, point, "the point")?, Drawing::default());
    let nearest = Query::default().nearest_wall(mesh, centre, f32::INFINITY, mesh.filter())?;
    let nearest = nearest.context("this ground has no wall")?;
    let on_circle = |side: u8| {
        let (sine, cosine) = (f32::from(side) / f32::from(SIDES) * std::f32::consts::TAU).sin_cos();
        centre.point + Vec3::new(sine, 0.0, cosine) * nearest.distance
    };
    for side in 0..SIDES {
        drawing.triangle([centre.point, on_circle(side), on_circle(side + 1)], CORRIDOR);
    }
    drawing.line(centre.point, nearest.position.point, DEFAULT_PATH);
    drawing.line(nearest.wall.start, nearest.wall.end, SHORTEST_PATH);
    let value = json!({ "distance": nearest.distance, "point": nearest.position.point });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

fn highlight(mesh: &NavMesh, ids: impl IntoIterator<Item = PolygonId>, drawing: &mut Drawing) {
    for polygon in ids.into_iter().filter_map(|id| mesh.polygon(id)) {
        polygon.triangles().for_each(|points| drawing.triangle(points, CORRIDOR));
    }
}

pub(super) fn draw_path(
    mesh: &NavMesh,
    path: &Path,
    colour: Colour,
    drawing: &mut Drawing,
) -> Result<()> {
    let mut points = Vec::new();
    path.follow_ground(mesh, &mut points)?;
    polyline(points.iter(), colour, drawing);
    Ok(())
}

/// Copies joined lines with gaps, through which a path in the same place can be seen.
fn dash(solid: &Drawing, length: f32, drawing: &mut Drawing) {
    let mut passed = 0.0;
    for line in &solid.lines {
        let [from, to] = line.points;
        let (start, end) = (passed, passed + from.distance(to) / length);
        let at = |dashes: f32| from.lerp(to, (dashes.clamp(start, end) - start) / (end - start));
        for dash in (start as u32..end.ceil() as u32).filter(|dash| dash % 2 == 0 && end > start) {
            drawing.line(at(dash as f32), at(dash as f32 + 1.0), line.colour);
        }
        passed = end;
    }
}

fn polyline<'a>(
    points: impl Iterator<Item = &'a Vec3> + Clone,
    colour: Colour,
    drawing: &mut Drawing,
) {
    points.clone().zip(points.skip(1)).for_each(|(&from, &to)| drawing.line(from, to, colour));
}
