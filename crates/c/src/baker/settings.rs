//! The settings of a bake.

use std::ptr::null;

use detour::AreaKind;
use recast::{Fit, GeneratedLinkSettings, LowCeiling, Partition, Settings};

use super::settings_file::navmesh_settings_file;
use super::volume::navmesh_volume;
use crate::boundary::*;
use crate::mesh::links::navmesh_link;

/// How the agent's height, radius and climb are held against the level.
#[repr(u32)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum navmesh_fit {
    /// They mean what they say.
    NAVMESH_FIT_EXACT,
    /// They round to whole cells, which gives the surface that C++ Recast gives.
    NAVMESH_FIT_CELLS,
}
const FITS: [Fit; 2] = [Fit::Exact, Fit::Cells];

/// How the ground is cut into regions.
#[repr(u32)]
#[expect(dead_code, reason = "C passes these as numbers")]
pub enum navmesh_partition {
    NAVMESH_PARTITION_WATERSHED,
    NAVMESH_PARTITION_MONOTONE,
    NAVMESH_PARTITION_LAYERS,
}
const PARTITIONS: [Partition; 3] = [Partition::Watershed, Partition::Monotone, Partition::Layers];

/// A kind of ground. Its name, cost and flags travel in the mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_area {
    pub name: *const c_char,
    /// For each unit of distance. Default 1.
    pub cost: f32,
    /// The flags that its polygons are baked with. Default 1.
    pub flags: u32,
    /// Ground with less headroom than this gets the area. Default `NAVMESH_UNSET`.
    pub headroom_under: f32,
    /// The number that its polygons carry; 0 is plain ground.
    pub id: u8,
    pub reserved: [u32; 6],
}

/// Which drops and jumps become links by themselves.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_generated_links {
    /// How far below its start a link may end. Default 4.
    pub max_drop: f32,
    /// How far above its start it may end. Default 1.25.
    pub max_rise: f32,
    /// The longest link, seen from above. Default 4.
    pub max_distance: f32,
    /// How far the feet rise over the higher end. Default 0.5.
    pub arc_height: f32,
    /// The least distance between links that join the same two places. Default 4.
    pub spacing: f32,
    /// How much shorter than the walk a link must be. Default 5.
    pub min_saving: f32,
    /// The links' flags. Default 1.
    pub flags: u32,
    /// The links' area. Default 0.
    pub area: u8,
    /// Whether each is as wide as its ledge, in place of a row of links between points. Default false.
    pub wide: bool,
    /// Whether there are any. Default false.
    pub is_enabled: bool,
    pub reserved: [u32; 8],
}

/// Hears of each finished tile, on any thread and from several at once. False cancels the bake.
pub type navmesh_progress_fn =
    Option<unsafe extern "C" fn(user: *mut c_void, done: usize, total: usize) -> bool>;

