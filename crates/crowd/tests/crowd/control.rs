//! The game in charge.

use crowd::{AgentSettings, Control, Crowd, CrowdSettings, Error, EventKind, State, Vec3};

use crate::scene::{STEP, Scene, at, floor, rooms};

#[test]
fn a_velocity_is_kept_to_and_slides_along_a_wall() {
    let mut scene = Scene::on(floor(40, 10));
    let id = scene.add(at(2.0, 5.0), AgentSettings::default());
    scene.crowd.move_at(id, at(2.0, 2.0)).unwrap();
    scene.run(1.0);
    assert_eq!(scene.agent(id).velocity(), at(2.0, 2.0));
    scene.run(9.0);
    assert!(scene.position(id).distance(at(21.7, 10.0)) < 0.3, "{}", scene.position(id));
    scene.crowd.stop(id).unwrap();
    scene.run(0.5);
    assert_eq!((scene.agent(id).state(), scene.agent(id).velocity()), (State::Idle, Vec3::ZERO));
}

#[test]
fn a_paused_agent_is_walked_round_and_then_goes_on() {
    let mut scene = Scene::on(floor(30, 10));
    let paused = scene.send(at(20.0, 5.0), at(2.0, 5.0));
    scene.run(1.5);
    scene.crowd.set_paused(paused, true).unwrap();
    let place = scene.position(paused);
    let walker = scene.send(at(5.0, 5.0), at(25.0, 5.0));
    scene.run_until(8.0, |scene| scene.agent(walker).state() == State::Arrived);
    assert_eq!((scene.agent(paused).state(), scene.position(paused)), (State::Paused, place));
    scene.crowd.set_paused(paused, false).unwrap();
    scene.arrive_within(6.0);
}

#[test]
fn the_players_body_parts_a_crowd_and_is_not_moved() {
    let mut scene = Scene::on(floor(30, 20));
    for index in 0..25 {
        scene.add(
            at(12.0 + 1.4 * (index / 5) as f32, 7.2 + 1.4 * (index % 5) as f32),
            AgentSettings::default(),
        );
    }
    let player = scene.add(at(2.0, 10.0), AgentSettings::default().with_control(Control::Game));
    for step in 1..=360 {
        let point = at(2.0 + 2.0 * STEP * step as f32, 10.0);
        scene.crowd.set_point(player, point).unwrap();
        scene.step_by(STEP);
        assert_eq!(scene.position(player), point);
        assert!(scene.agent(player).velocity().distance(at(2.0, 0.0)) < 1e-3);
    }
    assert!(scene.deepest < 0.2, "{}", scene.deepest);
}

#[test]
fn physics_moves_agents_by_the_velocities_that_they_ask_for() {
    let mut scene = Scene::on(rooms(&[14]));
    let settings = AgentSettings::default().with_control(Control::Physics);
    let ids = [(20.0, 40.0), (40.0, 20.0)]
        .map(|(from, to)| scene.send_with(at(from, 8.0), at(to, 8.0), settings));
    scene.run(1.0);
    assert_eq!(scene.position(ids[0]), at(20.0, 8.0));
    scene.run_until(15.0, |scene| {
        for id in ids {
            let moved = scene.position(id) + scene.agent(id).velocity() * (0.9 * STEP);
            scene.crowd.set_point(id, moved).unwrap();
        }
        scene.all_arrived()
    });
    assert!(scene.position(ids[0]).distance(at(40.0, 8.0)) < 0.2 && scene.deepest < 0.1);
}

#[test]
fn retuning_changes_the_speed_under_way() {
    let mut scene = Scene::on(floor(60, 10));
    let id = scene.send(at(2.0, 5.0), at(58.0, 5.0));
    scene.run(2.0);
    scene.crowd.retune(&scene.mesh, id, AgentSettings::default().with_speed(7.0)).unwrap();
    scene.run(1.0);
    assert!((scene.agent(id).velocity().x - 7.0).abs() < 1e-3);
    scene.arrive_within(7.0);
    assert_eq!(scene.events_of(id), [EventKind::Arrived]);
}

