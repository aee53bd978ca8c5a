//! The way that an agent faces, the way that it has been told to, and a vehicle's manoeuvre.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::agent::Manoeuvre;
use crate::error::Result;
use crate::{Agent, AgentId, Crowd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedHeading {
    agent: AgentId,
    heading: Vec2,
    facing: Vec2,
    aim: Vec2,
    backing: f32,
}

impl SavedHeading {
    pub(super) fn of(&Agent { id, heading, facing, manoeuvre, .. }: &Agent) -> Option<Self> {
        let Manoeuvre { aim, backing } = manoeuvre;
        ([heading, facing, aim] != [Vec2::ZERO; 3] || backing > 0.0).then_some(Self {
            agent: id,
            heading,
            facing,
            aim,
            backing,
        })
    }

    pub(super) fn restore(self, crowd: &mut Crowd) -> Result {
        let Self { agent, heading, facing, aim, backing } = self;
        expect(
            [heading, facing, aim].iter().all(|&it| it == Vec2::ZERO || it.is_normalized())
                && are_sizes([backing]),
            "an agent's heading or manoeuvre has a value out of range",
        )?;
        let place = crowd.place(agent)?;
        let agent = &mut crowd.agents[place];
        (agent.heading, agent.facing, agent.manoeuvre) =
            (heading, facing, Manoeuvre { aim, backing });
        Ok(())
    }
}
