//! Agents of several sizes on one mesh.

use crowd::{AgentSettings, Crowd, Error, State};
use detour::{Link, NavMesh, Query, TileKey};

use crate::scene::{STEP, Scene, at, floor_where, rooms};

/// It keeps 1.4 further from walls than the mesh's own agent.
fn ogre() -> AgentSettings {
    let mut settings = AgentSettings::default().with_size(2.0, 2.0);
    settings.keeps_radius = true;
    settings
}

/// A door 2 wide at z 2, and a gate 6 wide at z 20.
fn door_and_gate() -> NavMesh {
    let mut mesh = rooms(&[2, 20, 22, 24]);
    mesh.set_radii(&[1.2, 2.0]).unwrap();
    mesh
}

/// Steps, and checks that every ogre is as far from the walls as it should be. They lie 0.6 behind
/// the mesh's edges, and so 0.85 behind its corners.
fn run(crowd: &mut Crowd, mesh: &NavMesh, steps: usize) {
    let mut query = Query::new();
    for _ in 0..steps {
        crowd.step(mesh, STEP).unwrap();
        for ogre in crowd.agents().filter(|agent| agent.settings().keeps_radius) {
            let place = mesh.nearest(ogre.point()).unwrap();
            if let Some(wall) = query.nearest_wall(mesh, place, 1.37, mesh.filter()).unwrap() {
                let is_corner =
                    (wall.position.point - place.point).with_y(1.0).abs().min_element() > 1e-3;
                assert!(is_corner && wall.distance > 1.13, "{wall:?}");
            }
        }
    }
}

#[test]
fn an_ogre_takes_the_gate_and_a_soldier_the_door() {
    let mut scene = Scene::on(door_and_gate());
    let soldier = scene.send_with(at(20.0, 3.0), at(40.0, 3.0), AgentSettings::default());
    let ogre = scene.send_with(at(15.0, 3.0), at(45.0, 3.0), ogre());
    let state = |crowd: &Crowd, id| crowd.agent(id).unwrap().state();
    run(&mut scene.crowd, &scene.mesh, 240);
    assert_eq!(state(&scene.crowd, soldier), State::Arrived);
    assert!(scene.crowd.agent(ogre).unwrap().point().z > 15.0);
    run(&mut scene.crowd, &scene.mesh, 400);
    assert_eq!(state(&scene.crowd, ogre), State::Arrived);
}

#[test]
fn a_crowd_cannot_push_an_ogre_into_a_wall() {
    let mut scene = Scene::on(door_and_gate());
    let ogre = scene.add(at(24.0, 10.0), ogre());
    let mut soldier = AgentSettings::default();
    soldier.priority = 255;
    for number in 0..30 {
        let start = at(8.0 + 1.5 * (number / 5) as f32, 7.0 + 1.5 * (number % 5) as f32);
        scene.send_with(start, at(27.5, 10.0), soldier);
    }
    run(&mut scene.crowd, &scene.mesh, 400);
    assert!(scene.crowd.agent(ogre).unwrap().point().distance(at(24.0, 10.0)) > 0.5);
}

#[test]
fn an_agent_wider_than_every_radius_is_refused() {
    let added = Crowd::default().add(&door_and_gate(), at(9.0, 9.0), ogre().with_size(2.5, 2.0));
    assert!(matches!(added, Err(Error::TooLarge { mesh: 2.0, .. })), "{added:?}");
}

#[test]
fn an_ogre_takes_a_link_only_if_it_fits() {
    for (most, expected) in [(2.0, State::Arrived), (1.9, State::Unreachable)] {
        let mut scene = Scene::on(rooms(&[]));
        scene.mesh.set_radii(&[2.0]).unwrap();
        scene.mesh.add_link(Link::new(at(27.9, 9.0), at(32.1, 9.0)).with_max_radius(most)).unwrap();
        let ogre = scene.send_with(at(20.0, 9.0), at(40.0, 9.0), ogre());
        for _ in 0..400 {
            scene.crowd.step(&scene.mesh, STEP).unwrap();
        }
        assert_eq!(scene.crowd.agent(ogre).unwrap().state(), expected);
    }
}

#[test]
fn ogres_follow_edits_and_go_on_alike_after_a_save() {
    // The gate shuts, and another opens at z 10.
    let rebuilt =
        floor_where(60, 30, |x, z| (!(28..32).contains(&x) || (10..16).contains(&z)).then_some(0));
    let keys = (2..4).flat_map(|x| (0..3).map(move |z| TileKey::new(x, z, 0)));
    let mut scene = Scene::on(door_and_gate());
    scene.mesh.build_tables();
    for z in [5.0, 15.0, 25.0] {
        scene.send_with(at(8.0, z), at(52.0, z), ogre());
        scene.send_with(at(14.0, z), at(46.0, z), AgentSettings::default());
    }
    run(&mut scene.crowd, &scene.mesh, 60);
    for key in keys {
        scene.mesh.insert_tile(rebuilt.tile(key).unwrap().clone()).unwrap();
        scene.mesh.repair_tables(usize::MAX);
    }
    let mesh = NavMesh::from_bytes(&scene.mesh.to_snapshot()).unwrap();
    let saved = bincode::serialize(&scene.crowd.to_saved()).unwrap();
    let mut crowd = Crowd::from_saved(bincode::deserialize(&saved).unwrap()).unwrap();
    for _ in 0..40 {
        run(&mut scene.crowd, &scene.mesh, 30);
        run(&mut crowd, &mesh, 30);
        assert!(
            crowd
                .agents()
                .map(|agent| agent.point())
                .eq(scene.crowd.agents().map(|agent| agent.point()))
        );
    }
    assert!(crowd.agents().all(|agent| agent.state() == State::Arrived));
}