#[test]
fn a_removed_agents_id_is_never_valid_again() {
    let mut scene = Scene::on(floor(20, 20));
    let [first, second] = [2.0, 8.0].map(|x| scene.send(at(x, 2.0), at(x, 18.0)));
    scene.crowd.remove(first).unwrap();
    let third = scene.add(at(15.0, 2.0), AgentSettings::default());
    assert_eq!(third.index(), first.index());
    assert!(matches!(scene.crowd.stop(first), Err(Error::StaleAgent(id)) if id == first));
    scene.arrive_within(6.0);
    assert!(
        scene.position(second).distance(at(8.0, 18.0)) < 0.1
            && scene.position(third) == at(15.0, 2.0)
    );
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let mut scene = Scene::on(floor(20, 20));
    let id = scene.send(at(2.0, 2.0), at(18.0, 2.0));
    scene.run(1.0);
    let Scene { crowd, mesh, .. } = &mut scene;
    let (before, usual) = (crowd.to_saved(), AgentSettings::default());
    let mut foreign = usual;
    foreign.filter = Some(Crowd::default().add_filter(detour::AreaFilter::default()));
    let mut no_searches = CrowdSettings::default();
    no_searches.searches = 0;
    for (result, message) in [
        (crowd.add(mesh, Vec3::NAN, usual).map(drop), "an agent's position must be finite"),
        (crowd.add(mesh, at(90.0, 0.0), usual).map(drop), "there is no walkable ground near"),
        (crowd.add(mesh, Vec3::ZERO, usual.with_size(0.0, 2.0)).map(drop), "radius must be"),
        (
            crowd.add(mesh, Vec3::ZERO, usual.with_size(0.7, 2.0)).map(drop),
            "the agent's radius is 0.7, but",
        ),
        (crowd.add(mesh, Vec3::ZERO, foreign).map(drop), "FilterId(0) is not in the crowd"),
        (crowd.retune(mesh, id, usual.with_speed(f32::NAN)), "speed must be"),
        (crowd.retune(mesh, id, usual.with_size(0.6, 3.0)), "the agent's height is 3, but"),
        (crowd.go_to(id, Vec3::INFINITY), "a target must be finite"),
        (crowd.move_at(id, Vec3::MAX), "a velocity must be finite"),
        (crowd.follow(id, id), "the leader must be another agent"),
        (crowd.teleport(mesh, id, at(90.0, 0.0)), "there is no walkable ground near"),
        (crowd.set_point(id, Vec3::ZERO), "agent 0v0 is moved by the crowd"),
        (crowd.finish_link(id), "agent 0v0 is not on a link"),
        (crowd.step(mesh, -1.0), "a step's length must be"),
        (crowd.step(mesh, f32::NAN), "a step's length must be"),
        (Crowd::new(no_searches).map(drop), "searches must be"),
    ] {
        let error = result.unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert_eq!(crowd.to_saved(), before);
}

#[test]
fn corners_and_neighbours_can_be_read_and_drawn() {
    let mut scene = Scene::on(rooms(&[14]));
    let id = scene.send(at(20.0, 5.0), at(40.0, 5.0));
    let near = scene.add(at(20.0, 2.0), AgentSettings::default());
    scene.add(at(5.0, 25.0), AgentSettings::default());
    scene.step_by(STEP);
    assert_eq!(scene.agent(id).corners(), [at(28.0, 14.0), at(32.0, 14.0)]);
    assert_eq!(
        scene.crowd.neighbours(id).unwrap().map(|agent| agent.id()).collect::<Vec<_>>(),
        [near]
    );
    assert_eq!(crowd::debug::agents(&scene.crowd).triangles.len(), 3 * 16);
    let drawing = crowd::debug::intentions(&scene.crowd, &scene.mesh, id).unwrap();
    assert!(drawing.lines.iter().any(|line| line.points == [at(28.0, 14.0), at(32.0, 14.0)]));
}
