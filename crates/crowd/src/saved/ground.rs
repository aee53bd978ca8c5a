//! The ground round the agents, as it was at the last step.
//!
//! A game may edit its world, save, and only then step. Agents whose ground that edit took must leave it by the same
//! way in the restored game, and the restored world no longer knows the ground as it was.

use std::collections::BTreeSet;

use detour::{MeshSettings, NavMesh, PolygonId, Revision, Tile, TileKey, Vec3};
use serde::{Deserialize, Serialize};

use crate::Agent;
use crate::error::{Error, Result};
use crate::planning::{SeenMesh, escape_range};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedGround {
    revision: [u64; 2],
    is_replaced: bool,
    origin: Vec3,
    tile_size: [f32; 2],
    /// The radius, height and climb that the mesh was made for.
    agent: [f32; 3],
    cell_size: [f32; 2],
    tiles: Vec<SavedTile>,
    /// The agents' polygons, sorted, each with its tile.
    polygons: Vec<(PolygonId, TileKey)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTile {
    /// In the format of a single tile.
    bytes: Vec<u8>,
    /// The number, area and flags of each polygon that differs from the tile's own. A hidden one has no flags.
    changes: Vec<(u32, u8, u32)>,
}

impl SavedTile {
    fn of(mesh: &NavMesh, tile: &Tile) -> Self {
        let changes = mesh.polygons_of(tile.key()).filter_map(|polygon| {
            let (area, flags) =
                (polygon.area(), if polygon.is_hidden() { 0 } else { polygon.flags() });
            let own = polygon.shape();
            ((area, flags) != (own.area(), own.flags()))
                .then(|| (polygon.id().index(), area, flags))
        });
        Self { bytes: tile.to_bytes(), changes: changes.collect() }
    }
}

impl SavedGround {
    pub(super) fn of<'a>(seen: &SeenMesh, agents: impl Iterator<Item = &'a Agent>) -> Self {
        let (mesh, settings) = (&seen.mesh, seen.mesh.settings());
        let (mut ranges, mut polygons) = (BTreeSet::new(), BTreeSet::new());
        for agent in agents {
            let Some(own) = agent.foothold() else { continue };
            let Some(old) = seen.locate(own).and_then(|old| mesh.polygon(old.polygon)) else {
                continue;
            };
            polygons.insert((own.polygon, old.tile_key()));
            let range = 1.02 * escape_range(mesh, &agent.settings);
            ranges.insert(
                [own.point - range, own.point + range].map(|corner| settings.column_at(corner)),
            );
        }
        let mut keys: BTreeSet<TileKey> = polygons.iter().map(|&(_, key)| key).collect();
        for [low, high] in ranges {
            let [columns, rows] = [0, 1].map(|axis| low[axis]..=high[axis]);
            if (columns.size_hint().0).saturating_mul(rows.size_hint().0) > mesh.tile_count() {
                keys.extend(
                    mesh.tiles()
                        .map(Tile::key)
                        .filter(|key| columns.contains(&key.x) && rows.contains(&key.z)),
                );
            } else {
                let cells = columns.flat_map(|x| rows.clone().map(move |z| (x, z)));
                keys.extend(cells.flat_map(|(x, z)| mesh.tiles_at(x, z)).map(Tile::key));
            }
        }
        Self {
            revision: seen.revision.to_bits(),
            is_replaced: seen.is_replaced,
            origin: settings.origin,
            tile_size: [settings.tile_width, settings.tile_depth],
            agent: [settings.agent_radius, settings.agent_height, settings.max_climb],
            cell_size: [settings.cell_size, settings.cell_height],
            tiles: keys
                .into_iter()
                .filter_map(|key| Some(SavedTile::of(mesh, mesh.tile(key)?)))
                .collect(),
            polygons: polygons.into_iter().collect(),
        }
    }

    pub(super) fn restore(self) -> Result<SeenMesh> {
        let mesh =
            self.to_mesh().map_err(|error| Error::Malformed { problem: error.to_string() })?;
        let aliases = self
            .polygons
            .iter()
            .filter_map(|&(id, key)| Some([id, polygon_of(&mesh, key, id.index())?]));
        let aliases = Some(aliases.collect());
        Ok(SeenMesh {
            revision: Revision::from_bits(self.revision),
            mesh,
            aliases,
            is_replaced: self.is_replaced,
        })
    }

    fn to_mesh(&self) -> detour::Result<NavMesh> {
        let mut settings = MeshSettings::default();
        settings.origin = self.origin;
        [settings.tile_width, settings.tile_depth] = self.tile_size;
        [settings.agent_radius, settings.agent_height, settings.max_climb] = self.agent;
        [settings.cell_size, settings.cell_height] = self.cell_size;
        let tiles = self.tiles.iter().map(|tile| Tile::from_bytes(&tile.bytes));
        let tiles = tiles.collect::<detour::Result<Vec<_>>>()?;
        let mut mesh = NavMesh::from_tiles(settings, tiles.iter().cloned())?;
        for (tile, saved) in tiles.iter().zip(&self.tiles) {
            for &(index, area, flags) in &saved.changes {
                let Some(polygon) = polygon_of(&mesh, tile.key(), index) else { continue };
                mesh.set_area(polygon, area)?;
                mesh.set_flags(polygon, flags)?;
            }
        }
        Ok(mesh)
    }
}

fn polygon_of(mesh: &NavMesh, key: TileKey, index: u32) -> Option<PolygonId> {
    mesh.polygons_of(key).nth(index as usize).map(|polygon| polygon.id())
}
