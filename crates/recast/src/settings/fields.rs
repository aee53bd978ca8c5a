//! The settings of a bake.

use detour::{AreaKind, Conversion, Link, MeshSettings, Vec3};
use serde::{Deserialize, Serialize};

use super::{LowCeiling, Rules, Volume};
use crate::{GeneratedLinkSettings, Result};

/// Everything that decides which mesh a level gives. Lengths are in world units.
///
/// The defaults suit a human in a level measured in metres. A field that is `None` follows the
/// agent's size, so for most levels the first three fields are all there is to set.
///
/// ```
/// let mut settings = recast::Settings::default();
/// settings.agent_radius = 0.4;
/// assert_eq!(settings.effective_cell_size(), 0.2);
///
/// settings.max_slope = 120.0;
/// assert!(settings.validate().unwrap_err().to_string().starts_with("max_slope"));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "rcConfig")]
pub struct Settings {
    /// The headroom that the agent needs. Default 2.
    #[doc(alias = "walkableHeight")]
    pub agent_height: f32,
    /// How far the mesh stays from walls and ledges. Default 0.6.
    #[doc(alias = "walkableRadius")]
    pub agent_radius: f32,
    /// The highest step that the agent can take. Default 0.9.
    #[doc(alias = "walkableClimb")]
    pub max_climb: f32,
    /// Slopes of this many degrees or more are too steep to walk, as in C++ Recast. Default 45.
    #[doc(alias = "walkableSlopeAngle")]
    pub max_slope: f32,
    /// The width of a voxel. Default: half the radius, but for very thin or very wide agents.
    #[doc(alias = "cs")]
    pub cell_size: Option<f32>,
    /// The height of a voxel. Default: a tenth of the agent's height.
    #[doc(alias = "ch")]
    pub cell_height: Option<f32>,
    /// The side of a tile, in cells, from 8 to 1024. Default 64.
    #[doc(alias = "tileSize")]
    pub tile_size: u32,
    /// Whether the agent steps onto obstacles lower than its climb, however steep. Default true.
    #[doc(alias = "rcFilterLowHangingWalkableObstacles")]
    pub filter_low_obstacles: bool,
    /// Whether the cell at the edge of a drop is removed, on top of the radius. [`Fit::Exact`] keeps
    /// just the radius either way. Default true.
    #[doc(alias = "rcFilterLedgeSpans")]
    pub filter_ledges: bool,
    /// Whether ground without headroom is removed. Default true.
    #[doc(alias = "rcFilterWalkableLowHeightSpans")]
    pub filter_low_ceilings: bool,
    /// Whether a median filter removes specks and ragged edges from the level's areas.
    /// Default false.
    #[doc(alias = "rcMedianFilterWalkableArea")]
    pub smooth_areas: bool,
    /// How the ground is cut into regions.
    pub partition: Partition,
    /// Patches of ground with less area than this are dropped, unless they cross a tile's
    /// border. Default: 64 cells.
    #[doc(alias = "minRegionArea")]
    pub min_region_area: Option<f32>,
    /// Regions with less area than this join a neighbour. Default: 800 cells, and 400
    /// with [`Fit::Cells`].
    #[doc(alias = "mergeRegionArea")]
    pub merge_region_area: Option<f32>,
    /// The longest edge along a wall, or 0 for no limit. Default 12.
    #[doc(alias = "maxEdgeLen")]
    pub max_edge_length: f32,
    /// How far an outline may stray from the cells that it follows. Toward a wall it never strays
    /// by more than a tenth of the radius, or with [`Fit::Cells`] a whole one. Default: 0.42 radii,
    /// between 0.84 and 1.3 cells; with [`Fit::Cells`], 1.3 cells.
    #[doc(alias = "maxSimplificationError")]
    pub max_edge_error: Option<f32>,
    /// The most corners of a polygon, from 3 to 6. Default 6.
    #[doc(alias = "maxVertsPerPoly")]
    pub max_corners: u32,
    /// The distance between samples of the ground's height, or 0 for no detail mesh.
    /// Default: 6 cells.
    #[doc(alias = "detailSampleDist")]
    pub detail_spacing: Option<f32>,
    /// How far the detail mesh may lie from a sample. Default: one cell height.
    #[doc(alias = "detailSampleMaxError")]
    pub detail_error: Option<f32>,
    /// The lowest and highest corner of the box to bake. Default: the whole level.
    #[doc(alias = "bmin", alias = "bmax")]
    pub bounds: Option<[Vec3; 2]>,
    /// The names, costs and flags of areas. They travel in the mesh.
    pub areas: Vec<AreaKind>,
    /// Volumes that mark areas or block the way. Where two mark the same ground, the later wins.
    pub volumes: Vec<Volume>,
    /// Off-mesh links to add to the mesh.
    pub links: Vec<Link>,
    /// Which drops and jumps become links by themselves. Default: none.
    pub generated_links: Option<GeneratedLinkSettings>,
    /// Points on the ground that matters. If there are any, what none of them reaches is pruned.
    pub seeds: Vec<Vec3>,
    /// Whether the agent's numbers hold exactly, or round to cells as in C++ Recast.
    pub fit: Fit,
    /// The widest crack in the ground that carries the agent, as between planks or in a grating.
    /// [`Fit::Cells`] ignores it. Default: half the radius.
    pub max_crack: Option<f32>,
    /// Whether closed shapes that face outward are solid, so that no ground lies inside crates and
    /// walls. Default false.
    pub fill_closed_shapes: bool,
    /// Islands with less area than this are pruned, across tile borders too, unless links lead there
    /// from a larger one. Where there are [`seeds`](Self::seeds), they alone decide. Default 0.
    pub min_island_area: f32,
    /// Up to four heights under which ground gets an area, for those who crouch or crawl. The lowest
    /// that applies wins, over any other area too. Default: none.
    pub low_ceilings: Vec<LowCeiling>,
}

