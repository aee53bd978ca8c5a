//! The ids of what is added to a world.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The numbers below this belong to the level and to the volumes of the settings.
pub(super) const FIRST_ADDED: u64 = 1 << 32;

/// Names an obstacle or an area volume of a [`World`](crate::World). It stays valid in a saved world, and never
/// names another volume once its own is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[doc(alias = "dtObstacleRef")]
pub struct VolumeId(pub(super) u64);

/// Names geometry that was added to a [`World`](crate::World), and stays valid as a [`VolumeId`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GeometryId(pub(super) u64);

impl VolumeId {
    /// The id as a plain number, to store or to pass through another language.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no volume count as stale.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl GeometryId {
    /// The id as a plain number, to store or to pass through another language.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits). Numbers that name no geometry count as stale.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

impl fmt::Display for VolumeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.wrapping_sub(FIRST_ADDED).fmt(formatter)
    }
}

impl fmt::Display for GeometryId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.wrapping_sub(FIRST_ADDED).fmt(formatter)
    }
}
