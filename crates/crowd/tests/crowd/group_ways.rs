//! Groups among obstacles, links, costs, edits and streamed tiles.

use crowd::{AgentSettings, EventKind, Formation, State};
use detour::{AreaFilter, Link, NavMesh};

use crate::formations::{extent, gates, in_place, muster, settle};
use crate::scene::{Scene, at, floor, floor_where, slabs};

#[test]
fn a_line_passes_pillars_on_both_sides() {
    let mut scene = Scene::on(floor_where(90, 50, |x, z| {
        (![(40, 18), (50, 28), (30, 30)].contains(&(x, z))).then_some(0)
    }));
    let ids = muster(&mut scene, at(4.0, 10.0), 16, 16);
    scene.crowd.go_together(&ids, at(80.0, 25.0), &Formation::current()).unwrap();
    scene.run_until(35.0, |scene| {
        assert!(extent(scene)[1] > 28.0);
        scene.all_arrived()
    });
}

#[test]
fn places_in_a_wall_are_made_up_for_on_the_near_side() {
    let mut scene = Scene::on(gates(&[0]));
    let ids = muster(&mut scene, at(4.0, 25.0), 6, 36);
    scene.crowd.go_together(&ids, at(47.0, 30.0), &Formation::column(4)).unwrap();
    settle(&mut scene, &ids, 30.0);
    assert!(scene.positions().iter().all(|it| it.x <= 48.0 && it.distance(at(47.0, 30.0)) < 12.0));
    assert!(scene.overlap() < 0.01);
}

#[test]
fn a_group_files_through_a_winding_passage() {
    let is_passage =
        |x, z| (z == 4 && x <= 30) || (x == 30 && (4..=24).contains(&z)) || (z == 24 && x >= 30);
    let mut scene = Scene::on(floor_where(70, 30, |x, z| {
        (!(20..40).contains(&x) || is_passage(x, z)).then_some(0)
    }));
    let ids = muster(&mut scene, at(4.0, 10.0), 5, 25);
    scene.crowd.go_together(&ids, at(60.0, 15.0), &Formation::block()).unwrap();
    settle(&mut scene, &ids, 60.0);
}

#[test]
fn a_group_climbs_a_ladder_and_forms_again_above_where_it_came_from() {
    let mut mesh = slabs(&[[0.0, 50.0, 0.0, 30.0, 0.0, 0.0], [0.0, 44.0, 0.0, 30.0, 5.0, 5.0]]);
    mesh.add_link(Link::new(at(46.0, 15.0), [43.0, 5.0, 15.0])).unwrap();
    let mut scene = Scene::on(mesh);
    let ids = muster(&mut scene, at(10.0, 12.0), 4, 16);
    scene.crowd.go_together(&ids, [10.0, 5.0, 15.0], &Formation::block()).unwrap();
    settle(&mut scene, &ids, 60.0);
    assert!(scene.positions().iter().all(|point| point.y == 5.0));
    let crossed = [EventKind::LinkStarted, EventKind::LinkFinished, EventKind::Arrived];
    assert!(ids.iter().all(|&id| scene.events_of(id) == crossed));
}

#[test]
fn a_group_keeps_to_the_road_that_its_filter_prefers() {
    let mut scene = Scene::on(floor_where(100, 40, |x, z| {
        Some(u8::from((24..76).contains(&x) && !(16..24).contains(&z)))
    }));
    let mut filter = AreaFilter::default();
    filter.set_cost(1, 5.0).unwrap();
    let filter = scene.crowd.add_filter(filter);
    let settings = AgentSettings::default().with_filter(filter);
    let ids: Vec<_> =
        (0..12).map(|file| scene.add(at(4.0, 9.0 + 2.0 * file as f32), settings)).collect();
    scene.crowd.go_together(&ids, at(94.0, 20.0), &Formation::line()).unwrap();
    scene.run_until(45.0, |scene| {
        assert!(
            scene
                .positions()
                .iter()
                .all(|it| !(30.0..70.0).contains(&it.x) || (it.z - 20.0).abs() < 5.0)
        );
        scene.all_arrived()
    });
    assert!(extent(&scene)[1] > 19.0);
}

