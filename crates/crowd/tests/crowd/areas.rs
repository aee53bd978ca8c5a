//! The speeds and events of areas.

use crowd::EventKind::{AreaAhead, AreaCancelled, AreaEntered, AreaLeft};
use crowd::{AgentId, AgentSettings, AreaSettings, Control, EventKind, LinkSettings, Vec3};
use detour::{Link, MeshBuilder, MeshSettings, NavMesh, TileKey};

use crate::curves::vehicle;
use crate::headings::turning_at;
use crate::mass::of_mass;
use crate::saving::through_json;
use crate::scene::{STEP, Scene, at, floor_where, rooms};

const DOOR: u8 = 3;
const MUD: u8 = 4;
const VISIT: [EventKind; 3] = [AreaAhead, AreaEntered, AreaLeft];

/// A 60x10 floor, with the door's area over the 2 units from each of these x.
fn hall(doors: &[i32]) -> NavMesh {
    floor_where(60, 10, |x, _| Some(if doors.contains(&x) { DOOR } else { 0 }))
}

fn watching(mesh: NavMesh, notice: f32) -> Scene {
    let mut scene = Scene::on(mesh);
    scene.crowd.set_area_settings(DOOR, AreaSettings::default().with_events(notice)).unwrap();
    scene
}

fn kinds(scene: &Scene) -> Vec<EventKind> {
    scene.events.iter().filter(|event| event.area.is_some()).map(|event| event.kind).collect()
}

/// Runs until an event, and returns where the agent then is.
#[track_caller]
fn place_of(scene: &mut Scene, id: AgentId, kind: EventKind) -> Vec3 {
    scene.step_by(STEP);
    scene.run_until(30.0, |scene| scene.crowd.events().iter().any(|event| event.kind == kind));
    scene.position(id)
}

#[test]
fn a_door_is_announced_in_time_entered_by_the_centre_and_left_by_the_body() {
    for settings in [AgentSettings::default(), vehicle(3.0, false), turning_at(2.0)] {
        let mut scene = watching(hall(&[30]), 2.0);
        let id = scene.send_with(at(5.0, 5.0), at(55.0, 5.0), settings);
        let [ahead, entered, left] = VISIT.map(|kind| place_of(&mut scene, id, kind).x);
        // It walks 7 in two seconds, and 0.117 in a step.
        assert!((22.5..=23.0).contains(&ahead), "{ahead}");
        assert!(
            (30.0..30.12).contains(&entered) && (32.6..32.72).contains(&left),
            "{entered} {left}"
        );
        scene.arrive_within(10.0);
        assert_eq!(kinds(&scene), VISIT);
        for event in &scene.events[..3] {
            assert_eq!(event.area, Some(DOOR));
            assert!(event.point.unwrap().distance(at(30.0, 5.0)) < 0.01);
        }
        assert_eq!((scene.events[3].area, scene.events[3].point), (None, None));
    }
}

#[test]
fn each_of_two_doors_in_a_row_has_its_own_notice() {
    let mut scene = watching(hall(&[30, 34]), 2.0);
    scene.send(at(5.0, 5.0), at(55.0, 5.0));
    scene.arrive_within(20.0);
    let told: Vec<_> = scene.events.iter().filter_map(|it| Some((it.kind, it.point?.x))).collect();
    let [first, second] = [30.0, 34.0].map(|x| VISIT.map(|kind| (kind, x)));
    assert_eq!(told, [first[0], second[0], first[1], first[2], second[1], second[2]]);
}

#[test]
fn the_notice_is_measured_along_the_way_and_not_through_walls() {
    // The way doubles back round a wall, and the door lies just behind that.
    let mesh = floor_where(40, 10, |x, z| match (x, z) {
        (..36, 4) => None,
        (10, 6..) => Some(DOOR),
        _ => Some(0),
    });
    let mut scene = watching(mesh, 2.0);
    let id = scene.send(at(5.0, 2.0), at(5.0, 8.0));
    let ahead = place_of(&mut scene, id, AreaAhead);
    assert!(ahead.z > 6.0 && (18.9..19.6).contains(&ahead.x), "{ahead}");
}

#[test]
fn one_that_turns_back_or_is_removed_leaves_no_door_open() {
    let mut scene = watching(hall(&[30]), 2.0);
    let id = scene.send(at(15.0, 5.0), at(55.0, 5.0));
    place_of(&mut scene, id, AreaAhead);
    let removed = scene.crowd.clone().remove(id).unwrap();
    assert_eq!(Vec::from_iter(removed.area_visits()), [(DOOR, at(30.0, 5.0))]);
    scene.crowd.go_to(id, at(5.0, 5.0)).unwrap();
    scene.run(1.3);
    assert_eq!(kinds(&scene), [AreaAhead, AreaCancelled]);
    assert_eq!(scene.agent(id).area_visits().count(), 0);
}

