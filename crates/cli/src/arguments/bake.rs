//! The flags that set up a bake.

use detour::Vec3;
use recast::{Fit, Partition, Settings};

use super::{number, point};

/// Flags that apply wherever a level is baked. They override a settings file.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Bake (lengths in world units)")]
pub(crate) struct BakeArguments {
    /// The headroom that the agent needs [default: 2]
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    agent_height: Option<f32>,
    /// How far the mesh stays from walls and ledges [default: 0.6]
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    agent_radius: Option<f32>,
    /// The highest step that the agent can take [default: 0.9]
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    max_climb: Option<f32>,
    /// The steepest walkable slope [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = number, allow_negative_numbers = true)]
    max_slope: Option<f32>,
    /// Whether those four hold exactly, or round to cells as in C++ Recast [default: exact]
    #[arg(long, ignore_case = true)]
    fit: Option<Rounding>,
    /// The widest crack in the ground that carries the agent [default: half the radius]
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    max_crack: Option<f32>,
    /// Count closed shapes that face outward as solid, so that no ground lies inside them
    #[arg(long)]
    fill_closed_shapes: bool,
    /// The width of a voxel [default: half the radius, but for very thin or very wide agents]
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    cell_size: Option<f32>,
    /// The height of a voxel [default: a tenth of the agent's height]
    #[arg(long, value_name = "N", value_parser = number, allow_negative_numbers = true)]
    cell_height: Option<f32>,
    /// The side of a tile, in cells [default: 64]
    #[arg(long, value_name = "CELLS")]
    tile_size: Option<u32>,
    /// How the ground is cut into regions [default: watershed]
    #[arg(long, ignore_case = true)]
    partition: Option<Method>,
    /// Keep only the ground that can be reached from here; may be repeated
    #[arg(long = "seed", value_name = "X,Y,Z", value_parser = point, allow_hyphen_values = true)]
    seeds: Vec<Vec3>,
    /// Drop the islands with less area than this, unless a link leads there from a larger one
    #[arg(long, value_name = "AREA", value_parser = number, allow_negative_numbers = true)]
    #[arg(conflicts_with = "seeds")]
    min_island_area: Option<f32>,
    /// Generate drops and jumps, each as wide as its ledge
    #[arg(long)]
    wide_links: bool,
    /// Go on even if the level looks to be in the wrong units and the bake will be enormous
    #[arg(long)]
    pub(crate) force: bool,
    /// The one profile of a settings file to use
    #[arg(long, value_name = "NAME")]
    pub(crate) profile: Option<String>,
    /// How many threads bake [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Method {
    Watershed,
    Monotone,
    Layers,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Rounding {
    Exact,
    Cells,
}

impl BakeArguments {
    /// Overrides `settings` with the flags that were given.
    pub(crate) fn apply(&self, settings: &mut Settings) {
        settings.agent_height = self.agent_height.unwrap_or(settings.agent_height);
        settings.agent_radius = self.agent_radius.unwrap_or(settings.agent_radius);
        settings.max_climb = self.max_climb.unwrap_or(settings.max_climb);
        settings.max_slope = self.max_slope.unwrap_or(settings.max_slope);
        settings.fit = match self.fit {
            Some(Rounding::Exact) => Fit::Exact,
            Some(Rounding::Cells) => Fit::Cells,
            None => settings.fit,
        };
        settings.max_crack = self.max_crack.or(settings.max_crack);
        settings.fill_closed_shapes |= self.fill_closed_shapes;
        settings.cell_size = self.cell_size.or(settings.cell_size);
        settings.cell_height = self.cell_height.or(settings.cell_height);
        settings.tile_size = self.tile_size.unwrap_or(settings.tile_size);
        settings.partition = match self.partition {
            Some(Method::Watershed) => Partition::Watershed,
            Some(Method::Monotone) => Partition::Monotone,
            Some(Method::Layers) => Partition::Layers,
            None => settings.partition,
        };
        settings.min_island_area = self.min_island_area.unwrap_or(settings.min_island_area);
        if self.wide_links {
            settings.generated_links.get_or_insert_default().wide = true;
        }
        if !self.seeds.is_empty() {
            settings.seeds.clone_from(&self.seeds);
        }
    }
}
