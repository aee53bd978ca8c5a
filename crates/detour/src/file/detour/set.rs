//! RecastDemo's tile set: the parameters of a `dtNavMesh`, then each tile after its reference.

use glam::Vec3;

use super::export::Exporter;
use super::import::{assemble, with_agent};
use super::records::{Records, TILE_MAGIC};
use super::{DetourExport, DetourTile, ReferenceSize};
use crate::file::Result;
use crate::file::bytes::{Put, Reader, malformed, record};
use crate::{Error, MeshSettings, NavMesh, Tile};

const MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const VERSION: u32 = 1;
/// What a 32-bit reference has for a tile's and a polygon's number, after the least salt.
const NUMBER_BITS: u32 = 22;
/// The fixed parts of a 64-bit reference.
const WIDE_POLYGON_BITS: u32 = 20;
const WIDE_TILE_BITS: u32 = 28;

record! {
    struct SetHeader {
        magic: u32,
        version: u32,
        tile_count: u32,
        origin: Vec3,
        tile_size: [f32; 2],
        max_tiles: u32,
        max_polygons: u32,
    }
}

pub(crate) fn read_set(bytes: &[u8]) -> Result<NavMesh> {
    let mut reader = Reader::new(bytes, "the tile set");
    let SetHeader { version, tile_count, origin, tile_size: [tile_width, tile_depth], .. } =
        reader.get()?;
    if version != VERSION {
        let reason = format!("the tile set has version {version}, and only {VERSION} is read");
        return Err(malformed(reason));
    }
    // The first tile's mark shows how long the reference and the length before it are.
    let is_narrow = reader.rest().get(8..12) == Some(&TILE_MAGIC.to_le_bytes());
    let mut settings = MeshSettings { origin, tile_width, tile_depth, ..Default::default() };
    let mut tiles = Vec::new();
    for index in 0..tile_count {
        let length =
            if is_narrow { reader.get::<[u32; 2]>()?[1] } else { reader.get::<[u32; 4]>()?[2] };
        let records = Records::from_bytes(reader.take(length as usize)?)
            .map_err(|cause| malformed(format!("tile {} of {tile_count}: {cause}", index + 1)))?;
        if index == 0 {
            settings = with_agent(settings, &records.header);
        }
        tiles.push(DetourTile::from_records(&records)?);
    }
    // Some writers close the list with an entry of zeros.
    if reader.rest().iter().any(|&byte| byte != 0) {
        reader.finish()?;
    }
    assemble(settings, tiles)
}

impl NavMesh {
    /// The mesh as a tile set that RecastDemo and C++ Detour load.
    ///
    /// Polygons have their present flags and areas, and hidden ones are left out. Look at the
    /// warnings: they name whatever else the format cannot hold.
    ///
    /// # Errors
    /// If a polygon has over six corners, or there are more polygons or tiles than Detour can
    /// number.
    pub fn to_detour_set(&self, size: ReferenceSize) -> Result<DetourExport> {
        let mut keys: Vec<_> = self.tiles().map(Tile::key).collect();
        keys.sort_unstable();
        let mut exporter = Exporter::new(self);
        exporter.check_whole_mesh();
        let (mut tiles, mut most_polygons) = (Vec::new(), 1);
        for key in keys {
            let records = exporter.tile(key)?;
            if !records.polygons.is_empty() {
                most_polygons = most_polygons.max(records.polygons.len());
                tiles.push(records.to_bytes(size));
            }
        }

        let tile_bits = tiles.len().next_power_of_two().ilog2();
        let polygon_bits = match size {
            ReferenceSize::Bits32 => NUMBER_BITS.saturating_sub(tile_bits),
            ReferenceSize::Bits64 => WIDE_POLYGON_BITS,
        };
        if size == ReferenceSize::Bits32
            && (tile_bits > NUMBER_BITS || most_polygons > 1 << polygon_bits)
        {
            let problem = format!(
                "{} tiles of up to {most_polygons} polygons need 64-bit references",
                tiles.len()
            );
            return Err(Error::Export { problem });
        }

        let settings = self.settings();
        let mut bytes = Vec::new();
        bytes.put(SetHeader {
            magic: MAGIC,
            version: VERSION,
            tile_count: tiles.len() as u32,
            origin: settings.origin,
            tile_size: [settings.tile_width, settings.tile_depth],
            max_tiles: 1 << tile_bits,
            max_polygons: 1 << polygon_bits,
        });
        for (index, tile) in (0..).zip(tiles) {
            // Each reference has a salt of 1, since a reference of 0 ends the list.
            let length = tile.len() as u32;
            match size {
                ReferenceSize::Bits32 => {
                    bytes.put([1 << NUMBER_BITS | index << polygon_bits, length])
                }
                ReferenceSize::Bits64 => {
                    bytes.put((1 << WIDE_TILE_BITS | u64::from(index)) << WIDE_POLYGON_BITS);
                    bytes.put([length, 0]);
                }
            }
            bytes.extend(tile);
        }
        Ok(exporter.finish(bytes))
    }
}