#[test]
fn one_that_waits_for_a_door_keeps_its_notice() {
    let mut scene = watching(hall(&[30]), 1.0);
    let id = scene.send(at(15.0, 5.0), at(55.0, 5.0));
    place_of(&mut scene, id, AreaAhead);
    for paused in [true, false] {
        scene.crowd.set_paused(id, paused).unwrap();
        scene.run(5.0);
    }
    assert_eq!(kinds(&scene), VISIT);
}

#[test]
fn weaving_along_a_border_is_one_visit() {
    let mut scene = watching(floor_where(60, 10, |_, z| Some(if z < 4 { DOOR } else { 0 })), 1.0);
    let id = scene.add(at(2.0, 3.7), AgentSettings::default());
    let mut crossings = 0;
    for leg in 0..20 {
        let side = scene.position(id).z < 4.0;
        scene.crowd.move_at(id, at(2.0, if leg % 2 == 0 { 0.8 } else { -0.8 })).unwrap();
        scene.run(0.8);
        crossings += usize::from(side != (scene.position(id).z < 4.0));
    }
    assert_eq!((crossings, kinds(&scene)), (20, vec![AreaAhead, AreaEntered]));
}

#[test]
fn a_door_thinner_than_a_stride_is_not_missed() {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for (from, to, area) in [(0.0, 20.0, 0), (20.0, 20.01, DOOR), (20.01, 40.0, 0)] {
        let corners = [at(from, 0.0), at(from, 4.0), at(to, 4.0), at(to, 0.0)];
        let corners = corners.map(|corner| builder.add_vertex(corner));
        builder.add_face(&corners, area, 1);
    }
    let mut scene = watching(builder.build().unwrap(), 0.0);
    scene.send_with(at(1.0, 2.0), at(39.0, 2.0), AgentSettings::default().with_speed(12.0));
    scene.step_by(8.0);
    assert_eq!(kinds(&scene), [AreaEntered, AreaLeft]);
}

#[test]
fn a_link_of_the_area_is_a_visit_however_fast_it_is_crossed() {
    for seconds in [0.0, 3.0] {
        let (mut mesh, mut link) = (rooms(&[]), Link::new(at(27.0, 15.0), at(33.0, 15.0)));
        link.area = DOOR;
        mesh.add_link(link).unwrap();
        let mut scene = watching(mesh, 2.0);
        let settings = LinkSettings::default().with_duration(seconds);
        scene.crowd.set_area_link_settings(DOOR, settings).unwrap();
        let id = scene.send(at(5.0, 15.0), at(55.0, 15.0));
        assert!((19.5..=20.0).contains(&place_of(&mut scene, id, AreaAhead).x));
        scene.arrive_within(20.0);
        assert_eq!(kinds(&scene), VISIT);
    }
}

#[test]
fn a_door_just_beyond_a_link_is_announced_before_the_link() {
    let mut mesh = floor_where(60, 10, |x, _| (x != 30).then_some(if x == 34 { DOOR } else { 0 }));
    mesh.add_link(Link::new(at(29.0, 5.0), at(33.0, 5.0))).unwrap();
    let mut scene = watching(mesh, 2.0);
    let id = scene.send(at(5.0, 5.0), at(55.0, 5.0));
    assert!(place_of(&mut scene, id, AreaAhead).x < 29.0);
    scene.arrive_within(20.0);
    assert_eq!(kinds(&scene), VISIT);
}

#[test]
fn bodies_that_the_game_moves_open_doors_too() {
    for control in [Control::Physics, Control::Game] {
        let mut scene = watching(hall(&[30]), 2.0);
        let settings = AgentSettings::default().with_control(control);
        let id = scene.send_with(at(15.0, 5.0), at(55.0, 5.0), settings);
        let mut places = Vec::new();
        for _ in 0..200 {
            scene.crowd.set_point(id, scene.position(id) + at(3.5 * STEP, 0.0)).unwrap();
            scene.step_by(STEP);
            places.extend(scene.crowd.events().iter().map(|_| scene.position(id).x));
        }
        assert_eq!(kinds(&scene), VISIT);
        for (place, due) in places.into_iter().zip([22.75, 30.0, 32.6]) {
            assert!((place - due).abs() < 0.3, "{control:?} {place}");
        }
    }
}

