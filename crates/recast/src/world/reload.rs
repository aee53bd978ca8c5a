//! Swaps in another level or other settings, and bakes only the tiles whose input differs.

use std::collections::BTreeSet;
use std::sync::Arc;

use detour::{MeshSettings, NavMesh, Vec3};

use super::contents::{Contents, TileInput};
use super::ids::FIRST_ADDED;
use super::index::Column;
use super::job::{bake_columns, map_on_all_cores};
use super::queue::Queue;
use super::state::World;
use super::update::WorldUpdate;
use crate::{Level, Result, Settings};

impl World {
    /// Replaces the level and the settings, and updates the mesh at once. Added volumes, geometry,
    /// links and overrides stay, and generated links are found afresh.
    ///
    /// If the agent, the grid or the areas change, the mesh is [a new one](WorldUpdate::is_new_mesh),
    /// with every tile loaded.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new). The world is then as it was.
    pub fn reload(&mut self, level: Level, settings: &Settings) -> Result<WorldUpdate> {
        let Self { context, mut contents, mesh: blank, .. } = Self::unbaked(level, settings)?;
        copy_additions(&self.contents, &mut contents)?;

        let same_mesh = blank.settings() == self.mesh.settings();
        let same_rules = same_mesh && context.rules == self.context.rules;
        let outdated = self.queue.outdated();
        let columns: BTreeSet<Column> = contents
            .columns()
            .chain(self.contents.columns())
            .chain(outdated.iter().copied())
            .collect();
        let stale = map_on_all_cores(columns.into_iter().collect(), |column| {
            let is_kept = same_rules
                && !outdated.contains(&column)
                && bakes_alike(&contents.input(column), &self.contents.input(column), column);
            (!is_kept).then_some(column)
        });
        let is_unloaded = |column: &Column| same_mesh && self.unloaded.contains(column);
        let (absent, stale): (Vec<Column>, Vec<Column>) =
            stale.into_iter().flatten().partition(is_unloaded);
        let tiles = bake_columns(&context, &contents, &stale, &false.into())?;

        let tables = self.mesh.has_tables().then(|| self.mesh.has_manual_repair());
        let has_shortest_tables = self.mesh.has_shortest_tables();
        let radii: Vec<f32> = self.mesh.radii().collect();
        if !same_mesh {
            self.start_mesh(blank.settings().clone())?;
        }
        (self.context, self.contents, self.queue) = (context, contents, Queue::default());
        Arc::make_mut(&mut self.cache).clear();
        let mut tiles: Vec<_> = stale
            .into_iter()
            .zip(tiles)
            .chain(absent.into_iter().map(|column| (column, None)))
            .collect();
        tiles.sort_unstable_by_key(|&(column, _)| column);
        let mut changes = self.swap_tiles(tiles)?;
        changes.is_new_mesh = !same_mesh;
        self.restart_passes()?;
        if let Some(is_manual) = tables.filter(|_| !same_mesh) {
            self.mesh.build_tables();
            if has_shortest_tables {
                self.mesh.build_shortest_tables();
            }
            self.mesh.set_manual_repair(is_manual);
        }
        if !same_mesh {
            // They are refused only if the new tiles are too small for them, and the reload stands.
            _ = self.mesh.set_radii(&radii);
        }
        Ok(changes)
    }

    /// Moves to a mesh without tiles that has the game's own links and overrides.
    pub(super) fn start_mesh(&mut self, settings: MeshSettings) -> Result<()> {
        let (old, mut new) = (self.mesh_without_own_links(), NavMesh::new(settings)?);
        old.links().try_for_each(|(_, &link)| new.add_link(link).map(drop))?;
        old.overrides().try_for_each(|(_, &change)| new.add_override(change).map(drop))?;
        (self.mesh, self.settings_links, self.generated_links) =
            (new, Arc::default(), Default::default());
        self.unloaded = Arc::default();
        Ok(())
    }

    /// A snapshot without the links that the settings give or generate.
    fn mesh_without_own_links(&self) -> NavMesh {
        let mut mesh = self.mesh.clone();
        for id in self.settings_links.iter().copied().chain(self.generated_links.ids()) {
            mesh.remove_link(id);
        }
        mesh
    }
}

fn copy_additions(from: &Contents, to: &mut Contents) -> Result<()> {
    to.next_number = from.next_number;
    for (&number, volume) in from.volumes.range(FIRST_ADDED..) {
        to.insert_volume(number, volume.clone());
    }
    for (&number, placement) in from.placements.iter() {
        to.insert_geometry(number, placement.clone(), to.place(placement)?);
    }
    Ok(())
}

fn bakes_alike(a: &TileInput, b: &TileInput, column: Column) -> bool {
    let builder =
        |input: &TileInput| input.pieces.first().map(|piece| piece.level.is_from_outlines());
    a.volumes == b.volumes
        && builder(a) == builder(b)
        && triangles(a, column).eq(triangles(b, column))
}

/// A triangle's area, and whether it is walkable; and for a solid, the place in the tile's list
/// where its part begins, since triangles fill the space between them only within a part.
type Role = (u8, bool, Option<usize>);

/// All that the baker sees of each triangle of a tile.
fn triangles(input: &TileInput, column: Column) -> impl Iterator<Item = ([Vec3; 3], Role)> {
    input.pieces.iter().flat_map(move |piece| {
        let listed = piece.triangles_in(column);
        listed.iter().filter_map(move |&triangle| {
            let part = piece.level.part_of(triangle as usize)?;
            let begins =
                || listed.partition_point(|&other| (other as usize) < part.triangles().start);
            Some((
                piece.level.corners(triangle as usize),
                (part.area(), part.is_walkable(), part.is_solid().then(begins)),
            ))
        })
    })
}
