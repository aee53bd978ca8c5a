//! Groups that go somewhere together.

use crowd::{AgentId, AgentSettings, Crowd, EventKind, Formation, State, Target, Vec3};
use detour::glam::Vec3Swizzles;
use detour::{AreaFilter, Link, NavMesh};

use crate::scene::{STEP, Scene, at, floor, floor_where, slabs};

/// Agents 2 apart, in rows along z.
pub(crate) fn muster(scene: &mut Scene, corner: Vec3, files: u32, count: u32) -> Vec<AgentId> {
    let point = |index| corner + at((index / files) as f32, (index % files) as f32) * 2.0;
    (0..count).map(|index| scene.add(point(index), AgentSettings::default())).collect()
}

/// The part of the agents that stand within half a radius of their places.
pub(crate) fn in_place(scene: &Scene, ids: &[AgentId]) -> f32 {
    let is_there = |id: &&AgentId| {
        let agent = scene.agent(**id);
        agent.place().unwrap().distance(agent.point()) <= 0.5 * agent.settings().radius
    };
    ids.iter().filter(is_there).count() as f32 / ids.len() as f32
}

fn span(values: impl Iterator<Item = f32> + Clone) -> f32 {
    values.clone().fold(f32::MIN, f32::max) - values.fold(f32::MAX, f32::min)
}

/// The agents' extent along x and z.
fn extent(scene: &Scene) -> [f32; 2] {
    let points = scene.positions();
    [span(points.iter().map(|it| it.x)), span(points.iter().map(|it| it.z))]
}

#[track_caller]
fn settle(scene: &mut Scene, ids: &[AgentId], limit: f32) {
    scene.arrive_within(limit);
    scene.run(3.0);
    assert!(in_place(scene, ids) >= 0.98, "{} in place", in_place(scene, ids));
}

#[track_caller]
fn assert_stand_at(scene: &Scene, places: &[Vec3]) {
    let points = scene.positions();
    assert_eq!(points.len(), places.len());
    for place in places {
        assert!(points.iter().any(|it| it.distance(*place) < 0.3), "nobody at {place}: {points:?}");
    }
}

/// A 140x50 floor with a wall over x 48..52, and a gate 6 wide from each of these z.
fn gates(gates: &[i32]) -> NavMesh {
    floor_where(140, 50, |x, z| {
        (!(48..52).contains(&x) || gates.iter().any(|&gate| (gate..gate + 6).contains(&z)))
            .then_some(0)
    })
}

#[test]
fn each_shape_stands_as_it_is_described() {
    // With a gap of 0.8, neighbours are 2 apart. Facing +x, the right is +z.
    let shapes = [
        (Formation::line(), vec![[0., -5.], [0., -3.], [0., -1.], [0., 1.], [0., 3.], [0., 5.]]),
        (
            Formation::column(2),
            vec![[2., -1.], [2., 1.], [0., -1.], [0., 1.], [-2., -1.], [-2., 1.]],
        ),
        (Formation::block(), vec![[1., -2.], [1., 0.], [1., 2.], [-1., -2.], [-1., 0.], [-1., 2.]]),
        (Formation::wedge(), vec![[2., 0.], [0., -1.], [0., 1.], [-2., -2.], [-2., 0.], [-2., 2.]]),
        (
            Formation::current(),
            vec![[-1., -2.], [-1., 0.], [-1., 2.], [1., -2.], [1., 0.], [1., 2.]],
        ),
        (
            Formation::custom([
                [0., 4.],
                [3., 0.],
                [6., 0.],
                [0., 0.],
                [-2., -2.],
                [0., -5.],
                [9., 9.],
            ]),
            vec![[4., 0.], [0., 3.], [0., 6.], [0., 0.], [-2., -2.], [-5., 0.]],
        ),
    ];
    for (formation, offsets) in shapes {
        let mut scene = Scene::on(floor(50, 30));
        let ids = muster(&mut scene, at(4.0, 13.0), 3, 6);
        scene.crowd.go_together(&ids, at(35.0, 15.0), &formation.with_gap(0.8)).unwrap();
        settle(&mut scene, &ids, 16.0);
        let places: Vec<_> = offsets.iter().map(|&[x, z]| at(35.0 + x, 15.0 + z)).collect();
        assert_stand_at(&scene, &places);
        assert_eq!(scene.crowd.paths_found(), 1);
        assert!(ids.iter().all(|&id| scene.events_of(id) == [EventKind::Arrived]));
    }
}

