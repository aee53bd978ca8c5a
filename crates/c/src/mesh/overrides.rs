//! Changes of flags and areas that outlive their tiles.

use detour::{Override, OverrideId};

use super::navmesh_mesh;
use crate::boundary::*;

/// Names an override of one mesh and its clones.
pub type navmesh_override_id = u64;

/// Changes the flags or the area of the polygons that meet a box, and of those that later take their
/// place. It cuts no polygon: to lock just a doorway, bake that with an area of its own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_override {
    pub bounds: navmesh_box,
    /// Yours to use. Unlike an override's id, it survives in a .nav file.
    pub user_id: u64,
    /// The flags that replace theirs, if `has_flags`. 0 closes them.
    pub flags: u32,
    /// Bits to clear after that.
    pub clear_flags: u32,
    /// Bits to set, last of all.
    pub set_flags: u32,
    /// The area that they get, if `has_area`.
    pub area: u8,
    /// If `has_only_area`, it covers only polygons that were built with this area.
    pub only_area: u8,
    pub has_flags: bool,
    pub has_area: bool,
    pub has_only_area: bool,
    pub reserved: [u32; 9],
}

impl From<&Override> for navmesh_override {
    fn from(change: &Override) -> Self {
        Self {
            bounds: [change.low, change.high].into(),
            user_id: change.user_id,
            flags: change.flags.unwrap_or(0),
            clear_flags: change.clear_flags,
            set_flags: change.set_flags,
            area: change.area.unwrap_or(0),
            only_area: change.only_area.unwrap_or(0),
            has_flags: change.flags.is_some(),
            has_area: change.area.is_some(),
            has_only_area: change.only_area.is_some(),
            reserved: reserved(),
        }
    }
}

fn stale() -> Error {
    Error::new(NAVMESH_STALE_OVERRIDE, "the override was removed, or is another mesh's")
}

/// An override of a box that changes nothing yet.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_override_default(
    low: navmesh_vec3,
    high: navmesh_vec3,
) -> navmesh_override {
    (&Override::new(low, high)).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_add_override(
    mesh: navmesh_mesh,
    change: Option<&navmesh_override>,
    id: Option<&mut MaybeUninit<navmesh_override_id>>,
) -> navmesh_result {
    call(|| {
        let from = required(change, "change")?;
        check_reserved(&from.reserved, "navmesh_override_default")?;
        let mut to = Override::new(from.bounds.low, from.bounds.high);
        to.user_id = from.user_id;
        to.flags = from.has_flags.then_some(from.flags);
        to.clear_flags = from.clear_flags;
        to.set_flags = from.set_flags;
        to.area = from.has_area.then_some(from.area);
        to.only_area = from.has_only_area.then_some(from.only_area);
        put(id, pack(mesh.write()?.add_override(to)?.to_bits()))
    })
}

/// What it set goes back to what the tile and the other overrides say.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_remove_override(
    mesh: navmesh_mesh,
    id: navmesh_override_id,
) -> navmesh_result {
    let id = OverrideId::from_bits(unpack(id));
    call(|| mesh.write()?.remove_override(id).map(drop).ok_or_else(stale))
}

/// The override behind an id.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_override(
    mesh: navmesh_mesh,
    id: navmesh_override_id,
    change: Option<&mut MaybeUninit<navmesh_override>>,
) -> navmesh_result {
    call(|| {
        let mesh = mesh.read()?;
        let found = mesh.overrides().find(|(other, _)| other.to_bits() == unpack(id));
        put(change, found.ok_or_else(stale)?.1)
    })
}

/// Every override, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_overrides(
    mesh: navmesh_mesh,
    ids: *mut navmesh_override_id,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(ids, capacity, count) }?;
        out.fill(mesh.read()?.overrides().map(|(id, _)| pack(id.to_bits())))
    })
}
