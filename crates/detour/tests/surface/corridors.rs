use detour::{AreaFilter, Corridor, Error, Link, NavMesh, Path, Query, TileKey, WaypointKind};

use crate::scenes::*;

fn between(mesh: &NavMesh, from: [f32; 2], to: [f32; 2]) -> Corridor {
    let path = mesh.find_path(at(mesh, from[0], from[1]), at(mesh, to[0], to[1]));
    Corridor::from_path(mesh, &path).unwrap()
}

/// A corridor through the given squares of a grid.
fn through(mesh: &NavMesh, squares: &[(u8, u8)]) -> Corridor {
    let places: Vec<_> =
        squares.iter().map(|&(x, z)| at(mesh, f32::from(x) + 0.5, f32::from(z) + 0.5)).collect();
    let polygons: Vec<_> = places.iter().map(|place| place.polygon).collect();
    let mut path = Path::new();
    path.pull_through(mesh, &polygons, places[0], places[places.len() - 1]).unwrap();
    Corridor::from_path(mesh, &path).unwrap()
}

fn length(corridor: &Corridor) -> f64 {
    let mut last = plan(corridor.position().point);
    let points = corridor.corners().map(|corner| plan(corner.position.point));
    points.map(|point| std::mem::replace(&mut last, point).distance(point)).sum()
}