/// All that decides which mesh a level gives, with the settings file's names, in world units. For most
/// levels the agent's numbers are all there is to set. Those that can be `NAVMESH_UNSET` start so.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct navmesh_settings {
    /// The headroom that the agent needs. Default 2.
    pub agent_height: f32,
    /// How far the mesh stays from walls and ledges. Default 0.6.
    pub agent_radius: f32,
    /// The highest step. Default 0.9.
    pub max_climb: f32,
    /// Slopes of this many degrees or more are too steep. Default 45.
    pub max_slope: f32,
    /// Without seeds, smaller islands are pruned. Default 0.
    pub min_island_area: f32,
    /// The longest edge along a wall, or 0 for no limit. Default 12.
    pub max_edge_length: f32,
    /// The widest crack in the ground that carries the agent. Unset: half the radius.
    pub max_crack: f32,
    /// The width of a voxel. Unset: about half the radius.
    pub cell_size: f32,
    /// The height of a voxel. Unset: a tenth of the agent's height.
    pub cell_height: f32,
    /// Smaller patches of ground are dropped. Unset: 64 cells.
    pub min_region_area: f32,
    /// Smaller regions join a neighbour. Unset: 800 cells.
    pub merge_region_area: f32,
    /// How far an outline may stray from its cells. Unset: about one cell.
    pub max_edge_error: f32,
    /// Between samples of the ground's height, or 0 for no detail. Unset: 6 cells.
    pub detail_spacing: f32,
    /// How far the mesh may lie from a sample. Unset: one cell height.
    pub detail_error: f32,
    /// The side of a tile, in cells. Default 64.
    pub tile_size: u32,
    /// The most corners of a polygon. Default 6.
    pub max_corners: u32,
    /// A `navmesh_fit`.
    pub fit: u32,
    /// A `navmesh_partition`.
    pub partition: u32,
    /// Whether closed shapes that face outward are solid. Default false.
    pub fill_closed_shapes: bool,
    /// Whether the agent steps onto low obstacles, however steep. Default true.
    pub filter_low_obstacles: bool,
    /// Whether the cell at the edge of a drop is removed. Default true.
    pub filter_ledges: bool,
    /// Whether ground without headroom is removed. Default true.
    pub filter_low_ceilings: bool,
    /// Whether specks of area are removed. Default false.
    pub smooth_areas: bool,
    pub has_bounds: bool,
    /// The box to bake, if it `has_bounds`.
    pub bounds: navmesh_box,
    pub generated_links: navmesh_generated_links,
    pub areas: *const navmesh_area,
    pub area_count: usize,
    /// Where two mark the same ground, the later wins.
    pub volumes: *const navmesh_volume,
    pub volume_count: usize,
    pub links: *const navmesh_link,
    pub link_count: usize,
    /// If there are any, the ground that none of these points reaches is pruned.
    pub seeds: *const navmesh_vec3,
    pub seed_count: usize,
    /// Unless null, a file whose areas, volumes, links and seeds come before those above.
    pub file: navmesh_settings_file,
    /// For `navmesh_bake` and `navmesh_bake_shard`, as are the next two. May be null.
    pub progress: navmesh_progress_fn,
    /// Passed to `progress`.
    pub user: *mut c_void,
    /// The most workers to use, or 0 for all. With 1, the calling thread does the work. Default 0.
    pub threads: u32,
    pub reserved: [u32; 31],
}

impl From<&Settings> for navmesh_settings {
    /// All but the lists.
    fn from(from: &Settings) -> Self {
        let generated = from.generated_links.unwrap_or_default();
        Self {
            agent_height: from.agent_height,
            agent_radius: from.agent_radius,
            max_climb: from.max_climb,
            max_slope: from.max_slope,
            min_island_area: from.min_island_area,
            max_edge_length: from.max_edge_length,
            tile_size: from.tile_size,
            max_corners: from.max_corners,
            fill_closed_shapes: from.fill_closed_shapes,
            filter_low_obstacles: from.filter_low_obstacles,
            filter_ledges: from.filter_ledges,
            filter_low_ceilings: from.filter_low_ceilings,
            smooth_areas: from.smooth_areas,
            max_crack: or_unset(from.max_crack),
            cell_size: or_unset(from.cell_size),
            cell_height: or_unset(from.cell_height),
            min_region_area: or_unset(from.min_region_area),
            merge_region_area: or_unset(from.merge_region_area),
            max_edge_error: or_unset(from.max_edge_error),
            detail_spacing: or_unset(from.detail_spacing),
            detail_error: or_unset(from.detail_error),
            fit: number_of(from.fit, &FITS),
            partition: number_of(from.partition, &PARTITIONS),
            has_bounds: from.bounds.is_some(),
            bounds: from.bounds.unwrap_or_default().into(),
            generated_links: navmesh_generated_links {
                max_drop: generated.max_drop,
                max_rise: generated.max_rise,
                max_distance: generated.max_distance,
                arc_height: generated.arc_height,
                spacing: generated.spacing,
                min_saving: generated.min_saving,
                flags: generated.flags,
                area: generated.area,
                wide: generated.wide,
                is_enabled: from.generated_links.is_some(),
                reserved: reserved(),
            },
            areas: null(),
            area_count: 0,
            volumes: null(),
            volume_count: 0,
            links: null(),
            link_count: 0,
            seeds: null(),
            seed_count: 0,
            file: navmesh_settings_file { id: 0 },
            progress: None,
            user: std::ptr::null_mut(),
            threads: 0,
            reserved: reserved(),
        }
    }
}

