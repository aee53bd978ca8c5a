//! The settings of agents, their filters, and how they cross links.

use crowd::{AgentSettings, Control, FilterId, LinkSettings};
use detour::LinkId;

use super::navmesh_crowd;
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::query::filter::navmesh_filter;

/// Names a filter that a crowd was given.
pub type navmesh_crowd_filter_id = u64;

fn filter_id(id: navmesh_crowd_filter_id) -> FilterId {
    FilterId::from_bits(narrow(id))
}

/// Who moves an agent.
#[repr(u32)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum navmesh_control {
    /// The crowd steers it and moves it.
    NAVMESH_CONTROL_CROWD,
    /// The crowd steers it. Give its velocity to your physics, and answer with `navmesh_crowd_set_point`.
    NAVMESH_CONTROL_PHYSICS,
    /// The game does both, as for the player. Agents avoid the body and cannot push it.
    NAVMESH_CONTROL_GAME,
}
const CONTROLS: [Control; 3] = [Control::Crowd, Control::Physics, Control::Game];

/// One agent's body and behaviour, in world units and seconds.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_agent_settings {
    /// Yours to use, such as for the game's entity.
    pub user_id: u64,
    /// From `navmesh_crowd_add_filter`. Default `NAVMESH_NO_ID`: the mesh's own.
    pub filter: navmesh_crowd_filter_id,
    /// The room that it takes among other agents. Default 0.6.
    pub radius: f32,
    /// Default 2.
    pub height: f32,
    /// Its top speed. Default 3.5.
    pub speed: f32,
    /// Default 8.
    pub acceleration: f32,
    /// How near its target it stops. Default 0.1.
    pub arrival_distance: f32,
    /// How far others may push it off its place before it walks back. Default 0.1.
    pub leeway: f32,
    /// The distance that it prefers to keep from the mesh's walls. Default 0.
    pub wall_distance: f32,
    /// The radius that it rounds corners with. Default 0.
    pub corner_radius: f32,
    /// Above 0 it is a vehicle, which turns no more tightly than this. Default 0.
    pub turning_radius: f32,
    /// The most that it turns in a second, in radians. It then walks only the way that it faces.
    /// Default 0, with which it turns at once.
    pub turn_rate: f32,
    /// The lighter of two agents dodges more, and is pushed further. Default 1.
    pub mass: f32,
    /// The avoidance layers that it is in, one bit each. Default 1.
    pub layers: u32,
    /// It avoids the bodies in these layers, and walks through the rest. Default: all.
    pub avoids: u32,
    /// A `navmesh_control`.
    pub control: u32,
    /// Of two agents, the lower gives way. Default 128.
    pub priority: u8,
    /// Its mesh, as an index into those of `navmesh_crowd_step_on`. Default 0.
    pub mesh: u8,
    /// Whether it makes way for others. Default true.
    pub pushable: bool,
    /// Whether the game carries it across links, and calls `navmesh_crowd_finish_link`.
    pub manual_links: bool,
    /// Lets it be larger than the mesh was baked for, and so poke through walls.
    pub oversized: bool,
    /// Lets it be wider than the mesh was baked for, and keeps it that much further from walls.
    /// See `navmesh_mesh_set_radii`.
    pub keeps_radius: bool,
    /// Whether a vehicle may drive backwards.
    pub may_reverse: bool,
    pub reserved: [u32; 20],
}

impl From<&AgentSettings> for navmesh_agent_settings {
    fn from(from: &AgentSettings) -> Self {
        Self {
            user_id: from.user_id,
            filter: from.filter.map_or(NAVMESH_NO_ID, |filter| filter.to_bits().into()),
            radius: from.radius,
            height: from.height,
            speed: from.speed,
            acceleration: from.acceleration,
            arrival_distance: from.arrival_distance,
            leeway: from.leeway,
            wall_distance: from.wall_distance,
            corner_radius: from.corner_radius,
            turning_radius: from.turning_radius,
            turn_rate: from.turn_rate,
            mass: from.mass,
            layers: from.layers,
            avoids: from.avoids,
            control: number_of(from.control, &CONTROLS),
            priority: from.priority,
            mesh: from.mesh,
            pushable: from.pushable,
            manual_links: from.manual_links,
            oversized: from.oversized,
            keeps_radius: from.keeps_radius,
            may_reverse: from.may_reverse,
            reserved: reserved(),
        }
    }
}

