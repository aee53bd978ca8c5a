//! The records of a `DNAV` tile and their order: version 7, as `DetourNavMesh.h` declares them,
//! and the versions of recast4j and DotRecast, which leave out padding and scratch space.

use glam::Vec3;
use smallvec::SmallVec;

use super::byte_order::OrderedReader;
use super::{ReferenceSize, trinity};
use crate::file::Result;
use crate::file::bytes::{Field, Put, malformed, record};
use crate::{Side, Tile};

pub(crate) const TILE_MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
const TILE_VERSION: u32 = 7;
/// The first of recast4j's versions has no connections and no padding.
const JAVA_FIRST: u32 = 0x8807;
/// The next also lacks each polygon's first connection.
const JAVA_WITHOUT_FIRST_CONNECTION: u32 = 0x8808;
/// The last also has 32-bit boxes in its tree.
const JAVA_WIDE_NODES: u32 = 0x8809;
const WIDE_NODE_BYTES: usize = 28;
const DETAIL_PADDING: usize = 2;
pub(super) const MAX_CORNERS: usize = 6;
/// Set in a polygon's neighbour when the edge lies on the tile's border.
pub(super) const BORDER: u16 = 0x8000;
/// The low six bits of `area_and_kind` are the area, and the rest the kind.
pub(super) const AREA_MASK: u8 = 0x3f;
pub(super) const LINK_KIND: u8 = 0x40;
pub(super) const TWO_WAY: u8 = 1;

/// Detour numbers a tile's eight neighbours round the compass, so its sides are the even ones.
pub(super) const SIDES: [(u16, Side); 4] =
    [(0, Side::PositiveX), (2, Side::PositiveZ), (4, Side::NegativeX), (6, Side::NegativeZ)];

record! {
    /// `dtMeshHeader`.
    struct Header {
        magic: u32,
        version: u32,
        x: i32,
        z: i32,
        layer: u32,
        user_id: u32,
        polygons: u32,
        vertices: u32,
        /// Room for the connections that Detour works out when it adds the tile.
        connections: u32,
        details: u32,
        detail_vertices: u32,
        detail_triangles: u32,
        nodes: u32,
        links: u32,
        first_link_polygon: u32,
        agent_height: f32,
        agent_radius: f32,
        max_climb: f32,
        bounds: [Vec3; 2],
        steps_per_unit: f32,
    }
}

/// `dtPoly`: ground, or the stand-in of an off-mesh link.
#[derive(Clone, Debug, Default)]
pub(super) struct Polygon {
    /// Only those in use.
    pub(super) corners: SmallVec<[u16; MAX_CORNERS]>,
    /// For each corner: 0 for a wall, a polygon's index plus one, or [`BORDER`] and a side.
    pub(super) neighbours: SmallVec<[u16; MAX_CORNERS]>,
    pub(super) flags: u16,
    pub(super) area_and_kind: u8,
}

record! {
    /// `dtPolyDetail`.
    struct Detail {
        first_vertex: u32,
        first_triangle: u32,
        vertex_count: u8,
        triangle_count: u8,
    }
}

record! {
    /// `dtBVNode`.
    struct Node {
        low: [u16; 3],
        high: [u16; 3],
        /// A leaf's polygon, or minus the number of nodes in the subtree.
        index: i32,
    }
}

record! {
    /// `dtOffMeshConnection`.
    struct OffMeshLink {
        ends: [Vec3; 2],
        radius: f32,
        polygon: u16,
        direction: u8,
        /// The neighbouring tile that holds the far end, or 0xff for this one.
        side: u8,
        user_id: u32,
    }
}

/// A whole tile. Reading checks lengths only: indices are checked where they are followed.
#[derive(Debug, Default)]
pub(super) struct Records {
    pub(super) header: Header,
    pub(super) vertices: Vec<Vec3>,
    pub(super) polygons: Vec<Polygon>,
    pub(super) details: Vec<Detail>,
    pub(super) detail_vertices: Vec<Vec3>,
    /// Three corners, then two bits an edge that mark the polygon's outline.
    pub(super) detail_triangles: Vec<[u8; 4]>,
    /// Left empty by reading, as a mesh builds its own index.
    pub(super) nodes: Vec<Node>,
    pub(super) links: Vec<OffMeshLink>,
}

impl Records {
    /// Reads a tile, bare or in an `.mmtile`.
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let is_wrapped = bytes.starts_with(trinity::MAGIC);
        let bytes = if is_wrapped { trinity::unwrap_tile(bytes)? } else { bytes };
        let mut reader = OrderedReader::new(bytes, TILE_MAGIC, "the Detour tile");
        let header: Header = reader.get()?;
        if header.magic != TILE_MAGIC {
            return Err(malformed("a Detour tile does not begin with its mark"));
        }
        let layout = Layout::of(&header, bytes.len() as u64)?;

