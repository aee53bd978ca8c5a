//! The one error type of this crate.

use std::path::PathBuf;

/// Why a level could not be read, a bake could not run or a world could not be edited.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system could not read or write a file.
    #[error(transparent)]
    Io(std::io::Error),
    /// A file could not be read or written, or its contents were refused.
    #[error("{}: {cause}", path.display())]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: Box<Error>,
    },
    /// A line of a text format is wrong.
    #[error("line {line}: {problem}")]
    #[non_exhaustive]
    Syntax {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong with it.
        problem: String,
    },
    /// Data is damaged, or in a format that this build cannot read.
    #[error("{problem}")]
    #[non_exhaustive]
    Malformed {
        /// What is wrong.
        problem: String,
    },
    /// Triangles, a shape or a transform make no sense.
    #[error("{problem}")]
    #[non_exhaustive]
    Geometry {
        /// What is wrong.
        problem: String,
    },
    /// A setting has a value that cannot work.
    #[error("{name}: {problem}")]
    #[non_exhaustive]
    InvalidValue {
        /// The field's name.
        name: &'static str,
        /// What is wrong with its value.
        problem: String,
    },
    /// The input is past a documented limit.
    #[error("too many {what}: the limit is {limit}")]
    #[non_exhaustive]
    Limit {
        /// What was counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
    /// A bake left no surface. The message says what removed it and which setting to change.
    #[error("nothing is walkable: {}", .0.diagnosis())]
    NothingWalkable(Box<crate::Report>),
    /// A bake was cancelled.
    #[error("the bake was cancelled")]
    Cancelled,
    /// Shards are not exactly one bake. The message names the one at fault.
    #[error("{problem}")]
    #[non_exhaustive]
    Shards {
        /// What is wrong.
        problem: String,
    },
    /// The volume has been removed from the world.
    #[error("volume {0} is stale: it has been removed")]
    StaleVolume(crate::VolumeId),
    /// The geometry has been removed from the world.
    #[error("geometry {0} is stale: it has been removed")]
    StaleGeometry(crate::GeometryId),
    /// The mesh refused a tile, a link or a setting.
    #[error(transparent)]
    Mesh(#[from] detour::Error),
}

impl Error {
    /// A name for the kind of error that no release will change, for logs and other languages: the
    /// variant's name in snake case. `File` and `Mesh` give the code of their cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Io(_) => "io",
            Self::File { cause, .. } => cause.code(),
            Self::Syntax { .. } => "syntax",
            Self::Malformed { .. } => "malformed",
            Self::Geometry { .. } => "geometry",
            Self::InvalidValue { .. } => "invalid_value",
            Self::Limit { .. } => "limit",
            Self::NothingWalkable(_) => "nothing_walkable",
            Self::Cancelled => "cancelled",
            Self::Shards { .. } => "shards",
            Self::StaleVolume(_) => "stale_volume",
            Self::StaleGeometry(_) => "stale_geometry",
            Self::Mesh(cause) => cause.code(),
        }
    }

    pub(crate) fn malformed(problem: String) -> Self {
        Self::Malformed { problem }
    }

    pub(crate) fn geometry(problem: String) -> Self {
        Self::Geometry { problem }
    }

    pub(crate) fn setting(name: &'static str, problem: impl Into<String>) -> Self {
        Self::InvalidValue { name, problem: problem.into() }
    }

    pub(crate) fn check_limit(what: &'static str, count: usize, limit: usize) -> Result<()> {
        if count > limit { Err(Self::Limit { what, limit: limit as u64 }) } else { Ok(()) }
    }
}

/// A result whose error is this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