/// How the agent's height, radius and climb are held against the level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Fit {
    /// They mean what they say, wherever the level lies on the grid and however it is turned.
    #[default]
    Exact,
    /// They round to whole cells, which gives the surface that C++ Recast gives.
    Cells,
}

/// A way to cut the walkable ground into regions, each of which becomes a few polygons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Partition {
    /// Regions grow from open spaces and meet at narrows, as rooms meet at doors.
    #[default]
    Watershed,
    /// Regions are swept row by row, and split at every obstacle.
    Monotone,
    /// Each storey of a tile is one region, with holes for its obstacles.
    Layers,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            agent_height: 2.0,
            agent_radius: 0.6,
            max_climb: 0.9,
            max_slope: 45.0,
            cell_size: None,
            cell_height: None,
            tile_size: 64,
            filter_low_obstacles: true,
            filter_ledges: true,
            filter_low_ceilings: true,
            smooth_areas: false,
            partition: Partition::default(),
            min_region_area: None,
            merge_region_area: None,
            max_edge_length: 12.0,
            max_edge_error: None,
            max_corners: 6,
            detail_spacing: None,
            detail_error: None,
            bounds: None,
            areas: Vec::new(),
            volumes: Vec::new(),
            links: Vec::new(),
            generated_links: None,
            seeds: Vec::new(),
            fit: Fit::default(),
            max_crack: None,
            fill_closed_shapes: false,
            min_island_area: 0.0,
            low_ceilings: Vec::new(),
        }
    }
}

impl Settings {
    /// The width of a voxel: [`cell_size`](Self::cell_size), or what it defaults to.
    pub fn effective_cell_size(&self) -> f32 {
        let (height, radius) = (self.agent_height, self.agent_radius);
        self.cell_size.unwrap_or(if self.fit == Fit::Exact && radius > 0.0 {
            // On a slope, the ground within one cell must rise by less than the agent's height.
            (radius / 2.0).min(height / 2.0).max(radius / 16.0).max(height / 40.0)
        } else {
            (radius / 2.0).max(height / 20.0)
        })
    }

    /// The height of a voxel: [`cell_height`](Self::cell_height), or what it defaults to.
    pub fn effective_cell_height(&self) -> f32 {
        self.cell_height.unwrap_or(self.agent_height / 10.0)
    }

    /// [`max_crack`](Self::max_crack), or what it defaults to.
    pub(crate) fn effective_max_crack(&self) -> f32 {
        self.max_crack.unwrap_or(self.agent_radius / 2.0)
    }

    /// Checks every field, as a bake does before it starts.
    ///
    /// # Errors
    ///
    /// Names the first field that cannot work.
    pub fn validate(&self) -> Result<()> {
        Rules::new(self)?;
        if let Some(seed) = self.seeds.iter().find(|seed| !seed.is_finite()) {
            return Err(crate::Error::setting("seeds", format!("{seed} is not a finite point")));
        }
        if let Some(links) = &self.generated_links {
            links.validate(self.effective_cell_size())?;
        }
        self.for_mesh(Conversion::default()).validate()?;
        self.links.iter().try_for_each(Link::validate)?;
        self.volumes.iter().try_for_each(Volume::validate)
    }

    /// What a mesh baked with these settings records about itself.
    pub(crate) fn for_mesh(&self, conversion: Conversion) -> MeshSettings {
        let mut mesh = MeshSettings::default();
        (mesh.cell_size, mesh.cell_height) =
            (self.effective_cell_size(), self.effective_cell_height());
        mesh.tile_width = self.tile_size as f32 * mesh.cell_size;
        mesh.tile_depth = mesh.tile_width;
        (mesh.agent_radius, mesh.agent_height, mesh.max_climb) =
            (self.agent_radius, self.agent_height, self.max_climb);
        mesh.conversion = conversion;
        mesh.areas.clone_from(&self.areas);
        mesh
    }
}
