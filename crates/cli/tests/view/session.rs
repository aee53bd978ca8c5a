//! Bakes, saved files and downloads.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Server, floor, navmesh, obstacle, push, wall};

fn area(status: &Value) -> f64 {
    status["mesh"]["area"].as_f64().unwrap()
}

/// Changes one setting, and does not wait for the bake.
fn set(server: &Server, name: &str, value: Value) {
    let mut recipe = server.ask("status", json!({}))["recipe"].take();
    recipe["settings"][name] = value;
    server.ask("recipe", recipe);
}

#[test]
fn a_newer_change_cancels_an_older_bake() {
    let server = Server::on_a_floor();
    let before = server.status();
    // Nine hundred million cells, with a wide padding round each tile, would take many minutes.
    let mut recipe = before["recipe"].clone();
    recipe["settings"]["cell_size"] = json!(0.001);
    recipe["settings"]["agent_radius"] = json!(0.1);
    server.ask("recipe", recipe);
    while server.ask("status", json!({}))["progress"][0] == 0 {}
    server.ask("recipe", before["recipe"].clone());
    let after = server.status();
    assert_eq!((area(&after), &after["errors"]), (area(&before), &json!([])));
    assert_eq!(after["versions"]["mesh"], 2);
}

#[test]
fn a_failed_bake_keeps_the_last_mesh_and_its_stages_can_be_drawn() {
    let server = Server::on_a_floor();
    let before = server.status();
    set(&server, "agent_radius", json!(20));
    let after = server.status();
    assert!(after["errors"][0].as_str().unwrap().contains("removed because"), "{after}");
    assert_eq!(after["mesh"], before["mesh"]);
    assert_eq!([&before["is_out_of_date"], &after["is_out_of_date"]], [false, true]);
    assert!(server.download("nav").0["warnings"][0].as_str().unwrap().contains("out of date"));
    assert!(!server.try_ask("stage", &json!({ "stage": "spans" })).unwrap().1.is_empty());
}

#[test]
fn edits_outlive_a_saved_level_but_not_the_same_setting_in_a_saved_file() {
    let file = "[level]\nfiles = ['floor.obj']\n";
    let server = Server::start(&[("navmesh.toml", file), ("floor.obj", &floor(30))]);
    set(&server, "agent_radius", json!(1.5));
    let small = area(&server.status());

    server.save("floor.obj", "v 0 0 0\nf 1 2 9\n");
    let broken = server.status_when(|status| status["errors"] != json!([]));
    assert!(broken["errors"][0].as_str().unwrap().contains("floor.obj"));
    assert_eq!((area(&broken), &broken["triangles"]), (small, &json!(2)));

    server.save("floor.obj", floor(60));
    let wider = server.status_when(|status| area(status) > 2.0 * small);
    assert_eq!(wider["errors"], json!([]));
    assert_eq!(wider["recipe"]["settings"]["agent_radius"], 1.5);

    server.save("navmesh.toml", format!("{file}[bake]\nagent_radius = 0.25\n"));
    let finer = server.status_when(|status| status["mesh"]["agent_radius"] == 0.25);
    assert_eq!(finer["recipe"], finer["opened_recipe"]);
}

#[test]
fn the_downloaded_settings_give_the_downloaded_mesh_and_the_viewer_writes_nothing() {
    let file = r#"
        level = { files = ["floor.obj"], exclude = ["Tree*"] }
        bake = { partition = "monotone", bounds = [[0, -1, 0], [50, 9, 50]], generated_links = {} }
        area = [{ name = "soft \"moss\"", cost = 1.7, flags = 6, materials = ["Moss"] }]
        volume = [{ obstacle = true, margin = 0.1, box = [[9, 0, 9], [11, 2, 12]] }]
        link = [{ start = [4, 0, 4], end = [20, 0, 4], cost = 0.3, user_id = 9007199254740993 }]
    "#;
    let server = Server::start(&[("yard.toml", file), ("floor.obj", &floor(30))]);
    let mut recipe = server.status()["recipe"].take();
    assert_eq!(recipe["settings"]["links"][0]["user_id"], "9007199254740993");
    recipe["conversion"]["scale"] = json!(1.1);
    let pond = json!({ "cylinder": { "base": [20, -1, 20], "radius": 3.3, "height": 2 } });
    let unnamed_area = json!({ "shape": pond, "effect": { "area": 7 } });
    recipe["settings"]["volumes"].as_array_mut().unwrap().push(unnamed_area);
    server.ask("recipe", recipe);
    let status = server.status();
    assert!(status["errors"] == json!([]) && area(&status) > 900.0, "{status}");

    let download = |extension| server.try_ask("download", &json!({ "extension": extension }));
    let [settings, mesh] = ["toml", "nav"].map(|extension| download(extension).unwrap().1);
    assert_eq!(fs::read_dir(&server.folder).unwrap().count(), 2);
    let elsewhere = tempfile::TempDir::new().unwrap();
    fs::write(elsewhere.path().join("navmesh.toml"), &settings).unwrap();
    let baked = navmesh(&elsewhere).arg("bake").output().unwrap();
    assert!(baked.status.success(), "{baked:?}");
    assert!(fs::read(elsewhere.path().join("yard.nav")).unwrap() == mesh);
    let text = String::from_utf8(settings).unwrap();
    assert!(text.contains("agent_radius = 0.6\n") && text.contains("[[volume]]"), "{text}");
}

