//! Costs to shared goals.

use std::sync::RwLock;

use detour::CostField;

use super::filter::{navmesh_filter, query};
use super::find::or_no_goal;
use super::path::navmesh_path;
use crate::boundary::*;
use crate::mesh::navmesh_mesh;

/// From any place, the cost to the cheapest of some goals, and the way there. It follows edits. Each
/// of its functions changes it; pass all of them the same filter, the default or a prepared one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_cost_field {
    pub id: u64,
}
handle!(navmesh_cost_field, "cost field", RwLock<CostField>);

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cost_field_create(
    field: Option<&mut MaybeUninit<navmesh_cost_field>>,
) -> navmesh_result {
    Handle::create(field, || Ok(CostField::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cost_field_destroy(field: navmesh_cost_field) -> navmesh_result {
    field.destroy()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_cost_field_set_goals(
    field: navmesh_cost_field,
    mesh: navmesh_mesh,
    goals: *const navmesh_position,
    count: usize,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let goals = converted(unsafe { array(goals, count, "goals") }?);
        Ok(field.write()?.set_goals(&*mesh.read()?, &goals)?)
    })
}

/// The cost to the cheapest goal, a few percent above that of the path, or `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cost_field_cost_from(
    field: navmesh_cost_field,
    mesh: navmesh_mesh,
    from: navmesh_position,
    filter: navmesh_filter,
    cost: Option<&mut MaybeUninit<f32>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        put(cost, or_no_goal(field.write()?.cost_from(mesh, from.into(), filter)?)?)
    })
}

/// Writes the way to the cheapest goal over `path` and gives its index, or `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_cost_field_find_path(
    field: navmesh_cost_field,
    mesh: navmesh_mesh,
    from: navmesh_position,
    filter: navmesh_filter,
    path: navmesh_path,
    goal: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| {
        let found = field.write()?.find_path(mesh, from.into(), filter, &mut *path.write()?)?;
        put(goal, or_no_goal(found)?)
    })
}
