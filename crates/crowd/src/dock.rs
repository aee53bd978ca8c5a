//! What joins moving ground to other ground.

use std::fmt;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::error::{Result, checked, require};

/// Names a dock of one crowd. The id of a removed dock stays invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DockId(pub(crate) u32);

impl DockId {
    /// The id as a plain number, to store or to pass through another language.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits). A number that names no dock counts as stale.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

impl fmt::Display for DockId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// A way between two meshes, which is open while a point of one rests at a point of the other.
///
/// Give the doorstep or the end of the gangway, once in the coordinates of each mesh. Agents cross between the ground
/// that is nearest to it on either side, which must be within `reach` and one and a half radii.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dock {
    /// The index of the mesh on which agents wait to board. It may move too.
    pub shore: u8,
    /// The point of that mesh, in its own coordinates.
    pub shore_point: Vec3,
    /// The index of the mesh that they board. Those who leave it go first.
    pub carrier: u8,
    /// The point of that mesh, in its own coordinates.
    pub carrier_point: Vec3,
    /// The dock is open while the points are this near, and drift by less than this in a second. Default 0.5.
    pub reach: f32,
    /// The distance that an agent would rather walk than cross here. It stands for the wait and the ride, and counts
    /// twice for boarding while that is not possible. Default 10.
    pub cost: f32,
    /// Nobody boards here while this many are on the carrier. By default, as many board as find room.
    pub capacity: u32,
}

impl Dock {
    /// A dock between a point of the mesh with the index `shore`, and a point of that with the index `carrier`.
    pub fn new(
        shore: u8,
        shore_point: impl Into<Vec3>,
        carrier: u8,
        carrier_point: impl Into<Vec3>,
    ) -> Self {
        let (shore_point, carrier_point) = (shore_point.into(), carrier_point.into());
        let (reach, cost, capacity) = (0.5, 10.0, u32::MAX);
        Self { shore, shore_point, carrier, carrier_point, reach, cost, capacity }
    }

    /// The same with another [`reach`](Self::reach).
    #[must_use]
    pub fn with_reach(self, reach: f32) -> Self {
        Self { reach, ..self }
    }

    /// The same with another [`cost`](Self::cost).
    #[must_use]
    pub fn with_cost(self, cost: f32) -> Self {
        Self { cost, ..self }
    }

    /// The same with another [`capacity`](Self::capacity).
    #[must_use]
    pub fn with_capacity(self, capacity: u32) -> Self {
        Self { capacity, ..self }
    }

    pub(crate) fn validate(&self) -> Result {
        require(self.shore != self.carrier, "a dock's carrier", "another mesh than its shore")?;
        checked(self.shore_point, "shore_point")?;
        checked(self.carrier_point, "carrier_point")?;
        require((1e-4..=1e6).contains(&self.reach), "reach", "from 0.0001 to 1,000,000")?;
        require((0.0..=1e9).contains(&self.cost), "cost", "from 0 to 1,000,000,000")?;
        require(self.capacity > 0, "capacity", "above 0")
    }

    pub(crate) fn end(&self, side: Side) -> MeshPoint {
        match side {
            Side::Shore => MeshPoint { mesh: self.shore, point: self.shore_point },
            Side::Carrier => MeshPoint { mesh: self.carrier, point: self.carrier_point },
        }
    }
}

/// How things stood at a dock after the last step: what a game needs to call a lift, or to hold its doors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DockStatus {
    /// Whether agents may cross.
    pub is_open: bool,
    /// Whether one is between the two meshes.
    pub is_in_use: bool,
    /// How many wait on the shore, or are within 40 radii on their way there.
    pub boarding: u32,
    /// How many do so on the carrier.
    pub leaving: u32,
}

/// One end of a dock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Side {
    Shore,
    Carrier,
}

impl Side {
    pub(crate) const BOTH: [Self; 2] = [Self::Shore, Self::Carrier];

    pub(crate) fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

/// A point in the coordinates of the mesh with an index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MeshPoint {
    pub mesh: u8,
    pub point: Vec3,
}