#[test]
fn a_wide_agent_under_a_filter_reports_the_door_that_it_takes() {
    // The near door is dear to it, so it takes the far one.
    let mut mesh = floor_where(60, 30, |x, z| match (x, z) {
        (28..32, 2..10) => Some(MUD),
        (28..32, 20..28) => Some(DOOR),
        (28..32, _) => None,
        _ => Some(0),
    });
    mesh.set_radii(&[1.5]).unwrap();
    let (mut crowd, mut filter) = (crowd::Crowd::default(), mesh.filter().clone());
    filter.set_cost(MUD, 50.0).unwrap();
    let mut settings =
        AgentSettings::default().with_size(1.5, 2.0).with_filter(crowd.add_filter(filter));
    settings.keeps_radius = true;
    for area in [DOOR, MUD] {
        crowd.set_area_settings(area, AreaSettings::default().with_events(1.0)).unwrap();
    }
    let (id, mut told) = (crowd.add(&mesh, at(15.0, 6.0), settings).unwrap(), Vec::new());
    crowd.go_to(id, at(45.0, 6.0)).unwrap();
    for _ in 0..600 {
        crowd.step(&mesh, STEP).unwrap();
        told.extend(crowd.events().iter().filter_map(|event| Some((event.area?, event.kind))));
    }
    assert_eq!(told, VISIT.map(|kind| (DOOR, kind)));
}

#[test]
fn edits_teleports_and_settings_begin_and_end_visits_and_unloading_does_not() {
    let (mut scene, key) = (watching(hall(&[]), 0.0), TileKey::new(3, 0, 0));
    let [plain, door] = [&[][..], &[34]].map(|doors| hall(doors).tile(key).unwrap().clone());
    scene.mesh.set_streamed(true);
    let id = scene.add(at(35.0, 5.0), AgentSettings::default());
    let mut after = |change: &dyn Fn(&mut Scene), expected: &[EventKind]| {
        scene.events.clear();
        change(&mut scene);
        scene.run(1.0);
        assert_eq!(kinds(&scene), expected);
    };
    after(&|scene| _ = scene.mesh.insert_tile(door.clone()), &[AreaEntered]);
    after(&|scene| _ = scene.mesh.remove_tile(key), &[]);
    after(&|scene| _ = scene.mesh.insert_tile(door.clone()), &[]);
    after(&|scene| _ = scene.mesh.insert_tile(plain.clone()), &[AreaLeft]);
    after(&|scene| _ = scene.mesh.insert_tile(door.clone()), &[AreaEntered]);
    for (x, expected) in [(30.0, &[AreaLeft][..]), (40.0, &[]), (35.0, &[AreaEntered])] {
        after(&|scene| scene.crowd.teleport(&scene.mesh, id, at(x, 5.0)).unwrap(), expected);
    }
    after(&|scene| scene.crowd.set_area_settings(DOOR, Default::default()).unwrap(), &[AreaLeft]);
}

#[test]
fn an_area_scales_the_speed_of_any_agent_which_brakes_and_gathers_speed_as_usual() {
    let kinds = [AgentSettings::default(), vehicle(3.0, false), turning_at(2.0)];
    for (settings, factor) in kinds.into_iter().flat_map(|it| [(it, 0.3), (it, 2.0)]) {
        let mesh = floor_where(60, 10, |x, _| Some(if (20..40).contains(&x) { MUD } else { 0 }));
        let (mut scene, area) =
            (Scene::on(mesh), AreaSettings::default().with_speed_factor(factor));
        scene.crowd.set_area_settings(MUD, area).unwrap();
        let id = scene.send_with(at(5.0, 5.0), at(55.0, 5.0), settings);
        let mut before = 0.0;
        while scene.position(id).x < 50.0 {
            scene.step_by(STEP);
            let (x, speed) = (scene.position(id).x, scene.agent(id).velocity().length());
            assert!((speed - std::mem::replace(&mut before, speed)).abs() < 8.01 * STEP);
            match x {
                23.0..40.0 => assert!((speed - 3.5 * factor).abs() < 1e-3, "{x} {speed}"),
                7.0..20.0 | 43.0.. => assert!((speed - 3.5).abs() < 1e-3, "{x} {speed}"),
                _ => {}
            }
            assert!(scene.seconds < 40.0);
        }
        assert_eq!(scene.events, []);
    }
}

