//! The answer to whether two points are joined, and its wording.

use std::fmt;

use glam::Vec3;

use super::Explanation;
use crate::Fit;

/// Whether one point can be reached from another. `Display` gives a few sentences for people.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Connection {
    /// A path leads from the first point to the second.
    Joined,
    /// One of the points has no mesh near it.
    #[non_exhaustive]
    OffMesh {
        /// That point.
        point: Vec3,
        /// What became of the ground there.
        explanation: Explanation,
    },
    /// Both are on the mesh, and something parts them.
    Apart(Barrier),
}

/// What parts two pieces of a mesh where they come nearest to joining.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Barrier {
    /// What it is.
    pub kind: BarrierKind,
    /// Where it was measured.
    pub at: Vec3,
    /// Where the mesh ends before it, and begins again after it.
    pub ends: [Vec3; 2],
    /// Its size on the level's own triangles, in world units or degrees; 0 if it has none.
    pub measured: f32,
    /// The most or the least that the agent can pass.
    pub limit: f32,
    /// Whether the agent does fit, so that only the bake's cells or filters close the way.
    pub fits: bool,
    /// How many breaks the way has in all. This is the worst of them.
    pub breaks: usize,
    /// Whether one-way links lead from the second point to the first.
    pub is_one_way: bool,
    /// These choose the advice.
    pub(super) fit: Fit,
    pub(super) agent_radius: f32,
}

/// A kind of [`Barrier`], with what is measured of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BarrierKind {
    /// A door, a passage or a catwalk: its width.
    Width,
    /// A low ceiling: the height under it.
    Headroom,
    /// A step, a drop or a fence: its height.
    Step,
    /// A slope: its angle, which is over 90 degrees for ground that faces down.
    Slope,
    /// A gap in the ground: its width.
    Gap,
    /// A wall that is taller than the agent: its height.
    Wall,
    /// An obstacle volume.
    Obstacle,
    /// Ground that is marked unwalkable.
    Unwalkable,
    /// Ground in an area whose flags are 0.
    Closed,
}

impl Barrier {
    /// The setting that most directly governs it, unless only a link would get past.
    pub fn setting(&self) -> Option<&'static str> {
        Some(match self.kind {
            _ if self.fits && self.fit == Fit::Cells => "fit",
            _ if self.fits => "cell_size",
            BarrierKind::Width => "agent_radius",
            BarrierKind::Headroom => "agent_height",
            BarrierKind::Step => "max_climb",
            BarrierKind::Slope if self.measured < 90.0 => "max_slope",
            BarrierKind::Gap if self.is_crack() && self.fit == Fit::Cells => "fit",
            BarrierKind::Gap if self.is_crack() => "max_crack",
            BarrierKind::Obstacle => "volumes",
            BarrierKind::Unwalkable => "unwalkable",
            BarrierKind::Closed => "areas",
            BarrierKind::Slope | BarrierKind::Gap | BarrierKind::Wall => return None,
        })
    }

    /// Whether it is a gap that a foot could span.
    fn is_crack(&self) -> bool {
        self.kind == BarrierKind::Gap && self.measured <= self.agent_radius
    }

    fn finding(&self) -> String {
        let [size, limit] = distinct([self.measured, self.limit]);
        match self.kind {
            BarrierKind::Width => format!("the way is {size} wide, and the agent {limit}"),
            BarrierKind::Headroom => format!("the way is {size} high, and the agent {limit}"),
            BarrierKind::Step => {
                format!("a step or drop is {size} high, and the agent climbs {limit}")
            }
            BarrierKind::Slope if self.measured > 90.0 => "the ground faces down".into(),
            BarrierKind::Slope => {
                format!("the slope is {size} degrees, and the agent's limit {limit}")
            }
            BarrierKind::Gap if self.is_crack() => {
                format!("a crack is {size} wide, and the bake closes {limit}")
            }
            BarrierKind::Gap => format!("the ground has a gap {size} wide"),
            BarrierKind::Wall => format!("a wall {size} high stands between them"),
            BarrierKind::Obstacle => "an obstacle stands in the way".into(),
            BarrierKind::Unwalkable => "the ground is marked unwalkable".into(),
            BarrierKind::Closed => "the ground is in an area whose flags are 0".into(),
        }
    }

    fn advice(&self) -> &'static str {
        match self.kind {
            _ if self.fits && self.fit == Fit::Cells => {
                "The agent fits, but rounding to cells closes the way: use the exact fit"
            }
            _ if self.fits => "The agent fits, but the bake misses the way: lower cell_size",
            BarrierKind::Width => "Widen it, or lower agent_radius",
            BarrierKind::Headroom => "Raise the ceiling, or lower agent_height",
            BarrierKind::Step => "Add stairs or a link, or raise max_climb",
            BarrierKind::Slope if self.measured > 90.0 => "Flip its normals",
            BarrierKind::Slope => "Flatten it, or raise max_slope",
            BarrierKind::Gap if !self.is_crack() => "Add a bridge or a link",
            BarrierKind::Gap if self.fit == Fit::Cells => {
                "Use the exact fit, with a max_crack as wide"
            }
            BarrierKind::Gap => "Raise max_crack",
            BarrierKind::Wall => "Add a door or a link",
            BarrierKind::Obstacle => "Move the obstacle in volumes",
            BarrierKind::Unwalkable => "Take the part out of unwalkable",
            BarrierKind::Closed => "Give the area some flags",
        }
    }
}

/// Two numbers with two decimals, or with three if they would look the same.
fn distinct(numbers: [f32; 2]) -> [String; 2] {
    let rounded = |scale: f32| numbers.map(|number| ((number * scale).round() / scale).to_string());
    let [first, second] = rounded(100.0);
    if first == second { rounded(1000.0) } else { [first, second] }
}

/// A point as the command takes it.
fn point_text(Vec3 { x, y, z }: Vec3) -> String {
    format!("{x:.2},{y:.2},{z:.2}")
}

impl fmt::Display for Barrier {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (at, finding, advice) = (point_text(self.at), self.finding(), self.advice());
        write!(out, "They come nearest to joining at {at}, where {finding}. {advice}.")?;
        if self.breaks > 1 {
            write!(out, " This is the worst of {} breaks on that way.", self.breaks)?;
        }
        if self.is_one_way {
            out.write_str(" One-way links lead from the second point to the first.")?;
        }
        Ok(())
    }
}

impl fmt::Display for Connection {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined => out.write_str("The points are joined."),
            Self::OffMesh { point, explanation } => {
                write!(out, "{} is off the mesh. {explanation}", point_text(*point))
            }
            Self::Apart(barrier) => write!(out, "The points are not joined. {barrier}"),
        }
    }
}
