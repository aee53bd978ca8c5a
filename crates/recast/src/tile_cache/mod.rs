//! From DetourTileCache's layers to a mesh. They hold eroded, marked ground, so a bake of them
//! starts at the regions.

mod fastlz;
mod file;
mod stack;

use detour::{Conversion, NavMesh, Tile, TileBuilder, Vec3};

use self::file::TileCacheSet;
use crate::stages::{Contours, DetailMesh, DistanceField, Polygons, Regions, TileGrid};
use crate::{Fit, Result, Settings};

/// The most that the radius counts for, in cells. It only bounds how far outlines stray toward walls.
const MOST_RADIUS_CELLS: f32 = 2.0;

/// Makes a mesh of a DetourTileCache set (`TSET`), as RecastDemo and recast-navigation-js save it.
///
/// The mesh has the set's grid and agent, and one tile for all the layers of a column. Recast's
/// plain ground, area 63, becomes area 0, and every polygon has flag 1. A set holds neither
/// obstacles nor links.
///
/// ```no_run
/// let mesh = recast::bake_tile_cache(&std::fs::read("all_tiles_tilecache.bin")?)?;
/// mesh.save("level.nav")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// The bytes are damaged, are of an unknown version, or are past a limit.
#[doc(alias = "TSET", alias = "importTileCache", alias = "buildNavMeshTilesAt")]
pub fn bake_tile_cache(bytes: &[u8]) -> Result<NavMesh> {
    let set = TileCacheSet::from_bytes(bytes)?;
    let settings = Settings {
        agent_radius: set.agent_radius.min(MOST_RADIUS_CELLS * set.cell_size),
        max_climb: set.max_climb,
        cell_size: Some(set.cell_size),
        cell_height: Some(set.cell_height),
        tile_size: set.tile_size,
        min_region_area: Some(0.0),
        max_edge_length: 0.0,
        max_edge_error: Some(set.max_edge_error * set.cell_size),
        fit: Fit::Cells,
        ..Settings::default()
    };
    settings.validate()?;
    let mut mesh = settings.for_mesh(Conversion::default());
    // The voxels are another baker's, which a mesh says by having no height for them.
    (mesh.origin, mesh.cell_height) = (set.origin, 0.0);
    (mesh.agent_height, mesh.agent_radius) = (set.agent_height, set.agent_radius);
    mesh.validate()?;

    let mut tiles = Vec::new();
    for &[x, z] in set.columns.keys() {
        let surface = stack::surface(&set, TileGrid::new(&settings, x, z)?);
        let regions = Regions::new(&surface, &DistanceField::new(&surface));
        let polygons = Polygons::new(&Contours::new(&surface, &regions));
        if polygons.count() > 0 {
            let tile = DetailMesh::new(&surface, &polygons).to_tile(&polygons, |_| 1)?;
            tiles.push(moved(&tile, set.origin.with_y(0.0))?);
        }
    }
    Ok(NavMesh::from_tiles(mesh, tiles)?)
}

/// The stages work on a grid that is anchored at the world's origin, and the set's is not.
fn moved(tile: &Tile, offset: Vec3) -> Result<Tile> {
    let mut builder = TileBuilder::new(tile.key());
    for polygon in tile.polygons() {
        let corners: Vec<_> = polygon.corners().map(|at| builder.add_vertex(at + offset)).collect();
        let edges: Vec<_> = polygon.edges().collect();
        let extra: Vec<_> = polygon.detail_vertices().iter().map(|&at| at + offset).collect();
        builder.add_polygon(&corners, &edges, polygon.area(), polygon.flags());
        builder.add_detail(&extra, polygon.detail_triangles());
    }
    Ok(builder.build()?)
}
