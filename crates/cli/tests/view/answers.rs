//! What the tools say about a place.

use serde_json::{Value, json};

use crate::server::{Server, assert_near, floor, points, slab, wall};

fn open(level: &str) -> Server {
    let server = Server::start(&[("level.obj", level)]);
    server.status();
    server
}

fn says(value: &Value, words: &str) -> bool {
    value.as_str().is_some_and(|text| text.contains(words))
}

#[test]
fn every_tool_says_how_far_a_point_off_the_mesh_was_moved() {
    let server = Server::on_the_citadel();
    let start = json!([8, 0, 48]);
    let on_ground = server.ask("path", json!({ "from": start, "to": [12, 0, 48] }));
    assert!(on_ground["goal_moved"].is_null() && on_ground["start_moved"].is_null());

    let on_crate = json!([24, 1.6, 46]);
    let path = server.ask("path", json!({ "from": start, "to": on_crate }));
    let moved = &path["goal_moved"];
    assert_near(&moved["to"][1], 0.0, 0.05);
    // The crate is 1.6 high and wide, and the mesh keeps a radius of 0.6 from it.
    assert_near(&moved["distance"], f64::hypot(1.6, 0.8 + 0.6), 0.2);
    let others = [
        ("path", json!({ "from": on_crate, "to": start }), "start_moved"),
        ("ray", json!({ "from": on_crate, "to": start }), "start_moved"),
        ("walls", json!({ "point": on_crate }), "moved"),
        ("costs", json!({ "point": on_crate }), "goal_moved"),
        ("crowd", json!({ "order": "go", "point": on_crate }), "goal_moved"),
    ];
    for (route, request, field) in others {
        assert_eq!(&server.ask(route, request)[field], moved, "{route}");
    }
}

#[test]
fn a_goal_on_a_wall_or_a_pruned_roof_is_moved_to_the_floor() {
    let server = open(&(floor(30) + &wall(20) + &slab("roof", [20.0, 0.0, 30.0, 10.0], 3.0)));
    let moved = |to: [u8; 3]| {
        server.ask("path", json!({ "from": [5, 0, 5], "to": to }))["goal_moved"].take()
    };
    assert!(moved([25, 3, 5]).is_null());
    server.edit(|settings| settings["seeds"] = json!([[5, 0, 5]]));
    server.status();
    assert_near(&moved([25, 3, 5])["distance"], 3.0, 0.01);
    assert_near(&moved([15, 3, 15])["distance"], f64::hypot(3.0, 0.6), 0.1);
}

#[test]
fn a_ray_toward_another_storey_ends_under_or_over_its_target() {
    let server = open(&(floor(30) + &slab("deck", [20.0, 0.0, 30.0, 10.0], 4.0)));
    let gap = |from: [u8; 3], to: [u8; 3]| {
        server.ask("ray", json!({ "from": from, "to": to }))["under_target"].take()
    };
    assert_near(&gap([5, 0, 5], [25, 4, 5]), 4.0, 0.01);
    assert_near(&gap([22, 4, 5], [25, 0, 5]), -4.0, 0.01);
    assert!(gap([5, 0, 5], [25, 0, 5]).is_null());
}

#[test]
fn a_spot_keeps_its_part_when_an_earlier_object_is_deleted() {
    let [west, middle, east] = [("west", 0.0), ("middle", 10.0), ("east", 20.0)]
        .map(|(name, x)| slab(name, [x, 0.0, x + 10.0, 10.0], 0.0));
    let server = open(&format!("{west}{middle}{east}"));
    let sight =
        json!({ "from": [14, 9, 5], "to": [14, -1, 5], "level": true, "back_faces": false });
    let picked = server.ask("pick", sight);
    let part_after = |level: String, triangles: u32| {
        server.save("level.obj", level);
        server.status_when(|status| status["triangles"] == triangles);
        server.ask("inspect", picked.clone())["part"].take()
    };
    assert_eq!(part_after(middle + &east, 4), "middle");
    assert_eq!(part_after(east, 2), Value::Null);
}

