//! Shortest paths from `polyanya`, on merged and baked polygons, between ends snapped beforehand.

#[allow(dead_code)]
#[path = "../../src/driver.rs"]
mod driver;

use glam::{Vec2, Vec3};
use polyanya::{Coords, Mesh, Trimesh};

fn main() {
    let job = driver::Job::from_arguments();
    let (corners, fans) = (job.points("corners"), job.polygon_fans());
    let mesh = driver::timed("prepare_ms", || {
        // Its search knows a corner by x and z alone, even across layers. A slight lean keeps the
        // corners of storeys apart.
        let vertices = corners.iter().map(|&[x, y, z]| Vec2::new(x + 2e-5 * y, z)).collect();
        let triangles = fans.iter().map(|&[a, b, c]| [c, b, a].map(|i| i as usize)).collect();
        let mut mesh = Mesh::try_from(Trimesh { vertices, triangles }).unwrap();
        mesh.layers[0].set_heights(corners.iter().map(|corner| corner[1]).collect()).unwrap();
        while mesh.merge_polygons() {}
        mesh.bake();
        mesh
    });

    let snap = |point: [f32; 3]| mesh.get_closest_point_at_height(Vec3::from(point), point[1]);
    let ends: Vec<Option<(Coords, Coords)>> =
        job.pairs().into_iter().map(|[from, to]| snap(from).zip(snap(to))).collect();
    let find = |ends: &Option<(Coords, Coords)>| {
        let (from, to) = (*ends)?;
        Some((from, mesh.path(from, to)?))
    };
    for found in driver::repeated("search_ms", || ends.iter().map(find).collect::<Vec<_>>()) {
        let points = found.map(|(from, path)| [vec![from.position()], path.path].concat());
        driver::report_points("path", points.iter().flatten().map(|point| [point.x, 0.0, point.y]));
    }
}
