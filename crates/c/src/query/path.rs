//! A found path, and what can be read from it.

use std::sync::RwLock;

use detour::{CrossingKind, Path, PathLink, PathStatus, Waypoint, WaypointKind};

use super::filter::{navmesh_filter, query};
use crate::boundary::*;
use crate::mesh::navmesh_mesh;
use crate::threads::with_scratch;

/// A way across a mesh, which searches write over. Reuse one: once warm, they allocate nothing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_path {
    pub id: u64,
}
handle!(navmesh_path, "path", RwLock<Path>);

/// How a search ended. All of these are answers, with `NAVMESH_OK`.
#[repr(u32)]
pub enum navmesh_path_status {
    /// The path ends at the goal.
    NAVMESH_PATH_COMPLETE,
    /// There is no way to the goal. The path ends as close to it as can be reached.
    NAVMESH_PATH_UNREACHABLE,
    /// The way may lie over tiles that are not loaded. The path ends where the loaded ground does.
    NAVMESH_PATH_UNLOADED,
    /// A sliced search is not over. The path ends as close to the goal as it has come.
    NAVMESH_PATH_BUDGET_SPENT,
    /// An end is not on the mesh, and the path is empty.
    NAVMESH_PATH_OFF_MESH,
}

impl From<PathStatus> for navmesh_path_status {
    fn from(status: PathStatus) -> Self {
        match status {
            PathStatus::Complete => Self::NAVMESH_PATH_COMPLETE,
            PathStatus::Unloaded => Self::NAVMESH_PATH_UNLOADED,
            PathStatus::BudgetSpent => Self::NAVMESH_PATH_BUDGET_SPENT,
            PathStatus::OffMesh => Self::NAVMESH_PATH_OFF_MESH,
            _ => Self::NAVMESH_PATH_UNREACHABLE,
        }
    }
}

/// A path in brief.
#[repr(C)]
pub struct navmesh_path_info {
    pub status: navmesh_path_status,
    /// The length of the straight lines between its points.
    pub length: f32,
    pub point_count: usize,
    /// What its remainder costs, roughly; 0 if it has none.
    pub remainder_cost: f32,
    pub reserved: [u32; 3],
}

impl From<&Path> for navmesh_path_info {
    fn from(path: &Path) -> Self {
        Self {
            status: path.status().into(),
            length: path.length(),
            point_count: path.points().len(),
            remainder_cost: path.remainder().map_or(0.0, |(_, cost)| cost),
            reserved: [0; 3],
        }
    }
}

/// Why a path has a point.
#[repr(u32)]
pub enum navmesh_waypoint_kind {
    NAVMESH_WAYPOINT_START,
    NAVMESH_WAYPOINT_CORNER,
    /// It passes straight on into another polygon.
    NAVMESH_WAYPOINT_CROSSING,
    /// It enters a link, which leads to the next point.
    NAVMESH_WAYPOINT_LINK_ENTRY,
    NAVMESH_WAYPOINT_LINK_EXIT,
    NAVMESH_WAYPOINT_END,
}

/// A point of a path.
#[repr(C)]
pub struct navmesh_waypoint {
    /// The point, with the polygon in which the path goes on from it.
    pub position: navmesh_position,
    /// The link that it enters or leaves, or `NAVMESH_NO_ID`.
    pub link: navmesh_link_id,
    pub kind: navmesh_waypoint_kind,
    /// The index of its polygon among the path's.
    pub step: u32,
}

impl From<Waypoint> for navmesh_waypoint {
    fn from(waypoint: Waypoint) -> Self {
        use navmesh_waypoint_kind::*;
        let (kind, link) = match waypoint.kind {
            WaypointKind::Start => (NAVMESH_WAYPOINT_START, None),
            WaypointKind::Crossing => (NAVMESH_WAYPOINT_CROSSING, None),
            WaypointKind::LinkEntry(link) => (NAVMESH_WAYPOINT_LINK_ENTRY, Some(link)),
            WaypointKind::LinkExit(link) => (NAVMESH_WAYPOINT_LINK_EXIT, Some(link)),
            WaypointKind::End => (NAVMESH_WAYPOINT_END, None),
            _ => (NAVMESH_WAYPOINT_CORNER, None),
        };
        let step = waypoint.step as u32;
        Self { position: waypoint.position.into(), link: link_id(link), kind, step }
    }
}

