//! The stages that can be drawn.

use std::fmt;

/// A stage of the bake to look at. `Display` gives its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum View {
    /// The level's triangles, by whether they pass the slope test.
    Slopes,
    /// The leaves of the level's [`ChunkTree`](crate::ChunkTree).
    Chunks,
    /// The solid spans.
    Spans,
    /// The floors, by the filter that removed each.
    Filters,
    /// What obstacles and the agent's radius removed.
    Erosion,
    /// The distance field.
    Distances,
    /// The regions.
    Regions,
    /// The simplified outlines of the regions.
    Contours,
    /// The convex polygons.
    Polygons,
    /// The triangles that lay the polygons on the ground.
    Detail,
}

impl View {
    /// Every view, in the order of the bake.
    pub const ALL: &[Self] = &[
        Self::Slopes,
        Self::Chunks,
        Self::Spans,
        Self::Filters,
        Self::Erosion,
        Self::Distances,
        Self::Regions,
        Self::Contours,
        Self::Polygons,
        Self::Detail,
    ];

    /// One word in lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Slopes => "slopes",
            Self::Chunks => "chunks",
            Self::Spans => "spans",
            Self::Filters => "filters",
            Self::Erosion => "erosion",
            Self::Distances => "distances",
            Self::Regions => "regions",
            Self::Contours => "contours",
            Self::Polygons => "polygons",
            Self::Detail => "detail",
        }
    }

    /// The view with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|view| view.name() == name)
    }

    /// A sentence on what the view shows.
    pub fn description(self) -> &'static str {
        match self {
            Self::Slopes => "The level's triangles, by whether they are flat enough to stand on.",
            Self::Chunks => "The groups of triangles that casts against the level search by.",
            Self::Spans => {
                "The level as solid voxels, roofs too. Gaps too low for the agent are filled."
            }
            Self::Filters => {
                "The ground that passed the slope test, by the filter that removed it."
            }
            Self::Erosion => "What obstacles and the agent's radius take from the ground.",
            Self::Distances => "How far the ground is from an edge, as each tile measures it.",
            Self::Regions => "The ground cut into patches that do not overlap themselves.",
            Self::Contours => "Each region's outline, simplified to within the edge error.",
            Self::Polygons => {
                "The outlines filled with convex polygons, which may still cut through slopes."
            }
            Self::Detail => "The triangles that lay each polygon on the ground.",
        }
    }
}

impl fmt::Display for View {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