const ROUND_THE_TOP: [(u8, u8); 7] = [(0, 1), (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (4, 1)];

#[test]
fn corners_are_those_of_the_path_and_fall_away_behind_the_walker() {
    let mesh = grid(&["...", "##.", "..."], 2);
    let mut corridor = between(&mesh, [0.5, 0.5], [0.5, 2.5]);
    let corners = |corridor: &Corridor| -> Vec<_> {
        corridor
            .corners()
            .map(|corner| [corner.position.point.x, corner.position.point.z])
            .collect()
    };
    assert_eq!(corners(&corridor), [[2.0, 1.0], [2.0, 2.0], [0.5, 2.5]]);
    corridor.move_to(&mesh, [2.5, 0.0, 0.5], mesh.filter()).unwrap();
    assert_eq!((corners(&corridor), corridor.polygon_count()), (vec![[2.0, 2.0], [0.5, 2.5]], 5));
    corridor.move_goal_to(&mesh, [2.5, 0.0, 2.5], mesh.filter()).unwrap();
    assert_eq!((corners(&corridor), corridor.polygon_count()), (vec![[2.5, 2.5]], 3));
}

#[test]
fn a_corridor_stops_at_a_link_until_it_is_crossed() {
    let mut mesh = grid(&["...#..."], 2);
    let link = mesh.add_link(Link::new([2.5, 0.0, 0.5], [4.5, 0.0, 0.5])).unwrap();
    let mut corridor = between(&mesh, [0.5, 0.5], [6.5, 0.5]);
    let kinds =
        |corridor: &Corridor| corridor.corners().map(|corner| corner.kind).collect::<Vec<_>>();
    assert_eq!(kinds(&corridor), [WaypointKind::LinkEntry(link)]);
    assert_near(corridor.next_corner().position, [2.5, 0.5]);

    let mut without = mesh.clone();
    without.remove_link(link);
    assert!(!corridor.is_valid(&without, mesh.filter()));
    assert!(matches!(corridor.cross_link(&without), Err(Error::StaleLink(_))));

    assert_eq!(corridor.cross_link(&mesh).unwrap().unwrap().link, link);
    assert_near(corridor.position(), [4.5, 0.5]);
    assert_eq!(kinds(&corridor), [WaypointKind::End]);
    assert_eq!(corridor.cross_link(&mesh).unwrap(), None);
}

#[test]
fn a_shortcut_is_taken_only_where_it_is_no_dearer() {
    let mesh = grid(&[".....", ".~~~."], 2);
    for (cost, expected) in [(0.5, true), (1.0, true), (100.0, false)] {
        let mut filter = AreaFilter::default();
        filter.set_cost(MUD, cost).unwrap();
        let mut corridor = through(&mesh, &ROUND_THE_TOP);
        let goal = corridor.goal();
        assert_eq!(
            corridor.shortcut_towards(&mesh, goal, &filter, &mut Query::new()).unwrap(),
            expected
        );
        assert_eq!(corridor.polygon_count(), if expected { 5 } else { 7 });
        assert!(corridor.is_valid(&mesh, &filter));
    }
}

#[test]
fn a_shortcut_does_not_leave_a_cheap_road() {
    let mesh = grid(&["~~~~~", "....."], 2);
    let mut filter = AreaFilter::default();
    filter.set_cost(MUD, 0.1).unwrap();
    let mut corridor = through(&mesh, &ROUND_THE_TOP);
    let goal = corridor.goal();
    assert!(!corridor.shortcut_towards(&mesh, goal, &filter, &mut Query::new()).unwrap());
}

#[test]
fn no_shortcut_arrives_on_the_wrong_floor() {
    let mesh = balcony();
    let mut corridor =
        Corridor::from_path(&mesh, &mesh.find_path([5., 0., 5.], [8., 4., 5.])).unwrap();
    let before = corridor.clone();
    corridor.shortcut_towards(&mesh, before.goal(), mesh.filter(), &mut Query::new()).unwrap();
    corridor.replan_ahead(&mesh, 100, mesh.filter(), &mut Query::new()).unwrap();
    assert_eq!(corridor, before);
    assert!(length(&corridor) > 25.0);
}

#[test]
fn replanning_finds_the_better_side_of_an_obstacle() {
    let mesh = grid(&["...", ".#.", ".#.", "..."], 2);
    let mut corridor = through(&mesh, &[(0, 2), (0, 1), (0, 0), (1, 0), (2, 0), (2, 1), (2, 2)]);
    assert!(corridor.replan_ahead(&mesh, 32, mesh.filter(), &mut Query::new()).unwrap());
    assert_near(corridor.next_corner().position, [1.0, 3.0]);
}

#[test]
fn a_corridor_notices_changes_ahead_and_under_the_walker() {
    let mut mesh = grid(&["....D."], 2);
    let mut corridor = between(&mesh, [0.5, 0.5], [5.5, 0.5]);
    assert!(!corridor.trim(&mesh, mesh.filter()).unwrap());
    let locked = AreaFilter::default().excluding(DOOR);
    assert!(
        corridor.is_valid_ahead(&mesh, &locked, 3) && !corridor.is_valid_ahead(&mesh, &locked, 4)
    );

    let reload =
        |mesh: &mut NavMesh, x| mesh.insert_tile(mesh.tile(TileKey::new(x, 0, 0)).unwrap().clone());
    reload(&mut mesh, 2).unwrap();
    assert!(!corridor.is_valid(&mesh, mesh.filter()));
    assert!(corridor.trim(&mesh, mesh.filter()).unwrap());
    assert_near(corridor.goal(), [4.0, 0.5]);
    assert!(corridor.is_valid(&mesh, mesh.filter()));

    reload(&mut mesh, 0).unwrap();
    assert!(matches!(
        corridor.move_to(&mesh, [0.6, 0., 0.5], mesh.filter()),
        Err(Error::StalePolygon(_))
    ));
    assert!(corridor.trim(&mesh, mesh.filter()).unwrap());
    assert_eq!(corridor, Corridor::new(at(&mesh, 0.5, 0.5)));
}

#[test]
fn a_jostled_walker_keeps_a_sound_corridor_and_catches_a_wandering_goal() {
    let mut query = Query::new();
    for seed in 0..40 {
        let (mesh, mut random) = (rubble(seed), Random(seed));
        let filter = mesh.filter();
        let path = mesh.find_path(random.place(&mesh), random.place(&mesh));
        let mut corridor = Corridor::from_path(&mesh, &path).unwrap();
        for step in 0..100 {
            corridor
                .move_to(&mesh, corridor.position().point + random.offset(0.8), filter)
                .unwrap();
            corridor
                .move_goal_to(&mesh, corridor.goal().point + random.offset(0.8), filter)
                .unwrap();
            let before = length(&corridor);
            let aim = corridor.corners().take(2).last().unwrap().position;
            match step % 10 {
                0 => corridor.replan_ahead(&mesh, 8, filter, &mut query).unwrap(),
                5 => corridor.shortcut_towards(&mesh, aim, filter, &mut query).unwrap(),
                _ => false,
            };
            assert!(length(&corridor) < before + 1e-3, "seed {seed}, step {step}");
            assert!(corridor.is_valid(&mesh, filter), "seed {seed}, step {step}");
            assert_joined(&mesh, &corridor.polygons().collect::<Vec<_>>());
        }
        let steps = length(&corridor) / 0.1 + corridor.polygon_count() as f64;
        for _ in 0..=steps as usize {
            let (here, corner) = (corridor.position().point, corridor.next_corner().position.point);
            corridor.move_to(&mesh, here.move_towards(corner.with_y(here.y), 0.1), filter).unwrap();
        }
        assert!(corridor.position().point.distance(corridor.goal().point) < 1e-3, "seed {seed}");
    }
}

#[test]
fn a_walker_bends_onto_a_cheap_road_and_goes_back_to_it_after_a_push() {
    let (mesh, mut filter) =
        (grid(&["........", "~~~~~~~~", "~~~~~~~~"], 4), AreaFilter::default());
    filter.set_cost(MUD, 5.0).unwrap();
    let (from, to, mut path) = (at(&mesh, 0.3, 2.5), at(&mesh, 7.7, 2.5), Path::new());
    Query::new().find_path(&mesh, from, to, &filter, &mut path).unwrap();
    let mut corridor = Corridor::from_path(&mesh, &path).unwrap();
    let corners: Vec<_> = corridor.corners().map(|corner| corner.position.point).collect();
    assert_eq!(corners, path.points()[1..]);
    // By Snell's law, it goes 1 along the road for each root of 24 across the mud.
    assert!(corners[1].distance([7.7 - 1.5 / 24f32.sqrt(), 0.0, 1.0].into()) < 0.02, "{corners:?}");

    for point in [[0.6, 0.0, 0.9], [3.2, 0.0, 0.9], [3.2, 0.0, 1.4]] {
        corridor.move_to(&mesh, point, &filter).unwrap();
    }
    let back = corridor.next_corner().position.point;
    assert!(back.distance([3.2 + 0.4 / 24f32.sqrt(), 0.0, 1.0].into()) < 0.02, "{back}");
    assert!(corridor.is_valid(&mesh, &filter));
    for _ in 0..80 {
        let (here, corner) = (corridor.position().point, corridor.next_corner().position.point);
        corridor.shortcut_towards(&mesh, corridor.goal(), &filter, &mut Query::new()).unwrap();
        corridor.move_to(&mesh, here.move_towards(corner, 0.1), &filter).unwrap();
        // From x = 7.07 on, the road saves less than the 2% that a walker returns for.
        assert!(here.z < 1.001 || !(3.4..7.07).contains(&here.x), "{here}");
    }
    assert!(corridor.position().point.distance(corridor.goal().point) < 1e-3);
}

#[test]
fn a_walker_can_join_a_corridor_part_of_the_way_along() {
    let mesh = grid(&["...", "##.", "..."], 2);
    let mut corridor = between(&mesh, [2.5, 0.5], [0.5, 2.5]);
    assert!(!corridor.skip_to(&mesh, at(&mesh, 0.5, 0.5), mesh.filter()));
    assert!(corridor.skip_to(&mesh, at(&mesh, 1.5, 2.5), mesh.filter()));
    assert_eq!((corridor.polygon_count(), length(&corridor)), (2, 1.0));
}

#[cfg(feature = "serde")]
#[test]
fn bends_are_saved_in_version_2() {
    let kept = include_str!("corridor-2.json").trim_end();
    let restored: Corridor = serde_json::from_str(kept).unwrap();
    let corners = restored.corners().map(|corner| corner.position.point.to_array());
    assert_eq!(corners.collect::<Vec<_>>(), [[0.75, 0.0, 1.0], [0.5, 0.0, 0.5]]);
    assert_eq!(serde_json::to_string(&restored).unwrap(), kept);
}

#[cfg(feature = "serde")]
#[test]
fn a_corridor_is_saved_and_restored() {
    let mut mesh = grid(&["...#..."], 2);
    mesh.add_link(Link::new([2.5, 0.0, 0.5], [4.5, 0.0, 0.5])).unwrap();
    let corridor = between(&mesh, [0.3, 0.7], [6.5, 0.5]);
    let text = serde_json::to_string(&corridor).unwrap();
    assert_eq!(serde_json::from_str::<Corridor>(&text).unwrap(), corridor);
    assert!(
        serde_json::from_str::<Corridor>(&text.replace("\"version\":1", "\"version\":3")).is_err()
    );
}
