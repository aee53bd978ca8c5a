//! Which entity is which agent.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use crowd::{AgentId, AgentSettings, Crowd, State, Target};

use crate::error::Errors;
use crate::meshes::Frame;
use crate::{NavAgent, NavError, NavStatus};

/// The [`Crowd`] that holds the agents, for groups, filters, areas, docks and saving. The plugin
/// steps it. To replace it, assign to `**crowd`.
#[derive(Resource, Debug, Default)]
pub struct NavCrowd {
    crowd: Crowd,
    pub(super) entities: BTreeMap<AgentId, Entity>,
}

impl NavCrowd {
    /// An agent's entity. One that was added to the crowd directly has none.
    pub fn entity(&self, id: AgentId) -> Option<Entity> {
        self.entities.get(&id).copied()
    }
}

impl Deref for NavCrowd {
    type Target = Crowd;

    fn deref(&self) -> &Crowd {
        &self.crowd
    }
}

impl DerefMut for NavCrowd {
    fn deref_mut(&mut self) -> &mut Crowd {
        &mut self.crowd
    }
}

/// What the crowd was last told of an entity, so that only changes are passed on.
#[derive(Component, Default)]
pub(crate) struct Tracking {
    pub settings: AgentSettings,
    pub target: Option<Target>,
    pub is_paused: bool,
    /// The translation that the plugin left it with. Any other is the game's doing.
    pub translation: Vec3,
    /// Whether the last step left it on a link, for the game to carry.
    pub is_carried: bool,
    /// Whether it took over an agent in this step, which may have its order already.
    pub is_restored: bool,
    pub waits_since: Option<Frame>,
    pub place_fault: Fault,
    pub order_fault: Fault,
}

/// The last error of something that is tried in every step.
#[derive(Default)]
pub(crate) struct Fault(Option<&'static str>);

impl Fault {
    /// Reports an error, unless the last try gave the same.
    pub(super) fn note(
        &mut self,
        outcome: crowd::Result,
        entity: Option<Entity>,
        errors: &mut Errors,
    ) {
        let last = std::mem::replace(&mut self.0, outcome.as_ref().err().map(crowd::Error::code));
        if let Err(error) = outcome
            && last != self.0
        {
            errors.report(NavError::new(entity, error));
        }
    }
}

/// Removes the agents whose entities are gone, and lets entities take over restored agents.
///
/// It looks at all of them, since a fixed schedule can miss removals, and the game may edit the crowd.
pub(crate) fn match_entities(
    mut crowd: ResMut<NavCrowd>,
    mut agents: Query<(Entity, &NavAgent, &mut NavStatus, &mut Tracking)>,
    mut former: Query<(&mut NavStatus, &mut Tracking), Without<NavAgent>>,
) {
    let NavCrowd { crowd, entities } = &mut *crowd;
    let is_abandoned = |&id: &AgentId, entity: &mut Entity| {
        crowd.agent(id).is_none()
            || !agents.get(*entity).is_ok_and(|(_, _, status, _)| status.id == Some(id))
    };
    let abandoned: Vec<_> = entities.extract_if(.., is_abandoned).collect();

    for (entity, component, mut status, mut tracking) in &mut agents {
        let Some(id) = status.id else { continue };
        match (crowd.agent(id), entities.get(&id)) {
            (Some(_), Some(&owner)) if owner == entity => {}
            (Some(agent), None) => {
                entities.insert(id, entity);
                *tracking = Tracking { is_restored: true, ..Tracking::default() };
                tracking.settings = *agent.settings();
                tracking.settings.mesh = component.settings.mesh;
                tracking.is_paused = agent.state() == State::Paused;
            }
            _ => (*status, *tracking) = Default::default(),
        }
    }
    for (id, _) in abandoned.into_iter().filter(|(id, _)| !entities.contains_key(id)) {
        crowd.remove(id);
    }
    for (mut status, mut tracking) in &mut former {
        if status.id.is_some() {
            (*status, *tracking) = Default::default();
        }
    }
}
