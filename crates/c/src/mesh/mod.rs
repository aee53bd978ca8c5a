//! The mesh: its handle, its files, and what is asked of it as a whole.

mod tiles;

mod polygons;

pub(crate) mod links;

mod overrides;

mod tables;

mod stream;

use std::ops::{Deref, DerefMut};

use crossbeam_utils::sync::ShardedLock;
use detour::{DetourExport, MeshSettings, NavMesh, ReferenceSize};
pub(crate) use polygons::navmesh_polygon;

use crate::boundary::*;

/// Walkable ground: tiles of convex polygons, joined by portals and off-mesh links.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_mesh {
    pub id: u64,
}
handle!(navmesh_mesh, "mesh or world", ShardedLock<MeshOwner>);

/// A world shares its id with its mesh, so that every function of meshes serves it too.
pub(crate) enum MeshOwner {
    Mesh(Box<NavMesh>),
    #[cfg(feature = "baker")]
    World(Box<recast::World>),
}

impl From<NavMesh> for MeshOwner {
    fn from(mesh: NavMesh) -> Self {
        Self::Mesh(mesh.into())
    }
}

impl Deref for MeshOwner {
    type Target = NavMesh;

    fn deref(&self) -> &NavMesh {
        match self {
            Self::Mesh(mesh) => mesh,
            #[cfg(feature = "baker")]
            Self::World(world) => world.mesh(),
        }
    }
}

impl DerefMut for MeshOwner {
    fn deref_mut(&mut self) -> &mut NavMesh {
        match self {
            Self::Mesh(mesh) => mesh,
            #[cfg(feature = "baker")]
            Self::World(world) => world.mesh_mut(),
        }
    }
}

/// A mesh's grid of tiles, and the agent that it was made for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_mesh_settings {
    /// The low corner of the tile at x = 0, z = 0.
    pub origin: navmesh_vec3,
    /// A tile's size along x.
    pub tile_width: f32,
    /// A tile's size along z.
    pub tile_depth: f32,
    pub agent_radius: f32,
    pub agent_height: f32,
    /// The highest step. Tiles join where their borders are no further apart in height.
    pub max_climb: f32,
    pub reserved: [u32; 8],
}

impl From<&MeshSettings> for navmesh_mesh_settings {
    fn from(settings: &MeshSettings) -> Self {
        Self {
            origin: settings.origin.into(),
            tile_width: settings.tile_width,
            tile_depth: settings.tile_depth,
            agent_radius: settings.agent_radius,
            agent_height: settings.agent_height,
            max_climb: settings.max_climb,
            reserved: reserved(),
        }
    }
}

/// A mesh's counts and sizes.
#[repr(C)]
pub struct navmesh_mesh_info {
    pub settings: navmesh_mesh_settings,
    pub tile_count: usize,
    /// Hidden polygons do not count.
    pub polygon_count: usize,
    pub link_count: usize,
    /// The memory that the search tables take.
    pub table_bytes: usize,
    /// The box round all tiles; zero if there is no ground.
    pub bounds: navmesh_box,
    /// How far `navmesh_nearest` looks along each axis.
    pub snap_reach: navmesh_vec3,
    pub has_tables: bool,
    /// Whether it is the loaded part of a larger mesh.
    pub is_streamed: bool,
    pub reserved: [u32; 8],
}

/// What `navmesh_mesh_to_bytes` writes.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum navmesh_format {
    /// A .nav file, to ship or to stream. It keeps the contents, and not the ids.
    NAVMESH_FORMAT_NAV,
    /// The same, smaller and quicker, for a mesh that will not be streamed.
    NAVMESH_FORMAT_NAV_WITHOUT_COARSE_GRAPH,
    /// For a saved game. It also keeps the ids, the revision, the tables and the radii.
    NAVMESH_FORMAT_SNAPSHOT,
    /// A tile set for RecastDemo and C++ Detour.
    NAVMESH_FORMAT_DETOUR_32,
    /// The same for Detour built with DT_POLYREF64.
    NAVMESH_FORMAT_DETOUR_64,
    /// The surface as the text of an OBJ file, with no zero at its end.
    NAVMESH_FORMAT_OBJ,
    /// The surface as binary glTF.
    NAVMESH_FORMAT_GLB,
}

impl navmesh_format {
    fn of(number: u32) -> Result<Self> {
        use navmesh_format::*;
        let all = [
            NAVMESH_FORMAT_NAV,
            NAVMESH_FORMAT_NAV_WITHOUT_COARSE_GRAPH,
            NAVMESH_FORMAT_SNAPSHOT,
            NAVMESH_FORMAT_DETOUR_32,
            NAVMESH_FORMAT_DETOUR_64,
            NAVMESH_FORMAT_OBJ,
            NAVMESH_FORMAT_GLB,
        ];
        choose("format", number, &all)
    }
}

fn with_warnings(export: DetourExport) -> Vec<u8> {
    set_warnings(export.warnings);
    export.bytes
}

/// A grid at the origin, and a human in metres.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_settings_default() -> navmesh_mesh_settings {
    (&MeshSettings::default()).into()
}

