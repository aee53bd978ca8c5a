//! Off-mesh links.

use detour::{Link, LinkId};

use super::navmesh_mesh;
use crate::boundary::*;

/// A way between two places that is not a walk: a jump, a ladder, a lift or a teleporter.
#[repr(C)]
pub struct navmesh_link {
    pub start: navmesh_vec3,
    pub end: navmesh_vec3,
    /// If it `is_wide`, it leads from all of this edge to all of the next, and the points above are
    /// ignored. Read back, they are the edges' middles.
    pub start_edge: [navmesh_vec3; 2],
    pub end_edge: [navmesh_vec3; 2],
    /// Yours to use. Unlike a link's id, it survives in a .nav file.
    pub user_id: u64,
    /// How far each end looks for ground. Default 1.
    pub radius: f32,
    /// What taking it costs. Default `NAVMESH_UNSET`: its length, at its area's cost.
    pub cost: f32,
    /// The radius of the widest agent that may take it. Default `NAVMESH_UNSET`: any.
    pub max_radius: f32,
    /// With none it is closed. Default 1.
    pub flags: u32,
    pub area: u8,
    /// Whether it can also be taken from `end`. Default true.
    pub two_way: bool,
    pub is_wide: bool,
    pub reserved: [u32; 13],
}

/// Where a link is attached. It can be taken only while both ends are.
#[repr(C)]
pub struct navmesh_link_ends {
    pub start: navmesh_position,
    pub end: navmesh_position,
    pub is_start_attached: bool,
    pub is_end_attached: bool,
}

impl From<&Link> for navmesh_link {
    fn from(link: &Link) -> Self {
        let [start_edge, end_edge] =
            link.edges().unwrap_or_default().map(|edge| edge.map(Into::into));
        Self {
            start_edge,
            end_edge,
            is_wide: link.edges().is_some(),
            start: link.start.into(),
            end: link.end.into(),
            user_id: link.user_id,
            radius: link.radius,
            cost: or_unset(link.cost),
            max_radius: or_unset(link.max_radius),
            flags: link.flags,
            area: link.area,
            two_way: link.two_way,
            reserved: reserved(),
        }
    }
}

impl navmesh_link {
    pub(crate) fn to_link(&self) -> Result<Link> {
        check_reserved(&self.reserved, "navmesh_link_default")?;
        let mut link = if self.is_wide {
            Link::wide(self.start_edge, self.end_edge)
        } else {
            Link::new(self.start, self.end)
        };
        link.user_id = self.user_id;
        link.radius = self.radius;
        link.cost = unless_unset(self.cost);
        link.max_radius = unless_unset(self.max_radius);
        link.flags = self.flags;
        link.area = self.area;
        link.two_way = self.two_way;
        Ok(link)
    }
}

/// A link between two points, with the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_link_default(start: navmesh_vec3, end: navmesh_vec3) -> navmesh_link {
    (&Link::new(start, end)).into()
}

/// A link from the edge between two points to that between two others, for a ledge, a low wall or a
/// gap. Paths cross it wherever suits them, and agents cross abreast.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_link_wide(
    start_a: navmesh_vec3,
    start_b: navmesh_vec3,
    end_a: navmesh_vec3,
    end_b: navmesh_vec3,
) -> navmesh_link {
    (&Link::wide([start_a, start_b], [end_a, end_b])).into()
}

/// Adds a link. Its ends attach themselves again whenever the ground changes.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_add_link(
    mesh: navmesh_mesh,
    link: Option<&navmesh_link>,
    id: Option<&mut MaybeUninit<navmesh_link_id>>,
) -> navmesh_result {
    call(|| put(id, pack(mesh.write()?.add_link(required(link, "link")?.to_link()?)?.to_bits())))
}

/// Changes a link and keeps its id.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_set_link(
    mesh: navmesh_mesh,
    id: navmesh_link_id,
    link: Option<&navmesh_link>,
) -> navmesh_result {
    let id = LinkId::from_bits(unpack(id));
    call(|| Ok(mesh.write()?.set_link(id, required(link, "link")?.to_link()?)?))
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_remove_link(
    mesh: navmesh_mesh,
    id: navmesh_link_id,
) -> navmesh_result {
    let id = LinkId::from_bits(unpack(id));
    call(|| Ok(mesh.write()?.remove_link(id).map(drop).ok_or(detour::Error::StaleLink(id))?))
}

/// The link behind an id.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_link(
    mesh: navmesh_mesh,
    id: navmesh_link_id,
    link: Option<&mut MaybeUninit<navmesh_link>>,
) -> navmesh_result {
    let id = LinkId::from_bits(unpack(id));
    call(|| put(link, mesh.read()?.link(id).ok_or(detour::Error::StaleLink(id))?))
}

/// Where a link's ends have found ground.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_link_ends(
    mesh: navmesh_mesh,
    id: navmesh_link_id,
    ends: Option<&mut MaybeUninit<navmesh_link_ends>>,
) -> navmesh_result {
    let id = LinkId::from_bits(unpack(id));
    call(|| {
        let [start, end] = mesh.read()?.link_ends(id).ok_or(detour::Error::StaleLink(id))?;
        let found = navmesh_link_ends {
            start: start.map(Into::into).unwrap_or_default(),
            end: end.map(Into::into).unwrap_or_default(),
            is_start_attached: start.is_some(),
            is_end_attached: end.is_some(),
        };
        put(ends, found)
    })
}

/// Every link, attached or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_links(
    mesh: navmesh_mesh,
    ids: *mut navmesh_link_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(ids, capacity, count) }?;
        out.fill(mesh.read()?.links().map(|(id, _)| pack(id.to_bits())))
    })
}
