//! RecastDemo's tile set: the parameters of a `dtNavMesh`, then each tile after its reference.
//! habitat-sim, recast4j and DotRecast have versions of their own.

use glam::Vec3;

use super::byte_order::OrderedReader;
use super::export::Exporter;
use super::import::Assembler;
use super::records::{Records, TILE_MAGIC, version_name};
use super::{DetourExport, ReferenceSize};
use crate::file::Result;
use crate::file::bytes::{Put, malformed, record};
use crate::{Error, MeshSettings, NavMesh, Tile};

const MAGIC: u32 = u32::from_be_bytes(*b"MSET");
const VERSION: u32 = 1;
/// Each version that is read, with the bytes that it has after the header: RecastDemo's;
/// habitat-sim's, with its bake settings; and recast4j's two, the later with the most corners.
const VERSIONS: [(u32, usize); 4] = [(VERSION, 0), (2, 56), (0x8801, 0), (0x8802, 4)];
/// Where a tile's length and the tile itself begin in its entry: after a 32-bit reference, after a
/// 64-bit one, and after that with padding.
const ENTRIES: [[usize; 2]; 3] = [[4, 8], [8, 12], [8, 16]];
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
        parameters: Parameters,
    }
}

record! {
    /// `dtNavMeshParams`.
    struct Parameters {
        origin: Vec3,
        tile_size: [f32; 2],
        max_tiles: u32,
        max_polygons: u32,
    }
}

impl Parameters {
    pub(super) fn grid(&self) -> MeshSettings {
        let [tile_width, tile_depth] = self.tile_size;
        MeshSettings { origin: self.origin, tile_width, tile_depth, ..Default::default() }
    }
}

pub(crate) fn read_set(bytes: &[u8]) -> Result<NavMesh> {
    let mut reader = OrderedReader::new(bytes, MAGIC, "the tile set");
    let SetHeader { version, tile_count, parameters, .. } = reader.get()?;
    let Some(&(_, extra)) = VERSIONS.iter().find(|known| known.0 == version) else {
        let known = VERSIONS.map(|known| version_name(known.0)).join(", ");
        let version = version_name(version);
        return Err(malformed(format!("the tile set has version {version}; {known} are read")));
    };
    reader.bytes.take(extra)?;
    // The first tile's mark shows how long the reference and the length before it are.
    let has_mark = |&[_, tile]: &[usize; 2]| {
        let mark = reader.bytes.rest().get(tile..tile + 4);
        mark.is_some_and(|mark| reader.decode::<u32>(mark) == TILE_MAGIC)
    };
    let [length_at, tile_at] = ENTRIES.into_iter().find(has_mark).unwrap_or(ENTRIES[0]);
    let mut assembler = Assembler::new(parameters.grid());
    for index in 0..tile_count {
        let entry = reader.bytes.take(tile_at)?;
        let length: u32 = reader.decode(&entry[length_at..][..4]);
        let records = Records::from_bytes(reader.bytes.take(length as usize)?)
            .map_err(|cause| malformed(format!("tile {} of {tile_count}: {cause}", index + 1)))?;
        assembler.add(&records)?;
    }
    // Some writers close the list with an entry of zeros.
    if reader.bytes.rest().iter().any(|&byte| byte != 0) {
        reader.bytes.finish()?;
    }
    assembler.finish()
}

impl NavMesh {
    /// The mesh as a tile set that RecastDemo and C++ Detour load.
    ///
    /// Polygons have their present flags and areas, and hidden ones are left out. One with over
    /// six corners is cut into several, as is one with a straight corner, which misleads Detour's
    /// rays. Look at the warnings: they name whatever else the format cannot hold.
    ///
    /// # Errors
    /// If there are more polygons or tiles than Detour can number.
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
            parameters: Parameters {
                origin: settings.origin,
                tile_size: [settings.tile_width, settings.tile_depth],
                max_tiles: 1 << tile_bits,
                max_polygons: 1 << polygon_bits,
            },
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
