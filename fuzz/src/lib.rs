//! What the fuzz targets share: a small scene, and a round of queries for whatever loads.

use detour::{
    Corridor, Exploration, Link, NavMesh, Path, PointSampler, Position, Query, ReferenceSize, Vec3,
};
use recast::{Level, Settings};

/// A floor across four small tiles, with a ramp on it.
pub const OBJ: &str = "o floor\nv -4 0 -4\nv -4 0 4\nv 4 0 4\nv 4 0 -4\nusemtl grass\nf 1 2 3 4\n\
                       g ramp\nv 0 0 0\nv 0 0 3\nv 3 2.5 3\nv 3 2.5 0\nf -4/1 -3//2 \\\n -2 -1\n";

/// The bounds of every fuzzed bake. One changed bit of a vertex makes a sound level of 100,000
/// tiles, which would pass for a hang.
pub const NEAR_ORIGIN: [Vec3; 2] = [Vec3::splat(-4.5), Vec3::splat(4.5)];

pub fn level() -> Level {
    recast::Scene::from_obj(OBJ.as_bytes()).unwrap().flatten(&Default::default()).unwrap()
}

pub fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.tile_size = 16;
    settings.links.push(Link::new([-2.0, 0.0, -2.0], [-2.0, 0.0, 2.0]));
    settings
}

pub fn mesh() -> NavMesh {
    recast::bake(&level(), &settings()).unwrap()
}

/// Makes the last four bytes the checksum of the rest, so that the reader goes on to the rest.
pub fn with_checksum(bytes: &[u8]) -> Vec<u8> {
    let body = &bytes[..bytes.len().saturating_sub(4)];
    [body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// Stands in for the command's reading of a file: the text travels as the path.
pub fn text_of_path(path: &std::path::Path) -> anyhow::Result<String> {
    Ok(path.to_string_lossy().into_owned())
}

/// Saves, exports and queries a mesh. Errors are answers; only a panic or a hang is a finding.
pub fn exercise(mesh: &NavMesh) {
    let bytes = mesh.to_bytes();
    assert!(NavMesh::from_bytes(&bytes).expect("what is saved loads").to_bytes() == bytes);
    if let Ok(export) = mesh.to_detour_set(ReferenceSize::Bits32) {
        NavMesh::from_bytes(&export.bytes).expect("what is exported loads");
    }
    mesh.validate();

    let mut with_tables = mesh.clone();
    with_tables.build_tables();
    with_tables.build_shortest_tables();
    let stride = 1 + mesh.polygon_count() / 4;
    let places: Vec<Position> = mesh.polygons().step_by(stride).map(|it| it.centre()).collect();
    for (&from, &to) in places.iter().zip(places.iter().rev()) {
        let _ = search(mesh, from, to);
        let _ = search(&with_tables, from, to);
        let _ = walk(mesh, from, to);
    }
}

fn search(mesh: &NavMesh, from: Position, to: Position) -> Result<(), detour::Error> {
    let (mut query, mut path) = (Query::new(), Path::new());
    query.find_shortest_path(mesh, from, to, mesh.filter(), &mut path)?;
    query.find_path_to_nearest(mesh, from, &[to], mesh.filter(), &mut path)?;
    assert!(path.points().iter().all(|point| point.is_finite()));
    path.follow_ground(mesh, &mut Vec::new())
}

fn walk(mesh: &NavMesh, from: Position, to: Position) -> Result<(), detour::Error> {
    let (mut query, filter) = (Query::new(), mesh.filter());
    mesh.nearest(from.point + Vec3::ONE);
    mesh.can_walk_straight(from, to, filter)?;
    query.nearest_wall(mesh, from, f32::INFINITY, filter)?;
    query.walls_near(mesh, from, 5.0, filter, drop)?;

    let mut exploration = Exploration::new();
    exploration.within_circle(mesh, from, 20.0, filter)?;
    exploration.path_to(mesh, to, &mut Path::new())?;
    let mut sampler = PointSampler::new();
    sampler.cover_circle(mesh, from, 5.0, filter)?;
    sampler.sample(mesh, || 0.4);

    let mut corridor = Corridor::from_path(mesh, &mesh.find_path(from, to))?;
    corridor.move_to(mesh, from.point + Vec3::new(7.0, 0.0, -3.0), filter)?;
    corridor.move_goal_to(mesh, from, filter)?;
    corridor.shortcut_towards(mesh, to, filter, &mut query)?;
    corridor.replan_ahead(mesh, 8, filter, &mut query)?;
    corridor.cross_link(mesh)?;
    corridor.trim(mesh, filter).map(drop)
}
