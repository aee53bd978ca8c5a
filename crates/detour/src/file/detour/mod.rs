//! The files of C++ Detour: single `DNAV` tiles, and the `MSET` tile sets that RecastDemo saves.
//! Other programs wrap the same tiles in their own ways.

mod byte_order;
mod export;
mod import;
mod records;
mod set;
mod split;
mod tree;
pub(super) mod trinity;
mod warning;

pub use self::import::DetourTile;
pub(super) use self::import::read_lone_tile;
pub(super) use self::set::read_set;
pub use self::warning::{DetourExport, ExportLoss, ExportWarning};

/// The size of `dtPolyRef` in the C++ program that is to read a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ReferenceSize {
    /// Detour as it is usually built.
    #[default]
    Bits32,
    /// Detour built with `DT_POLYREF64`.
    Bits64,
}
