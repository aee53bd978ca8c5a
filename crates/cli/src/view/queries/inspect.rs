//! Says what is at a spot: the level's part, and the polygon or the reason why there is none.

use anyhow::Result;
use detour::debug::Drawing;
use detour::{NavMesh, Polygon, Vec3};
use recast::{Explanation, Removal};
use serde_json::{Value, json};

use super::PickedPoint;
use super::drawing::{MAIN, highlight, polyline};
use crate::snapping::step_height;
use crate::view::binary_response::BinaryResponse;
use crate::view::displayed_mesh::Origin;
use crate::view::geometry::Face;
use crate::view::session::State;

/// A face that is within this many degrees of upright is called a wall.
const WALL_LEAN: f32 = 5.0;

/// All of the answer is about the mesh on the screen, even if later settings have failed to bake.
pub(crate) fn inspect(
    state: &State,
    &PickedPoint { point, triangle }: &PickedPoint,
) -> Result<BinaryResponse> {
    let displayed = state.displayed.as_deref();
    let mesh = displayed.map(|displayed| &displayed.mesh);
    let origin = displayed.map_or_else(|| state.origin(), |displayed| displayed.origin.clone());
    let finding = match origin {
        Some(origin) => explain(&origin, mesh, point, triangle)?,
        None => {
            let polygon = mesh.and_then(|mesh| polygon_under(mesh, point, step_height(mesh)));
            Finding { polygon, ..Finding::default() }
        }
    };

    let mut drawing = Drawing::default();
    let polygon = mesh.zip(finding.polygon).map(|(mesh, polygon)| {
        highlight(mesh, [polygon.id()], &mut drawing);
        let outline: Vec<_> = polygon.corners().chain(polygon.corners().take(1)).collect();
        polyline(&outline, MAIN, &mut drawing);
        describe(mesh, polygon)
    });
    let geometry = &state.loaded.geometry;
    let part =
        geometry.face_at(point, triangle).and_then(|face| geometry.level.part_of(face.index));
    let value = json!({
        "why": finding.sentence,
        "setting": finding.removal.map(|reason| reason.setting()),
        "polygon": polygon,
        "part": part.and_then(|part| part.name()),
        "material": part.and_then(|part| part.material()),
    });
    Ok(BinaryResponse::new(&value)?.with_drawing(&drawing))
}

#[derive(Default)]
struct Finding<'a> {
    sentence: Option<String>,
    removal: Option<Removal>,
    polygon: Option<Polygon<'a>>,
}

fn explain<'a>(
    Origin { loaded, settings, .. }: &Origin,
    mesh: Option<&'a NavMesh>,
    point: Vec3,
    triangle: Option<usize>,
) -> Result<Finding<'a>> {
    let under = |point, reach| mesh.and_then(|mesh| polygon_under(mesh, point, reach));
    let (level, step) = (&loaded.geometry.level, mesh.map_or(settings.max_climb, step_height));
    let face = loaded.geometry.face_at(point, triangle);
    let is_riser = |normal: Vec3| {
        let before = point + 0.01 * step * normal;
        let tread = loaded.geometry.cast(before, before - step * Vec3::Y, false);
        tread.is_some() && under(point, step).is_some()
    };
    // `why` explains ground, and would take that above or below a wall.
    if let Some(Face { slope, normal, .. }) = face
        && (slope - 90.0).abs() < WALL_LEAN
        && slope > settings.max_slope
        && !is_riser(normal)
    {
        let sentence = format!("This spot is on a wall, with a slope of {slope:.0} degrees.");
        let removal = Some(Removal::TooSteep);
        return Ok(Finding { sentence: Some(sentence), removal, polygon: None });
    }

    // To see whether pruning takes the ground, `why` bakes the whole level. A polygon settles that.
    let mut unpruned = settings.clone();
    (unpruned.seeds, unpruned.min_island_area) = Default::default();
    let has_polygon = under(point, step).is_some();
    let why = recast::why(level, if has_polygon { &unpruned } else { settings }, point)?;
    let (ground, polygon) = match why {
        Explanation::Walkable { ground, .. } => (ground, under(ground, settings.agent_height)),
        Explanation::Removed { ground, .. } => (ground, None),
        _ => (point, None),
    };
    let is_elsewhere = (ground.y - point.y).abs() > step;
    let preface = if is_elsewhere { "There is no ground at this spot. " } else { "" };
    let polygon = polygon.filter(|_| !is_elsewhere);
    Ok(Finding { sentence: Some(format!("{preface}{why}")), removal: why.removal(), polygon })
}

/// The nearest polygon within `reach` over or under a point, closed ones too.
fn polygon_under(mesh: &NavMesh, point: Vec3, reach: f32) -> Option<Polygon<'_>> {
    let [x, z] = mesh.settings().column_at(point);
    let polygons = mesh.tiles_at(x, z).flat_map(|tile| mesh.polygons_of(tile.key()));
    let gaps = polygons.filter_map(|each| Some(((each.height_at(point)? - point.y).abs(), each)));
    gaps.filter(|&(gap, _)| gap <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, each)| each)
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
