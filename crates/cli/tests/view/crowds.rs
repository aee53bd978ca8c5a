//! The one crowd that all tabs share.

use std::time::Instant;

use serde_json::{Value, json};

use crate::server::{Server, assert_near, floor, obstacle, points, push, slab};

fn drop_agents(server: &Server, count: usize) -> Value {
    server.status();
    server.ask("crowd", json!({ "order": "add", "point": [2, 0, 1], "count": count, "speed": 3 }))
}

#[test]
fn the_crowd_keeps_to_the_clock_however_often_it_is_asked() {
    let server = Server::on_a_floor();
    drop_agents(&server, 3);
    let steps = || server.ask("crowd", json!({ "order": "watch" }))["steps"].as_f64().unwrap();
    let start = Instant::now();
    while steps() < 10.0 {}
    assert!(steps() <= 30.0 * start.elapsed().as_secs_f64());

    let paused = server.ask("crowd", json!({ "order": "pause", "is_paused": true }));
    assert_eq!(server.ask("crowd", json!({ "order": "watch" })), paused);
}

#[test]
fn a_group_arrives_in_its_formation_although_an_obstacle_is_placed_on_the_way() {
    let server = Server::on_a_floor();
    drop_agents(&server, 5);
    server.ask("crowd", json!({ "order": "form", "formation": "line" }));
    server.ask("crowd", json!({ "order": "go", "point": [15, 0, 20] }));
    let step = || server.try_ask("crowd", &json!({ "order": "step", "steps": 8 })).unwrap();
    step();
    server.edit(|settings| push(&mut settings["volumes"], obstacle(8.0, 10.0)));
    server.status();
    let arrived = (0..200).map(|_| step()).find(|(crowd, _)| crowd["states"]["Arrived"][0] == 5);

    // Side by side, three radii apart, round the goal.
    let positions = points(&arrived.unwrap().1[..5 * 12]);
    let mut gaps: Vec<_> =
        positions.iter().map(|at| at.distance([15.0, 0.0, 20.0].into())).collect();
    gaps.sort_by(f32::total_cmp);
    for (gap, expected) in gaps.into_iter().zip([0.0, 1.8, 1.8, 3.6, 3.6]) {
        assert_near(&json!(gap), expected, 0.35);
    }
}

#[test]
fn a_drop_falls_short_only_if_the_island_is_full() {
    // The mesh is 28.8 square, and agents stand 1.44 apart.
    let room = drop_agents(&Server::start(&[("room.obj", &floor(30))]), 5000);
    assert_eq!(room["last_drop"], json!([20 * 20, 5000]));
    let corridor = slab("corridor", [0.0, 0.0, 200.0, 2.0], 0.0);
    assert_eq!(
        drop_agents(&Server::start(&[("corridor.obj", &corridor)]), 100)["last_drop"][0],
        100
    );
}
