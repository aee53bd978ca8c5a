//! Paths on scenes whose answers are known.

use detour::{
    AreaFilter, CrossingKind, Edge, Error, Filter, MeshBuilder, MeshSettings, NavMesh, Path,
    PathStatus, Polygon, Position, Query, Search, TileBuilder, TileKey, Vec3, WaypointKind,
};

use crate::scenes::*;

#[test]
fn open_ground_gives_two_points_at_every_tile_size() {
    for (tile_size, cell) in
        [(60.0, 60.0), (19.2, 19.2), (16.0, 4.0), (9.6, 4.8), (7.0, 1.0), (1.0, 1.0)]
    {
        let mesh = floor([60.0; 2], tile_size, cell, |_, _| Some(0));
        // The second line passes exactly through the corners of tiles.
        for (to, length) in [(at(&mesh, 57.0, 31.0), 62.177), (at(&mesh, 56.0, 56.0), 76.368)] {
            for path in every_search(&mesh, at(&mesh, 2.0, 2.0), to, mesh.filter()) {
                assert_eq!(path.points().len(), 2, "tiles of {tile_size}: {path:?}");
                assert_near(path.length(), length);
            }
        }
    }
}

#[test]
fn a_long_way_round_is_found_and_a_small_budget_says_so() {
    let mesh = floor([500.0; 2], 16.0, 8.0, |x, z| (x != 252.0 || z > 496.0).then_some(0));
    let (from, to) = (at(&mesh, 246.0, 2.0), at(&mesh, 258.0, 2.0));
    for path in every_search(&mesh, from, to, mesh.filter()) {
        assert!(path.is_complete());
        assert_near(path.length(), 8.0 + 2.0 * 2f32.hypot(494.0));
    }
    let (mut search, mut path) = (Search::new(), Path::new());
    search.begin(&mesh, from, to).unwrap();
    assert!(!search.advance(&mesh, mesh.filter(), 500).unwrap());
    assert_eq!(search.path(&mesh, mesh.filter(), &mut path).unwrap(), PathStatus::BudgetSpent);
    assert_eq!(path.points(), [from.point, Vec3::new(248.0, 0.0, 2.0)]);
}

#[test]
fn a_maze_of_200_000_polygons_is_crossed() {
    // A serpentine: every other row is a wall with a gap at alternate ends.
    let is_open = |x: f32, z: f32| {
        (z as u32).is_multiple_of(2) || x as u32 == if z as u32 % 4 == 1 { 639 } else { 0 }
    };
    let mesh = floor([640.0, 641.0], 32.0, 1.0, |x, z| is_open(x, z).then_some(0));
    let path = mesh.find_path([0.5, 0.0, 0.5], [639.5, 0.0, 640.5]);
    assert!(path.is_complete() && mesh.polygon_count() > 200_000);
    assert_eq!(path.polygons().len(), mesh.polygon_count());
    assert_eq!(path.points().len(), 2 + 2 * 320);
}

/// A floor, a ramp that leaves its far end, and a landing that leads to a balcony over the floor.
fn balcony() -> NavMesh {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    let faces = [
        ([0.0, 30.0], [0.0, 10.0], [0.0, 0.0]),
        ([25.0, 30.0], [10.0, 20.0], [0.0, 4.0]),
        ([0.0, 30.0], [20.0, 25.0], [4.0, 4.0]),
        ([0.0, 10.0], [0.0, 20.0], [4.0, 4.0]),
    ];
    for ([x0, x1], [z0, z1], [y0, y1]) in faces {
        let corners = [[x0, y0, z0], [x0, y1, z1], [x1, y1, z1], [x1, y0, z0]]
            .map(|point| builder.add_vertex(point));
        builder.add_face(&corners, 0, 1);
    }
    builder.build().unwrap()
}

