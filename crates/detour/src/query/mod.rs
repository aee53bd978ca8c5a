//! Searches, and the working memory that they share.

mod filter;
mod marks;

pub use filter::{AreaFilter, Filter};

/// Working memory for searches. Keep one for each thread: once warm, it allocates nothing.
///
/// It borrows nothing and remembers no answers, so it can serve any number of meshes.
#[derive(Clone, Debug, Default)]
pub struct Query {}

impl Query {
    /// An empty one, which grows as needed.
    pub fn new() -> Self {
        Self::default()
    }
}
