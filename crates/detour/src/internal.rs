//! What `recast` and `crowd` share with this crate. It is no part of the interface, and may change at any time.

pub use crate::corridor::wide_link::NextCrossing;
pub use crate::mesh::disjoint_sets::DisjointSets;
pub use crate::plan::{Outline, clip};
