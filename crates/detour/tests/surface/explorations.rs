use std::collections::BTreeSet;

use detour::{AreaFilter, Error, Exploration, Link, NavMesh, Path, PolygonId, Query, TileKey};

use crate::scenes::*;

fn found(exploration: &Exploration) -> BTreeSet<PolygonId> {
    exploration.reached().map(|reached| reached.entry.polygon).collect()
}

fn squares(mesh: &NavMesh, centres: &[[f32; 2]]) -> BTreeSet<PolygonId> {
    centres.iter().map(|&[x, z]| at(mesh, x, z).polygon).collect()
}

#[test]
fn polygons_come_by_rising_cost() {
    let mesh = grid(&["..~...."], 2);
    let mut filter = AreaFilter::default();
    filter.set_cost(MUD, 10.0).unwrap();
    let mut exploration = Exploration::new();
    exploration.within_circle(&mesh, at(&mesh, 3.25, 0.5), 2.5, &filter).unwrap();
    let costs: Vec<f32> = exploration.reached().map(|reached| reached.cost).collect();
    assert_eq!(costs, [0.0, 0.25, 0.75, 1.75, 10.25, 11.25]);
}

#[test]
fn a_shape_is_taken_wound_either_way_and_must_be_convex() {
    let mesh = grid(&["....", "....", "...."], 2);
    let (mut exploration, start) = (Exploration::new(), at(&mesh, 0.5, 0.5));
    let mut wedge = [[0.2, 0.0, 0.2], [2.5, 0.0, 0.2], [0.2, 0.0, 1.2]];
    for _ in 0..2 {
        exploration.within_shape(&mesh, start, &wedge, mesh.filter()).unwrap();
        assert_eq!(
            found(&exploration),
            squares(&mesh, &[[0.5, 0.5], [1.5, 0.5], [2.5, 0.5], [0.5, 1.5]])
        );
        wedge.reverse();
    }
    let dart = [[0., 0., 0.], [4., 0., 0.], [1., 0., 1.], [0., 0., 3.]];
    for bad in [&dart[..], &dart[..2], &[]] {
        assert!(exploration.within_shape(&mesh, start, bad, mesh.filter()).is_err());
        assert_eq!(exploration.reached().len(), 0);
    }
}

#[test]
fn a_path_to_what_was_found_takes_links_and_notices_stale_ground() {
    let mut mesh = grid(&["..#...#."], 2);
    let link = mesh.add_link(Link::new([1.5, 0.0, 0.5], [3.5, 0.0, 0.5]).one_way()).unwrap();
    let (mut exploration, mut path) = (Exploration::new(), Path::new());
    exploration.within_circle(&mesh, at(&mesh, 0.5, 0.5), f32::INFINITY, mesh.filter()).unwrap();
    assert!(!exploration.path_to(&mesh, at(&mesh, 7.5, 0.5), &mut path).unwrap());
    assert!(exploration.path_to(&mesh, at(&mesh, 5.5, 0.5), &mut path).unwrap());
    assert_eq!(
        (path.length(), path.links()[0].link, path.is_valid(&mesh, mesh.filter())),
        (5.0, link, true)
    );

    mesh.remove_tile(TileKey::new(1, 0, 0));
    assert!(exploration.path_to(&mesh, at(&mesh, 5.5, 0.5), &mut path).is_err());
    assert!(path.points().is_empty());
}

#[test]
fn a_circle_finds_what_a_plain_flood_does() {
    let (mut exploration, mut path) = (Exploration::new(), Path::new());
    for seed in 0..40 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        let (centre, radius) = (random.place(&mesh), 8.0 * random.unit());
        let (mut expected, mut pending) = (BTreeSet::new(), vec![centre.polygon]);
        while let Some(id) = pending.pop() {
            let portals = mesh.polygon(id).unwrap().portals().filter(|portal| {
                distance_to([portal.start, portal.end].map(plan), plan(centre.point))
                    <= radius.into()
            });
            if expected.insert(id) {
                pending.extend(portals.map(|portal| portal.neighbour));
            }
        }
        exploration.within_circle(&mesh, centre, radius, mesh.filter()).unwrap();
        assert_eq!(found(&exploration), expected);
        assert!(exploration.reached().is_sorted_by_key(|reached| reached.cost));
        for reached in exploration.reached() {
            assert_on_ground(&mesh, reached.entry);
            assert!(exploration.path_to(&mesh, reached.entry, &mut path).unwrap());
            assert!(
                path.is_valid(&mesh, mesh.filter()) && path.plan_length() <= reached.cost + 1e-3
            );
        }
    }
}

#[test]
fn the_nearest_goal_is_the_nearest_on_foot() {
    let mut mesh = grid(&[".....#.", "####.##", ".....##"], 2);
    let from = at(&mesh, 0.5, 0.5);
    let goals = [at(&mesh, 0.5, 2.5), at(&mesh, 6.5, 0.5), at(&mesh, 4.5, 0.5)];
    let (mut query, mut path) = (Query::new(), Path::new());
    let mut nearest = |mesh: &NavMesh, goals| {
        query.find_path_to_nearest(mesh, from, goals, mesh.filter(), &mut path)
    };
    assert_eq!(nearest(&mesh, &goals).unwrap(), Some(2));
    assert_eq!(nearest(&mesh, &goals[..2]).unwrap(), Some(0));
    assert_eq!(nearest(&mesh, &goals[1..2]).unwrap(), None);
    assert_eq!(nearest(&mesh, &[]).unwrap(), None);
    mesh.remove_tile(TileKey::new(3, 0, 0));
    assert!(matches!(nearest(&mesh, &goals), Err(Error::StalePolygon(_))));
}

#[test]
fn the_nearest_goal_is_the_best_of_one_search_each() {
    let (mut query, mut path) = (Query::new(), Path::new());
    for seed in 0..60 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        let from = random.place(&mesh);
        let goals: Vec<_> = (0..1 + seed % 20).map(|_| random.place(&mesh)).collect();
        let paths = goals.iter().map(|&goal| mesh.find_path(from, goal)).filter(Path::is_complete);
        let expected = paths.map(|path| path.plan_length()).fold(f32::INFINITY, f32::min);
        match query.find_path_to_nearest(&mesh, from, &goals, mesh.filter(), &mut path).unwrap() {
            Some(index) => {
                assert!((path.plan_length() - expected).abs() < 1e-3, "seed {seed}");
                assert_eq!(path.end().unwrap().polygon, goals[index].polygon);
            }
            None => assert_eq!(expected, f32::INFINITY),
        }
    }
}
