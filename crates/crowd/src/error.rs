//! The crate's one error type.

use glam::Vec3;

use crate::{AgentId, DockId, FilterId};

/// Why a call was refused. A refused call changes nothing.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting or an argument is not finite, or out of range.
    #[error("{name} must be {expected}")]
    #[non_exhaustive]
    InvalidValue {
        /// The setting or argument.
        name: &'static str,
        /// What it may be.
        expected: &'static str,
    },
    /// The agent was removed, or belongs to another crowd.
    #[error("agent {0} is not in the crowd")]
    StaleAgent(AgentId),
    /// The filter belongs to another crowd.
    #[error("{0:?} is not in the crowd")]
    UnknownFilter(FilterId),
    /// No ground that the agent may use is within the mesh's snapping reach of the point.
    #[error("there is no walkable ground near {0}")]
    NoGround(Vec3),
    /// The mesh was baked for smaller agents. See [`AgentSettings::oversized`](crate::AgentSettings::oversized).
    #[error("the agent's {dimension} is {agent}, but the mesh was baked for at most {mesh}")]
    #[non_exhaustive]
    TooLarge {
        /// `"radius"` or `"height"`.
        dimension: &'static str,
        /// The agent's.
        agent: f32,
        /// The mesh's.
        mesh: f32,
    },
    /// A step was given fewer meshes than the agents or the docks use.
    #[error("an agent or a dock is on mesh {0}, which the step was not given")]
    MissingMesh(u8),
    /// The agent is not on an off-mesh link.
    #[error("agent {0} is not on a link")]
    NotOnLink(AgentId),
    /// The crowd moves this agent, so the game may only teleport it.
    #[error("agent {0} is moved by the crowd; teleport it, or change its control")]
    MovedByCrowd(AgentId),
    /// A saved crowd is at odds with itself.
    #[error("the saved crowd cannot be restored: {problem}")]
    #[non_exhaustive]
    Malformed {
        /// What is wrong with it.
        problem: String,
    },
    /// A restored crowd lacks a filter of the game's own type. Hand it in with
    /// [`Crowd::set_custom_filter`](crate::Crowd::set_custom_filter).
    #[error("{0:?} is of the game's own type, and must be set again after a restore")]
    MissingFilter(FilterId),
    /// The link was removed, or belongs to another mesh.
    #[error("link {0} is not in the mesh")]
    StaleLink(detour::LinkId),
    /// The dock was removed, or belongs to another crowd.
    #[error("dock {0} is not in the crowd")]
    StaleDock(DockId),
}

impl Error {
    /// A name for the kind of error that never changes, for logs and for other languages.
    pub fn code(&self) -> &'static str {
        match self {
            Self::InvalidValue { .. } => "invalid_value",
            Self::StaleAgent(_) => "stale_agent",
            Self::UnknownFilter(_) => "unknown_filter",
            Self::NoGround(_) => "no_ground",
            Self::TooLarge { .. } => "too_large",
            Self::MissingMesh(_) => "missing_mesh",
            Self::NotOnLink(_) => "not_on_link",
            Self::MovedByCrowd(_) => "moved_by_crowd",
            Self::Malformed { .. } => "malformed",
            Self::MissingFilter(_) => "missing_filter",
            Self::StaleLink(_) => "stale_link",
            Self::StaleDock(_) => "stale_dock",
        }
    }
}

/// A result whose error is this crate's [`Error`].
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

pub(crate) fn require(holds: bool, name: &'static str, expected: &'static str) -> Result {
    if holds { Ok(()) } else { Err(Error::InvalidValue { name, expected }) }
}

/// Accepts a point or a velocity that can be squared and summed without overflow.
pub(crate) fn checked(vector: impl Into<Vec3>, name: &'static str) -> Result<Vec3> {
    let vector = vector.into();
    require(is_bounded(vector), name, "finite, and within 1e9 on each axis")?;
    Ok(vector)
}

/// The most that a point or a velocity may be along each axis.
pub(crate) const BOUND: Vec3 = Vec3::splat(1e9);

pub(crate) fn is_bounded(vector: Vec3) -> bool {
    vector.abs().cmple(BOUND).all()
}