#[test]
fn the_settings_hold_all_that_is_placed_during_a_bake_and_after_a_failed_one() {
    let server = Server::on_a_floor();
    server.status();
    let settings = || String::from_utf8(server.download("toml").1).unwrap();
    server.edit(|settings| {
        (settings["cell_size"], settings["agent_radius"]) = (json!(0.001), json!(0.1));
        push(&mut settings["volumes"], obstacle(5.0, 5.0));
    });
    assert_eq!(settings().matches("[[volume]]").count(), 1);
    assert!(!server.ask("status", json!({}))["progress"].is_null(), "that bake takes minutes");

    server.edit(|settings| {
        (settings["cell_size"], settings["agent_radius"]) = (Value::Null, json!(20));
        push(&mut settings["volumes"], obstacle(9.0, 9.0));
    });
    assert_eq!(server.status()["is_out_of_date"], true);
    assert_eq!(settings().matches("[[volume]]").count(), 2);
}

#[test]
fn a_level_that_is_saved_empty_leaves_the_last_good_one() {
    let file = "[level]\nfiles = ['floor.obj', 'wall.obj']\n";
    let (floor, wall) = (floor(30), wall(20));
    let both = [("yard.toml", file), ("floor.obj", &floor), ("wall.obj", &wall)];
    for (files, name, text) in [(&both[1..2], "floor.obj", ""), (&both, "wall.obj", "# empty\n")] {
        let server = Server::start(files);
        let before = server.status();
        server.save(name, text);
        let after = server.status_when(|status| status["errors"] != json!([]));
        assert!(after["errors"][0].as_str().unwrap().contains(&format!("{name} has no triangles")));
        assert_eq!((&after["triangles"], area(&after)), (&before["triangles"], area(&before)));
        assert_eq!(after["versions"]["level"], before["versions"]["level"]);
    }
}

#[test]
fn a_detour_set_has_references_of_the_chosen_size() {
    let server = Server::on_a_floor();
    server.status();
    for (is_wide, name) in [(false, "floor.bin"), (true, "floor.64.bin")] {
        let request = json!({ "extension": "bin", "references_64": is_wide });
        let (about, bytes) = server.try_ask("download", &request).unwrap();
        let mut bake = navmesh(&server.folder);
        bake.args(["bake", "floor.obj", "-o", name]).args(is_wide.then_some("--references-64"));
        assert!(bake.output().unwrap().status.success());
        assert_eq!(about["name"], name);
        assert!(bytes == fs::read(server.folder.path().join(name)).unwrap(), "{name}");
    }
}

#[test]
fn pointing_passes_through_a_ceiling_seen_from_behind_but_not_a_two_sided_one() {
    let ceiling = "v 0 5 0\nv 0 5 30\nv 30 5 0\nf 7 6 5\n";
    for (back, back_faces, height) in [("", false, 0.0), ("", true, 5.0), ("f 5 6 7\n", false, 5.0)]
    {
        let server = Server::start(&[("room.obj", &(floor(30) + ceiling + back))]);
        let sight = json!({ "from": [0.2, 9, 4], "to": [0.2, -1, 4], "level": true, "back_faces": back_faces });
        let seen = server.ask("pick", sight)["point"][1].as_f64().unwrap();
        assert!((seen - height).abs() < 1e-3, "{seen} is not {height}");
    }
}
