//! Paths whose ends lie on edges and corners, on a lattice that is turned and moved so that rounding
//! puts no three of its points in line.

use detour::glam::{DAffine2, DVec2, Vec3Swizzles};
use detour::{MeshBuilder, MeshSettings, NavMesh, Path, Position, Query, Vec3};

use crate::brute_force::{all_distances, covers};
use crate::scenes::*;

const SIDE: usize = 12;

/// The mesh, and its holes before it was turned.
fn turned_lattice(random: &mut Random, place: DAffine2) -> (NavMesh, Vec<[DVec2; 2]>) {
    let (mut builder, mut holes) = (MeshBuilder::new(MeshSettings::default()), Vec::new());
    for low in (0..SIDE * SIDE).map(|cell| DVec2::new((cell % SIDE) as f64, (cell / SIDE) as f64)) {
        if random.below(5) == 0 {
            holes.push([low, low + 1.0]);
            continue;
        }
        let [a, b, c, d] = [DVec2::ZERO, DVec2::Y, DVec2::ONE, DVec2::X].map(|corner| {
            let point = place.transform_point2(low + corner).as_vec2();
            builder.add_vertex([point.x, 0.0, point.y])
        });
        let faces: &[&[u32]] =
            if random.below(2) == 0 { &[&[a, b, c, d]] } else { &[&[a, b, c], &[a, c, d]] };
        for face in faces {
            builder.add_face(face, 0, 1);
        }
    }
    for [low, high] in [[-99.0, 0.0], [SIDE as f64, 99.0]] {
        holes.push([DVec2::new(low, -99.0), DVec2::new(high, 99.0)]);
        holes.push([DVec2::new(-99.0, low), DVec2::new(99.0, high)]);
    }
    (builder.build().unwrap(), holes)
}

fn on_an_outline(random: &mut Random, mesh: &NavMesh) -> Position {
    let polygon = mesh.polygons().nth(random.below(mesh.polygon_count())).unwrap();
    let corners: Vec<Vec3> = polygon.corners().collect();
    let edge = random.below(corners.len());
    let share = [0.0, 0.5, random.between(0.0, 1.0)][random.below(3)];
    polygon.closest_point(corners[edge].lerp(corners[(edge + 1) % corners.len()], share))
}

#[track_caller]
fn assert_consistent(mesh: &NavMesh, path: &Path, tolerance: f32) {
    let mut line = Vec::new();
    path.follow_ground(mesh, &mut line).unwrap();
    let on_ground: f32 = line.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
    for length in [on_ground, path.cost(mesh, mesh.filter()).unwrap()] {
        assert!((length - path.plan_length()).abs() < tolerance, "{length} for {path:?}");
    }
    for leg in path.waypoints().collect::<Vec<_>>().windows(2) {
        let [from, to] = [leg[0].position, leg[1].position];
        assert!(mesh.can_walk_straight(from, to, mesh.filter()).unwrap(), "{leg:?}");
        let ray = mesh.cast_ray(from, to, mesh.filter()).unwrap();
        assert!(ray.position().point.distance(to.point) < tolerance, "{leg:?}");
    }
}

#[test]
fn paths_between_edges_and_corners_are_shortest_walkable_and_cost_their_length() {
    for seed in 0..std::env::var("NAVMESH_SEEDS").map_or(30, |count| count.parse().unwrap()) {
        let mut random = Random(seed);
        let (offset, tolerance) = [(0.0, 2e-3), (100.0, 2e-3), (2000.0, 1e-2)][seed as usize % 3];
        let angle = f64::from(random.between(0.0, 6.0));
        let place = DAffine2::from_angle_translation(angle, DVec2::splat(offset));
        let (mesh, holes) = turned_lattice(&mut random, place);
        let mut with_tables = mesh.clone();
        with_tables.build_shortest_tables();

        let places: Vec<Position> = (0..14).map(|_| on_an_outline(&mut random, &mesh)).collect();
        let unturned = |position: &Position| {
            let centre = mesh.polygon(position.polygon).unwrap().centre().point;
            let [point, centre] = [position.point, centre]
                .map(|point| place.inverse().transform_point2(point.xz().as_dvec2()));
            let point = point.clamp(centre.floor() + 1e-5, centre.ceil() - 1e-5);
            assert!(!covers(&holes, point));
            point
        };
        let table = all_distances(&holes, &places.iter().map(unturned).collect::<Vec<_>>(), &[]);
        let mut query = Query::new();
        for (a, b) in (0..14 * 14).map(|pair| (pair / 14, pair % 14)) {
            let (ends, shortest) = ([places[a], places[b]], table[a][b] as f32);
            let paths = searches([&mesh, &with_tables], &mut query, ends, mesh.filter());
            paths.iter().for_each(|path| assert_consistent(&mesh, path, tolerance));
            for path in &paths[2..] {
                assert_eq!(path.is_complete(), shortest.is_finite());
                let excess = (path.plan_length() - shortest).abs();
                assert!(
                    excess < tolerance || !path.is_complete(),
                    "seed {seed}: {shortest} for {path:?}"
                );
            }
            if mesh.can_walk_straight(ends[0], ends[1], mesh.filter()).unwrap() {
                assert!(shortest < ends[0].point.distance(ends[1].point) + tolerance, "{ends:?}");
            }
        }
    }
}

#[test]
fn a_walk_along_the_side_of_a_ramp_can_end_on_either_storey() {
    // From x = 4 a ramp rises beside the floor, and both have an edge on z = 2.
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for [x0, x1, z0, z1, rise] in [
        [0.0, 4.0, 0.0, 2.0, 0.0],
        [0.0, 4.0, 2.0, 4.0, 0.0],
        [4.0, 12.0, 0.0, 2.0, 0.0],
        [4.0, 12.0, 2.0, 4.0, 5.0],
    ] {
        let corners = [[x0, 0.0, z0], [x0, 0.0, z1], [x1, rise, z1], [x1, rise, z0]];
        let corners = corners.map(|corner| builder.add_vertex(corner));
        builder.add_face(&corners, 0, 1);
    }
    let mesh = builder.build().unwrap();
    let [start, below, above] = [[1.0, 0.0, 2.0], [12.0, 0.0, 2.0], [12.0, 5.0, 2.0]]
        .map(|point| mesh.nearest(point).unwrap());
    let can_walk = |from, to| mesh.can_walk_straight(from, to, mesh.filter()).unwrap();
    assert!(can_walk(start, below) && can_walk(start, above));
    assert!(!can_walk(below, above) && !can_walk(above, below));
}
