//! Everything that can go wrong in this crate.

use std::path::PathBuf;

use glam::Vec3;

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
    /// A tile's polygons do not make sense, or do not lie in its column.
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
    /// The polygon's tile has been replaced or removed, or the id comes from another mesh.
    #[error("polygon {0} is stale: its tile has been replaced or removed, or is another mesh's")]
    StalePolygon(PolygonId),
    /// The link has been removed, or no longer joins the same polygons.
    #[error("link {0} is stale: it has been removed or no longer joins the same polygons")]
    StaleLink(LinkId),
    /// Bytes are not of the format that they should be, or are damaged or cut short.
    #[error("{problem}")]
    #[non_exhaustive]
    Malformed {
        /// What is wrong with them.
        problem: String,
    },
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A file could not be loaded or saved.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// Why not.
        cause: Box<Error>,
    },
    /// Detour's format cannot hold the mesh.
    #[error("cannot write Detour's format: {problem}")]
    #[non_exhaustive]
    Export {
        /// What does not fit.
        problem: String,
    },
    /// A hand-made face cannot be ground.
    #[error("face {face} {problem}")]
    #[non_exhaustive]
    Face {
        /// Its index, counted from 0.
        face: u32,
        /// What is wrong with it.
        problem: String,
    },
    /// Two hand-made faces lie on the same side of an edge.
    #[error("faces {} and {} overlap along the edge from {} to {}", faces[0], faces[1], edge[0], edge[1])]
    #[non_exhaustive]
    Overlap {
        /// Their indices, counted from 0.
        faces: [u32; 2],
        /// The ends of the edge.
        edge: [Vec3; 2],
    },
}

impl Error {
    /// A name for the kind of error that no release will change, for logs and other languages: the
    /// variant's name in snake case. `File` gives the code of its cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidValue { .. } => "invalid_value",
            Self::InvalidTile { .. } => "invalid_tile",
            Self::DuplicateTile(_) => "duplicate_tile",
            Self::StalePolygon(_) => "stale_polygon",
            Self::StaleLink(_) => "stale_link",
            Self::Malformed { .. } => "malformed",
            Self::Io(_) => "io",
            Self::File { cause, .. } => cause.code(),
            Self::Export { .. } => "export",
            Self::Face { .. } => "face",
            Self::Overlap { .. } => "overlap",
        }
    }

    /// Fails with [`Error::InvalidValue`] unless `holds`.
    pub(crate) fn require(
        holds: bool,
        name: &'static str,
        expected: &'static str,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::InvalidValue { name, expected }) }
    }
}

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