        let vertices = reader.items(header.vertices, 0)?;
        let polygons = (0..header.polygons).map(|_| Polygon::read(&mut reader, &layout));
        let polygons = polygons.collect::<Result<_>>()?;
        reader.bytes.take(header.connections as usize * layout.connection)?;
        let details = reader.items(header.details, layout.detail_padding)?;
        let detail_vertices = reader.items(header.detail_vertices, 0)?;
        let detail_triangles = reader.items(header.detail_triangles, 0)?;
        reader.bytes.take(header.nodes as usize * layout.node)?;
        let links = reader.items(header.links, 0)?;
        Ok(Self {
            header,
            vertices,
            polygons,
            details,
            detail_vertices,
            detail_triangles,
            nodes: Vec::new(),
            links,
        })
    }

    /// The tile's bytes, with the header's marks and counts filled in.
    pub(super) fn to_bytes(&self, size: ReferenceSize) -> Vec<u8> {
        let header = Header {
            magic: TILE_MAGIC,
            version: TILE_VERSION,
            polygons: self.polygons.len() as u32,
            vertices: self.vertices.len() as u32,
            details: self.details.len() as u32,
            detail_vertices: self.detail_vertices.len() as u32,
            detail_triangles: self.detail_triangles.len() as u32,
            nodes: self.nodes.len() as u32,
            links: self.links.len() as u32,
            first_link_polygon: self.details.len() as u32,
            ..self.header
        };
        let mut out = Vec::new();
        out.put(header);
        out.put_items(&self.vertices);
        self.polygons.iter().for_each(|polygon| polygon.write(&mut out));
        out.resize(out.len() + header.connections as usize * Layout::cpp(size).connection, 0);
        for &detail in &self.details {
            out.put(detail);
            out.put([0_u8; DETAIL_PADDING]);
        }
        out.put_items(&self.detail_vertices);
        out.put_items(&self.detail_triangles);
        out.put_items(&self.nodes);
        out.put_items(&self.links);
        out
    }
}

impl Polygon {
    fn read(reader: &mut OrderedReader<'_>, layout: &Layout) -> Result<Self> {
        let bytes = &reader.bytes.take(layout.polygon())?[layout.first_connection..];
        let (corners, rest) = bytes.split_at(2 * layout.corners);
        let (neighbours, rest) = rest.split_at(2 * layout.corners);
        let (flags, count, area_and_kind) = (reader.decode(&rest[..2]), rest[2].into(), rest[3]);
        if count > layout.corners {
            let room = layout.corners;
            return Err(malformed(format!("a polygon has {count} corners, and room for {room}")));
        }
        let [corners, neighbours] = [corners, neighbours].map(|numbers| {
            numbers.chunks_exact(2).take(count).map(|number| reader.decode::<u16>(number)).collect()
        });
        Ok(Self { corners, neighbours, flags, area_and_kind })
    }

    fn write(&self, out: &mut Vec<u8>) {
        out.put(0_u32);
        for numbers in [&self.corners, &self.neighbours] {
            (0..MAX_CORNERS).for_each(|index| out.put(numbers.get(index).copied().unwrap_or(0)));
        }
        out.put(self.flags);
        out.put([self.corners.len() as u8, self.area_and_kind]);
    }
}

/// What differs between the writers of tiles: sizes in bytes, but for `corners`.
#[derive(Clone, Copy)]
struct Layout {
    /// How many a polygon has room for.
    corners: usize,
    first_connection: usize,
    connection: usize,
    detail_padding: usize,
    node: usize,
}

impl Layout {
    /// A tile states neither the size of references nor the room for corners, but only one choice
    /// explains its length.
    fn of(header: &Header, length: u64) -> Result<Self> {
        let fits = |layout: &Self| layout.length(header) == length;
        let found = match header.version {
            TILE_VERSION => {
                [ReferenceSize::Bits32, ReferenceSize::Bits64].map(Self::cpp).into_iter().find(fits)
            }
            version @ JAVA_FIRST..=JAVA_WIDE_NODES => {
                (3..=Tile::MAX_CORNERS).map(|corners| Self::java(version, corners)).find(fits)
            }
            version => {
                return Err(malformed(format!(
                    "the Detour tile has version {}, and only {TILE_VERSION} and \
                     {JAVA_FIRST:#x} to {JAVA_WIDE_NODES:#x} are read",
                    version_name(version)
                )));
            }
        };
        found.ok_or_else(|| {
            malformed("the Detour tile's length does not match the counts in its header")
        })
    }

    fn cpp(size: ReferenceSize) -> Self {
        Self {
            corners: MAX_CORNERS,
            first_connection: 4,
            connection: if size == ReferenceSize::Bits32 { 12 } else { 16 },
            detail_padding: DETAIL_PADDING,
            node: Node::SIZE,
        }
    }

    fn java(version: u32, corners: usize) -> Self {
        Self {
            corners,
            first_connection: if version < JAVA_WITHOUT_FIRST_CONNECTION { 4 } else { 0 },
            connection: 0,
            detail_padding: 0,
            node: if version < JAVA_WIDE_NODES { Node::SIZE } else { WIDE_NODE_BYTES },
        }
    }

    fn polygon(&self) -> usize {
        self.first_connection + 4 * self.corners + 4
    }

    fn length(&self, header: &Header) -> u64 {
        let arrays = [
            (1, Header::SIZE),
            (header.vertices, Vec3::SIZE),
            (header.polygons, self.polygon()),
            (header.connections, self.connection),
            (header.details, Detail::SIZE + self.detail_padding),
            (header.detail_vertices, Vec3::SIZE),
            (header.detail_triangles, 4),
            (header.nodes, self.node),
            (header.links, OffMeshLink::SIZE),
        ];
        arrays.iter().map(|&(count, size)| u64::from(count) * size as u64).sum()
    }
}

/// A version as its writer spells it.
pub(super) fn version_name(version: u32) -> String {
    if version > 0xff { format!("{version:#x}") } else { version.to_string() }
}
