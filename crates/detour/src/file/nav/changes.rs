//! What was done to single polygons of a tile at run time. It is stored as the difference from
//! the freshly loaded tile, so an override that is later removed leaves nothing behind.

use crate::Tile;
use crate::file::Result;
use crate::file::bytes::{Put, Reader, malformed, record};
use crate::mesh::PolygonChange;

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

pub(super) fn write(changes: &[PolygonChange], out: &mut Vec<u8>) {
    let record = |PolygonChange { polygon, hidden, area, flags }| {
        let kinds = (HIDDEN * u8::from(hidden))
            | (NEW_AREA * u8::from(area.is_some()))
            | (NEW_FLAGS * u8::from(flags.is_some()));
        Change { polygon, kinds, area: area.unwrap_or(0), flags: flags.unwrap_or(0) }
    };
    out.put_list(&changes.iter().copied().map(record).collect::<Vec<_>>());
}

pub(super) fn read(tile: &Tile, reader: &mut Reader) -> Result<Vec<PolygonChange>> {
    let key = tile.key();
    let checked = |Change { polygon, kinds, area, flags }| {
        if tile.polygon(polygon).is_none() {
            return Err(malformed(format!("tile {key} has no polygon {polygon} to change")));
        } else if kinds & !(HIDDEN | NEW_AREA | NEW_FLAGS) != 0 {
            return Err(malformed(format!("tile {key} has a change that needs a later release")));
        }
        Ok(PolygonChange {
            polygon,
            hidden: kinds & HIDDEN != 0,
            area: (kinds & NEW_AREA != 0).then_some(area),
            flags: (kinds & NEW_FLAGS != 0).then_some(flags),
        })
    };
    reader.list()?.into_iter().map(checked).collect()
}
