//! What `recast` shares with this crate. It is no part of the interface, and may change at any time.

pub use crate::mesh::disjoint_sets::DisjointSets;
pub use crate::plan::{Outline, clip};
