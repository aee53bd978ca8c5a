//! What an agent is, where it stands and what it has been told.

use detour::{LinkId, PolygonId, Position};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{are_sizes, expect};
use crate::agent::{Crossing, Footing, PathState, SearchState, StateMachine, Status, level};
use crate::error::{Result, is_bounded};
use crate::{Agent, AgentId, AgentLink, AgentSettings, Control, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedAgent {
    pub id: AgentId,
    pub settings: AgentSettings,
    #[serde(with = "SavedFooting")]
    pub footing: Footing,
    #[serde(with = "SavedStatus")]
    pub status: Status,
    pub paused: bool,
    pub target: Option<Target>,
    pub goal: Vec3,
    pub point: Vec3,
    pub last_point: Vec3,
    pub velocity: Vec2,
    pub wanted_velocity: Vec2,
    /// Where it stands, or will land.
    pub polygon: Option<PolygonId>,
    pub link: Option<SavedLink>,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Footing")]
enum SavedFooting {
    OnMesh,
    OnLink,
    Unknown,
    OffMesh,
    Unbound,
    OnDock,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Status")]
enum SavedStatus {
    Idle,
    Moving,
    Planning,
    Walking,
    Blocked,
    Arrived,
    Unreachable,
    Unloaded,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedLink {
    pub id: LinkId,
    pub entry: Vec3,
    pub exit: Vec3,
    pub ends: [Vec3; 2],
    pub entry_polygon: PolygonId,
    pub speed: f32,
    pub progress: f32,
}

impl SavedLink {
    fn of(Crossing { way, ends, entry_polygon, speed, progress, limit: _ }: Crossing) -> Self {
        Self {
            id: way.link,
            entry: way.entry,
            exit: way.exit,
            ends,
            entry_polygon,
            speed,
            progress,
        }
    }

    fn restore(self) -> Crossing {
        let Self { id, entry, exit, ends, entry_polygon, speed, progress } = self;
        Crossing {
            way: AgentLink { link: id, entry, exit },
            ends,
            entry_polygon,
            speed,
            progress,
            limit: 0.0,
        }
    }
}

impl SavedAgent {
    pub(super) fn of(agent: &Agent) -> Self {
        Self {
            id: agent.id,
            settings: agent.settings,
            footing: agent.machine.footing(),
            status: agent.machine.status(),
            paused: agent.paused,
            target: agent.target,
            goal: agent.goal.point,
            point: agent.point,
            last_point: agent.last_point,
            velocity: agent.velocity,
            wanted_velocity: agent.wanted,
            polygon: agent.route.polygon(),
            link: agent.rare.crossing.map(SavedLink::of),
        }
    }

    pub(super) fn restore(self, filter_count: usize) -> Result<Agent> {
        self.settings.validate(filter_count)?;
        expect(self.is_in_range(), "an agent has a value out of range")?;
        expect(self.target != Some(Target::Agent(self.id)), "an agent follows itself")?;
        expect(
            self.has_sound_footing(),
            "an agent's footing is at odds with its control, polygon or link",
        )?;
        let point = self.link.map_or(self.point, |link| link.exit);
        let ground = self.polygon.map(|polygon| Position { point, polygon });
        let mut agent = Agent {
            machine: StateMachine::restore(
                self.footing,
                self.status,
                PathState::None,
                SearchState::None,
                Default::default(),
            ),
            paused: self.paused,
            target: self.target,
            last_point: self.last_point,
            velocity: self.velocity,
            wanted: self.wanted_velocity,
            ..Agent::new(self.id, self.settings, self.point, ground)
        };
        (agent.goal.point, agent.goal.planned) = (self.goal, self.goal);
        agent.rare.crossing = self.link.map(SavedLink::restore);
        Ok(agent)
    }

    fn has_sound_footing(&self) -> bool {
        (self.footing == Footing::Unbound) == (self.settings.control == Control::Game)
            && (self.footing == Footing::OnLink) == self.link.is_some()
            && (self.link.is_some() || (self.footing == Footing::OnMesh) == self.polygon.is_some())
    }

    fn is_in_range(&self) -> bool {
        let target = match self.target {
            Some(Target::Point(vector) | Target::Formation(vector) | Target::Velocity(vector)) => {
                Some(vector)
            }
            _ => None,
        };
        let points = [self.point, self.last_point, self.goal, level(self.wanted_velocity)];
        let link = self
            .link
            .into_iter()
            .flat_map(|link| [link.entry, link.exit, link.ends[0], link.ends[1]]);
        points.into_iter().chain(link).chain(target).all(is_bounded)
            && are_sizes(self.velocity.abs().to_array())
            && self.link.is_none_or(|link| are_sizes([link.speed, link.progress]))
    }
}
