//! The whole bake: every tile through every stage, and the passes over the finished mesh.

mod baker;
mod binning;
mod diagnosis;
#[cfg(test)]
mod instruction_sets;
mod links;
mod merge;
mod prune;
mod report;
mod shard;
mod tile;
mod tile_limits;
mod warnings;

pub use baker::{Baked, Baker, Progress, bake};
pub(crate) use binning::{Bin, bin_triangles};
pub use links::generate_links;
pub(crate) use prune::{LARGE_ISLAND, island_share, prune, seed_polygons, set_mask};
#[cfg(feature = "outlines")]
pub(crate) use report::Tally;
pub use report::{Report, Stage};
pub use shard::Shard;
pub(crate) use tile::TileBaker;

/// Recorded wherever tiles are kept to be mixed with later ones. It rises whenever the same input
/// would bake to other bytes.
pub(crate) const BAKER_VERSION: u32 = 1;
