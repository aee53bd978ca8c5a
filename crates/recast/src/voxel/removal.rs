//! The reasons for which ground is left out, and what to do about each.

use std::fmt;

/// Why a piece of the level is not part of the mesh.
///
/// `Display` gives a clause that can follow "because".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Removal {
    /// The triangles there are too steep, face down, or only block.
    TooSteep,
    /// The ground has a ceiling too low over it, or lies inside a solid.
    LowCeiling,
    /// It lies outside the bounds in the settings.
    OutOfBounds,
    /// It lies at the edge of a drop, or on a slope that rises more than a climb in two cells.
    Ledge,
    /// An obstacle stands on it.
    Obstacle,
    /// It lies within the agent's radius of a wall, a ledge or an obstacle.
    NearWall,
    /// It is part of a patch that is too small to keep.
    TooSmall,
    /// No seed point reaches it.
    Pruned,
}

impl Removal {
    /// Every reason, in the order in which a bake applies them.
    pub const ALL: &[Self] = &[
        Self::TooSteep,
        Self::LowCeiling,
        Self::OutOfBounds,
        Self::Ledge,
        Self::Obstacle,
        Self::NearWall,
        Self::TooSmall,
        Self::Pruned,
    ];

    /// The field of [`Settings`](crate::Settings) that most directly governs it.
    pub fn setting(self) -> &'static str {
        match self {
            Self::TooSteep => "max_slope",
            Self::LowCeiling => "agent_height",
            Self::OutOfBounds => "bounds",
            Self::Ledge => "max_climb",
            Self::Obstacle => "volumes",
            Self::NearWall => "agent_radius",
            Self::TooSmall => "min_region_area",
            Self::Pruned => "seeds",
        }
    }

    /// What to change in order to keep the ground.
    pub fn advice(self) -> &'static str {
        match self {
            Self::TooSteep => {
                "raise max_slope, or check the level's up axis and that its floors are not wound upside down"
            }
            Self::LowCeiling => "lower agent_height or cell_height",
            Self::OutOfBounds => "widen bounds",
            Self::Ledge => "raise max_climb or lower cell_size",
            Self::Obstacle => "move the obstacle in volumes",
            Self::NearWall => "lower agent_radius or cell_size, or check the level's scale",
            Self::TooSmall => "lower min_region_area",
            Self::Pruned => "add a point there to seeds, or a link that leads there",
        }
    }
}

impl fmt::Display for Removal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::TooSteep => "it is too steep or faces down (slope test)",
            Self::LowCeiling => "it has too little headroom (low-ceiling filter)",
            Self::OutOfBounds => "it is outside the bounds",
            Self::Ledge => "it is at a ledge (ledge filter)",
            Self::Obstacle => "an obstacle stands on it",
            Self::NearWall => "it is too near a wall or an edge (erosion)",
            Self::TooSmall => "its patch is too small (regions)",
            Self::Pruned => "no seed reaches it (pruning)",
        })
    }
}
