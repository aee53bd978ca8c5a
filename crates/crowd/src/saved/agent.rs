//! One agent in the saved format.

use detour::{Corridor, LinkId, PolygonId};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::expect;
use crate::agent::{Course, Manner, Patience, Request, SHUNNED};
use crate::avoid::Claim;
use crate::error::{Result, is_bounded};
use crate::route::{CornerKinds, NextCorners, Route};
use crate::{Agent, AgentId, AgentLink, AgentSettings, Control, State, Target};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedAgent {
    id: AgentId,
    #[serde(with = "super::settings::SavedAgentSettings")]
    settings: AgentSettings,
    state: State,
    paused: bool,
    target: Option<Target>,
    point: Vec3,
    last_point: Vec3,
    velocity: Vec2,
    wanted_velocity: Vec2,
    link: Option<SavedLink>,
    route: Option<SavedRoute>,
    course: SavedCourse,
    manner: SavedManner,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLink {
    id: [u32; 2],
    entry: Vec3,
    exit: Vec3,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedRoute {
    corridor: Corridor,
    corners: [Vec3; 2],
    /// An index into [`SIGHTS`].
    sight: u8,
    turns_right: bool,
    triangle: [Vec3; 3],
}

const SIGHTS: [CornerKinds; 5] = [
    CornerKinds::Unknown,
    CornerKinds::End,
    CornerKinds::Link,
    CornerKinds::TurnAndEnd,
    CornerKinds::Turns,
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct SavedCourse {
    goal: Vec3,
    serves: Option<Vec3>,
    end: Vec3,
    drift: f32,
    standoff: f32,
    rest: Option<f32>,
    outdated: bool,
    is_cut: bool,
    wait: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedManner {
    delay: f32,
    streak: f32,
    tried_at: f32,
    memory: f32,
    shunned: Vec<PolygonId>,
    lean: f32,
    side: i8,
    claim_strength: f32,
    claim_life: f32,
    gives_way: bool,
    retreats: bool,
}

impl SavedAgent {
    pub(super) fn of(agent: &Agent) -> Self {
        let Course { goal, serves, end, drift, standoff, rest, outdated, is_cut, wait, request: _ } =
            agent.course;
        Self {
            id: agent.id,
            settings: agent.settings,
            state: agent.state,
            paused: agent.paused,
            target: agent.target,
            point: agent.point,
            last_point: agent.last_point,
            velocity: agent.velocity,
            wanted_velocity: agent.wanted,
            link: agent.crossing.map(|AgentLink { link, entry, exit }| SavedLink {
                id: link.to_bits(),
                entry,
                exit,
            }),
            route: SavedRoute::of(&agent.route),
            course: SavedCourse {
                goal,
                serves,
                end,
                drift,
                standoff,
                rest,
                outdated,
                is_cut,
                wait,
            },
            manner: SavedManner::of(agent.patience, agent.manner),
        }
    }

    pub(super) fn restore(self, filter_count: usize) -> Result<Agent> {
        self.settings.validate(filter_count)?;
        expect(self.is_in_range(), "an agent has a value out of range")?;
        expect(
            !matches!(self.state, State::Paused | State::OnLink),
            "an agent's state is not one that is saved",
        )?;
        expect(self.target != Some(Target::Agent(self.id)), "an agent follows itself")?;
        let is_on_open_ground = self.route.is_some() || self.link.is_some();
        expect(
            self.settings.control != Control::Game || !is_on_open_ground,
            "a body that the game moves has a route",
        )?;

        let SavedCourse { goal, serves, end, drift, standoff, rest, outdated, is_cut, wait } =
            self.course;
        let (patience, manner) = self.manner.restore()?;
        Ok(Agent {
            state: self.state,
            paused: self.paused,
            target: self.target,
            last_point: self.last_point,
            velocity: self.velocity,
            wanted: self.wanted_velocity,
            crossing: self.link.map(|SavedLink { id, entry, exit }| AgentLink {
                link: LinkId::from_bits(id),
                entry,
                exit,
            }),
            route: self.route.map_or(Ok(Route::default()), SavedRoute::restore)?,
            course: Course {
                goal,
                serves,
                end,
                drift,
                standoff,
                rest,
                outdated,
                is_cut,
                wait,
                request: Request::None,
            },
            patience,
            manner,
            ..Agent::new(self.id, self.settings, self.point, None)
        })
    }

    fn is_in_range(&self) -> bool {
        let course = &self.course;
        let target = match self.target {
            Some(Target::Point(vector) | Target::Velocity(vector)) => Some(vector),
            _ => None,
        };
        let velocities = [self.velocity, self.wanted_velocity].map(|velocity| velocity.extend(0.0));
        let points =
            [self.point, self.last_point, course.goal, course.end].into_iter().chain(velocities);
        let link = self.link.into_iter().flat_map(|link| [link.entry, link.exit]);
        points.chain(link).chain(target).chain(course.serves).all(is_bounded)
            && are_sizes([course.drift, course.standoff, course.rest.unwrap_or(0.0)])
            && (0.0..=60.0).contains(&course.wait)
    }
}

fn are_sizes<const N: usize>(values: [f32; N]) -> bool {
    values.iter().all(|value| (0.0..=1e12).contains(value))
}

impl SavedRoute {
    fn of(route: &Route) -> Option<Self> {
        let NextCorners { corners, sight, turns_right, leg: _ } = route.ahead;
        let sight = SIGHTS.iter().position(|&known| known == sight)? as u8;
        route.is_grounded.then(|| Self {
            corridor: route.corridor.clone(),
            corners,
            sight,
            turns_right,
            triangle: route.triangle,
        })
    }

    fn restore(self) -> Result<Route> {
        let Self { corridor, corners, sight, turns_right, triangle } = self;
        let is_sound = usize::from(sight) < SIGHTS.len()
            && corners.into_iter().chain(triangle).all(is_bounded);
        expect(is_sound, "a route has a value out of range")?;
        let ahead = NextCorners::new(corners, SIGHTS[usize::from(sight)], turns_right);
        Ok(Route { is_grounded: true, ahead, triangle, corridor })
    }
}

impl SavedManner {
    fn of(
        Patience { delay, streak, tried_at, memory, shunned }: Patience,
        Manner { lean, side, claim }: Manner,
    ) -> Self {
        let Claim { strength: claim_strength, life: claim_life, gives_way, retreats } = claim;
        let shunned = shunned.into_iter().flatten().collect();
        Self {
            delay,
            streak,
            tried_at,
            memory,
            shunned,
            lean,
            side,
            claim_strength,
            claim_life,
            gives_way,
            retreats,
        }
    }

    fn restore(self) -> Result<(Patience, Manner)> {
        let Self { delay, streak, tried_at, memory, lean, side, gives_way, retreats, .. } = self;
        let claim =
            Claim { strength: self.claim_strength, life: self.claim_life, gives_way, retreats };
        let is_sound =
            are_sizes([delay, streak, tried_at, memory, lean, claim.strength, claim.life])
                && (-1..=1).contains(&side)
                && self.shunned.len() <= SHUNNED;
        expect(is_sound, "an agent's manner has a value out of range")?;
        let shunned = std::array::from_fn(|index| self.shunned.get(index).copied());
        Ok((Patience { delay, streak, tried_at, memory, shunned }, Manner { lean, side, claim }))
    }
}
