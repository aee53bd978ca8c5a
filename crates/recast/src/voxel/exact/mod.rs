//! What [`Fit::Exact`](crate::Fit::Exact) adds to the voxel stages.
//!
//! Most cells are plain ground, and cost what they always do. Only a cell that may hold a wall, an
//! edge or a high step is drawn again, as four by four subcells with true heights. That gives points
//! on the true boundary of the ground, and the erosion measures to those.

mod boundary;
mod cracks;
mod erosion;
mod factors;
mod lines;
mod places;
mod refine;
mod subcells;
mod triangles;
mod walls;

pub(super) use boundary::Boundary;
pub(super) use cracks::span_wide_cracks;
pub(crate) use erosion::WallDistances;
pub(super) use places::{DOUBTFUL, PENDING, Place};
pub(super) use refine::Refiner;
pub(super) use triangles::TileTriangles;