#[test]
fn a_facing_turns_the_formation_at_the_end() {
    let mut scene = Scene::on(floor(60, 30));
    let ids = muster(&mut scene, at(4.0, 13.0), 3, 9);
    let line = Formation::line().with_gap(0.8).with_facing([0.0, 0.0, -1.0]);
    scene.crowd.go_together(&ids, at(40.0, 15.0), &line).unwrap();
    settle(&mut scene, &ids, 25.0);
    assert_stand_at(
        &scene,
        &[0, 1, 2, 3, 4, 5, 6, 7, 8].map(|file| at(32.0 + 2.0 * file as f32, 15.0)),
    );
    assert!(scene.crowd.agents().all(|agent| agent.heading() == Some(Vec3::NEG_Z)));
}

#[test]
fn no_two_members_have_to_pass_each_other() {
    for formation in
        [Formation::block(), Formation::line(), Formation::wedge(), Formation::column(3)]
    {
        let mut scene = Scene::on(floor(100, 100));
        let scattered = |index: u32| {
            at(40.0 + (index * 37 % 41) as f32 * 0.5, 5.0 + (index * 11 % 41) as f32 * 0.5)
        };
        let ids: Vec<_> =
            (0..40).map(|index| scene.add(scattered(index), AgentSettings::default())).collect();
        let starts = scene.positions();
        scene.crowd.go_together(&ids, at(50.0, 70.0), &formation).unwrap();
        scene.step_by(STEP);
        let places: Vec<_> = ids.iter().map(|&id| scene.agent(id).place().unwrap()).collect();
        for (a, b) in (0..40).flat_map(|a| (0..a).map(move |b| (a, b))) {
            assert!(
                (starts[a] - starts[b]).dot(places[a] - places[b]) > -0.1,
                "{formation:?}: {a}, {b}"
            );
        }
    }
}

#[test]
fn a_block_keeps_its_width_round_a_corner() {
    // An L with arms 46 wide. The block is 14 wide, and is measured where it crosses the diagonal.
    let mut scene = Scene::on(floor_where(100, 100, |x, z| (x >= 54 || z < 46).then_some(0)));
    let ids = muster(&mut scene, at(4.0, 16.0), 8, 64);
    scene.crowd.go_together(&ids, at(77.0, 88.0), &Formation::current()).unwrap();
    let mut crossings = [None; 64];
    scene.run_until(60.0, |scene| {
        for (crossing, point) in crossings.iter_mut().zip(scene.positions()) {
            *crossing =
                crossing.or((point.x + point.z >= 100.0).then(|| point.distance(at(54.0, 46.0))));
        }
        scene.all_arrived()
    });
    let mut crossings = crossings.map(Option::unwrap);
    crossings.sort_by(f32::total_cmp);
    // From the middle of the inner file to that of the outer, so that no stray counts.
    let width = crossings[59] - crossings[4];
    assert!(width > 11.0, "{width}");
    assert_eq!(scene.crowd.paths_found(), 1);
    settle(&mut scene, &ids, 0.0);
}

#[test]
fn a_block_narrows_at_a_gate_and_forms_again_on_the_way() {
    let mut scene = Scene::on(gates(&[22]));
    let ids = muster(&mut scene, at(4.0, 16.0), 10, 100);
    scene.crowd.go_together(&ids, at(128.0, 25.0), &Formation::block()).unwrap();
    scene.run_until(70.0, |scene| scene.positions().iter().any(|point| point.x > 120.0));
    // Ten ranks of ten, 1.8 apart, cover 16.2 each way.
    let [depth, width] = extent(&scene);
    assert!((15.0..20.0).contains(&depth) && (15.0..18.0).contains(&width), "{depth} by {width}");
    settle(&mut scene, &ids, 15.0);
    assert!(scene.events.iter().all(|event| event.kind == EventKind::Arrived));
    assert_eq!(scene.events.len(), 100);
}

#[test]
fn a_group_keeps_the_pace_of_its_slowest() {
    let mut scene = Scene::on(floor(80, 20));
    let mut ids = muster(&mut scene, at(4.0, 4.0), 5, 5);
    ids.push(scene.add(at(4.0, 14.0), AgentSettings::default().with_speed(1.5)));
    scene.crowd.go_together(&ids, at(64.0, 9.0), &Formation::line()).unwrap();
    scene.run_until(43.0, |scene| {
        assert!(extent(scene)[0] < 1.5, "{:?}", scene.positions());
        scene.all_arrived()
    });
    assert!(scene.seconds > 39.0, "60 at 1.5 take 40 s, and not {}", scene.seconds);
}