/// Agents of every kind cross mud, two doors and a link from both sides.
pub(crate) fn town(count: usize) -> Scene {
    let mut mesh = floor_where(60, 30, |x, z| match (x, z) {
        (28..32, 12..18 | 24) => Some(DOOR),
        (28..32, _) => None,
        (20..24, _) => Some(MUD),
        _ => Some(0),
    });
    let mut link = Link::new(at(27.0, 3.0), at(33.0, 3.0));
    link.area = DOOR;
    mesh.add_link(link).unwrap();
    let mut scene = watching(mesh, 1.5);
    scene.crowd.set_area_settings(MUD, AreaSettings::default().with_speed_factor(0.5)).unwrap();
    for index in 0..count {
        let (x, z) = (4.0 + 2.0 * (index / 20) as f32, 2.0 + 2.8 * (index / 2 % 10) as f32);
        let x = if index % 2 == 0 { x } else { 60.0 - x };
        let settings = match index % 7 {
            0 => of_mass(20.0),
            1 => vehicle(2.0, true),
            2 | 3 => turning_at(3.0),
            _ => of_mass(1.0 + (index % 2) as f32),
        };
        let id = scene.send_with(at(x, z), at(60.0 - x, z), settings);
        scene.crowd.face(id, Vec3::Z).unwrap();
    }
    scene
}

#[test]
fn in_a_busy_town_every_visit_is_told_in_order_and_events_change_nobodys_way() {
    let (mut scene, mut silent) = (town(40), town(40));
    silent.crowd.set_area_settings(DOOR, AreaSettings::default()).unwrap();
    scene.run_until(120.0, |scene| {
        assert_eq!(scene.positions(), silent.positions());
        silent.step_by(STEP);
        for agent in scene.crowd.agents().filter(|agent| (28.1..31.9).contains(&agent.point().x)) {
            let mut events = scene.events.iter().rev().filter(|event| event.agent == agent.id());
            let last = events.find(|event| [AreaEntered, AreaLeft].contains(&event.kind));
            assert_eq!(last.map(|event| event.kind), Some(AreaEntered));
        }
        scene.all_arrived()
    });
    let mut open = Vec::new();
    for event in scene.events.iter().filter(|event| event.area.is_some()) {
        let visit = |kind| (event.agent, event.point, kind);
        if event.kind != AreaAhead {
            let before = visit(if event.kind == AreaLeft { AreaEntered } else { AreaAhead });
            open.remove(open.iter().position(|&it| it == before).unwrap());
        }
        open.extend([AreaAhead, AreaEntered].contains(&event.kind).then(|| visit(event.kind)));
    }
    assert_eq!(open, []);
    let count = |kind| kinds(&scene).iter().filter(|&&it| it == kind).count();
    assert!(
        count(AreaEntered) >= 40 && count(AreaAhead) <= 50,
        "{} {}",
        count(AreaEntered),
        count(AreaAhead)
    );
}

#[test]
fn a_town_restored_before_every_step_does_as_one_that_never_was() {
    let (mut original, mut restored) = (town(14), town(14));
    for step in 0..600 {
        let bytes = bincode::serialize(&restored.crowd.to_saved()).unwrap();
        restored.crowd = crowd::Crowd::from_saved(bincode::deserialize(&bytes).unwrap()).unwrap();
        if step % 100 == 0 {
            restored.crowd = through_json(&restored.crowd);
        }
        original.step_by(STEP);
        restored.step_by(STEP);
    }
    assert!(kinds(&original).contains(&AreaLeft));
    assert_eq!(original.events, restored.events);
    assert_eq!(original.crowd.to_saved(), restored.crowd.to_saved());
}

#[test]
fn a_damaged_heading_or_visit_in_a_save_is_refused() {
    let mut scene = watching(hall(&[30]), 2.0);
    let id = scene.send(at(15.0, 5.0), at(55.0, 5.0));
    place_of(&mut scene, id, AreaAhead);
    let sound = serde_json::to_value(scene.crowd.to_saved()).unwrap();
    for pointer in [
        "/headings/0/heading/0",
        "/headings/0/aim/1",
        "/headings/0/backing",
        "/areas/settings/3/notice",
        "/areas/agents/0/speed_factor",
        "/areas/agents/0/visits/0/point/0",
        "/areas/agents/0/visits/0/expected/1",
    ] {
        let mut damaged = sound.clone();
        let mut sections = damaged["sections"].as_array_mut().unwrap().iter_mut();
        *sections.find_map(|section| section.pointer_mut(pointer)).unwrap() = (-1e20).into();
        assert!(
            crowd::Crowd::from_saved(serde_json::from_value(damaged).unwrap()).is_err(),
            "{pointer}"
        );
    }
}

#[test]
fn settings_out_of_range_are_refused_by_name() {
    let (mut scene, usual) = (Scene::on(hall(&[])), AreaSettings::default());
    let mut silent = usual.with_events(1.0);
    silent.events = false;
    for (settings, name) in [
        (usual.with_speed_factor(0.0), "speed_factor"),
        (usual.with_events(f32::NAN), "notice"),
        (silent, "notice"),
    ] {
        let error = scene.crowd.set_area_settings(255, settings).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
        assert_eq!(scene.crowd.area_settings(255), usual);
    }
}