/// Makes `mesh` like `other`, by replacing the tiles that differ.
pub(crate) fn edit_to(mesh: &mut NavMesh, other: &NavMesh, columns: impl Fn(i32) -> bool) {
    for tile in other.tiles().filter(|tile| columns(tile.key().x)) {
        mesh.insert_tile(tile.clone()).unwrap();
    }
}

#[test]
fn a_group_turns_to_another_gate_when_its_own_shuts() {
    for shut_at in [20.0, 44.0, 56.0] {
        let mut scene = Scene::on(gates(&[8, 40]));
        let ids = muster(&mut scene, at(4.0, 6.0), 6, 36);
        scene.crowd.go_together(&ids, at(100.0, 11.0), &Formation::block()).unwrap();
        scene.run_until(30.0, |scene| scene.positions().iter().any(|point| point.x > shut_at));
        edit_to(&mut scene.mesh, &gates(&[40]), |x| x == 4 || x == 5);
        settle(&mut scene, &ids, 60.0);
        assert!(scene.positions().iter().all(|it| it.distance(at(100.0, 11.0)) < 7.0));
        let outcomes = scene.events.iter().filter(|event| event.kind != EventKind::Displaced);
        assert!(outcomes.map(|event| event.kind).eq([EventKind::Arrived; 36]), "{shut_at}");
    }
}

#[test]
fn a_group_with_no_way_waits_in_formation_until_there_is_one() {
    let mut scene = Scene::on(gates(&[]));
    let ids = muster(&mut scene, at(4.0, 20.0), 4, 16);
    scene.crowd.go_together(&ids, at(80.0, 23.0), &Formation::block()).unwrap();
    scene.run(20.0);
    assert!(scene.crowd.agents().all(|it| it.state() == State::Unreachable && it.point().x > 40.0));
    assert_eq!(in_place(&scene, &ids), 1.0);
    edit_to(&mut scene.mesh, &gates(&[20]), |x| x == 4 || x == 5);
    settle(&mut scene, &ids, 25.0);
    assert!(scene.positions().iter().all(|it| it.distance(at(80.0, 23.0)) < 4.0));
    assert!(
        ids.iter().all(|&id| scene.events_of(id) == [EventKind::Unreachable, EventKind::Arrived])
    );
}

#[test]
fn a_member_that_is_shut_in_holds_nobody_up() {
    // In the middle of the rest, where it is the one to search.
    let is_wall = |x: i32, z: i32| (x - 10).abs().max((z - 14).abs()) == 2;
    let mut scene = Scene::on(floor_where(70, 30, |x, z| (!is_wall(x, z)).then_some(0)));
    let mut ids = muster(&mut scene, at(8.0, 6.0), 2, 8);
    ids.extend(muster(&mut scene, at(8.0, 22.0), 2, 8));
    let prisoner = scene.add(at(11.0, 15.0), AgentSettings::default());
    scene
        .crowd
        .go_together(&[&ids[..], &[prisoner]].concat(), at(60.0, 15.0), &Formation::block())
        .unwrap();
    scene.run(25.0);
    assert_eq!(scene.agent(prisoner).state(), State::Unreachable);
    assert!(ids.iter().all(|&id| scene.position(id).distance(at(60.0, 15.0)) < 6.0));
    for &id in &ids {
        assert_eq!(scene.events_of(id), [EventKind::Arrived]);
    }
}

