//! Adding agents, and telling them what to do.

use crowd::{AgentId, Crowd};

use super::settings::{agent_settings, navmesh_agent_settings};
use super::{agent_id, navmesh_agent_id, navmesh_crowd};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;

/// Adds an idle agent on the ground nearest to a point. `mesh` is the one that it will walk on.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_add(
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    point: navmesh_vec3,
    settings: Option<&navmesh_agent_settings>,
    id: Option<&mut MaybeUninit<navmesh_agent_id>>,
) -> navmesh_result {
    call(|| {
        put(
            id,
            pack(crowd.write()?.add(&*mesh.read()?, point, agent_settings(settings)?)?.to_bits()),
        )
    })
}

/// The same for `count` points, with room in `ids` for as many. If one fails, none is added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_add_many(
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    points: *const navmesh_vec3,
    count: usize,
    settings: Option<&navmesh_agent_settings>,
    ids: *mut navmesh_agent_id,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rules for arrays and buffers.
        let (points, out) =
            unsafe { (array(points, count, "points")?, Buffer::new(ids, count, None)?) };
        let (mut crowd, mesh, settings) = (crowd.write()?, mesh.read()?, agent_settings(settings)?);
        let mut added = Vec::with_capacity(count);
        for (index, &point) in points.iter().enumerate() {
            match crowd.add(&mesh, point, settings) {
                Ok(id) => added.push(id),
                Err(error) => {
                    added.into_iter().for_each(|id| drop(crowd.remove(id)));
                    return Err(Error::from(error).at(index));
                }
            }
        }
        out.fill(added.into_iter().map(|id| pack(id.to_bits())))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_remove(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
) -> navmesh_result {
    let id = agent_id(id);
    call(|| Ok(crowd.write()?.remove(id).map(drop).ok_or(crowd::Error::StaleAgent(id))?))
}

/// Changes an agent's settings. `mesh` is the one that it walks on from now on.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_retune(
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    id: navmesh_agent_id,
    settings: Option<&navmesh_agent_settings>,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.retune(&*mesh.read()?, agent_id(id), agent_settings(settings)?)?))
}

/// Sends an agent to the ground nearest to a point, or as near as it can get. An event gives the
/// outcome. Calling it in every frame is cheap.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_go_to(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    point: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.go_to(agent_id(id), point)?))
}

/// Has an agent walk up to another, and keep up with it.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_follow(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    leader: navmesh_agent_id,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.follow(agent_id(id), agent_id(leader))?))
}

/// Has an agent walk at a velocity, as far as its speed, walls and others allow.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_move_at(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    velocity: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.move_at(agent_id(id), velocity)?))
}

/// Takes away an agent's target. It slows to a stop, and still makes way.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_stop(crowd: navmesh_crowd, id: navmesh_agent_id) -> navmesh_result {
    call(|| Ok(crowd.write()?.stop(agent_id(id))?))
}

/// Freezes an agent, which keeps its target and is walked round, or lets it go on.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_paused(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    paused: bool,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.set_paused(agent_id(id), paused)?))
}

/// Puts an agent at rest on the ground nearest to a point. It keeps its target.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_teleport(
    crowd: navmesh_crowd,
    mesh: navmesh_mesh,
    id: navmesh_agent_id,
    point: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.teleport(&*mesh.read()?, agent_id(id), point)?))
}

/// Turns an agent at once.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_heading(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    direction: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.set_heading(agent_id(id), direction)?))
}

/// Has an agent turn to a direction whenever it stands, until a direction of zero ends that.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_face(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    direction: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.face(agent_id(id), direction)?))
}

/// Says where the game has moved an agent that it controls, or carries across a link.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_set_point(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
    point: navmesh_vec3,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.set_point(agent_id(id), point)?))
}

/// Ends a crossing: the agent is put at the link's far end, and walks on.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_crowd_finish_link(
    crowd: navmesh_crowd,
    id: navmesh_agent_id,
) -> navmesh_result {
    call(|| Ok(crowd.write()?.finish_link(agent_id(id))?))
}

/// # Safety
///
/// As [`array`], for both arrays.
unsafe fn order_many(
    crowd: navmesh_crowd,
    ids: *const navmesh_agent_id,
    vectors: *const navmesh_vec3,
    count: usize,
    order: fn(&mut Crowd, AgentId, navmesh_vec3) -> crowd::Result,
) -> navmesh_result {
    call(|| {
        // SAFETY: the caller's.
        let (ids, vectors) =
            unsafe { (array(ids, count, "ids")?, array(vectors, count, "vectors")?) };
        let (mut crowd, mut outcome) = (crowd.write()?, Ok(()));
        for (index, (&id, &vector)) in ids.iter().zip(vectors).enumerate() {
            let given = order(&mut crowd, agent_id(id), vector);
            outcome = outcome.and_then(|()| given.map_err(|error| Error::from(error).at(index)));
        }
        outcome
    })
}

/// `navmesh_crowd_go_to` for `count` agents. All orders that can be given are, and the result is that
/// of the first that cannot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_go_to_many(
    crowd: navmesh_crowd,
    ids: *const navmesh_agent_id,
    points: *const navmesh_vec3,
    count: usize,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    unsafe { order_many(crowd, ids, points, count, Crowd::go_to) }
}

/// `navmesh_crowd_move_at` in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_move_at_many(
    crowd: navmesh_crowd,
    ids: *const navmesh_agent_id,
    velocities: *const navmesh_vec3,
    count: usize,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    unsafe { order_many(crowd, ids, velocities, count, Crowd::move_at) }
}

/// `navmesh_crowd_set_point` in the same way.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_set_point_many(
    crowd: navmesh_crowd,
    ids: *const navmesh_agent_id,
    points: *const navmesh_vec3,
    count: usize,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    unsafe { order_many(crowd, ids, points, count, Crowd::set_point) }
}
