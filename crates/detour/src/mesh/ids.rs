//! Handles. Each carries a generation, so that an old one is never taken for its successor.

use std::fmt;

use glam::Vec3;

use super::arena::Key;

/// Where a tile belongs: a column of the grid, and a layer within it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "dtTileRef")]
pub struct TileKey {
    /// The column along x.
    pub x: i32,
    /// The column along z.
    pub z: i32,
    /// Tells the tiles of one column apart. It says nothing about height.
    pub layer: u32,
}

impl TileKey {
    /// The key of a layer of a column.
    pub const fn new(x: i32, z: i32, layer: u32) -> Self {
        Self { x, z, layer }
    }

    pub(crate) fn column(self) -> [i32; 2] {
        [self.x, self.z]
    }
}

impl fmt::Display for TileKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {}, layer {})", self.x, self.z, self.layer)
    }
}

/// A polygon of one mesh and its clones. It goes stale when its tile is replaced or removed, and
/// is stale in a mesh that has other ground in its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "dtPolyRef")]
pub struct PolygonId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
    pub(crate) index: u32,
}

impl PolygonId {
    /// The polygon's number within its tile.
    pub fn index(self) -> u32 {
        self.index
    }

    /// The id as plain numbers, to store or to pass through another language.
    pub fn to_bits(self) -> [u32; 3] {
        [self.slot, self.generation, self.index]
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no polygon count as stale.
    pub const fn from_bits([slot, generation, index]: [u32; 3]) -> Self {
        Self { slot, generation, index }
    }
}

impl fmt::Display for PolygonId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}:{}", self.slot, self.generation, self.index)
    }
}

/// An off-mesh link of one mesh and its clones. It is kept by [a snapshot](crate::NavMesh::to_snapshot),
/// but not by a `.nav` file: there, find the link again by its `user_id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub(crate) Key);

impl LinkId {
    /// The id as plain numbers, to store or to pass through another language.
    pub fn to_bits(self) -> [u32; 2] {
        [self.0.index, self.0.generation]
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no link count as stale.
    pub const fn from_bits([index, generation]: [u32; 2]) -> Self {
        Self(Key { index, generation })
    }
}

impl fmt::Display for LinkId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.0.index, self.0.generation)
    }
}

/// An [`Override`](crate::Override) of one mesh and its clones. Like a [`LinkId`], it is
/// kept by a snapshot and not by a `.nav` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OverrideId(pub(crate) Key);

impl OverrideId {
    /// The id as plain numbers, to store or to pass through another language.
    pub fn to_bits(self) -> [u32; 2] {
        [self.0.index, self.0.generation]
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no override count as stale.
    pub const fn from_bits([index, generation]: [u32; 2]) -> Self {
        Self(Key { index, generation })
    }
}

impl fmt::Display for OverrideId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}v{}", self.0.index, self.0.generation)
    }
}

/// Ids are serialised as their public bits, so that their fields stay free to change.
#[cfg(feature = "serde")]
macro_rules! serialise_as_bits {
    ($($id:ty),*) => {$(
        impl serde::Serialize for $id {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.to_bits().serialize(serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $id {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                serde::Deserialize::deserialize(from).map(Self::from_bits)
            }
        }
    )*};
}
#[cfg(feature = "serde")]
serialise_as_bits!(PolygonId, LinkId, OverrideId, crate::IslandId, crate::Revision);

/// A point on the mesh together with its polygon, which settles the storey and the side of a wall.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// The point, on the ground.
    pub point: Vec3,
    /// The polygon that holds it.
    pub polygon: PolygonId,
}

impl From<Position> for Vec3 {
    fn from(position: Position) -> Self {
        position.point
    }
}
