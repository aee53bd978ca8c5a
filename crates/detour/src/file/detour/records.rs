//! The records of a `DNAV` version 7 tile, as `DetourNavMesh.h` declares them, and their order.

use glam::Vec3;

use super::ReferenceSize;
use crate::Side;
use crate::file::Result;
use crate::file::bytes::{Field, Put, Reader, malformed, record};

pub(crate) const TILE_MAGIC: u32 = u32::from_be_bytes(*b"DNAV");
pub(super) const TILE_VERSION: u32 = 7;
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

record! {
    /// `dtPoly`: ground, or the stand-in of an off-mesh link.
    struct Polygon {
        first_connection: u32,
        corners: [u16; MAX_CORNERS],
        /// 0 for a wall, a polygon's index plus one, or [`BORDER`] and a side.
        neighbours: [u16; MAX_CORNERS],
        flags: u16,
        corner_count: u8,
        area_and_kind: u8,
    }
}

record! {
    /// `dtPolyDetail`.
    struct Detail {
        first_vertex: u32,
        first_triangle: u32,
        vertex_count: u8,
        triangle_count: u8,
        padding: u16,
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
    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes, "the Detour tile");
        let header: Header = reader.get()?;
        if header.magic != TILE_MAGIC {
            return Err(malformed("a Detour tile does not begin with its little-endian mark"));
        }
        if header.version != TILE_VERSION {
            return Err(malformed(format!(
                "the Detour tile has version {}, and only version {TILE_VERSION} is read",
                header.version
            )));
        }
        // Nothing states the size of references, but only one of them explains the length.
        let connection_bytes = [ReferenceSize::Bits32, ReferenceSize::Bits64]
            .map(|size| header.connection_bytes(size))
            .into_iter()
            .find(|room| header.other_bytes() + room == bytes.len() as u64)
            .ok_or_else(|| {
                malformed("the Detour tile's length does not match the counts in its header")
            })?;

        let vertices = reader.items(header.vertices as usize)?.collect();
        let polygons = reader.items(header.polygons as usize)?.collect();
        reader.take(connection_bytes as usize)?;
        let details = reader.items(header.details as usize)?.collect();
        let detail_vertices = reader.items(header.detail_vertices as usize)?.collect();
        let detail_triangles = reader.items(header.detail_triangles as usize)?.collect();
        reader.take(header.nodes as usize * Node::SIZE)?;
        let links = reader.items(header.links as usize)?.collect();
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
        out.put_items(&self.polygons);
        out.resize(out.len() + header.connection_bytes(size) as usize, 0);
        out.put_items(&self.details);
        out.put_items(&self.detail_vertices);
        out.put_items(&self.detail_triangles);
        out.put_items(&self.nodes);
        out.put_items(&self.links);
        out
    }
}

impl Header {
    fn connection_bytes(&self, size: ReferenceSize) -> u64 {
        let each = match size {
            ReferenceSize::Bits32 => 12,
            ReferenceSize::Bits64 => 16,
        };
        u64::from(self.connections) * each
    }

    fn other_bytes(&self) -> u64 {
        let arrays = [
            (1, Self::SIZE),
            (self.vertices, Vec3::SIZE),
            (self.polygons, Polygon::SIZE),
            (self.details, Detail::SIZE),
            (self.detail_vertices, Vec3::SIZE),
            (self.detail_triangles, 4),
            (self.nodes, Node::SIZE),
            (self.links, OffMeshLink::SIZE),
        ];
        arrays.iter().map(|&(count, size)| u64::from(count) * size as u64).sum()
    }
}
