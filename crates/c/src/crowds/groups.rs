//! Orders for several agents as one group.

use crowd::{AgentId, Formation};
use detour::Vec3;

use super::{agent_id, navmesh_agent_id, navmesh_crowd};
use crate::boundary::*;

/// The shapes that a group can take.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum navmesh_formation_shape {
    /// About as wide as it is deep.
    NAVMESH_FORMATION_BLOCK,
    /// All side by side.
    NAVMESH_FORMATION_LINE,
    /// Ranks of `files` agents, one behind the other.
    NAVMESH_FORMATION_COLUMN,
    /// A filled triangle, point first.
    NAVMESH_FORMATION_WEDGE,
    /// The members as they stand now.
    NAVMESH_FORMATION_CURRENT,
    /// The `places` that you give.
    NAVMESH_FORMATION_CUSTOM,
}
use navmesh_formation_shape::*;

/// How a group stands, and how it marches where there is room.
#[repr(C)]
pub struct navmesh_formation {
    /// Two floats for each place: how far it is to the right of the order's point, and ahead of it.
    pub places: *const f32,
    pub place_count: usize,
    /// A `navmesh_formation_shape`. Default: a block.
    pub shape: u32,
    /// How many stand side by side in a column. Default 1.
    pub files: u32,
    /// The room between neighbours' bodies. Default `NAVMESH_UNSET`: one radius.
    pub gap: f32,
    /// The direction that it faces at the end. Default zero: the way that it came in.
    pub facing: navmesh_vec3,
    pub reserved: [u32; 10],
}

impl navmesh_formation {
    /// # Safety
    ///
    /// As [`array`], for its places.
    unsafe fn to_formation(&self) -> Result<Formation> {
        check_reserved(&self.reserved, "navmesh_formation_default")?;
        let shapes = [
            NAVMESH_FORMATION_BLOCK,
            NAVMESH_FORMATION_LINE,
            NAVMESH_FORMATION_COLUMN,
            NAVMESH_FORMATION_WEDGE,
            NAVMESH_FORMATION_CURRENT,
            NAVMESH_FORMATION_CUSTOM,
        ];
        let mut formation = match choose("shape", self.shape, &shapes)? {
            NAVMESH_FORMATION_BLOCK => Formation::block(),
            NAVMESH_FORMATION_LINE => Formation::line(),
            NAVMESH_FORMATION_COLUMN => Formation::column(self.files),
            NAVMESH_FORMATION_WEDGE => Formation::wedge(),
            NAVMESH_FORMATION_CURRENT => Formation::current(),
            NAVMESH_FORMATION_CUSTOM => {
                // SAFETY: the caller's.
                let places =
                    unsafe { array(self.places.cast::<[f32; 2]>(), self.place_count, "places") }?;
                Formation::custom(places.iter().copied())
            }
        };
        if let Some(gap) = unless_unset(self.gap) {
            formation = formation.with_gap(gap);
        }
        let has_facing = Vec3::from(self.facing) != Vec3::ZERO;
        Ok(if has_facing { formation.with_facing(self.facing) } else { formation })
    }
}

fn agent_ids(ids: &[navmesh_agent_id]) -> Vec<AgentId> {
    ids.iter().copied().map(agent_id).collect()
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_formation_default() -> navmesh_formation {
    navmesh_formation {
        places: std::ptr::null(),
        place_count: 0,
        shape: NAVMESH_FORMATION_BLOCK as u32,
        files: 1,
        gap: NAVMESH_UNSET,
        facing: navmesh_vec3::default(),
        reserved: reserved(),
    }
}

/// Sends agents to a point as a group: on one search, in formation, and at the pace of the slowest.
/// Each reports its own outcome. Any other order takes a member out of the group.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_go_together(
    crowd: navmesh_crowd,
    members: *const navmesh_agent_id,
    count: usize,
    point: navmesh_vec3,
    formation: Option<&navmesh_formation>,
) -> navmesh_result {
    call(|| {
        let default = navmesh_formation_default();
        // SAFETY: the header's rule for arrays.
        let (members, formation) = unsafe {
            (array(members, count, "members")?, formation.unwrap_or(&default).to_formation()?)
        };
        Ok(crowd.write()?.go_together(&agent_ids(members), point, &formation)?)
    })
}

/// Has agents stand round a body, and keep round it when it moves. Those who find no place wait behind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_crowd_surround(
    crowd: navmesh_crowd,
    members: *const navmesh_agent_id,
    count: usize,
    body: navmesh_agent_id,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for arrays.
        let members = agent_ids(unsafe { array(members, count, "members") }?);
        Ok(crowd.write()?.surround(&members, agent_id(body))?)
    })
}
