//! Points and ids.

use detour::{LinkId, PolygonId, Position, TileKey, Vec3};

/// A point or a direction. Y is up.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct navmesh_vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A box along the axes.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct navmesh_box {
    /// Its lowest corner.
    pub low: navmesh_vec3,
    /// Its highest corner.
    pub high: navmesh_vec3,
}

/// Names a polygon of one mesh and its clones, until its tile is replaced or removed.
/// Two are the same if their bytes are.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct navmesh_polygon_id {
    pub bits: [u32; 3],
}

/// A point on the ground with its polygon, which settles the storey and the side of a wall.
/// Any that a query gives is a valid start for the next.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct navmesh_position {
    pub point: navmesh_vec3,
    pub polygon: navmesh_polygon_id,
}

/// Where a tile belongs: a column of the grid, and a layer within it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_tile_key {
    pub x: i32,
    pub z: i32,
    pub layer: u32,
}

/// Names an off-mesh link of one mesh and its clones.
pub type navmesh_link_id = u64;

/// In place of a 64-bit id, such as of a link or an agent: none. 0 is an id like any other.
pub const NAVMESH_NO_ID: u64 = 0xFFFF_FFFF_FFFF_FFFF;

/// An id of two words as one, with its index in the low half.
pub(crate) fn pack([index, generation]: [u32; 2]) -> u64 {
    u64::from(index) | u64::from(generation) << 32
}

pub(crate) fn unpack(id: u64) -> [u32; 2] {
    [id as u32, (id >> 32) as u32]
}

/// An id of one word. A number that is too large for one names nothing.
pub(crate) fn narrow(id: u64) -> u32 {
    id.try_into().unwrap_or(u32::MAX)
}

pub(crate) fn link_id(link: Option<LinkId>) -> navmesh_link_id {
    link.map_or(NAVMESH_NO_ID, |link| pack(link.to_bits()))
}

impl From<Vec3> for navmesh_vec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<navmesh_vec3> for Vec3 {
    fn from(navmesh_vec3 { x, y, z }: navmesh_vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<[Vec3; 2]> for navmesh_box {
    fn from([low, high]: [Vec3; 2]) -> Self {
        Self { low: low.into(), high: high.into() }
    }
}

impl From<navmesh_box> for [Vec3; 2] {
    fn from(bounds: navmesh_box) -> Self {
        [bounds.low.into(), bounds.high.into()]
    }
}

impl From<PolygonId> for navmesh_polygon_id {
    fn from(id: PolygonId) -> Self {
        Self { bits: id.to_bits() }
    }
}

impl From<navmesh_polygon_id> for PolygonId {
    fn from(id: navmesh_polygon_id) -> Self {
        Self::from_bits(id.bits)
    }
}

impl From<Position> for navmesh_position {
    fn from(position: Position) -> Self {
        Self { point: position.point.into(), polygon: position.polygon.into() }
    }
}

impl From<navmesh_position> for Position {
    fn from(position: navmesh_position) -> Self {
        Self { point: position.point.into(), polygon: position.polygon.into() }
    }
}

impl From<TileKey> for navmesh_tile_key {
    fn from(key: TileKey) -> Self {
        Self { x: key.x, z: key.z, layer: key.layer }
    }
}

impl From<navmesh_tile_key> for TileKey {
    fn from(key: navmesh_tile_key) -> Self {
        Self::new(key.x, key.z, key.layer)
    }
}

/// An array of the caller's as the libraries' own type.
pub(crate) fn converted<A: Copy + Into<B>, B>(items: &[A]) -> Vec<B> {
    items.iter().map(|&item| item.into()).collect()
}
