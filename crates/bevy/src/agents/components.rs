//! What an agent's entity carries, and what it is told.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use crowd::{AgentId, AgentSettings, EventKind, State};

use super::membership::Tracking;

/// Walks to its [`NavTarget`], clear of walls and of other agents.
///
/// [`AgentSettings::control`] says whether the plugin writes its `Transform`, or offers a
/// [velocity](NavStatus::velocity). It joins the crowd when there is ground for it.
///
/// ```
/// use navmesh_bevy::{AgentSettings, NavAgent};
///
/// let capsule = NavAgent::new(AgentSettings::default().with_size(0.4, 1.8)).with_origin_height(0.9);
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[require(Transform, NavTarget, NavStatus, Tracking)]
#[non_exhaustive]
pub struct NavAgent {
    /// Its size, speed and behaviour, in world units whatever the entity's scale.
    pub settings: AgentSettings,
    /// How far the entity's origin is above its feet, in world units. Default 0.
    pub origin_height: f32,
    /// Whether the plugin turns the entity's forward, which is -Z, to its heading. Default true.
    pub rotates: bool,
}

impl Default for NavAgent {
    fn default() -> Self {
        Self::new(AgentSettings::default())
    }
}

impl NavAgent {
    /// An agent whose origin is at its feet.
    pub fn new(settings: AgentSettings) -> Self {
        Self { settings, origin_height: 0.0, rotates: true }
    }

    /// The same with another [`origin_height`](Self::origin_height).
    #[must_use]
    pub fn with_origin_height(self, origin_height: f32) -> Self {
        Self { origin_height, ..self }
    }
}

/// An agent's order, in world coordinates. Each write gives it anew.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum NavTarget {
    /// Stand, and leave alone any order that was given through [`NavCrowd`](crate::NavCrowd).
    #[default]
    None,
    /// [Go to](crowd::Crowd::go_to) a point.
    Point(Vec3),
    /// [Follow](crowd::Crowd::follow) an agent, or go to wherever another entity is. If that is
    /// despawned, this becomes `None`, with the event [`EventKind::TargetLost`].
    Entity(Entity),
    /// [Move at](crowd::Crowd::move_at) a velocity.
    Velocity(Vec3),
}

/// Freezes an agent. It keeps its target, and is walked round.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct NavPaused;

/// What an agent is doing, as of the last step. [`Crowd::agent`](crowd::Crowd::agent) has more.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct NavStatus {
    pub(super) id: Option<AgentId>,
    pub(super) state: Option<State>,
    pub(super) velocity: Vec3,
}

impl NavStatus {
    /// Has its entity take over an agent that is in the crowd already, as after loading a game.
    pub fn restored(id: AgentId) -> Self {
        Self { id: Some(id), ..Self::default() }
    }

    /// Its id in the [`NavCrowd`](crate::NavCrowd), once it has joined.
    pub fn id(&self) -> Option<AgentId> {
        self.id
    }

    /// Its state, once it has joined.
    pub fn state(&self) -> Option<State> {
        self.state
    }

    /// Its velocity, with a Y of 0. Under [`Control::Physics`](crowd::Control::Physics), give the body this.
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }
}

/// Something that happened to an agent. It is triggered for observers, and written as a message.
#[derive(EntityEvent, Message, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavEvent {
    /// The agent.
    pub entity: Entity,
    /// What happened.
    pub kind: EventKind,
    /// The area, if the event is about one.
    pub area: Option<u8>,
    /// With an area, [where](crowd::Event::point) the agent entered it.
    pub point: Option<Vec3>,
}

#[derive(SystemParam)]
pub(crate) struct Events<'w, 's> {
    commands: Commands<'w, 's>,
    messages: MessageWriter<'w, NavEvent>,
}

impl Events<'_, '_> {
    pub(super) fn send(&mut self, event: NavEvent) {
        self.messages.write(event);
        self.commands.trigger(event);
    }
}
