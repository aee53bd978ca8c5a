//! What a bake is told: settings in world units, volumes, and their conversion to the grid.

mod fields;
mod grid;
mod rules;
mod volume;

pub use fields::{Partition, Settings};
pub use grid::TileGrid;
pub(crate) use rules::{MAX_CELL, Rules};
pub use volume::{Volume, VolumeEffect, VolumeShape};
