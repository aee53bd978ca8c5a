//! The planning budget.

use crowd::{AgentSettings, Crowd, CrowdSettings, State};

use crate::scene::{STEP, Scene, at, floor_where, rooms};

pub(crate) fn with_budget(budget: u32, searches: u8) -> Crowd {
    let mut settings = CrowdSettings::default();
    (settings.planning_budget, settings.searches) = (budget, searches);
    Crowd::new(settings).unwrap()
}

#[test]
fn ten_thousand_sent_sixty_metres_all_have_paths_within_thirty_steps() {
    let has_pillar = |x: i32, z: i32| x % 4 == 2 && z % 4 == 2 && (x * 7 + z * 13) % 5 == 0;
    let mesh = floor_where(260, 240, |x, z| (!has_pillar(x, z)).then_some(0));
    let mut crowd = Crowd::default();
    for index in 0..10_000 {
        let from = at(0.5 + 2.0 * (index % 100) as f32, 0.5 + 2.0 * (index / 100) as f32);
        let id = crowd.add(&mesh, from, AgentSettings::default()).unwrap();
        crowd.go_to(id, from + at(48.0, 36.0)).unwrap();
    }
    let has_paths = (0..30).any(|_| {
        crowd.step(&mesh, STEP).unwrap();
        crowd.agents().all(|agent| agent.state() != State::Planning)
    });
    assert!(has_paths, "{} paths", crowd.paths_found());
}

#[test]
fn the_default_budget_shrinks_with_the_crowd_and_a_chosen_one_does_not() {
    let answered = [Crowd::default(), with_budget(200_000, 4)].map(|crowd| {
        let mut scene = Scene { crowd, ..Scene::on(rooms(&[26])) };
        for index in 0..200 {
            let (x, z) = (1.0 + 1.3 * (index / 20) as f32, 1.0 + 1.3 * (index % 20) as f32);
            scene.send(at(x, z), at(60.0 - x, z));
        }
        scene.step_by(STEP);
        scene.crowd.paths_found()
    });
    // Each of these searches takes between 100 and 1,000 steps.
    assert!((10..100).contains(&answered[0]) && answered[1] == 200, "{answered:?}");
}

#[test]
fn a_small_budget_serves_agents_in_the_order_in_which_they_asked() {
    let mut scene = Scene { crowd: with_budget(20, 1), ..Scene::on(rooms(&[26])) };
    let ids = [9.0, 3.0, 6.0].map(|z| scene.send(at(3.0, z), at(57.0, z)));
    for served in 1..=3 {
        scene.run_until(5.0, |scene| scene.crowd.paths_found() == served);
        let has_path = ids.map(|id| scene.agent(id).state() == State::Walking);
        assert_eq!(has_path, [1, 2, 3].map(|turn| turn <= served));
    }
    assert!(scene.seconds > 10.0 * STEP);
}

#[test]
fn a_long_search_does_not_hold_up_short_ones() {
    let mut scene = Scene { crowd: with_budget(40, 2), ..Scene::on(rooms(&[26])) };
    let far = scene.send(at(3.0, 3.0), at(57.0, 3.0));
    let near = [6.0, 9.0, 12.0].map(|z| scene.send(at(3.0, z), at(6.0, z)));
    scene.run(3.0 * STEP);
    assert!(near.iter().all(|&id| scene.agent(id).state() == State::Walking));
    assert_eq!(scene.agent(far).state(), State::Planning);
}

#[test]
fn an_agent_keeps_to_its_old_path_until_the_new_one_is_ready() {
    let mut scene = Scene { crowd: with_budget(3, 1), ..Scene::on(rooms(&[26])) };
    let id = scene.send(at(3.0, 3.0), at(26.0, 3.0));
    scene.run(1.0);
    scene.crowd.go_to(id, at(57.0, 3.0)).unwrap();
    scene.run(0.5);
    assert_eq!(
        (scene.agent(id).state(), scene.agent(id).velocity()),
        (State::Planning, at(3.5, 0.0))
    );
    scene.arrive_within(30.0);
    assert!(scene.position(id).distance(at(57.0, 3.0)) <= 0.1);
    assert_eq!(scene.events.len(), 1);
}

#[test]
fn an_army_with_one_goal_shares_its_searches_and_does_not_hold_up_a_later_order() {
    let mut scene = Scene { crowd: with_budget(2000, 1), ..Scene::on(rooms(&[26])) };
    let mut small = AgentSettings::default().with_size(0.1, 2.0);
    small.avoids = 0;
    for index in 0..400 {
        scene.send_with(
            at(2.1 + 0.19 * (index / 20) as f32, 2.1 + 0.19 * (index % 20) as f32),
            at(57.0, 3.0),
            small,
        );
    }
    scene.step_by(STEP);
    let scout = scene.send(at(3.0, 20.0), at(20.0, 20.0));
    scene.run(3.0 * STEP);
    assert_eq!(scene.agent(scout).state(), State::Walking);
    assert!(scene.crowd.paths_found() < 300);
    // A search of its own would take each of them over 200 steps, and so all of them 40 frames.
    scene.run_until(20.0 * STEP, |scene| scene.crowd.paths_found() > 400);
}
