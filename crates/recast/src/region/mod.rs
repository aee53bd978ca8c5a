//! From the walkable surface to regions: connected pieces of one area that never overlap
//! themselves, so that each can be treated as a flat shape.

mod adjacencies;
mod groups;
mod monotone;
mod regions;
mod watershed;

pub(crate) use regions::NO_REGION;
pub use regions::Regions;

use crate::voxel::Run;

/// A stretch of one row that belongs to one region.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RegionRun {
    pub run: Run,
    pub region: u32,
    /// Its greatest distance from a wall, where the partitioning needs that.
    pub peak: u16,
}
