//! Volumes and links change the mesh without a whole bake.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Server, navmesh, obstacle, push};

#[track_caller]
fn assert_equals_a_whole_bake(server: &Server) {
    server.save("shown.toml", server.download("toml").1);
    let bake = navmesh(&server.folder).args(["bake", "shown.toml", "-o", "whole.nav"]).output();
    assert!(bake.unwrap().status.success());
    assert!(server.download("nav").1 == fs::read(server.folder.path().join("whole.nav")).unwrap());
}

#[test]
fn an_obstacle_bakes_only_its_tiles_and_gives_the_bytes_of_a_whole_bake() {
    let server = Server::on_the_citadel();
    for generated_links in [Value::Null, json!({})] {
        server.edit(|settings| settings["generated_links"] = generated_links);
        let whole = server.status()["mesh"].take();
        let placed = server.edit(|settings| push(&mut settings["volumes"], obstacle(12.0, 48.0)));
        let mesh = server.status()["mesh"].take();
        assert_eq!(mesh["update"]["tiles"], 1, "of {}", mesh["tiles"]);
        assert!(mesh["area"].as_f64() < whole["area"].as_f64());
        assert_equals_a_whole_bake(&server);

        server.edit(|settings| drop(settings["links"].as_array_mut().unwrap().remove(0)));
        assert_eq!(server.status()["mesh"]["update"]["tiles"], 0);
        server.undo(&placed);
        assert_eq!(server.status()["mesh"]["update"]["tiles"], 1);
        assert_equals_a_whole_bake(&server);
    }
}

#[test]
fn an_obstacle_that_does_harm_gets_the_words_of_a_whole_bake() {
    let server = Server::on_a_floor();
    let link = json!({ "start": [5, 0, 5], "end": [20, 0, 5], "radius": 0.5, "user_id": "0" });
    server.edit(|settings| push(&mut settings["links"], link));
    server.status();
    server.edit(|settings| push(&mut settings["volumes"], obstacle(5.0, 5.0)));
    assert!(server.status()["warnings"][0].as_str().unwrap().contains("no ground near it"));
    server.edit(|settings| settings["volumes"][0]["margin"] = json!(50));
    assert!(server.status()["errors"][0].as_str().unwrap().contains("nothing is walkable"));
}
