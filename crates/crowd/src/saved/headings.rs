//! The way that an agent faces, and the way that it has been told to.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::expect;
use crate::error::Result;
use crate::{Agent, AgentId, Crowd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHeading {
    agent: AgentId,
    heading: Vec2,
    facing: Vec2,
}

impl SavedHeading {
    pub(super) fn of(&Agent { id, heading, facing, .. }: &Agent) -> Option<Self> {
        ([heading, facing] != [Vec2::ZERO; 2]).then_some(Self { agent: id, heading, facing })
    }

    pub(super) fn restore(self, crowd: &mut Crowd) -> Result {
        expect(
            [self.heading, self.facing].iter().all(|&it| it == Vec2::ZERO || it.is_normalized()),
            "an agent's heading is not of unit length",
        )?;
        let place = crowd.place(self.agent)?;
        (crowd.agents[place].heading, crowd.agents[place].facing) = (self.heading, self.facing);
        Ok(())
    }
}
