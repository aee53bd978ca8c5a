//! Paths from the `navmesh` crate, which snaps the ends as part of each search.

#[allow(dead_code)]
#[path = "../../src/driver.rs"]
mod driver;

use navmesh::{NavMesh, NavPathMode, NavQuery, NavVec3};

fn main() {
    let job = driver::Job::from_arguments();
    let mode = match job.task.as_str() {
        "paths" => NavPathMode::MidPoints,
        "accurate-paths" => NavPathMode::Accuracy,
        other => panic!("no task {other}"),
    };
    let vector = |[x, y, z]: [f32; 3]| NavVec3::new(x, y, z);
    let corners = job.points("corners").into_iter().map(vector).collect();
    let triangles = job.polygon_fans().into_iter().map(|[a, b, c]| (a, b, c).into()).collect();
    let mesh = driver::timed("prepare_ms", || NavMesh::new(corners, triangles)).unwrap();

    let pairs = job.pairs();
    let find = |&[from, to]: &[[f32; 3]; 2]| {
        mesh.find_path(vector(from), vector(to), NavQuery::Closest, mode)
    };
    for path in driver::repeated("search_ms", || pairs.iter().map(find).collect::<Vec<_>>()) {
        driver::report_points(
            "path",
            path.iter().flatten().map(|point| [point.x, point.y, point.z]),
        );
    }
}
