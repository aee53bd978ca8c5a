//! The settings that the game has given to areas, and what those have done to agents.

use detour::{PolygonId, Position};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect, for_each_agent};
use crate::agent::{Expected, Visit, Visits};
use crate::error::{Result, is_bounded};
use crate::settings::is_speed_factor;
use crate::{Agent, AreaSettings, Crowd};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedAreas {
    /// By area.
    settings: Vec<AreaSettings>,
    /// One for each agent.
    agents: Vec<SavedVisitor>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedVisitor {
    speed_factor: f32,
    last: Option<(Vec3, PolygonId)>,
    visits: Vec<SavedVisit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedVisit {
    area: u8,
    point: Vec3,
    /// The entry, and the seconds for which it has been missed.
    expected: Option<(Vec3, f32)>,
}

impl SavedAreas {
    pub(super) fn of(crowd: &Crowd) -> Option<Self> {
        let settings = crowd.area_rules.all().to_vec();
        (!settings.is_empty())
            .then(|| Self { settings, agents: crowd.agents.iter().map(SavedVisitor::of).collect() })
    }

    pub(super) fn restore(self, crowd: &mut Crowd) -> Result {
        expect((1..=256).contains(&self.settings.len()), "there are not 1 to 256 areas")?;
        for (area, settings) in (0..=u8::MAX).zip(self.settings) {
            crowd.set_area_settings(area, settings)?;
        }
        for_each_agent(&mut crowd.agents, self.agents, SavedVisitor::restore)
    }
}

impl SavedVisitor {
    fn of(agent: &Agent) -> Self {
        let visits = agent.visits.as_deref();
        let saved = |&Visit { area, point, expected }| SavedVisit {
            area,
            point,
            expected: expected.map(|it| (it.entry, it.missed)),
        };
        Self {
            speed_factor: agent.speed_factor,
            last: visits.and_then(|visits| visits.last).map(|last| (last.point, last.polygon)),
            visits: visits.iter().flat_map(|visits| &visits.open).map(saved).collect(),
        }
    }

    fn restore(self, agent: &mut Agent) -> Result {
        let is_sound = |visit: &SavedVisit| {
            is_bounded(visit.point)
                && visit.expected.is_none_or(|(at, missed)| is_bounded(at) && are_sizes([missed]))
        };
        expect(
            is_speed_factor(self.speed_factor)
                && self.last.is_none_or(|(point, _)| is_bounded(point))
                && self.visits.iter().all(is_sound),
            "an agent's speed in an area, or visit to one, has a value out of range",
        )?;
        agent.speed_factor = self.speed_factor;
        let last = self.last.map(|(point, polygon)| Position { point, polygon });
        let mut visits = Visits { last, ..Visits::default() };
        visits.open.extend(self.visits.iter().map(|&SavedVisit { area, point, expected }| Visit {
            area,
            point,
            expected: expected.map(|(entry, missed)| Expected { entry, missed }),
        }));
        agent.visits = Some(Box::new(visits));
        Ok(())
    }
}
