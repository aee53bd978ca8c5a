//! Takes in where the game has put its agents, and their settings.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::prelude::*;
use crowd::{AgentId, Control, Crowd, Error};

use super::membership::Tracking;
use crate::error::Errors;
use crate::{NavAgent, NavCrowd, NavError, NavMeshes, NavStatus, ToBevy};

/// A move by less than this many radii is rounding, as from a change of parent, and no teleport.
const ROUNDING: f32 = 0.01;

/// The global transform of an entity's parent, which Bevy has yet to propagate in this frame.
pub(super) fn parent_transform(
    entity: Entity,
    parents: &Query<&ChildOf>,
    transforms: &Query<&Transform>,
) -> GlobalTransform {
    let ancestors = parents.iter_ancestors(entity).map_while(|it| transforms.get(it).ok());
    ancestors.fold(GlobalTransform::IDENTITY, |below, &above| above * below)
}

pub(crate) fn place(
    mut crowd: ResMut<NavCrowd>,
    meshes: Res<NavMeshes>,
    mut agents: Query<(Entity, &NavAgent, &Transform, &mut NavStatus, &mut Tracking)>,
    parents: Query<&ChildOf>,
    transforms: Query<&Transform>,
    mut errors: Errors,
) {
    for (entity, agent, transform, mut status, mut tracking) in &mut agents {
        let global = parent_transform(entity, &parents, &transforms) * *transform;
        let feet = global.translation() - Vec3::Y * agent.origin_height;
        let is_moved = transform.translation != tracking.translation && !tracking.is_restored;
        let mut outcome = Ok(());
        if let Some(id) = status.id {
            if let Err(error) = retune(&mut crowd, &meshes, id, agent, &mut tracking) {
                errors.report(NavError::new(entity, error));
            }
            outcome = take_in_move(&mut crowd, &meshes, id, (feet, is_moved), &tracking);
            if let Err(Error::NoGround(_)) = outcome {
                // Its new ground may be in a bake still, so it waits as a new agent does.
                crowd.remove(id);
                crowd.entities.remove(&id);
                (*status, *tracking) = Default::default();
            }
        }
        if status.id.is_none() {
            let joined = join(&mut crowd, &meshes, agent, (feet, &global), &mut tracking);
            outcome = joined.map(|joined| {
                if let Some(id) = joined {
                    status.id = Some(id);
                    crowd.entities.insert(id, entity);
                    *tracking = Tracking { settings: agent.settings, ..Tracking::default() };
                }
            });
        }
        // A move that was refused is tried again, and not overwritten.
        tracking.translation = if outcome.is_ok() { transform.translation } else { Vec3::NAN };
        tracking.place_fault.note(outcome, Some(entity), &mut errors);
    }
}

/// Adds an agent at once if it stands on ground. Otherwise its ground may be in a bake still, and
/// it waits for that before it settles for the nearest.
fn join(
    crowd: &mut Crowd,
    meshes: &NavMeshes,
    agent: &NavAgent,
    (feet, global): (Vec3, &GlobalTransform),
    tracking: &mut Tracking,
) -> crowd::Result<Option<AgentId>> {
    let (settings, feet) = (agent.settings, feet.to_array());
    let mesh = meshes.get(settings.mesh).ok_or(Error::MissingMesh(settings.mesh))?;
    let since = *tracking.waits_since.get_or_insert(meshes.frame());
    let underfoot = [settings.radius, 0.25 * settings.height, settings.radius];
    let is_placed = settings.control == Control::Game
        || mesh.nearest_within(feet, underfoot, mesh.filter()).is_some()
        || (mesh.tile_count() > 0 && meshes.has_caught_up(settings.mesh, since));
    if meshes.is_new(settings.mesh) || !is_placed {
        return Ok(None);
    }
    let id = crowd.add(mesh, feet, settings)?;
    if settings.turn_rate > 0.0 || settings.turning_radius > 0.0 {
        // One that faces straight up or down has no heading to start from.
        _ = crowd.set_heading(id, global.affine().transform_vector3(Vec3::NEG_Z).to_array());
    }
    Ok(Some(id))
}

fn retune(
    crowd: &mut Crowd,
    meshes: &NavMeshes,
    id: AgentId,
    agent: &NavAgent,
    tracking: &mut Tracking,
) -> crowd::Result {
    let (old, mut new) = (tracking.settings, agent.settings);
    // Settings with a NaN differ even from themselves.
    let is_same = new == old || (old != tracking.settings && new != agent.settings);
    if is_same || meshes.is_new(new.mesh) {
        return Ok(());
    }
    tracking.settings = new;
    if new.mesh == old.mesh {
        // It may have crossed a dock to another.
        new.mesh = crowd.agent(id).ok_or(Error::StaleAgent(id))?.settings().mesh;
    }
    crowd.retune(meshes.get(new.mesh).ok_or(Error::MissingMesh(new.mesh))?, id, new)
}

fn take_in_move(
    crowd: &mut Crowd,
    meshes: &NavMeshes,
    id: AgentId,
    (feet, is_moved): (Vec3, bool),
    tracking: &Tracking,
) -> crowd::Result {
    let agent = crowd.agent(id).ok_or(Error::StaleAgent(id))?;
    let settings = *agent.settings();
    let is_carried = settings.manual_links && agent.link().is_some();
    let is_near = feet.distance(agent.point().to_bevy()) <= ROUNDING * settings.radius;
    if settings.control != Control::Crowd || is_carried {
        crowd.set_point(id, feet.to_array())
    } else if is_moved && !is_near && !tracking.is_carried {
        crowd.teleport(meshes.get_or_empty(settings.mesh), id, feet.to_array())
    } else {
        Ok(())
    }
}
