//! What an agent remembers of its dealings with others from one slice to the next.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AvoidanceState {
    /// How far it bears right because of oncoming agents, as the tangent of an angle.
    pub lean: f32,
    /// The side on which it is going round obstacles: 1 for right, -1 for left, or 0.
    pub side: i8,
    pub right_of_way: RightOfWay,
    pub turn: Turn,
    /// The kind of narrow stretch that it asks to have looked for on its path.
    pub scan: Option<Narrowness>,
    /// How far it can walk before it must look for one again.
    pub open_distance: f32,
    /// Whether its path has changed since the last scan.
    pub has_new_path: bool,
    pub link_turn: LinkTurn,
}

/// How a vehicle departs from its curve.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Manoeuvre {
    /// The direction that it is turning to, or zero.
    pub aim: Vec2,
    /// The seconds until it may back away again. It is backing for the first of them.
    pub backing: f32,
}

/// A right of way between two streams, as one agent knows of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RightOfWay {
    /// 0 when there is none.
    pub strength: f32,
    /// The seconds until it lapses.
    pub life: f32,
    /// Whether this agent is one of those who must wait.
    pub gives_way: bool,
    /// Whether it is being driven back, and needs those behind it to move too.
    pub retreats: bool,
}

/// What an agent is to do about a narrow stretch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Turn {
    /// It has nothing to do with one.
    #[default]
    Free,
    Go,
    Wait,
    /// It is in the way of one whose turn it is, and walks towards this point.
    Clear(Vec2),
}

/// What counts as a narrow stretch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Narrowness {
    /// Two agents cannot pass.
    SingleFile,
    /// Two could, but two streams have jammed.
    Congested,
    /// As that, and the rooms between stretches have filled up, so that they count as narrow too.
    Gridlock,
}

/// What an agent is to do about the link ahead of it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum LinkTurn {
    /// It is not in a queue.
    #[default]
    Free,
    /// It walks up to the link, and enters at this speed.
    Go { speed: f32 },
    /// It stays this far from the entry. It has waited `seconds` for traffic from the other end.
    Wait { distance: f32, seconds: f32 },
}
