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
        let tile = read(reader.get()?, &mut reader)?;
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
        for &index in polygon.detail_triangles().as_flattened() {
            out.put_small(index.into());
        }
    }
}

pub(super) fn read(key: TileKey, reader: &mut Reader) -> Result<Tile> {
    let mut builder = TileBuilder::new(key);
    let vertex_count: u32 = reader.get()?;
    for vertex in reader.items::<Vec3>(vertex_count as usize)? {
        builder.add_vertex(vertex);
    }
    let (mut corners, mut edges) = (Vec::new(), Vec::new());
    let (mut extra, mut triangles) = (Vec::<Vec3>::new(), Vec::new());
    for _ in 0..reader.get::<u32>()? {
        let [corner_count, area] = reader.get()?;
        let flags = reader.small()?;
        corners.clear();
        edges.clear();
        for _ in 0..corner_count {
            corners.push(reader.small()?);
            edges.push(match reader.small()? {
                0 => Edge::Wall,
                side @ 1..FIRST_POLYGON => Edge::Border(Side::ALL[side as usize - 1]),
                neighbour => Edge::Polygon(neighbour - FIRST_POLYGON),
            });
        }
        builder.add_polygon(&corners, &edges, area, flags);

        extra.clear();
        triangles.clear();
        let extra_count = reader.small()?;
        extra.extend(reader.items::<Vec3>(extra_count as usize)?);
        for _ in 0..reader.small()? {
            triangles.push([detail_index(reader)?, detail_index(reader)?, detail_index(reader)?]);
        }
        builder.add_detail(&extra, &triangles);
    }
    builder.build()
}

#[inline]
fn detail_index(reader: &mut Reader) -> Result<u8> {
    u8::try_from(reader.small()?).map_err(|_| malformed("a detail index is over 8 bits"))
}