#[test]
fn sizes_stand_in_ranks_of_their_own_and_take_the_gate_that_all_fit() {
    let mut mesh = floor_where(100, 50, |x, z| {
        (!(48..52).contains(&x) || z == 14 || (30..38).contains(&z)).then_some(0)
    });
    mesh.set_radii(&[1.0, 1.8]).unwrap();
    let mut scene = Scene::on(mesh);
    let mut ids = muster(&mut scene, at(20.0, 8.0), 8, 32);
    for (radius, x, count) in [(1.0, 15.0, 5), (1.8, 9.0, 3)] {
        let mut settings = AgentSettings::default().with_size(radius, 2.0);
        settings.keeps_radius = true;
        ids.extend(
            (0..count).map(|file| scene.add(at(x, 9.0 + 2.5 * radius * file as f32), settings)),
        );
    }
    let block = Formation::block().with_facing(Vec3::X);
    scene.crowd.go_together(&ids, at(84.0, 15.0), &block).unwrap();
    scene.run_until(60.0, |scene| {
        assert!(scene.positions().iter().all(|it| !(48.5..51.5).contains(&it.x) || it.z >= 30.0));
        scene.all_arrived()
    });
    settle(&mut scene, &ids, 0.0);
    let front_to_back = [&ids[..32], &ids[32..37], &ids[37..]]
        .map(|ids| ids.iter().map(|&id| scene.position(id).x));
    for pair in front_to_back.windows(2) {
        assert!(pair[0].clone().all(|ahead| pair[1].clone().all(|behind| ahead > behind + 1.6)));
    }
}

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
fn edit_to(mesh: &mut NavMesh, other: &NavMesh, columns: impl Fn(i32) -> bool) {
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
fn members_can_leave_be_paused_and_be_teleported() {
    let mut scene = Scene::on(floor(90, 30));
    let ids = muster(&mut scene, at(4.0, 12.0), 4, 16);
    scene.crowd.go_together(&ids, at(80.0, 15.0), &Formation::block()).unwrap();
    scene.run(3.0);
    scene.crowd.remove(ids[0]);
    scene.crowd.go_to(ids[1], at(5.0, 5.0)).unwrap();
    scene.crowd.set_paused(ids[2], true).unwrap();
    scene.crowd.teleport(&scene.mesh, ids[3], at(60.0, 3.0)).unwrap();
    scene.run_until(35.0, |scene| {
        assert!(scene.position(ids[3]).x > 59.0, "it goes back");
        ids[3..].iter().all(|&id| scene.agent(id).state() == State::Arrived)
    });
    assert_eq!((scene.agent(ids[1]).place(), scene.agent(ids[1]).state()), (None, State::Arrived));
    assert_eq!(scene.agent(ids[2]).target(), Some(Target::Formation(at(80.0, 15.0))));
    scene.crowd.set_paused(ids[2], false).unwrap();
    settle(&mut scene, &ids[2..], 30.0);
}

#[test]
fn an_order_in_every_frame_is_one_order() {
    let mut scene = Scene::on(floor(70, 30));
    let ids = muster(&mut scene, at(4.0, 12.0), 3, 9);
    scene.run_until(20.0, |scene| {
        scene.crowd.go_together(&ids, at(40.0, 15.0), &Formation::block()).unwrap();
        scene.seconds > 15.0
    });
    assert_eq!((scene.crowd.paths_found(), scene.events.len()), (1, 9));
    // The point drifts aside, and the formation follows without turning.
    let before = scene.positions();
    for step in 1..=150 {
        scene
            .crowd
            .go_together(&ids, at(40.0, 15.0 + step as f32 / 30.0), &Formation::block())
            .unwrap();
        scene.step_by(STEP);
    }
    scene.run(3.0);
    assert!(scene.all_arrived());
    assert_stand_at(&scene, &before.iter().map(|&point| point + at(0.0, 5.0)).collect::<Vec<_>>());
}

#[test]
fn two_groups_pass_through_each_other() {
    let mut scene = Scene::on(floor(80, 40));
    let groups = [at(6.0, 15.0), at(64.0, 15.0)].map(|corner| muster(&mut scene, corner, 6, 36));
    scene.crowd.go_together(&groups[0], at(69.0, 20.0), &Formation::block()).unwrap();
    scene.crowd.go_together(&groups[1], at(11.0, 20.0), &Formation::block()).unwrap();
    settle(&mut scene, &groups.concat(), 40.0);
}

#[test]
fn a_bad_order_is_refused_and_changes_nothing() {
    let mut scene = Scene::on(floor(20, 20));
    let ids = muster(&mut scene, at(4.0, 4.0), 3, 3);
    scene.crowd.remove(ids[2]);
    let (before, good, point) = (scene.crowd.to_saved(), &ids[..2], at(9.0, 9.0));
    let line = Formation::line;
    for (members, point, formation, message) in [
        (&ids[..], point, line(), "agent 2v0 is not in the crowd"),
        (&[ids[0], ids[0]], point, line(), "a group's members must be all different"),
        (good, Vec3::NAN, line(), "a target must be"),
        (good, point, line().with_facing(Vec3::Y), "a facing must be"),
        (good, point, line().with_gap(-1.0), "a gap must be"),
        (good, point, Formation::column(0), "a column's files must be"),
        (good, point, Formation::custom([[0.0, 0.0]]), "a formation's places must be one for each"),
        (
            good,
            point,
            Formation::custom([[0.0, f32::NAN]; 2]),
            "a formation's places must be finite",
        ),
    ] {
        let error = scene.crowd.go_together(members, point, &formation).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(
        scene.crowd.surround(good, ids[0]).is_err() && scene.crowd.surround(good, ids[2]).is_err()
    );
    scene.crowd.go_together(&[], point, &line()).unwrap();
    assert_eq!(scene.crowd.to_saved(), before);
}

/// One group goes through a gate, and another surrounds a body behind it.
fn campaign() -> (Scene, impl Fn(&mut Crowd)) {
    let mut scene = Scene::on(gates(&[8, 30]));
    let marchers = muster(&mut scene, at(30.0, 6.0), 5, 20);
    let besiegers = muster(&mut scene, at(30.0, 30.0), 4, 12);
    let body = scene.add(at(66.0, 36.0), crate::scene::immovable());
    (scene, move |crowd: &mut Crowd| {
        crowd
            .go_together(&marchers, at(70.0, 12.0), &Formation::wedge().with_facing(Vec3::Z))
            .unwrap();
        crowd.surround(&besiegers, body).unwrap();
    })
}

#[test]
fn a_save_at_any_step_goes_on_bit_for_bit() {
    let (mut scene, order) = campaign();
    let mut settings = crowd::CrowdSettings::default();
    // Searches then span several steps.
    settings.planning_budget = 60;
    let mut slow = Crowd::new(settings).unwrap();
    for agent in scene.crowd.agents() {
        slow.add(&scene.mesh, agent.point(), *agent.settings()).unwrap();
    }
    scene.crowd = slow;
    order(&mut scene.crowd);
    let mut copy = scene.crowd.clone();
    for step in 0..1100 {
        if step == 100 {
            edit_to(&mut scene.mesh, &gates(&[30]), |x| x == 4 || x == 5);
        }
        if step < 10 || step % 5 == 0 {
            let bytes = bincode::serialize(&copy.to_saved()).unwrap();
            copy = Crowd::from_saved(bincode::deserialize(&bytes).unwrap()).unwrap();
        }
        scene.step_by(STEP);
        copy.step(&scene.mesh, STEP).unwrap();
        assert!(
            copy.agents().map(|it| it.point().xz()).eq(scene.positions().iter().map(|it| it.xz())),
            "at {step}"
        );
        assert_eq!(copy.events(), scene.crowd.events());
    }
    assert!(scene.all_arrived());
}

#[test]
fn warm_steps_of_groups_allocate_nothing() {
    let (Scene { mesh, mut crowd, .. }, order) = campaign();
    let starts: Vec<_> = crowd.agents().map(|agent| (agent.id(), agent.point())).collect();
    let mut trip = || {
        for &(id, start) in &starts {
            crowd.stop(id).unwrap();
            crowd.teleport(&mesh, id, start).unwrap();
        }
        (0..48).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        order(&mut crowd);
        allocation_counter::measure(|| (0..720).for_each(|_| crowd.step(&mesh, STEP).unwrap()))
            .count_total
    };
    trip();
    assert_eq!(trip(), 0);
}
