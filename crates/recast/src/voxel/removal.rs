//! The reasons for which ground is left out, and what to do about each.

use std::fmt;

/// Why a piece of the level is not part of the mesh.
///
/// `Display` gives a clause that can follow "because".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Removal {
    /// The triangles there are too steep, or face down.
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
    /// Its part of the level is marked as one that only blocks.
    Unwalkable,
    /// Its island is under the least area, and no link leads there from a larger one.
    SmallIsland,
    /// It lies by a narrow gap that the bake did not close. Only [`why`](crate::why()) tells this
    /// from the ledge that the gap makes.
    Crack,
    /// Its cell was kept, but the simplified outline passes it by. Only [`why`](crate::why())
    /// gives this.
    OutlineError,
}

impl Removal {
    /// Every reason, in the order in which a bake applies them.
    pub const ALL: &[Self] = &[
        Self::TooSteep,
        Self::Unwalkable,
        Self::LowCeiling,
        Self::OutOfBounds,
        Self::Crack,
        Self::Ledge,
        Self::Obstacle,
        Self::NearWall,
        Self::TooSmall,
        Self::OutlineError,
        Self::Pruned,
        Self::SmallIsland,
    ];

    /// The field of [`Settings`](crate::Settings), or the table of a settings file, that most
    /// directly governs it.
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
            Self::Unwalkable => "unwalkable",
            Self::SmallIsland => "min_island_area",
            Self::Crack => "max_crack",
            Self::OutlineError => "max_edge_error",
        }
    }

    /// What to change in order to keep the ground.
    pub fn advice(self) -> &'static str {
        match self {
            Self::TooSteep => {
                "raise max_slope, or check the level's up axis and that its floors are not wound upside down"
            }
            Self::LowCeiling => "lower agent_height, or if the agent should fit, cell_height",
            Self::OutOfBounds => "widen bounds",
            Self::Ledge => {
                "raise max_climb or lower agent_radius, or with `fit = \"cells\"`, lower cell_size"
            }
            Self::Obstacle => "move the obstacle in volumes",
            Self::NearWall => "lower agent_radius, or check the level's scale",
            Self::TooSmall => "lower min_region_area, or lower agent_radius to leave more of it",
            Self::Pruned => "add a point there to seeds, or a link that leads there",
            Self::Unwalkable => "take its node or material out of unwalkable",
            Self::SmallIsland => "lower min_island_area, or add a link that leads there",
            Self::Crack => "use the exact fit, with a max_crack as wide as the crack",
            Self::OutlineError => "lower max_edge_error",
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
            Self::Unwalkable => "it is marked unwalkable",
            Self::SmallIsland => "its island is too small (pruning)",
            Self::Crack => "it is beside a crack in the ground",
            Self::OutlineError => "the outline's error leaves it out (contours)",
        })
    }
}
