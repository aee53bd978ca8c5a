//! What a bake is told: settings in world units, volumes, and their conversion to the grid.

mod fields;
mod grid;
mod limits;
mod low_ceiling;
mod rules;
mod serialise;
mod tiling;
mod volume;

pub use fields::{Fit, Partition, Settings};
pub use grid::TileGrid;
pub use low_ceiling::LowCeiling;
pub(crate) use rules::{MAX_CELL, Rules};
pub(crate) use serialise::as_baked;
pub(crate) use tiling::Tiling;
pub use volume::{Volume, VolumeEffect, VolumeShape};