#[test]
fn the_inspector_gives_one_answer_about_the_spot_and_the_mesh_that_is_shown() {
    let server = open(&(floor(30) + &wall(20) + &slab("roof", [10.0, 0.0, 20.0, 20.0], 3.0)));
    for height in [1.0, 2.8] {
        let on_wall = server.ask("inspect", json!({ "point": [15, height, 10] }));
        assert!(says(&on_wall["why"], "on a wall") && on_wall["polygon"].is_null(), "{on_wall}");
        assert_eq!(on_wall["part"], "wall");
    }
    let before = server.ask("inspect", json!({ "point": [5, 0, 5] }));
    assert!(says(&before["why"], "is walkable") && before["polygon"].is_object(), "{before}");
    server.edit(|settings| settings["agent_radius"] = json!(20));
    assert_eq!(server.status()["is_out_of_date"], true);
    assert_eq!(server.ask("inspect", json!({ "point": [5, 0, 5] })), before);
}

#[test]
fn a_riser_of_a_step_is_explained_as_the_ground_that_it_belongs_to() {
    let riser = "v 15 0 0\nv 15 0 30\nv 15 0.4 30\nv 15 0.4 0\nf -4 -3 -2 -1\n";
    let server = open(&(floor(30) + &slab("step", [15.0, 0.0, 30.0, 30.0], 0.4) + riser));
    let answer = server.ask("inspect", json!({ "point": [15, 0.2, 10] }));
    assert!(says(&answer["why"], "is walkable") && answer["polygon"].is_object(), "{answer}");
}

#[test]
fn a_wider_agent_is_stopped_by_a_door_which_the_barrier_measures() {
    let server = open(&(floor(30) + &wall(27)));
    let ask = |route, radius: f32| {
        server.ask(route, json!({ "from": [5, 0, 5], "to": [25, 0, 5], "radius": radius }))
    };
    assert_eq!(ask("path", 1.2)["default"]["is_complete"], true);
    assert_eq!(ask("barrier", 1.2)["is_joined"], true);
    assert_eq!(ask("path", 2.0)["default"]["is_complete"], false);
    let barrier = ask("barrier", 2.0);
    assert!(
        says(&barrier["explanation"], "the way is 3")
            && says(&barrier["explanation"], "wide, and the agent 4"),
        "{barrier}"
    );
    assert_near(&barrier["at"][0], 15.0, 0.5);
    let narrower = json!({ "from": [5, 0, 5], "to": [25, 0, 5], "radius": 0.1 });
    assert!(
        server.try_ask("path", &narrower).unwrap_err().contains("at least the mesh's own, 0.6")
    );
}

#[test]
fn the_field_of_costs_covers_the_mesh_in_bands_round_the_goal() {
    let server = open(&floor(30));
    let (field, buffers) = server.try_ask("costs", &json!({ "point": [1, 0, 1] })).unwrap();
    assert_near(&field["highest"], 1.03 * f64::hypot(28.4, 28.4), 1.5);
    assert!(field["unreachable"].is_null());

    // The triangles come first, and then their colours.
    let (corners, colours) = buffers.split_at(buffers.len() / 10 * 9);
    let (width, mut area) = (field["band_width"].as_f64().unwrap() as f32, 0.0);
    for (&[a, b, c], colour) in points(corners).as_chunks().0.iter().zip(colours.chunks(4)) {
        area += (b - a).cross(c - a).length() / 2.0;
        let bands = field["bands"].as_array().unwrap();
        let band = bands.iter().position(|each| *each == json!(colour)).unwrap() as f32;
        let way = a.distance([1.0, 0.0, 1.0].into());
        assert!((0.85 * band * width..(band + 1.01) * width).contains(&way), "{a} in band {band}");
    }
    assert_near(&server.status()["mesh"]["area"], area.into(), 0.5);
}
