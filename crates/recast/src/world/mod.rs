//! A mesh that follows edits of its level.
//!
//! An edit only notes which tiles it touches. An update bakes those tiles again with the pipeline of
//! a full bake, and swaps them into the mesh together. Then come the passes that depend on more than
//! one tile: the check of generated links, and the pruning mask.
//!
//! Each group of modules below imports only from the groups above it.

mod ids;
mod index;

mod contents;

mod cache;
mod generated_links;
mod mask;

mod job;

mod queue;

mod state;

mod edit;
mod packed_surface;
mod passes;

mod create;
mod update;

mod reload;
mod remote;
mod saved_queue;

mod save;

pub use self::ids::{GeometryId, VolumeId};
pub use self::job::{FinishedJob, TileJob};
pub use self::state::World;
pub use self::update::WorldUpdate;
