//! Paths as lines and arcs.

use std::sync::RwLock;

use detour::{Curve, CurveSettings, CurveStatus};

use super::filter::{navmesh_filter, query};
use super::path::navmesh_path;
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::threads::with_scratch;

/// A path as lines and arcs, which `navmesh_find_curve` writes over.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_curve {
    pub id: u64,
}
handle!(navmesh_curve, "curve", RwLock<Curve>);

/// How a path is shaped. All default to 0 or false, but for the budget.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_curve_settings {
    /// The distance to keep from the mesh's walls, where there is room.
    pub wall_distance: f32,
    /// The radius to round corners with, where there is room.
    pub corner_radius: f32,
    /// A radius that no turn is ever tighter than.
    pub turning_radius: f32,
    /// The way that a body with a turning radius faces at the start. Zero leaves it free.
    pub heading: navmesh_vec3,
    /// The most poses that the search for a turning radius expands. Default 20,000.
    pub budget: u32,
    pub may_reverse: bool,
    pub reserved: [u32; 8],
}

/// How the making of a curve ended.
#[repr(u32)]
pub enum navmesh_curve_status {
    /// It ends where the path does.
    NAVMESH_CURVE_COMPLETE,
    /// There was no room to turn. It ends as near as it came.
    NAVMESH_CURVE_NO_ROOM,
    /// The budget ran out. It ends as near as it came.
    NAVMESH_CURVE_BUDGET_SPENT,
    /// The path is empty.
    NAVMESH_CURVE_EMPTY,
}

/// A curve at some distance along it.
#[repr(C)]
pub struct navmesh_curve_point {
    pub position: navmesh_position,
    /// The link that it is on, or `NAVMESH_NO_ID`.
    pub link: navmesh_link_id,
    /// The level unit vector in which a body here faces.
    pub direction: navmesh_vec3,
    /// One over the radius of the turn: positive to the left, and 0 on a line.
    pub curvature: f32,
    pub is_reversing: bool,
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_curve_settings_default() -> navmesh_curve_settings {
    let settings = CurveSettings::default();
    navmesh_curve_settings {
        wall_distance: settings.wall_distance,
        corner_radius: settings.corner_radius,
        turning_radius: settings.turning_radius,
        heading: settings.heading.into(),
        budget: settings.budget as u32,
        may_reverse: settings.may_reverse,
        reserved: reserved(),
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_curve_create(
    curve: Option<&mut MaybeUninit<navmesh_curve>>,
) -> navmesh_result {
    Handle::create(curve, || Ok(Curve::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_curve_destroy(curve: navmesh_curve) -> navmesh_result {
    curve.destroy()
}

/// Shapes a path, and writes the result over `curve`. Pass the filter that the path was found with.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_find_curve(
    mesh: navmesh_mesh,
    path: navmesh_path,
    filter: navmesh_filter,
    settings: Option<&navmesh_curve_settings>,
    curve: navmesh_curve,
    status: Option<&mut MaybeUninit<navmesh_curve_status>>,
) -> navmesh_result {
    use navmesh_curve_status::*;
    query(mesh, filter, |mesh, filter| {
        let mut to = CurveSettings::default();
        if let Some(from) = settings {
            check_reserved(&from.reserved, "navmesh_curve_settings_default")?;
            to.wall_distance = from.wall_distance;
            to.corner_radius = from.corner_radius;
            to.turning_radius = from.turning_radius;
            to.heading = from.heading.into();
            to.budget = from.budget as usize;
            to.may_reverse = from.may_reverse;
        }
        let (path, curve) = (&*path.read()?, &mut *curve.write()?);
        let found =
            with_scratch(|scratch| scratch.query.find_curve(mesh, path, filter, &to, curve));
        let found = match found? {
            CurveStatus::Complete => NAVMESH_CURVE_COMPLETE,
            CurveStatus::BudgetSpent => NAVMESH_CURVE_BUDGET_SPENT,
            CurveStatus::Empty => NAVMESH_CURVE_EMPTY,
            _ => NAVMESH_CURVE_NO_ROOM,
        };
        put(status, found)
    })
}

/// Its length seen from above, in which a link counts with its true length.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_curve_length(
    curve: navmesh_curve,
    length: Option<&mut MaybeUninit<f32>>,
) -> navmesh_result {
    call(|| put(length, curve.read()?.length()))
}

/// The curve at a distance from its start. A distance beyond an end gives that end.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_curve_sample(
    curve: navmesh_curve,
    mesh: navmesh_mesh,
    distance: f32,
    point: Option<&mut MaybeUninit<navmesh_curve_point>>,
) -> navmesh_result {
    call(|| {
        let found = curve.read()?.sample(&*mesh.read()?, distance)?;
        let found = navmesh_curve_point {
            position: found.position.into(),
            link: link_id(found.link),
            direction: found.direction.into(),
            curvature: found.curvature,
            is_reversing: found.is_reversing,
        };
        put(point, found)
    })
}

/// The curve as a line that lies on the ground, to draw.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_curve_follow_ground(
    curve: navmesh_curve,
    mesh: navmesh_mesh,
    points: *mut navmesh_vec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(points, capacity, count) }?;
        with_scratch(|scratch| {
            curve.read()?.follow_ground(&*mesh.read()?, &mut scratch.points)?;
            out.fill(scratch.points.iter().copied())
        })
    })
}
