//! The curve of an agent that has one.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::agent::{AgentCurve, Chord, level};
use crate::error::{Result, is_bounded};
use crate::{Agent, AgentId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedCurve {
    pub agent: AgentId,
    /// Each one's end, curvature, whether it is driven backwards, and squared speed at the end.
    chords: Vec<(Vec2, f32, bool, f32)>,
    is_complete: bool,
    goal: Vec2,
    wait: f32,
}

impl SavedCurve {
    pub(super) fn of(agent: &Agent) -> Option<Self> {
        let curve = agent.route.curve.as_deref()?;
        let chords = curve.chords[curve.current..].iter();
        Some(Self {
            agent: agent.id,
            chords: chords
                .map(|it| (it.end, it.curvature, it.is_reversing, it.end_speed_squared))
                .collect(),
            is_complete: curve.is_complete,
            goal: curve.goal,
            wait: curve.wait,
        })
    }

    pub(super) fn restore(self, agent: &mut Agent) -> Result {
        let Self { chords, is_complete, goal, wait, .. } = self;
        let is_sound = |&(end, curvature, _, speed): &(Vec2, f32, bool, f32)| {
            is_bounded(level(end)) && are_sizes([curvature.abs(), speed])
        };
        expect(
            chords.iter().all(is_sound) && is_bounded(level(goal)) && are_sizes([wait]),
            "an agent's curve has a value out of range",
        )?;
        let chord = |(end, curvature, is_reversing, end_speed_squared)| Chord {
            end,
            curvature,
            is_reversing,
            end_speed_squared,
        };
        let chords = chords.into_iter().map(chord).collect();
        agent.route.curve =
            Some(Box::new(AgentCurve { chords, is_complete, goal, wait, ..AgentCurve::default() }));
        Ok(())
    }
}
