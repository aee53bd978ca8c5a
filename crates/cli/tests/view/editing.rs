//! Changes from the page, from other tabs and from the settings file, and the profiles.

use serde_json::{Value, json};

use crate::server::{Server, floor, obstacle, push};

const FILE: &str = "[level]\nfiles = ['floor.obj']\n";

fn open(rest: &str) -> Server {
    Server::start(&[("yard.toml", &format!("{FILE}{rest}")), ("floor.obj", &floor(30))])
}

/// Saves the settings file, and waits until it has been read.
fn save(server: &Server, text: impl AsRef<[u8]>) {
    let before = server.status()["versions"]["level"].take();
    server.save("yard.toml", text);
    server.status_when(|status| status["versions"]["level"] != before);
}

fn settings(server: &Server) -> Value {
    server.status()["recipe"]["settings"].take()
}

#[test]
fn an_undo_leaves_what_a_saved_file_and_another_tab_have_added() {
    let server = open("");
    let mine = server.edit(|settings| {
        settings["agent_radius"] = json!(0.4);
        push(&mut settings["volumes"], obstacle(5.0, 5.0));
    });
    server.edit(|settings| push(&mut settings["volumes"], obstacle(9.0, 9.0)));
    save(
        &server,
        format!("{FILE}[bake]\nmax_slope = 30\n[[link]]\nstart = [2, 0, 2]\nend = [20, 0, 2]\n"),
    );
    let all = settings(&server);
    assert_eq!([&all["agent_radius"], &all["max_slope"]], [0.4, 30.0]);

    let undone = server.undo(&mine);
    let mut expected = all.clone();
    (expected["agent_radius"], expected["volumes"]) = (json!(0.6), json!([obstacle(9.0, 9.0)]));
    assert_eq!(settings(&server), expected);
    server.undo(&undone);
    assert_eq!(settings(&server), all);
}

#[test]
fn an_undo_leaves_a_setting_that_has_been_changed_since() {
    let server = open("");
    let mine = server.edit(|settings| settings["agent_radius"] = json!(0.4));
    server.edit(|settings| settings["agent_radius"] = json!(0.5));
    server.undo(&mine);
    assert_eq!(settings(&server)["agent_radius"], 0.5);
}

#[test]
fn a_setting_that_is_left_out_at_its_default_can_be_undone_beside_another_change() {
    let server = open("[bake]\ngenerated_links = {}\n");
    let mine = server.edit(|settings| settings["generated_links"]["wide"] = json!(true));
    server.edit(|settings| settings["generated_links"]["max_drop"] = json!(7));
    let undone = server.undo(&mine);
    let links = settings(&server)["generated_links"].take();
    assert_eq!((&links["wide"], &links["max_drop"]), (&Value::Null, &json!(7.0)));
    server.undo(&undone);
    assert_eq!(settings(&server)["generated_links"]["wide"], true);
}

#[test]
fn areas_that_were_given_the_same_number_stay_apart() {
    let server = open("");
    let mine = server.edit(|settings| {
        let mut pond = obstacle(5.0, 5.0);
        pond["effect"] = json!({ "area": 1 });
        push(&mut settings["volumes"], pond);
        push(&mut settings["areas"], json!({ "id": 1, "name": "water", "cost": 4, "flags": 1 }));
    });
    save(&server, format!("{FILE}[[area]]\nname = 'moss'\nmaterials = ['Moss']\n"));
    let area_at =
        |x| server.ask("inspect", json!({ "point": [x, 0, 5] }))["polygon"]["area"].take();
    assert_eq!([area_at(5), area_at(20)], ["water", "moss"]);
    server.undo(&mine);
    assert_eq!(settings(&server), server.status()["opened_recipe"]["settings"]);
}

#[test]
fn saving_the_downloaded_settings_over_the_file_doubles_nothing() {
    let server = open("");
    server.edit(|settings| settings["volumes"] = json!([obstacle(5.1, 5.0), obstacle(9.0, 9.0)]));
    let file = server.download("toml").1;
    server.edit(|settings| push(&mut settings["volumes"], obstacle(20.0, 9.0)));
    let before = settings(&server);
    save(&server, file);
    assert_eq!(settings(&server), before);
}

#[test]
fn each_profile_keeps_its_tuning_and_names_its_downloads() {
    let server = open("[profile.cat]\nagent_radius = 0.25\n[profile.ogre]\nagent_radius = 1.5\n");
    let status = server.status();
    assert_eq!((&status["profile"], &status["profiles"]), (&json!("cat"), &json!(["cat", "ogre"])));
    server.edit(|settings| {
        settings["agent_radius"] = json!(0.5);
        push(&mut settings["volumes"], obstacle(5.0, 5.0));
    });
    for (name, radius) in [("ogre", 1.5), ("cat", 0.5)] {
        server.ask("profile", json!({ "name": name }));
        assert_eq!(server.status()["mesh"]["agent_radius"], radius);
        assert_eq!(settings(&server)["volumes"], json!([obstacle(5.0, 5.0)]));
        for extension in ["toml", "nav", "bin"] {
            assert_eq!(server.download(extension).0["name"], format!("yard.{name}.{extension}"));
        }
    }
    assert!(server.try_ask("profile", &json!({ "name": "dog" })).is_err());
}
