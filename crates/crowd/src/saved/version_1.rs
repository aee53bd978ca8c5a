//! Reads the saves of release 0.1.0, and turns them into sections.
//!
//! Agents keep their places and their orders, and plan again. Their paths and their avoidance are read only to get past
//! them, which a format without names cannot do otherwise.

#![expect(dead_code, reason = "fields that are skipped must still be declared")]

use detour::{AreaFilter, Corridor, LinkId, PolygonId, Position};
use glam::{Vec2, Vec3};
use serde::Deserialize;
use serde::de::{self, MapAccess, SeqAccess};

use super::Section;
use super::agent::{SavedAgent, SavedLink};
use crate::agent::{Footing, Status};
use crate::{AgentId, AgentSettings, Control, CrowdSettings, State, Target};

/// Declares the fields that follow the version, in their stored order, and the two ways to read them.
macro_rules! fields {
    ($($name:ident: $type:ty,)*) => {
        pub(super) const FIELDS: &[&str] = &["version", $(stringify!($name)),*];

        #[derive(Default)]
        pub(super) struct Version1 {
            $($name: Option<$type>,)*
        }

        impl Version1 {
            pub(super) fn from_seq<'de, A: SeqAccess<'de>>(mut from: A) -> Result<Self, A::Error> {
                Ok(Self { $($name: from.next_element()?,)* })
            }

            /// Reads the next value if `name` is one of the fields, and says whether it is.
            pub(super) fn read_field<'de, A: MapAccess<'de>>(
                &mut self,
                name: &str,
                from: &mut A,
            ) -> Result<bool, A::Error> {
                match name {
                    $(stringify!($name) => self.$name = Some(from.next_value()?),)*
                    _ => return Ok(false),
                }
                Ok(true)
            }

            fn complete<E: de::Error>(self) -> Result<Complete, E> {
                Ok(Complete {
                    $($name: self.$name.ok_or_else(|| E::missing_field(stringify!($name)))?,)*
                })
            }
        }

        struct Complete {
            $($name: $type,)*
        }
    };
}

fields! {
    settings: CrowdSettings,
    filters: Vec<AreaFilter>,
    generations: Vec<u32>,
    agents: Vec<OldAgent>,
    queue: [Vec<AgentId>; 2],
    searches: Vec<Option<OldSearch>>,
    paths_found: u64,
    mesh_revisions: Vec<[u64; 2]>,
    ticks: u32,
}

#[derive(Deserialize)]
struct OldAgent {
    id: AgentId,
    settings: AgentSettings,
    state: State,
    paused: bool,
    target: Option<Target>,
    point: Vec3,
    last_point: Vec3,
    velocity: Vec2,
    wanted_velocity: Vec2,
    link: Option<OldLink>,
    route: Option<OldRoute>,
    course: OldCourse,
    manner: OldAvoidance,
}

#[derive(Deserialize)]
struct OldLink {
    id: LinkId,
    entry: Vec3,
    exit: Vec3,
}

#[derive(Deserialize)]
struct OldRoute {
    corridor: Corridor,
    corners: [Vec3; 2],
    sight: u8,
    turns_right: bool,
    triangle: [Vec3; 3],
}

#[derive(Deserialize)]
struct OldCourse {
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

#[derive(Deserialize)]
struct OldAvoidance {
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

#[derive(Deserialize)]
struct OldSearch {
    agent: AgentId,
    start: Position,
    goal: Vec3,
    work: u32,
}

impl OldAgent {
    fn upgrade(self) -> SavedAgent {
        let polygon = self.route.map(|route| route.corridor.position().polygon);
        let footing = match self.state {
            _ if self.link.is_some() => Footing::OnLink,
            _ if polygon.is_some() => Footing::OnMesh,
            _ if self.settings.control == Control::Game => Footing::Unbound,
            State::OffMesh => Footing::OffMesh,
            _ => Footing::Unknown,
        };
        let status = match (self.target, self.state) {
            (None, _) => Status::Idle,
            (Some(Target::Velocity(_)), _) => Status::Moving,
            (_, State::Walking) => Status::Walking,
            (_, State::Blocked) => Status::Blocked,
            (_, State::Arrived) => Status::Arrived,
            (_, State::Unreachable) => Status::Unreachable,
            _ => Status::Planning,
        };
        let link = self.link.map(|OldLink { id, entry, exit }| SavedLink {
            id,
            entry,
            exit,
            ends: [entry, exit],
            entry_polygon: PolygonId::from_bits([u32::MAX; 3]),
            speed: self.settings.speed,
            progress: self.point.distance(entry),
        });
        SavedAgent {
            id: self.id,
            settings: self.settings,
            footing,
            status,
            paused: self.paused,
            target: self.target,
            goal: self.course.goal,
            point: self.point,
            last_point: self.last_point,
            velocity: self.velocity,
            wanted_velocity: self.wanted_velocity,
            polygon,
            link,
        }
    }
}

impl Version1 {
    pub(super) fn into_sections<E: de::Error>(self) -> Result<Vec<Section>, E> {
        let old = self.complete()?;
        Ok(vec![
            Section::Settings(old.settings),
            Section::Filters(old.filters.into_iter().map(Some).collect()),
            Section::Generations(old.generations),
            Section::Agents(old.agents.into_iter().map(OldAgent::upgrade).collect()),
            Section::Counts { ticks: old.ticks, steps: 0, paths_found: old.paths_found },
        ])
    }
}
