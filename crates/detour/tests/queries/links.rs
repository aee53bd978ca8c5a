//! Off-mesh links.

use detour::{AreaFilter, Error, Link, NavMesh, Path, PathStatus, TileKey, Vec3, WaypointKind};

use crate::scenes::*;

#[test]
fn a_link_works_whenever_both_its_tiles_are_loaded() {
    let tiles = [1, 5].map(|x| {
        slab(
            TileKey::new(x, 1, 0),
            [0.0, 10.0].map(|at| at + 10.0 * x as f32),
            [10.0, 20.0],
            [0.0; 4],
        )
    });
    let (from, to) = ([11.0, 0.0, 15.0], [59.0, 0.0, 15.0]);
    for order in [[0, 1], [1, 0]] {
        let mut mesh = NavMesh::new(settings(10.0)).unwrap();
        let link = mesh.add_link(Link::new([15.0, 0.5, 15.0], [55.0, 0.0, 15.0])).unwrap();
        for tile in order {
            assert_eq!(mesh.loose_links().collect::<Vec<_>>(), [link]);
            mesh.insert_tile(tiles[tile].clone()).unwrap();
        }
        for tile in order {
            let kinds: Vec<_> = mesh
                .find_path(from, to)
                .waypoints()
                .map(|waypoint| (waypoint.kind, waypoint.position.point.x))
                .collect();
            use WaypointKind::*;
            assert_eq!(
                kinds,
                [(Start, 11.0), (LinkEntry(link), 15.0), (LinkExit(link), 55.0), (End, 59.0)]
            );
            mesh.remove_tile(tiles[tile].key());
            assert_eq!(
                mesh.link_ends(link).unwrap().map(|end| end.is_none()),
                [tile == 0, tile == 1]
            );
            mesh.insert_tile(tiles[tile].clone()).unwrap();
        }
        assert!(mesh.find_path(to, from).is_complete());
    }
}

#[test]
fn a_cheap_link_behind_the_start_beats_the_walk() {
    let mut mesh = floor([100.0, 10.0], 10.0, 5.0, |_, _| Some(0));
    let mut link = Link::new([1.0, 0.0, 5.0], [99.0, 0.0, 5.0]).with_cost(1.0);
    link.flags = 2;
    let id = mesh.add_link(link).unwrap();
    let (from, to) = (at(&mesh, 21.0, 5.0), at(&mesh, 89.0, 5.0));
    for path in every_search(&mesh, from, to, mesh.filter()) {
        assert_near(path.cost(&mesh, mesh.filter()).unwrap(), 31.0);
        assert_eq!(path.links()[0].link, id);
    }
    let takes_no_link = |paths: [Path; 4]| paths.iter().all(|path| path.points().len() == 2);
    assert!(takes_no_link(every_search(&mesh, from, to, &AreaFilter::default().excluding(2))));
    mesh.set_link(id, link.with_cost(40.0)).unwrap();
    assert!(takes_no_link(every_search(&mesh, from, to, mesh.filter())));
}

#[test]
fn one_way_links_make_reachability_directed() {
    let mut mesh = floor([50.0, 10.0], 10.0, 10.0, |x, _| (x % 20.0 < 10.0).then_some(0));
    let places = [5.0, 25.0, 45.0].map(|x| at(&mesh, x, 5.0));
    let first = mesh.add_link(Link::new(places[0], places[1]).one_way()).unwrap();
    mesh.add_link(Link::new(places[1], places[2]).one_way()).unwrap();
    for (a, b) in (0..9).map(|pair| (pair / 3, pair % 3)) {
        assert_eq!(mesh.can_reach(places[a].polygon, places[b].polygon), a <= b);
        assert!(
            every_search(&mesh, places[a], places[b], mesh.filter())
                .iter()
                .all(|path| path.is_complete() == (a <= b))
        );
    }
    let reachable = mesh.reachable_from([places[1].polygon]);
    assert_eq!(
        mesh.polygons().map(|polygon| reachable.contains(polygon)).collect::<Vec<_>>(),
        [false, true, true]
    );

    let path = mesh.find_path(places[0], places[2]);
    let link = mesh.remove_link(first).unwrap();
    assert!(!path.is_valid(&mesh, mesh.filter()) && mesh.add_link(link).unwrap() != first);
    assert!(
        mesh.link(first).is_none()
            && matches!(mesh.set_link(first, link), Err(Error::StaleLink(_)))
    );
}

#[test]
fn an_end_attaches_only_within_its_radius() {
    let mut mesh = two_rooms();
    for (point, expected) in [
        ([-0.9, 0.0, 5.0], Some([0.0, 0.0, 5.0])),
        ([-0.9, 0.0, -0.9], None),
        ([5.0, 1.5, 5.0], None),
    ] {
        let link = mesh.add_link(Link::new(point, [20.0, 0.0, 5.0])).unwrap();
        assert_eq!(mesh.link_ends(link).unwrap()[0].map(|end| end.point), expected.map(Vec3::from));
    }
    assert_eq!((mesh.loose_links().count(), mesh.validate().len()), (2, 2));
    assert!(
        mesh.add_link(Link::new(Vec3::NAN, Vec3::ZERO))
            .unwrap_err()
            .to_string()
            .contains("a link's start")
    );
}

#[test]
fn five_hundred_links_in_a_tile_leave_its_borders_open() {
    let (mut mesh, mut random) = (floor([30.0; 2], 10.0, 5.0, |_, _| Some(0)), Random(5));
    for _ in 0..500 {
        let [start, end] =
            [(); 2].map(|()| [random.between(10.0, 20.0), 0.0, random.between(10.0, 20.0)]);
        mesh.add_link(Link::new(start, end)).unwrap();
    }
    mesh.insert_tile(mesh.tile(TileKey::new(1, 1, 0)).unwrap().clone()).unwrap();
    let ways: usize = mesh.polygons().map(|polygon| mesh.links_from(polygon).count()).sum();
    assert_eq!(ways, 1000);
    assert!(mesh.polygons_of(TileKey::new(1, 1, 0)).all(|polygon| polygon.portals().count() == 4));
}

#[test]
fn a_ladder_outlives_100_000_swaps_of_its_tile() {
    let floors = [0, 1].map(|layer| {
        slab(TileKey::new(0, 0, layer), [0.0, 10.0], [0.0, 10.0], [5.0 * layer as f32; 4])
    });
    let mut mesh = NavMesh::from_tiles(settings(10.0), floors.clone()).unwrap();
    mesh.add_link(Link::new([5.0, 0.0, 5.0], [5.0, 5.0, 5.0])).unwrap();
    let old = at(&mesh, 1.0, 1.0).polygon;
    for swap in 0..100_000 {
        mesh.insert_tile(floors[swap % 2].clone()).unwrap();
        assert!(mesh.polygon(old).is_none());
    }
    assert!(mesh.polygons().all(|polygon| mesh.links_from(polygon).count() == 1));
    let path = mesh.find_path([2.0, 0.0, 1.0], [2.0, 5.0, 1.0]);
    assert_eq!((path.status(), path.length()), (PathStatus::Complete, 15.0));
}
