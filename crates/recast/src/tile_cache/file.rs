//! The `TSET` file that RecastDemo and recast-navigation-js save: the parameters of a mesh and of
//! its `dtTileCache`, then each compressed layer after its reference and its length.

use std::collections::BTreeMap;

use detour::Vec3;

use super::fastlz;
use crate::{Error, Result};

const MAGIC: u32 = u32::from_be_bytes(*b"TSET");
const LAYER_MAGIC: u32 = u32::from_be_bytes(*b"DTLR");
const VERSION: u32 = 1;
/// Recast makes no more.
const MAX_LAYERS_IN_COLUMN: usize = 64;
/// Of all layers together. Each cell takes three bytes of memory, and may take far less of the file.
const MAX_CELLS: usize = 1 << 28;

pub(super) struct TileCacheSet {
    pub origin: Vec3,
    pub cell_size: f32,
    pub cell_height: f32,
    /// The side of a tile, in cells.
    pub tile_size: u32,
    pub agent_height: f32,
    pub agent_radius: f32,
    pub max_climb: f32,
    /// In cells.
    pub max_edge_error: f32,
    pub columns: BTreeMap<[i32; 2], Vec<Layer>>,
}

/// Ground within one column of tiles that nowhere lies over itself.
pub(super) struct Layer {
    /// The height that those of its cells count from.
    pub base: f32,
    /// A byte for each cell, row by row, three times over: the height, the area, and the ways out.
    pub planes: Vec<u8>,
}

impl TileCacheSet {
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader { rest: bytes, is_big_endian: bytes.starts_with(b"TSET") };
        reader.expect(MAGIC, "a tile cache set")?;
        let count = reader.number()?;
        // The mesh's parameters, which repeat the cache's grid.
        reader.take(28)?;
        let [x, y, z, cell_size, cell_height] = reader.floats()?;
        let [tile_size, depth] = [reader.number()?, reader.number()?];
        let [agent_height, agent_radius, max_climb, max_edge_error] = reader.floats()?;
        // The most tiles and obstacles.
        reader.take(8)?;
        if tile_size != depth || !(8..=255).contains(&tile_size) {
            return Err(Error::malformed(format!(
                "the tile cache has tiles of {tile_size} by {depth} cells, and only squares of 8 \
                 to 255 are read"
            )));
        }
        let cells = (count as usize).saturating_mul(tile_size.pow(2) as usize);
        Error::check_limit("cells in the layers of a tile cache", cells, MAX_CELLS)?;

        let mut columns = BTreeMap::<_, Vec<_>>::new();
        for number in 1..=count {
            let [_, length] = [reader.number()?, reader.number()?];
            let layer = Reader { rest: reader.take(length as usize)?, ..reader };
            let (column, layer) = read_layer(layer, tile_size as u8)
                .map_err(|cause| Error::malformed(format!("layer {number} of {count}: {cause}")))?;
            let layers = columns.entry(column).or_default();
            layers.push(layer);
            let what = "layers in a column of a tile cache";
            Error::check_limit(what, layers.len(), MAX_LAYERS_IN_COLUMN)?;
        }
        if reader.rest.iter().any(|&byte| byte != 0) {
            let extra = reader.rest.len();
            return Err(Error::malformed(format!(
                "the tile cache has {extra} bytes after its end"
            )));
        }
        Ok(Self {
            origin: Vec3::new(x, y, z),
            cell_size,
            cell_height,
            tile_size,
            agent_height,
            agent_radius,
            max_climb,
            max_edge_error,
            columns,
        })
    }
}

fn read_layer(mut reader: Reader<'_>, tile_size: u8) -> Result<([i32; 2], Layer)> {
    reader.expect(LAYER_MAGIC, "a tile cache layer")?;
    let [x, z, _layer] = [reader.number()?, reader.number()?, reader.number()?];
    let [_, base, ..] = reader.floats::<6>()?;
    // The range of heights, the size, the range of cells in use, and padding.
    if reader.take(12)?[4..6] != [tile_size; 2] {
        return Err(Error::malformed("it is not the size of a tile".into()));
    }
    if base.is_nan() || base.abs() > detour::Tile::MAX_COORDINATE {
        return Err(Error::malformed(format!("its height is {base}")));
    }
    let planes = fastlz::decompress(reader.rest, 3 * usize::from(tile_size).pow(2))
        .ok_or_else(|| Error::malformed("it is damaged, or not compressed with FastLZ".into()))?;
    Ok(([x, z].map(u32::cast_signed), Layer { base, planes }))
}

struct Reader<'a> {
    rest: &'a [u8],
    is_big_endian: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, length: usize) -> Result<&'a [u8]> {
        let cut_short = || Error::malformed("the tile cache is cut short".into());
        self.rest.split_off(..length).ok_or_else(cut_short)
    }

    fn number(&mut self) -> Result<u32> {
        let number = u32::from_le(bytemuck::pod_read_unaligned(self.take(4)?));
        Ok(if self.is_big_endian { number.swap_bytes() } else { number })
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = f32::from_bits(self.number()?);
        }
        Ok(floats)
    }

    /// Reads a mark and a version.
    fn expect(&mut self, magic: u32, what: &str) -> Result<()> {
        if self.number()? != magic {
            return Err(Error::malformed(format!("this is not {what}")));
        }
        let version = match self.number()? {
            VERSION => return Ok(()),
            0x8801 => "0x8801, from recast4j or DotRecast without C compatibility".into(),
            other => other.to_string(),
        };
        Err(Error::malformed(format!(
            "this is {what} of version {version}, and only version {VERSION} is read"
        )))
    }
}