/// Makes a mesh without tiles.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_create(
    settings: Option<&navmesh_mesh_settings>,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    Handle::create(mesh, || {
        let mut to = MeshSettings::default();
        if let Some(from) = settings {
            check_reserved(&from.reserved, "navmesh_mesh_settings_default")?;
            to.origin = from.origin.into();
            to.tile_width = from.tile_width;
            to.tile_depth = from.tile_depth;
            to.agent_radius = from.agent_radius;
            to.agent_height = from.agent_height;
            to.max_climb = from.max_climb;
        }
        Ok(NavMesh::new(to)?.into())
    })
}

/// Reads a .nav file, a snapshot, a RecastDemo tile set, a single Detour tile, or a mesh of
/// habitat-sim, recast4j, DotRecast, TrinityCore or MaNGOS.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_load(
    path: *const c_char,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    // SAFETY: the header's rule for strings.
    Handle::create(mesh, || Ok(NavMesh::load(unsafe { file_path(path) }?)?.into()))
}

/// As `navmesh_mesh_load`, from memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_from_bytes(
    bytes: *const c_void,
    size: usize,
    mesh: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    // SAFETY: the header's rule for arrays.
    Handle::create(mesh, || Ok(NavMesh::from_bytes(unsafe { byte_array(bytes, size) }?)?.into()))
}

/// Makes a snapshot, which copies a few pointers. Edits to one never show in the other, and ids are
/// good in both. Hand these to the threads that search while the original is edited.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_clone(
    mesh: navmesh_mesh,
    clone: Option<&mut MaybeUninit<navmesh_mesh>>,
) -> navmesh_result {
    Handle::create(clone, || Ok(NavMesh::clone(&*mesh.read()?).into()))
}

/// A world's own mesh is refused: it goes with the world.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_destroy(mesh: navmesh_mesh) -> navmesh_result {
    if mesh.read().is_ok_and(|owner| !matches!(*owner, MeshOwner::Mesh(_))) {
        return call(|| Err(Error::invalid("the mesh is a world's: destroy the world")));
    }
    mesh.destroy()
}

/// Writes a .nav file, whole or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_save(
    mesh: navmesh_mesh,
    path: *const c_char,
) -> navmesh_result {
    // SAFETY: the header's rule for strings.
    call(|| Ok(mesh.read()?.save(unsafe { file_path(path) }?)?))
}

/// Writes the mesh in a `navmesh_format`. Detour's give warnings of what they cannot hold.
/// Asking for the size costs as much as writing, so keep the buffer from save to save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_to_bytes(
    mesh: navmesh_mesh,
    format: u32,
    bytes: *mut c_void,
    capacity: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    use navmesh_format::*;
    call(|| {
        // SAFETY: the header's rule for buffers.
        let out = unsafe { Buffer::new(bytes.cast::<u8>(), capacity, size) }?;
        let mesh = mesh.read()?;
        out.fill(match navmesh_format::of(format)? {
            NAVMESH_FORMAT_NAV => mesh.to_bytes(),
            NAVMESH_FORMAT_NAV_WITHOUT_COARSE_GRAPH => mesh.to_bytes_without_coarse_graph(),
            NAVMESH_FORMAT_SNAPSHOT => mesh.to_snapshot(),
            NAVMESH_FORMAT_DETOUR_32 => with_warnings(mesh.to_detour_set(ReferenceSize::Bits32)?),
            NAVMESH_FORMAT_DETOUR_64 => with_warnings(mesh.to_detour_set(ReferenceSize::Bits64)?),
            NAVMESH_FORMAT_OBJ => mesh.to_obj().into_bytes(),
            NAVMESH_FORMAT_GLB => mesh.to_glb()?,
        })
    })
}

/// Counts the mesh, in time that grows with its size.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_get_info(
    mesh: navmesh_mesh,
    info: Option<&mut MaybeUninit<navmesh_mesh_info>>,
) -> navmesh_result {
    call(|| {
        let mesh = mesh.read()?;
        let found = navmesh_mesh_info {
            settings: mesh.settings().into(),
            tile_count: mesh.tile_count(),
            polygon_count: mesh.polygon_count(),
            link_count: mesh.link_count(),
            table_bytes: mesh.table_bytes(),
            bounds: mesh.bounds().unwrap_or_default().into(),
            snap_reach: mesh.snap_reach().into(),
            has_tables: mesh.has_tables(),
            is_streamed: mesh.is_streamed(),
            reserved: [0; 8],
        };
        put(info, found)
    })
}

/// The number of the area with a name, such as "water", or `NAVMESH_NOT_FOUND`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn navmesh_mesh_area_id(
    mesh: navmesh_mesh,
    name: *const c_char,
    area: Option<&mut MaybeUninit<u8>>,
) -> navmesh_result {
    call(|| {
        // SAFETY: the header's rule for strings.
        let name = unsafe { text(name, "name") }?;
        let missing = || Error::new(NAVMESH_NOT_FOUND, format!("the mesh has no area {name:?}"));
        put(area, mesh.read()?.settings().area_id(name).ok_or_else(missing)?)
    })
}

/// Counts the faulty polygons and the loose links, and gives warnings that name each.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_mesh_validate(
    mesh: navmesh_mesh,
    fault_count: Option<&mut MaybeUninit<usize>>,
) -> navmesh_result {
    call(|| {
        let faults = mesh.read()?.validate();
        set_warnings(&faults);
        put(fault_count, faults.len())
    })
}