#[test]
fn the_way_to_a_balcony_is_by_the_stairs() {
    let mesh = balcony();
    let [from, to] = [[5.0, 0.0, 5.0], [8.0, 4.0, 5.0]].map(|point| mesh.nearest(point).unwrap());
    let expected =
        [[5.0, 0.0, 5.0], [25.0, 0.0, 10.0], [25.0, 4.0, 20.0], [10.0, 4.0, 20.0], [8.0, 4.0, 5.0]];
    for path in every_search(&mesh, from, to, mesh.filter()) {
        assert_eq!(path.points(), expected.map(Vec3::from));
    }
}

#[test]
fn a_spiral_stair_is_climbed_round_its_axis() {
    // Triangles that all meet over one point: three turns of eight steps.
    let mut builder = TileBuilder::new(TileKey::default());
    let rim = [
        [4.0, 0.0],
        [3.0, -3.0],
        [0.0, -4.0],
        [-3.0, -3.0],
        [-4.0, 0.0],
        [-3.0, 3.0],
        [0.0, 4.0],
        [3.0, 3.0],
    ];
    for step in 0..24 {
        let [[x0, z0], [x1, z1]] = [step, step + 1].map(|step| rim[step as usize % 8]);
        let y = step as f32 / 2.0;
        let corners =
            [[0.0, y, 0.0], [x0, y, z0], [x1, y, z1]].map(|point| builder.add_vertex(point));
        let neighbour = |step: u32| if step < 24 { Edge::Polygon(step) } else { Edge::Wall };
        builder.add_polygon(
            &corners,
            &[neighbour(u32::wrapping_sub(step, 1)), Edge::Wall, neighbour(step + 1)],
            0,
            1,
        );
    }
    let mesh = NavMesh::from_tiles(MeshSettings::default(), [builder.build().unwrap()]).unwrap();
    let [from, to] = [0.0, 8.0].map(|y| mesh.nearest([2.0, y, -1.0]).unwrap());
    for path in every_search(&mesh, from, to, mesh.filter()) {
        assert_eq!(path.polygons().len(), 17);
        assert_near(path.plan_length(), 2.0 * 5f32.sqrt());
    }
}

#[test]
fn searches_leave_a_narrow_notch() {
    let (xs, zs) = ([0.0, 5.0, 5.1, 10.0], [0.0, 0.35, 10.0]);
    let tile = lattice(TileKey::default(), &xs, &zs, 0.0, |x, z| {
        (z > 1.0 || (5.0..5.1).contains(&x)).then_some(0)
    });
    let mesh = NavMesh::from_tiles(settings(10.0), [tile]).unwrap();
    for (x, z) in [(5.05, 0.1), (5.0, 0.0), (5.1, 0.0), (5.0, 0.2), (5.0, 0.35), (5.1, 0.35)] {
        for path in every_search(&mesh, at(&mesh, x, z), at(&mesh, 0.0, 0.35), mesh.filter()) {
            assert_near(path.length(), 5.0 + f32::hypot(x - 5.0, z - 0.35));
        }
    }
}

#[test]
fn dear_ground_is_avoided_and_cheap_ground_is_sought() {
    let mesh = floor([40.0, 20.0], 10.0, 1.0, |x, z| {
        Some(u8::from((15.0..25.0).contains(&x) && z < 16.0))
    });
    let mut filter = AreaFilter::default();
    filter.set_cost(1, 100.0).unwrap();
    let paths = every_search(&mesh, at(&mesh, 2.0, 8.0), at(&mesh, 38.0, 8.0), &filter);
    for path in &paths[..2] {
        let least = 10.0 + 2.0 * 13f32.hypot(8.0);
        assert!(
            (least - 1e-3..1.02 * least).contains(&path.cost(&mesh, &filter).unwrap()),
            "{path:?}"
        );
    }
    // The exact search goes by length alone.
    paths[2..]
        .iter()
        .for_each(|path| assert_near(path.cost(&mesh, &filter).unwrap(), 26.0 + 1000.0));

    let mesh = floor([40.0, 20.0], 10.0, 1.0, |_, z| Some(u8::from((14.0..16.0).contains(&z))));
    filter.set_cost(1, 0.1).unwrap();
    for path in &every_search(&mesh, at(&mesh, 2.0, 8.0), at(&mesh, 38.0, 8.0), &filter)[..2] {
        assert!(path.cost(&mesh, &filter).unwrap() < 17.0, "{path:?}");
    }
}

