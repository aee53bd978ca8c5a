//! Passes targets and pauses on to the crowd.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use crowd::{AgentId, Crowd, EventKind, Target};

use super::components::Events;
use super::membership::Tracking;
use super::placing::parent_transform;
use crate::error::Errors;
use crate::{NavCrowd, NavEvent, NavPaused, NavStatus, NavTarget};

pub(crate) fn order(
    mut crowd: ResMut<NavCrowd>,
    mut agents: Query<(Entity, &NavStatus, &mut NavTarget, &mut Tracking, Has<NavPaused>)>,
    statuses: Query<&NavStatus>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
    mut events: Events,
    mut errors: Errors,
) {
    let target_at = |entity| {
        if let Some(id) = statuses.get(entity).ok().and_then(NavStatus::id) {
            return Some(Target::Agent(id));
        }
        let global =
            parent_transform(entity, &parents, &transforms) * *transforms.get(entity).ok()?;
        Some(Target::Point(global.translation().to_array().into()))
    };
    for (entity, status, mut component, mut tracking, is_paused) in &mut agents {
        let Some(agent) = status.id.and_then(|id| crowd.agent(id)) else { continue };
        let (id, present) = (agent.id(), agent.target());
        let target = match *component {
            NavTarget::None => None,
            NavTarget::Point(point) => Some(Target::Point(point.to_array().into())),
            NavTarget::Velocity(velocity) => Some(Target::Velocity(velocity.to_array().into())),
            NavTarget::Entity(other) => target_at(other).or_else(|| {
                *component = NavTarget::None;
                events.send(NavEvent {
                    entity,
                    kind: EventKind::TargetLost,
                    area: None,
                    point: None,
                });
                None
            }),
        };
        let last = std::mem::replace(&mut tracking.target, target);
        // To the crowd, an order that comes in every step is one order, with one outcome.
        let is_running =
            matches!((*component, target), (NavTarget::Entity(_), Some(Target::Point(_))));
        let is_due = match std::mem::take(&mut tracking.is_restored) {
            true => target != present,
            false => target != last || component.is_changed(),
        };
        // Having no target takes back only an order that came from here.
        let is_given =
            if target.is_some() { is_due || is_running } else { last.is_some() && last == present };
        let mut outcome = if is_given { give(&mut crowd, id, target) } else { Ok(()) };
        if std::mem::replace(&mut tracking.is_paused, is_paused) != is_paused {
            outcome = outcome.and(crowd.set_paused(id, is_paused));
        }
        tracking.order_fault.note(outcome, Some(entity), &mut errors);
    }
}

/// An agent whose order is refused stops, since its old one is not what its component says.
fn give(crowd: &mut Crowd, id: AgentId, target: Option<Target>) -> crowd::Result {
    let outcome = match target {
        Some(Target::Point(point)) => crowd.go_to(id, point),
        Some(Target::Agent(leader)) => crowd.follow(id, leader),
        Some(Target::Velocity(velocity)) => crowd.move_at(id, velocity),
        _ => crowd.stop(id),
    };
    outcome.or_else(|error| crowd.stop(id).and(Err(error)))
}
