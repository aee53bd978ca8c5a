//! A yard with thin walls, a deck over half of it, and a smaller deck over that.

use detour::Vec3;
use recast::Level;

pub(crate) const SIZE: f32 = 60.0;
pub(crate) const STOREY: f32 = 3.0;

/// Each as `[x0, x1, z0, z1, y at x0, y at x1]`.
const FLOORS: [[f32; 6]; 6] = [
    [0.0, SIZE, 0.0, SIZE, 0.0, 0.0],
    [30.0, SIZE, 0.0, SIZE, STOREY, STOREY],
    [46.0, SIZE, 10.0, 50.0, 2.0 * STOREY, 2.0 * STOREY],
    [20.0, 30.0, 2.0, 7.0, 0.0, STOREY],
    [20.0, 30.0, 52.0, 54.6, 0.0, STOREY],
    [37.0, 46.0, 12.0, 17.0, STOREY, 2.0 * STOREY],
];

/// Each as `[x0, x1, z0, z1, floor]`. The gaps between them are doors of several widths.
const WALLS: [[f32; 5]; 7] = [
    [14.0, 14.3, 0.0, 18.0, 0.0],
    [14.0, 14.3, 19.5, 40.0, 0.0],
    [14.0, 14.3, 44.0, SIZE, 0.0],
    [14.0, 34.0, 30.0, 30.3, 0.0],
    [37.0, SIZE, 30.0, 30.3, 0.0],
    [30.0, 40.0, 36.0, 36.3, STOREY],
    [43.0, SIZE, 36.0, 36.3, STOREY],
];
const WALL_HEIGHT: f32 = 2.6;

pub(crate) fn level() -> Level {
    let floors = FLOORS
        .map(|[x0, x1, z0, z1, y0, y1]| [[x0, y0, z0], [x0, y0, z1], [x1, y1, z1], [x1, y1, z0]]);
    let walls = WALLS.into_iter().flat_map(|[x0, x1, z0, z1, low]| {
        let (ring, high) = ([[x0, z0], [x0, z1], [x1, z1], [x1, z0], [x0, z0]], low + WALL_HEIGHT);
        (0..4).map(move |side| {
            let ([x, z], [u, v]) = (ring[side], ring[side + 1]);
            [[x, low, z], [u, low, v], [u, high, v], [x, high, z]]
        })
    });
    let corners: Vec<[f32; 3]> = floors.into_iter().chain(walls).flatten().collect();
    let quads = (0..corners.len() as u32).step_by(4);
    Level::new(corners, quads.flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]])).unwrap()
}

/// A wall is thicker than any stride, so nobody can step over one unseen.
pub(crate) fn is_in_wall(point: Vec3) -> bool {
    WALLS.into_iter().any(|[x0, x1, z0, z1, floor]| {
        (x0..x1).contains(&point.x) && (z0..z1).contains(&point.z) && (point.y - floor).abs() < 1.0
    })
}