#[test]
fn an_unreachable_goal_gives_the_closest_place_without_a_flood() {
    let mesh = floor([100.0; 2], 10.0, 1.0, |x, _| (!(90.0..92.0).contains(&x)).then_some(0));
    let (from, to) = (at(&mesh, 5.5, 5.5), at(&mesh, 95.5, 50.5));
    for path in every_search(&mesh, from, to, mesh.filter()) {
        assert_eq!(
            (path.status(), path.points()),
            (PathStatus::Unreachable, &[from.point, Vec3::new(90.0, 0.0, 50.5)][..])
        );
    }
    let mut search = Search::new();
    search.begin(&mesh, from, to).unwrap();
    assert!(search.advance(&mesh, mesh.filter(), 500).unwrap(), "the island has 9,000 polygons");
    assert_eq!(mesh.islands().count(), 2);
}

struct Avoid(fn(Vec3) -> bool);

impl Filter for Avoid {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        !self.0(polygon.centre().point)
    }
}

#[test]
fn a_filter_of_ones_own_can_cut_the_way() {
    let mesh = two_rooms();
    let (from, to, filter) =
        (at(&mesh, 1.0, 5.0), at(&mesh, 29.0, 5.0), Avoid(|centre| centre.x == 15.0));
    for path in every_search(&mesh, from, to, &filter) {
        assert_eq!(
            (path.status(), path.end().unwrap().point),
            (PathStatus::Unreachable, Vec3::new(14.0, 0.0, 5.0))
        );
    }
    assert!(!Query::new().can_reach(&mesh, from, to, &filter).unwrap());
    assert!(Query::new().can_reach(&mesh, from, to, mesh.filter()).unwrap());
    // An agent can walk out of ground that its filter refuses.
    assert!(every_search(&mesh, at(&mesh, 15.0, 1.0), to, &filter).iter().all(Path::is_complete));
}

#[test]
fn careless_costs_do_not_stop_a_search() {
    struct Costing(f32);
    impl Filter for Costing {
        fn allows(&self, _: Polygon<'_>) -> bool {
            true
        }
        fn cost(&self, _: Polygon<'_>) -> f32 {
            self.0
        }
        fn least_cost(&self) -> f32 {
            self.0
        }
    }
    let mesh = two_rooms();
    for cost in [f32::NAN, f32::INFINITY, f32::MAX, -1.0, 0.0] {
        let paths = every_search(&mesh, at(&mesh, 1.0, 5.0), at(&mesh, 29.0, 5.0), &Costing(cost));
        assert!(paths.iter().all(Path::is_complete), "{cost}");
    }
}

#[test]
fn bad_ends_are_told_apart() {
    let mesh = two_rooms();
    for point in [Vec3::new(100.0, 0.0, 5.0), Vec3::NAN, Vec3::INFINITY, Vec3::MAX] {
        let path = mesh.find_path([1.0, 0.0, 1.0], point);
        assert_eq!((path.status(), path.points()), (PathStatus::OffMesh, &[][..]));
    }
    let (from, mut path) = (at(&mesh, 1.0, 1.0), Path::new());
    let mut find = |point| {
        Query::new().find_path(&mesh, from, Position { point, ..from }, mesh.filter(), &mut path)
    };
    assert!(matches!(find(Vec3::NAN), Err(Error::InvalidValue { .. })));
    assert!(matches!(find(Vec3::MAX), Err(Error::InvalidValue { .. })));
    assert_eq!(find(Vec3::splat(1e9)).unwrap(), PathStatus::Complete);
    find(Vec3::new(9.0, 0.0, 1.0)).unwrap();
    assert_eq!(path.end().unwrap().point, Vec3::new(2.0, 0.0, 1.0), "moved into its polygon");
}

