//! The lines and fills that answers are drawn with.

use anyhow::Result;
use detour::debug::{Colour, Drawing};
use detour::{NavMesh, Path, PolygonId, Vec3};

use crate::snapping::Moved;

// The page's legends repeat these.
pub(crate) const MAIN: Colour = [213, 94, 0, 255];
pub(crate) const SECOND: Colour = [20, 20, 28, 255];
pub(super) const CURVE: Colour = [0, 120, 60, 255];
pub(super) const FILL: Colour = [255, 255, 255, 135];
const MOVE: Colour = [190, 30, 140, 255];

/// A line from each point that was moved to a ring round its new place.
pub(crate) fn draw_moves(mesh: &NavMesh, moves: &[Option<Moved>], drawing: &mut Drawing) {
    for moved in moves.iter().flatten() {
        drawing.line(moved.from, moved.to, MOVE);
        polyline(&circle(moved.to, 0.15 * mesh.snap_reach().x), MOVE, drawing);
    }
}

/// Its last point is its first again.
pub(crate) fn circle(centre: Vec3, radius: f32) -> Vec<Vec3> {
    const SIDES: u8 = 64;
    let corner = |side: u8| {
        let (sine, cosine) = (f32::from(side) / f32::from(SIDES) * std::f32::consts::TAU).sin_cos();
        centre + Vec3::new(sine, 0.0, cosine) * radius
    };
    (0..=SIDES).map(corner).collect()
}

pub(super) fn highlight(
    mesh: &NavMesh,
    ids: impl IntoIterator<Item = PolygonId>,
    drawing: &mut Drawing,
) {
    for polygon in ids.into_iter().filter_map(|id| mesh.polygon(id)) {
        polygon.triangles().for_each(|points| drawing.triangle(points, FILL));
    }
}

pub(crate) fn draw_path(
    mesh: &NavMesh,
    path: &Path,
    colour: Colour,
    drawing: &mut Drawing,
) -> Result<()> {
    let mut points = Vec::new();
    path.follow_ground(mesh, &mut points)?;
    polyline(&points, colour, drawing);
    Ok(())
}

/// Copies joined lines with gaps, through which a path in the same place can be seen.
pub(super) fn dash(solid: &Drawing, length: f32, drawing: &mut Drawing) {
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

pub(crate) fn polyline(points: &[Vec3], colour: Colour, drawing: &mut Drawing) {
    points.windows(2).for_each(|ends| drawing.line(ends[0], ends[1], colour));
}