/// A link that a path takes, with where it is entered and left.
#[repr(C)]
pub struct navmesh_path_link {
    pub link: navmesh_link_id,
    pub entry: navmesh_position,
    pub exit: navmesh_position,
}

impl From<PathLink> for navmesh_path_link {
    fn from(taken: PathLink) -> Self {
        Self {
            link: pack(taken.link.to_bits()),
            entry: taken.entry.into(),
            exit: taken.exit.into(),
        }
    }
}

/// Makes an empty path.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_path_create(
    path: Option<&mut MaybeUninit<navmesh_path>>,
) -> navmesh_result {
    Handle::create(path, || Ok(Path::new()))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_path_destroy(path: navmesh_path) -> navmesh_result {
    path.destroy()
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_path_get_info(
    path: navmesh_path,
    info: Option<&mut MaybeUninit<navmesh_path_info>>,
) -> navmesh_result {
    call(|| put(info, &*path.read()?))
}

/// The start, each corner, the two ends of each link, and the end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_points(
    path: navmesh_path,
    points: *mut navmesh_vec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(points, capacity, count) }?;
        out.fill(path.read()?.points().iter().copied())
    })
}

/// The same points, each with its polygon and its reason.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_waypoints(
    path: navmesh_path,
    waypoints: *mut navmesh_waypoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    // SAFETY: the header's rule for buffers.
    call(|| unsafe { Buffer::new(waypoints, capacity, count) }?.fill(path.read()?.waypoints()))
}

/// The polygons that it passes, each joined to the next by a portal or a link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_polygons(
    path: navmesh_path,
    polygons: *mut navmesh_polygon_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(polygons, capacity, count) }?;
        out.fill(path.read()?.polygons().iter().copied())
    })
}

/// The links that it takes, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_links(
    path: navmesh_path,
    links: *mut navmesh_path_link,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(links, capacity, count) }?;
        out.fill(path.read()?.links().iter().copied())
    })
}

/// The rough rest of a `NAVMESH_PATH_UNLOADED` path, about a point for each tile, if the streamed
/// file knows a way. The lines between the points may cross walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_remainder(
    path: navmesh_path,
    points: *mut navmesh_vec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(points, capacity, count) }?;
        out.fill(path.read()?.remainder().unwrap_or_default().0.iter().copied())
    })
}

/// The waypoints, with one more at every portal, or only at those between different areas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_crossings(
    path: navmesh_path,
    mesh: navmesh_mesh,
    only_areas: bool,
    waypoints: *mut navmesh_waypoint,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    let which = if only_areas { CrossingKind::Areas } else { CrossingKind::All };
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(waypoints, capacity, count) }?;
        with_scratch(|scratch| {
            path.read()?.crossings(&*mesh.read()?, which, &mut scratch.waypoints)?;
            out.fill(scratch.waypoints.iter().copied())
        })
    })
}

/// The path as a line that lies on the ground, over every bump. Links stay straight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_follow_ground(
    path: navmesh_path,
    mesh: navmesh_mesh,
    points: *mut navmesh_vec3,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(points, capacity, count) }?;
        with_scratch(|scratch| {
            path.read()?.follow_ground(&*mesh.read()?, &mut scratch.points)?;
            out.fill(scratch.points.iter().copied())
        })
    })
}

/// What it costs under a filter; infinite if the filter refuses any of it.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_path_cost(
    path: navmesh_path,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    cost: Option<&mut MaybeUninit<f32>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| put(cost, path.read()?.cost(mesh, filter)?))
}

/// Whether it can still be walked after edits.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_path_is_valid(
    path: navmesh_path,
    mesh: navmesh_mesh,
    filter: navmesh_filter,
    is_valid: Option<&mut MaybeUninit<bool>>,
) -> navmesh_result {
    query(mesh, filter, |mesh, filter| put(is_valid, path.read()?.is_valid(mesh, filter)))
}

/// Changes the path into the shortest way through polygons of your own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_path_pull_through(
    path: navmesh_path,
    mesh: navmesh_mesh,
    polygons: *const navmesh_polygon_id,
    count: usize,
    start: navmesh_vec3,
    end: navmesh_vec3,
    status: Option<&mut MaybeUninit<navmesh_path_status>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let polygons = converted(unsafe { array(polygons, count, "polygons") }?);
        put(status, path.write()?.pull_through(&*mesh.read()?, &polygons, start, end)?)
    })
}