#[test]
fn a_streamed_mesh_says_when_the_way_may_be_unloaded() {
    let mut mesh = two_rooms();
    mesh.remove_tile(TileKey::new(1, 0, 0));
    assert_eq!(mesh.find_path([1.0, 0.0, 5.0], [29.0, 0.0, 5.0]).status(), PathStatus::Unreachable);
    mesh.set_streamed(true);
    for goal in [[29.0, 0.0, 5.0], [15.0, 0.0, 5.0]] {
        let path = mesh.find_path([1.0, 0.0, 5.0], goal);
        assert_eq!(
            (path.status(), path.end().unwrap().point),
            (PathStatus::Unloaded, Vec3::new(10.0, 0.0, 5.0))
        );
    }
    // An island that is loaded whole is out of reach whatever else is loaded.
    let mut mesh = floor([10.0; 2], 10.0, 2.0, |x, z| {
        ((x - 5.0).abs().max((z - 5.0).abs()) != 2.0).then_some(0)
    });
    mesh.set_streamed(true);
    assert_eq!(mesh.find_path([1.0, 0.0, 1.0], [5.0, 0.0, 5.0]).status(), PathStatus::Unreachable);
}

#[test]
fn crossings_mark_areas_or_every_portal() {
    let mesh = two_rooms();
    let (path, mut waypoints) = (mesh.find_path([11.0, 0.0, 1.0], [19.0, 0.0, 1.0]), Vec::new());
    for (which, expected) in [
        (CrossingKind::Areas, &[11.0, 14.0, 16.0, 19.0][..]),
        (CrossingKind::All, &[11.0, 12.0, 14.0, 16.0, 18.0, 19.0]),
    ] {
        path.crossings(&mesh, which, &mut waypoints).unwrap();
        assert_eq!(
            waypoints.iter().map(|waypoint| waypoint.position.point.x).collect::<Vec<_>>(),
            expected
        );
        assert_eq!(waypoints[1].kind, WaypointKind::Crossing);
    }
    assert_eq!(mesh.polygon(waypoints[2].position.polygon).unwrap().area(), 1);
}

#[test]
fn a_path_follows_the_ground_through_a_bowl() {
    let (mesh, mut line) = (crate::nearest::bowl(), Vec::new());
    let path = mesh.find_path([0.0, 0.0, 4.0], [10.0, 0.0, 4.0]);
    path.follow_ground(&mesh, &mut line).unwrap();
    assert_eq!((path.points().len(), line.len()), (2, 4));
    for (point, [x, y]) in line.iter().zip([[0.0, 0.0], [4.0, -1.6], [6.0, -1.6], [10.0, 0.0]]) {
        assert_near(point.distance(Vec3::new(x, y, 4.0)), 0.0);
    }
}

#[test]
fn a_string_is_pulled_through_a_corridor_of_ones_own() {
    let (mesh, mut path) = (two_rooms(), Path::new());
    let corridor = [(1.0, 1.0), (3.0, 1.0), (3.0, 3.0), (3.0, 5.0), (1.0, 5.0)]
        .map(|(x, z)| at(&mesh, x, z).polygon);
    path.pull_through(&mesh, &corridor, [1.0, 0.0, 1.0], [1.0, 0.0, 5.0]).unwrap();
    assert_eq!(
        path.points(),
        [[1.0, 0.0, 1.0], [2.0, 0.0, 2.0], [2.0, 0.0, 4.0], [1.0, 0.0, 5.0]].map(Vec3::from)
    );
    assert!(path.pull_through(&mesh, &[corridor[0], corridor[4]], Vec3::ZERO, Vec3::ZERO).is_err());
    assert!(path.points().is_empty());
}
