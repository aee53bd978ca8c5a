//! The answer to why there is or is not mesh at a point, and its wording.

use std::fmt;

use detour::Vec3;

use crate::Removal;

/// What became of the ground at a point. `Display` gives a sentence with the setting to change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Explanation {
    /// The mesh covers the ground.
    #[non_exhaustive]
    Walkable {
        /// The point on the ground.
        ground: Vec3,
        /// Its area.
        area: u8,
        /// Why its cell was removed, if only the error of the simplified outline takes it in.
        despite: Option<Removal>,
    },
    /// A stage removed the ground.
    #[non_exhaustive]
    Removed {
        /// The point on the ground.
        ground: Vec3,
        /// Why.
        reason: Removal,
        /// The slope in degrees, the headroom or the crack's width, on the level's own triangles,
        /// if one of them is the reason.
        measured: Option<f32>,
    },
    /// The level has nothing above or below the point.
    NoGround,
}

impl Explanation {
    /// Why the ground was removed, if it was.
    pub fn removal(&self) -> Option<Removal> {
        match *self {
            Self::Removed { reason, .. } => Some(reason),
            _ => None,
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Walkable { ground, area, despite } => {
                write!(out, "The ground at height {:.2} is walkable, with area {area}.", ground.y)?;
                despite.map_or(Ok(()), |reason| {
                    write!(
                        out,
                        " Its cell was removed because {reason}, but the outline's error \
                         (max_edge_error) takes the point in."
                    )
                })
            }
            Self::Removed { ground, reason, measured } => {
                let (height, advice) = (ground.y, reason.advice());
                write!(
                    out,
                    "The ground at height {height:.2} is not walkable because {reason}: {advice}."
                )?;
                match (reason, measured) {
                    (Removal::TooSteep, Some(slope)) => {
                        write!(out, " The slope is {slope:.1} degrees.")
                    }
                    (Removal::LowCeiling, Some(room)) => write!(out, " The headroom is {room:.2}."),
                    (Removal::Crack, Some(width)) => write!(out, " The crack is {width:.2} wide."),
                    _ => Ok(()),
                }
            }
            Self::NoGround => out.write_str("The level has no triangle above or below this point."),
        }
    }
}