fn generated_links(from: &navmesh_generated_links) -> Option<GeneratedLinkSettings> {
    let mut to = GeneratedLinkSettings::default();
    to.max_drop = from.max_drop;
    to.max_rise = from.max_rise;
    to.max_distance = from.max_distance;
    to.arc_height = from.arc_height;
    to.spacing = from.spacing;
    to.min_saving = from.min_saving;
    to.flags = from.flags;
    to.area = from.area;
    to.wide = from.wide;
    from.is_enabled.then_some(to)
}

/// # Safety
///
/// The strings and arrays in it keep the header's rules.
pub(super) unsafe fn bake_settings(from: Option<&navmesh_settings>) -> Result<Settings> {
    let mut to = Settings::default();
    let Some(from) = from else { return Ok(to) };
    check_reserved(&from.reserved, "navmesh_settings_default")?;
    if from.file.id != 0 {
        to = from.file.read()?.settings.clone();
    }
    to.agent_height = from.agent_height;
    to.agent_radius = from.agent_radius;
    to.max_climb = from.max_climb;
    to.max_slope = from.max_slope;
    to.min_island_area = from.min_island_area;
    to.max_edge_length = from.max_edge_length;
    to.tile_size = from.tile_size;
    to.max_corners = from.max_corners;
    to.fill_closed_shapes = from.fill_closed_shapes;
    to.filter_low_obstacles = from.filter_low_obstacles;
    to.filter_ledges = from.filter_ledges;
    to.filter_low_ceilings = from.filter_low_ceilings;
    to.smooth_areas = from.smooth_areas;
    to.max_crack = unless_unset(from.max_crack);
    to.cell_size = unless_unset(from.cell_size);
    to.cell_height = unless_unset(from.cell_height);
    to.min_region_area = unless_unset(from.min_region_area);
    to.merge_region_area = unless_unset(from.merge_region_area);
    to.max_edge_error = unless_unset(from.max_edge_error);
    to.detail_spacing = unless_unset(from.detail_spacing);
    to.detail_error = unless_unset(from.detail_error);
    to.fit = choose("fit", from.fit, &FITS)?;
    to.partition = choose("partition", from.partition, &PARTITIONS)?;
    to.bounds = from.has_bounds.then(|| from.bounds.into());
    to.generated_links = generated_links(&from.generated_links);
    // SAFETY: the caller's.
    unsafe {
        for area in array(from.areas, from.area_count, "areas")? {
            check_reserved(&area.reserved, "navmesh_area_default")?;
            let mut kind = AreaKind::new(area.id, text(area.name, "name")?);
            (kind.cost, kind.flags) = (area.cost, area.flags);
            to.areas.push(kind);
            let headroom = unless_unset(area.headroom_under);
            to.low_ceilings.extend(headroom.map(|height| LowCeiling::new(height, area.id)));
        }
        for volume in array(from.volumes, from.volume_count, "volumes")? {
            to.volumes.push(volume.to_volume()?);
        }
        for link in array(from.links, from.link_count, "links")? {
            to.links.push(link.to_link()?);
        }
        to.seeds.append(&mut converted(array(from.seeds, from.seed_count, "seeds")?));
    }
    Ok(to)
}

/// The settings for a human, in a level that is measured in metres.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_settings_default() -> navmesh_settings {
    (&Settings::default()).into()
}

/// An area with a number and a name, which is not copied until the area is used.
#[unsafe(no_mangle)]
pub extern "C" fn navmesh_area_default(id: u8, name: *const c_char) -> navmesh_area {
    let AreaKind { cost, flags, .. } = AreaKind::new(id, "");
    navmesh_area { name, cost, flags, headroom_under: NAVMESH_UNSET, id, reserved: reserved() }
}
