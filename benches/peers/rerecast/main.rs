//! Bakes with `rerecast`, tiled or whole. It stops at the detail mesh, since it has no run-time one.

#[allow(dead_code)]
#[path = "../../src/driver.rs"]
mod driver;

use std::collections::BTreeMap;
use std::error::Error;

use driver::{Job, Recipe};
use glam::{UVec3, Vec3, Vec3A};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, TriMesh};

fn main() {
    let job = Job::from_arguments();
    let recipe = job.recipe();
    let indices: Vec<_> = job.triangles().into_iter().map(UVec3::from).collect();
    let mut level = TriMesh {
        vertices: job.points("vertices").into_iter().map(Vec3A::from).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; indices.len()],
        indices,
    };
    let results = driver::repeated("bake_ms", || bake(&mut level, &recipe));
    // It gives up on some contours. The other tiles still count, and the table says so.
    let tiles: Vec<_> = results.iter().flatten().collect();
    driver::report("failed_tiles", (results.len() - tiles.len()) as f64);
    driver::report("peak_bytes", driver::memory("VmHWM"));
    driver::report("polygons", tiles.iter().map(|tile| tile.meshes.len() as f64).sum());
    for tile in &tiles {
        let corners = tile.meshes.iter().flat_map(|polygon| {
            let triangles = &tile.triangles[polygon.base_triangle_index as usize..];
            let vertices = &tile.vertices[polygon.base_vertex_index as usize..];
            let corners = triangles[..polygon.triangle_count as usize].iter().flatten();
            corners.map(|&corner| vertices[usize::from(corner)].to_array())
        });
        driver::report_points("ground", corners);
    }
}

fn cells_up(length: f32, cell: f32) -> u16 {
    (length / cell - 1e-4).ceil() as u16
}

fn bake(level: &mut TriMesh, recipe: &Recipe) -> Vec<Result<DetailNavmesh, Box<dyn Error>>> {
    level.mark_walkable_triangles(45_f32.to_radians());
    let bounds = level.compute_aabb().expect("a level with triangles");
    if recipe.tile_size == 0 {
        return vec![bake_tile(level, bounds, 0, recipe)];
    }

    let border = cells_up(recipe.agent_radius, recipe.cell_size) + 3;
    let side = recipe.tile_size as f32 * recipe.cell_size;
    let margin = f32::from(border) * recipe.cell_size;
    let mut bins = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (&triangle, &area) in level.indices.iter().zip(&level.area_types) {
        let [a, b, c] = triangle.to_array().map(|corner| level.vertices[corner as usize]);
        let low = ((a.min(b).min(c) - margin) / side).floor().as_ivec3();
        let high = ((a.max(b).max(c) + margin) / side).floor().as_ivec3();
        for key in (low.x..=high.x).flat_map(|x| (low.z..=high.z).map(move |z| (x, z))) {
            let bin = bins.entry(key).or_default();
            bin.0.push(triangle);
            bin.1.push(area);
        }
    }

    let mut tile = TriMesh { vertices: level.vertices.clone(), ..TriMesh::default() };
    let bake_bin = |((x, z), bin): ((i32, i32), _)| {
        (tile.indices, tile.area_types) = bin;
        let corner =
            |offset: f32, y| Vec3::new(x as f32 * side + offset, y, z as f32 * side + offset);
        let (min, max) = (corner(-margin, bounds.min.y), corner(side + margin, bounds.max.y));
        bake_tile(&tile, Aabb3d { min, max }, border, recipe)
    };
    bins.into_iter().map(bake_bin).collect()
}

fn bake_tile(
    triangles: &TriMesh,
    aabb: Aabb3d,
    border: u16,
    recipe: &Recipe,
) -> Result<DetailNavmesh, Box<dyn Error>> {
    let Recipe { cell_size, cell_height, .. } = *recipe;
    let height = cells_up(recipe.agent_height, cell_height);
    let climb = (recipe.max_climb / cell_height + 1e-4) as u16;

    let mut solid = HeightfieldBuilder { aabb, cell_size, cell_height }.build()?;
    solid.rasterize_triangles(triangles, climb)?;
    solid.filter_low_hanging_walkable_obstacles(climb);
    solid.filter_ledge_spans(height, climb);
    solid.filter_walkable_low_height_spans(height);
    let mut open = solid.into_compact(height, climb)?;
    open.erode_walkable_area(cells_up(recipe.agent_radius, cell_size));
    open.build_distance_field();
    open.build_regions(border, 64, 400)?;
    let longest_edge = (12.0 / cell_size) as u16;
    let contours = open.build_contours(1.3, longest_edge, BuildContoursFlags::default());
    Ok(DetailNavmesh::new(&contours.into_polygon_mesh(6)?, &open, 6.0 * cell_size, cell_height)?)
}
