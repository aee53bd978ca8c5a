//! What was done to single polygons of a tile at run time. It is stored as the difference from
//! the freshly loaded tile, so an override that is later removed leaves nothing behind.

use crate::file::Result;
use crate::file::bytes::{Put, Reader, malformed, record};
use crate::{NavMesh, Tile, TileKey};

const HIDDEN: u8 = 1;
const NEW_AREA: u8 = 2;
const NEW_FLAGS: u8 = 4;

record! {
    struct Change {
        polygon: u32,
        kinds: u8,
        area: u8,
        flags: u32,
    }
}

#[derive(Debug)]
pub(crate) struct Changes(Vec<Change>);

/// The mesh with only its overrides applied, if it has any.
pub(super) fn without_changes(mesh: &NavMesh) -> Option<NavMesh> {
    mesh.overrides().next()?;
    let mut reloaded = mesh.clone();
    reloaded.update_tiles([], mesh.tiles().cloned());
    Some(reloaded)
}

impl Changes {
    pub(super) fn between(unchanged: Option<&NavMesh>, mesh: &NavMesh, key: TileKey) -> Self {
        let mut overridden = unchanged.into_iter().flat_map(|mesh| mesh.polygons_of(key));
        let changes = mesh.polygons_of(key).map(|polygon| {
            let built = (polygon.shape().area(), polygon.shape().flags());
            let (area, flags) = overridden.next().map_or(built, |old| (old.area(), old.flags()));
            let kinds = (HIDDEN * u8::from(polygon.is_hidden()))
                | (NEW_AREA * u8::from(polygon.area() != area))
                | (NEW_FLAGS * u8::from(polygon.flags() != flags));
            let (area, flags) = (polygon.area(), polygon.flags());
            Change { polygon: polygon.id().index(), kinds, area, flags }
        });
        Self(changes.filter(|change| change.kinds != 0).collect())
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.put_list(&self.0);
    }

    pub(super) fn read(tile: &Tile, reader: &mut Reader) -> Result<Self> {
        let changes: Vec<Change> = reader.list()?;
        match changes.iter().find(|change| tile.polygon(change.polygon).is_none()) {
            Some(Change { polygon, .. }) => {
                Err(malformed(format!("tile {} has no polygon {polygon} to change", tile.key())))
            }
            None => Ok(Self(changes)),
        }
    }

    /// Applies them to the tile that they were read with, once it is in a mesh.
    pub(crate) fn apply(&self, mesh: &mut NavMesh, key: TileKey) {
        if self.0.is_empty() {
            return;
        }
        mesh.change_tile_traits(key, |polygons| {
            for change in &self.0 {
                let polygon = &mut polygons[change.polygon as usize];
                polygon.hidden = change.kinds & HIDDEN != 0;
                if change.kinds & NEW_AREA != 0 {
                    polygon.area = change.area;
                }
                if change.kinds & NEW_FLAGS != 0 {
                    polygon.flags = change.flags;
                }
            }
        });
    }
}
