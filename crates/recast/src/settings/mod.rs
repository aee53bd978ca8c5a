//! What a bake is told: settings in world units, volumes, and their conversion to the grid.

mod grid;
mod recipe;
mod rules;
mod volume;

pub use grid::TileGrid;
pub use recipe::{Partition, Settings};
pub(crate) use rules::{MAX_CELL, Rules};
pub use volume::{Volume, VolumeEffect, VolumeShape};
