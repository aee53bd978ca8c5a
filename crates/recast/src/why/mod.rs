//! Explains a mesh: why ground is missing at a point, and why two points are not joined.
//!
//! The baker says what happened. What is in the way is then measured on the level's own triangles.

mod barrier;
mod between;
mod clearance;
mod crossing;
mod explanation;
mod point;
mod section;

pub use barrier::{Barrier, BarrierKind, Connection};
pub use between::why_between;
pub use explanation::Explanation;
pub use point::why;
