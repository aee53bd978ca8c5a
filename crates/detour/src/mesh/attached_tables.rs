//! The place where a mesh keeps its search tables. The searches define them, and the mesh only
//! tells them of its edits.

use std::any::Any;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

pub(crate) trait AttachedTables: Any + Send + Sync + RefUnwindSafe + UnwindSafe {
    /// The tables for the mesh's next revision. Snapshots keep these.
    fn after_edit(&self) -> Arc<dyn AttachedTables>;
}
