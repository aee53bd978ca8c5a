//! A tile as bytes: its distinct corner points, then its polygons. Reading goes through
//! [`TileBuilder`], so it checks all that building does.

use glam::Vec3;

use crate::file::Result;
use crate::file::bytes::{Put, Reader, cut_short, malformed};
use crate::{Edge, Side, Tile, TileBuilder, TileKey};

const MAGIC: [u8; 4] = *b"\x89TIL";
const VERSION: u32 = 1;
/// An edge is stored as 0 for a wall, 1 to 4 for a border, or this plus a polygon's number.
const FIRST_POLYGON: u32 = 5;

impl Tile {
    /// The tile as versioned, checksummed bytes, to store or send on its own.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        out.put(VERSION);
        out.put(self.key());
        write(self, &mut out);
        out.put(crc32fast::hash(&out));
        out
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    ///
    /// # Errors
    /// If the bytes are not a tile, are damaged or cut short, or need a later release.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(|| cut_short("the tile"))?;
        let mut reader = Reader::new(body, "the tile");
        if reader.get::<[u8; 4]>()? != MAGIC {
            return Err(malformed("these bytes are not a tile"));
        }
        let version: u32 = reader.get()?;
        if version != VERSION {
            let reason =
                format!("the tile has version {version}, and this release reads {VERSION}");
            return Err(malformed(reason));
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(malformed("the tile is damaged or cut short: its checksum is wrong"));
        }
        let tile = TileReader::default().read(reader.get()?, &mut reader)?;
        super::read_sections(reader, |_, _| Ok(false))?;
        Ok(tile)
    }
}

pub(super) fn write(tile: &Tile, out: &mut Vec<u8>) {
    let (vertices, indices) = tile.indexed_corners();
    let mut indices = indices.into_iter();
    out.put_list(&vertices);
    out.put(tile.polygon_count() as u32);
    for polygon in tile.polygons() {
        out.put([polygon.edges().len() as u8, polygon.area()]);
        out.put_small(polygon.flags());
        for (edge, vertex) in polygon.edges().zip(&mut indices) {
            out.put_small(vertex);
            out.put_small(match edge {
                Edge::Wall => 0,
                Edge::Border(side) => 1 + side as u32,
                Edge::Polygon(neighbour) => FIRST_POLYGON + neighbour,
            });
        }
        out.put_small(polygon.detail_vertices().len() as u32);
        out.put_items(polygon.detail_vertices());
        out.put_small(polygon.detail_triangles().len() as u32);
        match polygon.detail_triangles().as_flattened() {
            indices if indices.is_ascii() => out.extend_from_slice(indices),
            indices => indices.iter().for_each(|&index| out.put_small(index.into())),
        }
    }
}

/// Reads tiles, in memory that is kept from one to the next.
#[derive(Default)]
pub(crate) struct TileReader {
    builder: Option<TileBuilder>,
    triangles: Vec<[u8; 3]>,
}

impl TileReader {
    pub(super) fn read(&mut self, key: TileKey, reader: &mut Reader) -> Result<Tile> {
        let builder = self.builder.get_or_insert_with(|| TileBuilder::new(key));
        builder.restart(key);
        let vertex_count: u32 = reader.get()?;
        for vertex in reader.items::<Vec3>(vertex_count as usize)? {
            builder.add_vertex(vertex);
        }
        for _ in 0..reader.get::<u32>()? {
            let [corner_count, area]: [u8; 2] = reader.get()?;
            let flags = reader.small()?;
            builder.begin_polygon(corner_count.into(), area, flags);
            for index in 0..corner_count {
                let vertex = reader.small()?;
                let edge = match reader.small()? {
                    0 => Edge::Wall,
                    side @ 1..FIRST_POLYGON => Edge::Border(Side::ALL[side as usize - 1]),
                    neighbour => Edge::Polygon(neighbour - FIRST_POLYGON),
                };
                builder.add_corner(index, vertex, edge);
            }

            let extra_count = reader.small()?;
            let extra = reader.items::<Vec3>(extra_count as usize)?;
            builder.add_detail_from(extra, read_triangles(reader, &mut self.triangles)?);
        }
        builder.build_in_place()
    }
}

/// A polygon's detail triangles. Where each index takes one byte, they are used as they lie.
#[inline]
fn read_triangles<'a, 'file: 'a>(
    reader: &mut Reader<'file>,
    decoded: &'a mut Vec<[u8; 3]>,
) -> Result<&'a [[u8; 3]]> {
    let count = reader.small()? as usize;
    // No byte of ASCII has its top bit set.
    if reader.rest().get(..count.saturating_mul(3)).is_some_and(<[u8]>::is_ascii) {
        return Ok(reader.take(3 * count)?.as_chunks().0);
    }
    decoded.clear();
    for _ in 0..count {
        decoded.push([detail_index(reader)?, detail_index(reader)?, detail_index(reader)?]);
    }
    Ok(decoded)
}

fn detail_index(reader: &mut Reader) -> Result<u8> {
    u8::try_from(reader.small()?).map_err(|_| malformed("a detail index is over 8 bits"))
}
