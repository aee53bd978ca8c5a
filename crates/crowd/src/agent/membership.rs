//! What an agent knows of the group that it is in.

use detour::Position;
use glam::{Vec2, Vec3};

use super::{Agent, Outcome, Target};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Membership {
    /// The group's index in the crowd.
    pub group: u32,
    pub phase: Phase,
    /// What the group's search found, which each member reports as its own.
    pub outcome: Outcome,
    pub speed_limit: f32,
    pub place: Option<Vec3>,
    /// The way that it faces there. It is zero until it heads for it.
    pub facing: Vec2,
    /// The start and the goal of the group's search, while the planner has it as this agent's.
    pub search: Option<[Vec3; 2]>,
}

/// How far a member has got with its group's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// It has yet to be given a goal on the group's present way.
    Joining,
    /// Its goal is a point a little ahead in its lane.
    Marching,
    /// It has left its lane, and its goal is not yet its place: that may lie round a body.
    Nearing,
    /// Its goal is its place.
    Placed,
    /// It has found no way to a goal of its group's, which has yet to hear of that.
    Separated,
    /// Its goal is its place, and the way there is its own affair.
    Alone,
}

impl Agent {
    /// Where it is to stand in its [group](crate::Crowd::go_together), once the group's way has been found. Members
    /// trade places until they arrive.
    pub fn place(&self) -> Option<Vec3> {
        Some(self.frame().point_to_world(self.rare.membership?.place?))
    }

    /// Looks at the target first, which every slice reads anyway.
    #[inline]
    pub(crate) fn membership(&self) -> Option<&Membership> {
        match self.target {
            Some(Target::Formation(_) | Target::Surround(_)) => self.rare.membership.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        self.membership().map(|membership| membership.phase)
    }

    pub(crate) fn set_phase(&mut self, phase: Phase) {
        self.rare.membership.iter_mut().for_each(|membership| membership.phase = phase);
    }

    /// Whether it keeps to its group's way, and has yet to turn off for its place.
    pub(crate) fn is_in_lanes(&self) -> bool {
        matches!(self.phase(), Some(Phase::Joining | Phase::Marching))
    }

    /// The way that it turns when it stands, or zero. What the game has asked for comes before its group's.
    #[inline]
    pub(crate) fn standing_facing(&self) -> Vec2 {
        let membership = self.membership().filter(|_| self.facing == Vec2::ZERO);
        membership.map_or(self.facing, |membership| membership.facing)
    }

    /// Whether its goal is only a point on its group's way, and no place to rest.
    #[inline]
    pub(crate) fn has_interim_goal(&self) -> bool {
        self.phase().is_some_and(|phase| !matches!(phase, Phase::Placed | Phase::Alone))
    }

    /// What it reports for a path that its own search or its group has given it.
    pub(crate) fn outcome_in_group(&self, own: Outcome) -> Outcome {
        let membership =
            self.membership().filter(|it| it.phase != Phase::Alone && own == Outcome::Complete);
        membership.map_or(own, |membership| membership.outcome)
    }

    /// Holds `wanted` to the speed that its group allows.
    #[inline]
    pub(crate) fn keep_pace(&mut self) {
        if let Some(&Membership { speed_limit, .. }) = self.membership() {
            self.wanted = self.wanted.clamp_length_max(speed_limit);
        }
    }

    /// Where the search that it has asked for begins and ends.
    pub(crate) fn search_ends(
        &self,
        nearest: impl Fn(Vec3) -> Option<Position>,
    ) -> Option<(Position, Vec3)> {
        let own = self.foothold()?;
        Some(match self.rare.membership.and_then(|membership| membership.search) {
            Some([start, goal]) => (nearest(start).unwrap_or(own), goal),
            None => (own, self.goal.point),
        })
    }
}
