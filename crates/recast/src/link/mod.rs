//! Finds drops and jumps between the ledges of a finished mesh.
//!
//! Each tile proposes leaps from points along its walls to whatever ground lies straight out from
//! them, and keeps those whose arc is clear. That needs only the tile's surroundings. One pass over
//! all proposals then selects those that save a walk, shortest first.

mod arc;
mod propose;
mod select;
mod settings;
mod walk;

use detour::{Link, NavMesh, TileKey, Vec3};
#[cfg(feature = "parallel")]
use rayon::prelude::*;

pub(crate) use self::arc::Clearance;
pub(crate) use self::select::select;
pub use self::settings::LinkSettings;
use crate::{ChunkTree, Level, Result, Settings, Volume};

/// What a leap may collide with.
pub(crate) trait Surroundings: Sync {
    /// Visits at least the triangles that meet a box.
    fn triangles_in(&self, bounds: [Vec3; 2], visit: &mut dyn FnMut([Vec3; 3]));

    /// At least the volumes that meet a box.
    fn volumes_in(&self, bounds: [Vec3; 2]) -> Vec<&Volume>;
}

/// The drops and jumps that would improve a mesh which was baked from `level` with `settings`.
///
/// A bake adds these by itself if [`Settings::generated_links`] is set. This call is for those who
/// want to review them first; if that field is `None`, it uses the defaults.
///
/// # Errors
///
/// A setting cannot work.
pub fn generate_links(mesh: &NavMesh, level: &Level, settings: &Settings) -> Result<Vec<Link>> {
    settings.validate()?;
    let proposals = propose_everywhere(mesh, level, settings);
    Ok(select(mesh, proposals, &settings.generated_links.unwrap_or_default()))
}

pub(crate) fn propose_everywhere(mesh: &NavMesh, level: &Level, settings: &Settings) -> Vec<Link> {
    let keys: Vec<TileKey> = mesh.tiles().map(|tile| tile.key()).collect();
    propose_in(mesh, &keys, level, settings)
}

/// The clear leaps that start in some tiles. The mesh must also hold the tiles that they can reach.
pub(crate) fn propose_in(
    mesh: &NavMesh,
    keys: &[TileKey],
    level: &Level,
    settings: &Settings,
) -> Vec<Link> {
    let surroundings =
        FixedLevel { level, tree: ChunkTree::new(level), volumes: &settings.volumes };
    propose_among(mesh, keys, &surroundings, &settings.generated_links.unwrap_or_default())
}

pub(crate) fn propose_among(
    mesh: &NavMesh,
    keys: &[TileKey],
    surroundings: &dyn Surroundings,
    settings: &LinkSettings,
) -> Vec<Link> {
    #[cfg(feature = "parallel")]
    let keys = keys.par_iter();
    #[cfg(not(feature = "parallel"))]
    let keys = keys.iter();
    keys.flat_map(|&key| propose::from_tile(mesh, key, surroundings, settings)).collect()
}

struct FixedLevel<'a> {
    level: &'a Level,
    tree: ChunkTree,
    volumes: &'a [Volume],
}

impl Surroundings for FixedLevel<'_> {
    fn triangles_in(&self, bounds: [Vec3; 2], visit: &mut dyn FnMut([Vec3; 3])) {
        let chunks = self.tree.chunks(|chunk| boxes_meet(chunk, bounds));
        chunks.flatten().for_each(|&triangle| visit(self.level.corners(triangle as usize)));
    }

    fn volumes_in(&self, bounds: [Vec3; 2]) -> Vec<&Volume> {
        self.volumes.iter().filter(|volume| boxes_meet(volume.bounds(), bounds)).collect()
    }
}

pub(crate) fn boxes_meet(a: [Vec3; 2], b: [Vec3; 2]) -> bool {
    a[0].cmple(b[1]).all() && b[0].cmple(a[1]).all()
}
