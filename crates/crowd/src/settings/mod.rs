//! What can be set for one agent, and for the crowd.

mod area;
mod link;
mod stored;

use detour::NavMesh;
use serde::{Deserialize, Serialize};

pub use self::area::AreaSettings;
pub(crate) use self::area::is_speed_factor;
pub use self::link::LinkSettings;
use crate::error::{Error, Result, require};
use crate::sizes::RADIUS_TOLERANCE;

/// Names a filter given to [`Crowd::add_filter`](crate::Crowd::add_filter).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FilterId(pub(crate) u32);

impl FilterId {
    /// The id as a plain number, to store or to pass through another language.
    pub fn to_bits(self) -> u32 {
        self.0
    }

    /// The reverse of [`to_bits`](Self::to_bits). A number that names no filter is refused where it is used.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

/// Who moves an agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// The crowd steers it and moves it.
    #[default]
    Crowd,
    /// The crowd steers it and the game's physics moves it: read [`Agent::velocity`](crate::Agent::velocity) after
    /// each step, and answer with [`Crowd::set_point`](crate::Crowd::set_point).
    Physics,
    /// The game does both, as for the player. Agents avoid the body and cannot push it. It may leave the mesh.
    Game,
}

/// One agent's body and behaviour, in world units and seconds.
///
/// ```
/// let mut ogre = crowd::AgentSettings::default().with_size(1.2, 3.5).with_speed(2.0);
/// ogre.priority = 200;
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtCrowdAgentParams")]
pub struct AgentSettings {
    /// The room that it takes among other agents. The distance from walls is the mesh's, unless it is to
    /// [keep its own](Self::keeps_radius). Default 0.6.
    pub radius: f32,
    /// Agents that are wholly above or below each other pass freely. Default 2.
    pub height: f32,
    /// Its top speed seen from above, which not even a push exceeds. An [area](AreaSettings::speed_factor) may
    /// change it. Default 3.5.
    #[doc(alias = "maxSpeed")]
    pub speed: f32,
    /// How fast it changes its velocity by itself. Walls and other bodies stop it faster. Default 8.
    #[doc(alias = "maxAcceleration")]
    pub acceleration: f32,
    /// It has arrived when it stops within this distance of its target. Default 0.1.
    pub arrival_distance: f32,
    /// Of two agents, the one with the lower priority gives way. Default 128.
    pub priority: u8,
    /// Whether it makes way for others and can be pushed. Default true.
    pub pushable: bool,
    /// The avoidance layers that it is in, one bit each. Default 1.
    pub layers: u32,
    /// It avoids the bodies in these layers, and walks through the rest. Default all.
    pub avoids: u32,
    /// The ground that it may use, and the costs. Without one, the mesh's own filter applies.
    pub filter: Option<FilterId>,
    /// Who moves it.
    pub control: Control,
    /// Whether the game carries it across off-mesh links, and calls
    /// [`Crowd::finish_link`](crate::Crowd::finish_link). Otherwise it crosses in a straight line at its speed.
    /// Under [`Control::Physics`] the game always does.
    pub manual_links: bool,
    /// Its mesh, as an index into those given to [`Crowd::step_on`](crate::Crowd::step_on). Default 0.
    pub mesh: u8,
    /// Lets it be larger than the agent that the mesh was baked for, and so poke through walls. Default false.
    pub oversized: bool,
    /// Yours to use, such as for the id of the game's entity. Default 0.
    #[doc(alias = "userData")]
    pub user_id: u64,
    /// How far others may push it off its place, once it has arrived, before it walks back. Default 0.1.
    pub leeway: f32,
    /// Lets it be wider than the agent that the mesh was baked for, and keeps it that much further
    /// from walls. It walks on [`NavMesh::for_radius`] for the least of the mesh's
    /// [radii](NavMesh::set_radii) that is no less than its own, and its polygons are of that mesh.
    /// Default false.
    pub keeps_radius: bool,
    /// The distance that it prefers to keep from the mesh's walls. It takes the middle of a narrower passage, and may
    /// dodge or be pushed nearer. Default 0.
    pub wall_distance: f32,
    /// The radius that it rounds corners with, where there is room. Default 0.
    pub corner_radius: f32,
    /// Above 0 it is a vehicle: it moves only along its [heading](crate::Agent::heading), and turns no more tightly
    /// than this. Default 0.
    pub turning_radius: f32,
    /// Whether a vehicle may drive backwards. Default false.
    pub may_reverse: bool,
    /// The most that its [heading](crate::Agent::heading) turns in a second, in radians. It then walks only the way
    /// that it faces, and slows or stops to turn. Default 0, with which it turns at once.
    #[doc(alias = "angular_speed")]
    pub turn_rate: f32,
    /// The lighter of two agents does more of the dodging, and is pushed further. No number of agents can push one
    /// that has five times the mass of each. Only ratios count. Default 1.
    pub mass: f32,
}