pub(super) fn agent_settings(from: Option<&navmesh_agent_settings>) -> Result<AgentSettings> {
    let mut to = AgentSettings::default();
    let Some(from) = from else { return Ok(to) };
    check_reserved(&from.reserved, "navmesh_agent_settings_default")?;
    to.user_id = from.user_id;
    to.filter = (from.filter != NAVMESH_NO_ID).then(|| filter_id(from.filter));
    to.radius = from.radius;
    to.height = from.height;
    to.speed = from.speed;
    to.acceleration = from.acceleration;
    to.arrival_distance = from.arrival_distance;
    to.leeway = from.leeway;
    to.wall_distance = from.wall_distance;
    to.corner_radius = from.corner_radius;
    to.turning_radius = from.turning_radius;
    to.turn_rate = from.turn_rate;
    to.mass = from.mass;
    to.layers = from.layers;
    to.avoids = from.avoids;
    to.control = choose("control", from.control, &CONTROLS)?;
    to.priority = from.priority;
    to.mesh = from.mesh;
    to.pushable = from.pushable;
    to.manual_links = from.manual_links;
    to.oversized = from.oversized;
    to.keeps_radius = from.keeps_radius;
    to.may_reverse = from.may_reverse;
    Ok(to)
}

/// How many agents a link takes, and how fast.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_link_settings {
    /// The most agents on it at once. Default: as many as fit.
    pub capacity: u32,
    /// The speed along it. Default `NAVMESH_UNSET`: each agent's own.
    pub speed: f32,
    /// The seconds that a crossing takes, in place of a speed. Default `NAVMESH_UNSET`.
    pub duration: f32,
    pub reserved: [u32; 9],
}

fn link_settings(from: Option<&navmesh_link_settings>) -> Result<LinkSettings> {
    let mut to = LinkSettings::default();
    let Some(from) = from else { return Ok(to) };
    check_reserved(&from.reserved, "navmesh_link_settings_default")?;
    to.capacity = from.capacity;
    to.speed = unless_unset(from.speed);
    to.duration = unless_unset(from.duration);
    Ok(to)
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_agent_settings_default() -> navmesh_agent_settings {
    (&AgentSettings::default()).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_link_settings_default() -> navmesh_link_settings {
    let LinkSettings { capacity, speed, duration, .. } = LinkSettings::default();
    let (speed, duration) = (or_unset(speed), or_unset(duration));
    navmesh_link_settings { capacity, speed, duration, reserved: reserved() }
}

/// Gives the crowd a copy of a filter, for agents to name in their settings. One without callbacks
/// gets search tables and is saved with the crowd.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_add_filter(
    crowd: navmesh_crowd,
    filter: navmesh_filter,
    id: Option<&mut MaybeUninit<navmesh_crowd_filter_id>>,
) -> navmesh_result {
    call(|| {
        let (mut crowd, filter) = (crowd.write()?, filter.read()?);
        let added = match filter.as_area_filter() {
            Some(areas) => crowd.add_filter(areas.clone()),
            None => crowd.add_custom_filter(filter.clone()),
        };
        put(id, added.to_bits())
    })
}

/// Replaces one of its filters, whose agents plan again. Do so too when a callback's answers change.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_filter(
    crowd: navmesh_crowd,
    id: navmesh_crowd_filter_id,
    filter: navmesh_filter,
) -> navmesh_result {
    call(|| {
        let (mut crowd, filter) = (crowd.write()?, filter.read()?);
        Ok(match filter.as_area_filter() {
            Some(areas) => crowd.set_filter(filter_id(id), areas.clone()),
            None => crowd.set_custom_filter(filter_id(id), filter.clone()),
        }?)
    })
}

/// Says how one link is crossed.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_link_settings(
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    link: navmesh_link_id,
    settings: Option<&navmesh_link_settings>,
) -> navmesh_result {
    let link = LinkId::from_bits(unpack(link));
    call(|| Ok(crowd.write()?.set_link_settings(&*mesh.read()?, link, link_settings(settings)?)?))
}

/// The same for all links of an area that have no settings of their own, such as every ladder.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_area_link_settings(
    crowd: navmesh_crowd,
    area: u8,
    settings: Option<&navmesh_link_settings>,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.set_area_link_settings(area, link_settings(settings)?)?))
}
