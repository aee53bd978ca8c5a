//! Steps the crowd, and writes the result to the entities.

use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_time::Time;
use bevy_transform::prelude::*;
use crowd::{Agent, Control};

use super::components::Events;
use super::membership::{Fault, Tracking};
use super::placing::parent_transform;
use crate::error::Errors;
use crate::{NavAgent, NavCrowd, NavEvent, NavMeshes, NavStatus, ToBevy};

pub(crate) fn step(
    mut crowd: ResMut<NavCrowd>,
    mut meshes: ResMut<NavMeshes>,
    time: Res<Time>,
    mut events: Events,
    mut fault: Local<Fault>,
    mut errors: Errors,
) {
    if meshes.take_replaced() {
        crowd.mesh_replaced();
    }
    let outcome = crowd.step_on(&meshes.all(), time.delta_secs());
    // After a refused step, the events are still those of the one before.
    for event in crowd.events().iter().filter(|_| outcome.is_ok()) {
        if let Some(entity) = crowd.entity(event.agent) {
            let point = event.point.map(ToBevy::to_bevy);
            events.send(NavEvent { entity, kind: event.kind, area: event.area, point });
        }
    }
    fault.note(outcome, None, &mut errors);
}

pub(crate) fn write_back(
    crowd: Res<NavCrowd>,
    mut agents: Query<(Entity, &NavAgent, &mut NavStatus, &mut Tracking)>,
    parents: Query<&ChildOf>,
    mut transforms: Query<&mut Transform>,
) {
    for (entity, component, mut status, mut tracking) in &mut agents {
        let Some(agent) = status.id.and_then(|id| crowd.agent(id)) else { continue };
        let (state, velocity) = (Some(agent.state()), agent.velocity().to_bevy());
        status.set_if_neq(NavStatus { id: Some(agent.id()), state, velocity });
        tracking.is_carried = agent.settings().manual_links && agent.link().is_some();
        if agent.settings().control != Control::Crowd || tracking.translation.is_nan() {
            continue;
        }
        let parent = parent_transform(entity, &parents, &transforms.as_readonly());
        let Ok(mut transform) = transforms.get_mut(entity) else { continue };
        let moved = pose(agent, component, &parent, *transform);
        // A parent with a scale of zero has no inverse.
        if moved.is_finite() {
            tracking.translation = moved.translation;
            transform.set_if_neq(moved);
        }
    }
}

fn pose(
    agent: &Agent,
    component: &NavAgent,
    parent: &GlobalTransform,
    old: Transform,
) -> Transform {
    let to_parent = parent.affine().inverse();
    let origin = agent.point().to_bevy() + Vec3::Y * component.origin_height;
    let rotation = agent.heading().filter(|_| component.rotates).map(|heading| {
        parent.rotation().inverse() * Quat::from_rotation_y(f32::atan2(-heading.x, -heading.z))
    });
    let translation = to_parent.transform_point3(origin);
    Transform { translation, rotation: rotation.unwrap_or(old.rotation), ..old }
}
