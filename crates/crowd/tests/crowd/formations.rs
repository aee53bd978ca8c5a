//! Groups that go somewhere together.

use crowd::{AgentId, AgentSettings, EventKind, Formation, State, Target, Vec3};
use detour::NavMesh;

use crate::scene::{STEP, Scene, at, floor, floor_where};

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
pub(crate) fn extent(scene: &Scene) -> [f32; 2] {
    let points = scene.positions();
    [span(points.iter().map(|it| it.x)), span(points.iter().map(|it| it.z))]
}

#[track_caller]
pub(crate) fn settle(scene: &mut Scene, ids: &[AgentId], limit: f32) {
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
pub(crate) fn gates(gates: &[i32]) -> NavMesh {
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
