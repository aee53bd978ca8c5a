//! A whole mesh as one half-edge mesh, in which tiles can be replaced.
//!
//! New faces go at the end. Those that they replace stay behind, cut off from the rest.

use std::ops::Range;

use crate::mesh::Slot;
use crate::query::exact::half_edge_mesh::{HalfEdgeMesh, NONE, Rim};
use crate::{NavMesh, Polygon, PolygonId, TileKey};

#[derive(Clone, Debug, Default)]
pub(super) struct FlatMesh {
    pub(super) half_edges: HalfEdgeMesh,
    /// By slot.
    tiles: Vec<FlatTile>,
    /// By polygon, tile after tile.
    faces: Vec<u32>,
}

#[derive(Clone, Debug, Default)]
struct FlatTile {
    key: TileKey,
    first_polygon: u32,
    faces: Range<u32>,
}

impl FlatMesh {
    pub(super) fn new(mesh: &NavMesh, is_covered: impl Fn(Polygon<'_>) -> bool) -> Self {
        let mut flat = Self::default();
        flat.add_tiles(mesh, mesh.slots.values(), &Rim::default(), is_covered);
        flat.half_edges.shrink_to_fit();
        flat.faces.shrink_to_fit();
        flat
    }

    /// Takes some tiles afresh from the mesh, with their open ground. The keys are sorted, and
    /// include every tile that borders on a changed one.
    pub(super) fn replace_tiles(&mut self, mesh: &NavMesh, keys: &[TileKey]) {
        let rim = self.half_edges.detach(&self.faces_in(Some(keys)));
        for tile in self.tiles.iter_mut().filter(|tile| keys.binary_search(&tile.key).is_ok()) {
            tile.faces = 0..0;
        }
        let slots = keys.iter().filter_map(|&key| mesh.slot_of(key));
        self.add_tiles(mesh, slots, &rim, |polygon| polygon.is_open());
    }

    fn add_tiles<'a>(
        &mut self,
        mesh: &NavMesh,
        slots: impl Iterator<Item = &'a Slot>,
        rim: &Rim,
        is_covered: impl Fn(Polygon<'_>) -> bool,
    ) {
        let Self { half_edges, tiles, faces } = self;
        tiles.resize(mesh.slots.index_limit(), FlatTile::default());
        for slot in slots {
            let (first_polygon, first) = (faces.len() as u32, half_edges.polygons.len() as u32);
            for polygon in slot.polygons() {
                let id = is_covered(polygon).then(|| polygon.id());
                faces.push(id.map_or(NONE, |_| half_edges.polygons.len() as u32));
                half_edges.polygons.extend(id);
            }
            let (key, faces) = (slot.tile.key(), first..half_edges.polygons.len() as u32);
            tiles[slot.key.index as usize] = FlatTile { key, first_polygon, faces };
        }
        half_edges.extend(mesh, rim, |polygon| faces[place_of(tiles, polygon.id())]);
    }

    /// The faces of the tiles with some sorted keys, or of all tiles. They are sorted too.
    pub(super) fn faces_in(&self, keys: Option<&[TileKey]>) -> Vec<u32> {
        let is_wanted = |key| keys.is_none_or(|keys| keys.binary_search(key).is_ok());
        let tiles = self.tiles.iter().filter(|tile| is_wanted(&tile.key));
        let mut faces: Vec<u32> = tiles.flat_map(|tile| tile.faces.clone()).collect();
        faces.sort_unstable();
        faces
    }

    /// How many faces are in use.
    pub(super) fn face_count(&self) -> usize {
        self.tiles.iter().map(|tile| tile.faces.len()).sum()
    }

    /// The face of a polygon of the same mesh, unless it was left out.
    #[inline]
    pub(super) fn face_of(&self, polygon: PolygonId) -> Option<u32> {
        Some(self.faces[place_of(&self.tiles, polygon)]).filter(|&face| face != NONE)
    }

    pub(super) fn bytes(&self) -> usize {
        self.half_edges.bytes() + size_of_val(&self.tiles[..]) + size_of_val(&self.faces[..])
    }
}

#[inline]
fn place_of(tiles: &[FlatTile], polygon: PolygonId) -> usize {
    (tiles[polygon.slot as usize].first_polygon + polygon.index) as usize
}