impl Default for AgentSettings {
    fn default() -> Self {
        Self {
            radius: 0.6,
            height: 2.0,
            speed: 3.5,
            acceleration: 8.0,
            arrival_distance: 0.1,
            priority: 128,
            pushable: true,
            layers: 1,
            avoids: u32::MAX,
            filter: None,
            control: Control::Crowd,
            manual_links: false,
            mesh: 0,
            oversized: false,
            user_id: 0,
            leeway: 0.1,
            keeps_radius: false,
            wall_distance: 0.0,
            corner_radius: 0.0,
            turning_radius: 0.0,
            may_reverse: false,
            turn_rate: 0.0,
            mass: 1.0,
        }
    }
}

impl AgentSettings {
    /// The same with another radius and height.
    #[must_use]
    pub fn with_size(self, radius: f32, height: f32) -> Self {
        Self { radius, height, ..self }
    }

    /// The same with another top speed.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same under another control.
    #[must_use]
    pub fn with_control(self, control: Control) -> Self {
        Self { control, ..self }
    }

    /// The same under a filter of the crowd's.
    #[must_use]
    pub fn with_filter(self, filter: FilterId) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// The same with another [`user_id`](Self::user_id).
    #[must_use]
    pub fn with_user_id(self, user_id: u64) -> Self {
        Self { user_id, ..self }
    }

    #[inline]
    pub(crate) fn wants_curve(&self) -> bool {
        self.wall_distance + self.corner_radius + self.turning_radius > 0.0
    }

    /// All that an agent's curve, and the speeds on it, depend on.
    pub(crate) fn curve_inputs(&self) -> impl PartialEq + use<> {
        let shape = [self.wall_distance, self.corner_radius, self.turning_radius, self.turn_rate];
        (shape, self.may_reverse, [self.radius, self.speed, self.acceleration], self.filter)
    }

    pub(crate) fn validate(&self, filter_count: usize) -> Result {
        let Self { radius, height, speed, acceleration, .. } = *self;
        for (value, name) in [
            (radius, "radius"),
            (height, "height"),
            (speed, "speed"),
            (acceleration, "acceleration"),
            (self.mass, "mass"),
        ] {
            require((1e-4..=1e6).contains(&value), name, "from 0.0001 to 1,000,000")?;
        }
        for (value, name) in [
            (self.arrival_distance, "arrival_distance"),
            (self.wall_distance, "wall_distance"),
            (self.corner_radius, "corner_radius"),
            (self.turning_radius, "turning_radius"),
            (self.turn_rate, "turn_rate"),
        ] {
            require((0.0..=1e6).contains(&value), name, "from 0 to 1,000,000")?;
        }
        require((0.0..=1e9).contains(&self.leeway), "leeway", "from 0 to 1,000,000,000")?;
        match self.filter {
            Some(filter) if filter.0 as usize >= filter_count => Err(Error::UnknownFilter(filter)),
            _ => Ok(()),
        }
    }

    /// A mesh that gives a size as 0, as one made by hand may, has no opinion on it.
    pub(crate) fn check_fit(&self, mesh: &NavMesh) -> Result {
        let baked = self.size_in(mesh).1.settings();
        let checked = !self.oversized && self.control != Control::Game;
        for (dimension, agent, mesh) in [
            ("radius", self.radius, baked.agent_radius),
            ("height", self.height, baked.agent_height),
        ] {
            let is_given = mesh > 0.0 || dimension == "radius" && self.keeps_radius;
            if checked && is_given && agent > mesh * RADIUS_TOLERANCE {
                return Err(Error::TooLarge { dimension, agent, mesh });
            }
        }
        Ok(())
    }
}

const DEFAULT_BUDGET: u32 = 100_000;

/// How much path planning a step may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
#[doc(alias = "dtPathQueue")]
pub struct CrowdSettings {
    /// The work for each step, in the units of [`detour::Search::work`]. Orders are served in turn, and before
    /// the searches that edits cause.
    ///
    /// The default, 100,000, is meant for 10,000 agents. A smaller crowd spends 10 of it for each agent, and at least
    /// 10,000. Any other value is spent in full.
    pub planning_budget: u32,
    /// How many searches share the budget, from 1 to 64. Each can use a thread, and keeps working memory in proportion
    /// to the mesh. Default 4.
    pub searches: u8,
}

impl Default for CrowdSettings {
    fn default() -> Self {
        Self { planning_budget: DEFAULT_BUDGET, searches: 4 }
    }
}

impl CrowdSettings {
    /// The work for one step of a crowd of this size.
    pub(crate) fn budget_for(&self, agents: usize) -> u32 {
        match self.planning_budget {
            DEFAULT_BUDGET => {
                agents.saturating_mul(10).clamp(10_000, DEFAULT_BUDGET as usize) as u32
            }
            chosen => chosen,
        }
    }

    pub(crate) fn validate(&self) -> Result {
        require(self.planning_budget > 0, "planning_budget", "above 0")?;
        require((1..=64).contains(&self.searches), "searches", "from 1 to 64")
    }
}
