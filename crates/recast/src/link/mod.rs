//! Finds drops and jumps between the ledges of a finished mesh.
//!
//! Each tile proposes links from points along its walls to whatever ground lies straight out from
//! them, and keeps those whose arc is clear. That needs only the tile's surroundings. One pass over
//! all proposals then selects those that save a walk, shortest first, and widens them if asked.

mod arc;
mod bounded_search;
mod propose;
mod select;
mod settings;
mod settings_serde;
mod widen;

use detour::Vec3;

pub(crate) use self::arc::ArcTester;
pub(crate) use self::propose::from_tile as propose_from_tile;
pub(crate) use self::select::{Selected, select};
pub use self::settings::GeneratedLinkSettings;
pub(crate) use self::widen::link_over;
use crate::{ChunkTree, Level, Volume};

pub(crate) type TriangleTest<'a> = &'a dyn Fn([Vec3; 3]) -> bool;

/// What a link may collide with.
pub(crate) trait Colliders: Sync {
    /// A triangle that passes a test which only those that meet a box can pass.
    fn find_triangle(&self, bounds: [Vec3; 2], test: TriangleTest<'_>) -> Option<[Vec3; 3]>;

    /// At least the volumes that meet a box.
    fn volumes_in(&self, bounds: [Vec3; 2]) -> Vec<&Volume>;
}

/// [`Colliders::find_triangle`] for one level and its tree.
pub(crate) fn find_triangle(
    level: &Level,
    tree: &ChunkTree,
    bounds: [Vec3; 2],
    test: TriangleTest<'_>,
) -> Option<[Vec3; 3]> {
    let near = tree.chunks(|chunk| boxes_meet(chunk, bounds)).flatten();
    near.map(|&triangle| level.corners(triangle as usize)).find(|&corners| test(corners))
}

/// The square of a grid that a point is over.
fn cell_of(point: Vec3, size: f32) -> [i64; 2] {
    [point.x, point.z].map(|along| i64::from((along / size).floor() as i32))
}

pub(crate) fn boxes_meet(a: [Vec3; 2], b: [Vec3; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}
