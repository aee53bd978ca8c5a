//! The whole bake: every tile through every stage, and the passes over the finished mesh.

mod baker;
mod binning;
mod prune;
mod report;
mod tile;
mod why;

pub(crate) use baker::mesh_settings;
pub use baker::{Baked, Baker, bake};
pub(crate) use binning::{Bin, bin_triangles};
pub(crate) use prune::mask_unreachable;
pub use report::{Report, Stage};
pub(crate) use tile::TileBaker;
pub use why::{Explanation, why};
