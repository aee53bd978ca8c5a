//! Runs the generation of links over a baked mesh, on the baker's threads.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use detour::{Link, NavMesh, TileKey, Vec3};

use super::Baker;
use crate::link::{
    Colliders, Selected, TriangleTest, boxes_meet, find_triangle, propose_from_tile, select,
};
use crate::{ChunkTree, Level, Result, Settings, Volume};

/// The drops and jumps that would improve a mesh which was baked from `level` with `settings`.
///
/// A bake adds these by itself if [`Settings::generated_links`] is set. This call is for those who
/// want to review them first; if that field is `None`, it uses the defaults.
///
/// # Errors
///
/// A setting cannot work.
pub fn generate_links(mesh: &NavMesh, level: &Level, settings: &Settings) -> Result<Vec<Link>> {
    let baker = Baker::new(settings)?;
    let selected = baker.select_links(mesh, baker.propose_in(mesh, &keys_of(mesh), level)?)?;
    Ok(selected.into_iter().map(|selected| selected.link).collect())
}

pub(super) fn keys_of(mesh: &NavMesh) -> Vec<TileKey> {
    mesh.tiles().map(|tile| tile.key()).collect()
}

impl Baker<'_> {
    /// The clear drops and jumps that start in some tiles. The mesh must also hold the tiles that they can reach.
    pub(crate) fn propose_in(
        &self,
        mesh: &NavMesh,
        keys: &[TileKey],
        level: &Level,
    ) -> Result<Vec<Link>> {
        let colliders =
            FixedLevel { level, tree: ChunkTree::new(level), volumes: &self.settings.volumes };
        self.propose_among(mesh, keys, &colliders)
    }

    pub(crate) fn propose_among(
        &self,
        mesh: &NavMesh,
        keys: &[TileKey],
        colliders: &dyn Colliders,
    ) -> Result<Vec<Link>> {
        let settings = self.settings.generated_links.unwrap_or_default();
        let (next, by_tile) = (AtomicUsize::new(0), vec![OnceLock::new(); keys.len()]);
        self.on_threads(keys.len(), || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for index in
                indices.take_while(|&index| index < keys.len() && self.check_cancelled().is_ok())
            {
                by_tile[index]
                    .get_or_init(|| propose_from_tile(mesh, keys[index], colliders, &settings));
            }
        });
        self.check_cancelled()?;
        Ok(by_tile.into_iter().filter_map(OnceLock::into_inner).flatten().collect())
    }

    /// The proposals that are worth a link.
    pub(crate) fn select_links(
        &self,
        mesh: &NavMesh,
        proposals: Vec<Link>,
    ) -> Result<Vec<Selected>> {
        let settings = self.settings.generated_links.unwrap_or_default();
        let links = select(mesh, proposals, &settings, || self.check_cancelled().is_err());
        self.check_cancelled().map(|()| links)
    }
}

struct FixedLevel<'a> {
    level: &'a Level,
    tree: ChunkTree,
    volumes: &'a [Volume],
}

impl Colliders for FixedLevel<'_> {
    fn find_triangle(&self, bounds: [Vec3; 2], test: TriangleTest<'_>) -> Option<[Vec3; 3]> {
        find_triangle(self.level, &self.tree, bounds, test)
    }

    fn volumes_in(&self, bounds: [Vec3; 2]) -> Vec<&Volume> {
        self.volumes.iter().filter(|volume| boxes_meet(volume.bounds(), bounds)).collect()
    }
}
