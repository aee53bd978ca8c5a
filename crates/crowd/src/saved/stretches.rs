//! The claims to narrow stretches.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::avoidance::SavedNarrowness;
use super::{are_sizes, expect};
use crate::AgentId;
use crate::agent::level;
use crate::avoiding::{Claim, Stretches};
use crate::error::{Result, is_bounded};
use crate::following::Section;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedStretches {
    claims: Vec<SavedClaim>,
    next_ticket: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedClaim {
    agent: AgentId,
    /// Each one's point and direction, the room to either side, and whether it is narrow and a mouth.
    sections: Vec<(Vec3, Vec2, [f32; 2], bool, bool)>,
    narrowness: SavedNarrowness,
    ticket: u64,
    is_granted: bool,
    waited: f32,
    stalled: f32,
    path_end: Vec3,
    exit_for: Option<AgentId>,
}

impl SavedStretches {
    pub(super) fn of(stretches: &Stretches) -> Self {
        Self {
            claims: stretches.claims.iter().map(SavedClaim::of).collect(),
            next_ticket: stretches.next_ticket,
        }
    }

    pub(super) fn restore(self) -> Result<Stretches> {
        let claims = self.claims.into_iter().map(SavedClaim::restore).collect::<Result<_>>()?;
        Ok(Stretches::restore(claims, self.next_ticket))
    }
}

impl SavedClaim {
    fn of(claim: &Claim) -> Self {
        let Claim {
            agent,
            ref sections,
            narrowness,
            ticket,
            is_granted,
            waited,
            stalled,
            path_end,
            exit_for,
            place: _,
        } = *claim;
        let section = |&Section { point, direction, room, is_narrow, is_mouth }| {
            (point, direction, room, is_narrow, is_mouth)
        };
        let (sections, narrowness) =
            (sections.iter().map(section).collect(), SavedNarrowness(narrowness));
        Self {
            agent,
            sections,
            narrowness,
            ticket,
            is_granted,
            waited,
            stalled,
            path_end,
            exit_for,
        }
    }

    fn restore(self) -> Result<Claim> {
        let Self {
            agent,
            sections,
            narrowness,
            ticket,
            is_granted,
            waited,
            stalled,
            path_end,
            exit_for,
        } = self;
        let is_sound = |&(point, direction, room, ..): &(Vec3, Vec2, [f32; 2], bool, bool)| {
            is_bounded(point) && is_bounded(level(direction)) && are_sizes(room)
        };
        expect(
            sections.iter().all(is_sound) && is_bounded(path_end) && are_sizes([waited, stalled]),
            "a claim has a value out of range",
        )?;
        let section = |(point, direction, room, is_narrow, is_mouth)| Section {
            point,
            direction,
            room,
            is_narrow,
            is_mouth,
        };
        let (sections, narrowness) = (sections.into_iter().map(section).collect(), narrowness.0);
        Ok(Claim {
            agent,
            sections,
            narrowness,
            ticket,
            is_granted,
            waited,
            stalled,
            path_end,
            exit_for,
            place: 0,
        })
    }
}