#[test]
fn a_group_marches_on_as_tiles_are_loaded() {
    let whole = floor(120, 30);
    let mut mesh = floor(40, 30);
    mesh.set_streamed(true);
    let mut scene = Scene::on(mesh);
    let ids = muster(&mut scene, at(4.0, 12.0), 4, 16);
    scene.crowd.go_together(&ids, at(114.0, 15.0), &Formation::block()).unwrap();
    for column in 4..12 {
        scene.run(3.0);
        assert!(scene.crowd.agents().all(|agent| agent.state() == State::Unloaded));
        assert!(extent(&scene).iter().all(|&extent| extent < 8.0), "{:?}", extent(&scene));
        edit_to(&mut scene.mesh, &whole, |x| x == column);
    }
    settle(&mut scene, &ids, 12.0);
    assert!(ids.iter().all(|&id| scene.events_of(id) == [EventKind::Unloaded, EventKind::Arrived]));
}

#[test]
fn two_groups_take_turns_in_a_passage_for_one() {
    let mut scene = Scene::on(slabs(&[
        [0.0, 25.0, 0.0, 14.0, 0.0, 0.0],
        [0.0, 25.0, 14.0, 15.0, 0.0, 0.0],
        [0.0, 25.0, 15.0, 30.0, 0.0, 0.0],
        [25.0, 40.0, 14.0, 15.0, 0.0, 0.0],
        [40.0, 65.0, 0.0, 14.0, 0.0, 0.0],
        [40.0, 65.0, 14.0, 15.0, 0.0, 0.0],
        [40.0, 65.0, 15.0, 30.0, 0.0, 0.0],
    ]));
    let groups = [at(6.0, 12.0), at(55.0, 12.0)].map(|corner| muster(&mut scene, corner, 3, 9));
    scene.crowd.go_together(&groups[0], at(58.0, 15.0), &Formation::block()).unwrap();
    scene.crowd.go_together(&groups[1], at(7.0, 15.0), &Formation::block()).unwrap();
    settle(&mut scene, &groups.concat(), 70.0);
}

#[test]
fn a_member_that_its_filter_keeps_off_the_way_goes_round() {
    // A ford across the middle, and a bridge at one side.
    let mut scene =
        Scene::on(floor_where(80, 40, |x, z| Some(u8::from((36..44).contains(&x) && z < 34))));
    let mut ids = muster(&mut scene, at(4.0, 8.0), 4, 12);
    struct Dry;
    impl detour::Filter for Dry {
        fn allows(&self, polygon: detour::Polygon<'_>) -> bool {
            polygon.area() == 0
        }
    }
    let dry = AgentSettings::default().with_filter(scene.crowd.add_custom_filter(Dry));
    ids.push(scene.add(at(4.0, 4.0), dry));
    scene.crowd.go_together(&ids, at(72.0, 10.0), &Formation::block()).unwrap();
    scene.run_until(50.0, |scene| {
        let point = scene.position(ids[12]);
        assert!(!(36.1..43.9).contains(&point.x) || point.z >= 34.0);
        scene.all_arrived()
    });
    settle(&mut scene, &ids, 0.0);
    assert!(ids.iter().all(|&id| scene.events_of(id) == [EventKind::Arrived]));
}

#[test]
fn vehicles_and_slow_turners_keep_up_with_a_group() {
    let mut scene = Scene::on(floor_where(100, 100, |x, z| (x >= 54 || z < 46).then_some(0)));
    let ids: Vec<_> = (0..9)
        .map(|index| {
            let mut settings = AgentSettings::default();
            match index / 3 {
                0 => (settings.turning_radius, settings.may_reverse) = (2.5, true),
                1 => settings.turn_rate = 2.0,
                _ => settings.corner_radius = 2.0,
            }
            scene.add(at(6.0 + 4.0 * (index / 3) as f32, 16.0 + 4.0 * (index % 3) as f32), settings)
        })
        .collect();
    scene.crowd.go_together(&ids, at(77.0, 88.0), &Formation::current()).unwrap();
    scene.run_until(60.0, |scene| {
        assert!(extent(scene).iter().all(|&extent| extent < 22.0), "{:?}", extent(scene));
        scene.all_arrived()
    });
}
