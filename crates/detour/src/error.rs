//! Everything that can go wrong in this crate.

use crate::{LinkId, PolygonId, TileKey};

/// Why a call failed. An unreachable goal is an answer, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument is out of range.
    #[error("{name} must be {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// The field or argument at fault.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
    /// A tile's polygons do not make sense.
    #[error("tile {key}: {problem}")]
    #[non_exhaustive]
    InvalidTile {
        /// The tile at fault.
        key: TileKey,
        /// What is wrong, naming the polygon or vertex.
        problem: String,
    },
    /// Two tiles of a new mesh have one key.
    #[error("tile {0} is given twice")]
    DuplicateTile(TileKey),
    /// The polygon's tile has been replaced or removed.
    #[error("polygon {0} is stale: its tile has been replaced or removed")]
    StalePolygon(PolygonId),
    /// The link has been removed, or no longer joins the same polygons.
    #[error("link {0} is stale: it has been removed or no longer joins the same polygons")]
    StaleLink(LinkId),
}

impl Error {
    /// Fails with [`Error::InvalidValue`] unless `holds`.
    pub(crate) fn require(
        holds: bool,
        name: &'static str,
        expected: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::InvalidValue { name, expected }) }
    }
}
