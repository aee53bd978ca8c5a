use serde_json::json;

use crate::folder::{Folder, assert_near};

fn with_settings(text: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("navmesh.toml", format!("output = 'yard.nav'\nlevel.files = ['yard.obj']\n{text}"));
    folder
}

#[test]
fn a_new_file_bakes_as_the_defaults_do_from_any_folder() {
    let folder = Folder::baked();
    folder.write("build/keep", "");
    folder.json("init yard.obj -o build/yard.toml");
    folder.json("bake build/yard.toml");
    assert_eq!(folder.read("build/yard.nav"), folder.read("yard.nav"));
    folder.complains("init yard.obj -o build/yard.toml", 1, "--force");
}

#[test]
fn every_commented_key_of_a_new_file_is_real() {
    let folder = Folder::new();
    folder.json("init yard.obj");
    let template = String::from_utf8(folder.read("navmesh.toml")).unwrap();
    let is_key = |text: &&str| text.starts_with('[') || text.split(' ').nth(1) == Some("=");
    let lines = template.lines().map(|line| line.strip_prefix("# ").filter(is_key).unwrap_or(line));
    // These name nodes that the yard does not have.
    let lines =
        lines.filter(|line| !["only", "root", "scene"].iter().any(|key| line.starts_with(key)));
    folder.write("navmesh.toml", lines.collect::<Vec<_>>().join("\n"));
    assert_eq!(folder.json("bake")["profiles"].as_array().unwrap().len(), 2);

    let keys = serde_json::to_value(recast::Settings::default()).unwrap();
    let tables = ["areas", "volumes", "links"];
    for key in keys.as_object().unwrap().keys().filter(|key| !tables.contains(&key.as_str())) {
        assert!(template.contains(key), "the template lacks {key}");
    }
}

#[test]
fn costs_travel_in_the_mesh_and_flags_override_them() {
    let by_material = "[[area]]\nname = 'water'\ncost = 50\nmaterials = ['Wat*']";
    let by_node = "[[area]]\nname = 'water'\ncost = 50\nnodes = ['Pond']";
    let by_volume = "[[area]]\nname = 'water'\ncost = 50\n[[volume]]\narea = 'water'\nbox = [[15, -1, 0], [25, 1, 16]]";
    for text in [by_material, by_node, by_volume] {
        let folder = with_settings(text);
        assert_eq!(folder.json("bake")["areas"][1]["name"], "water");
        let across = "path yard.nav --from 9,0,8 --to 31,0,8";
        assert_near(&folder.json(across)["length"], 10.0 + 10.0 + 10.0, 1.0);
        assert_near(&folder.json(&format!("{across} --cost water=1"))["length"], 22.0, 0.01);
    }
}

#[test]
fn links_join_and_unwalkable_parts_and_obstacles_part() {
    let up_to_deck = "path navmesh.toml --from 30,0,10 --to 3,4,3";
    let ladder = "[[link]]\nstart = [8, 0, 3]\nend = [4, 4, 3]\ntwo_way = false\n";
    assert_eq!(with_settings(ladder).json(up_to_deck)["complete"], true);
    assert_eq!(
        with_settings(ladder).json("path navmesh.toml --from 3,4,3 --to 30,0,10")["complete"],
        false
    );
    let fence = "[[volume]]\nobstacle = true\nprism = { outline = [[20, -1], [21, -1], [20, 30]], low = 0, high = 2 }";
    assert_eq!(with_settings(&format!("{ladder}{fence}")).json(up_to_deck)["complete"], false);
    assert_eq!(with_settings("unwalkable.nodes = ['Deck']").json("bake")["islands"], 1);
    with_settings("unwalkable.nodes = ['Roof']").complains(
        "bake",
        0,
        "no node in the level matches `Roof`",
    );
}

#[test]
fn profiles_inherit_and_bake_to_a_mesh_each() {
    let folder = with_settings(
        "[bake]\nagent_height = 5\n[profile.tall]\n[profile.wide]\nagent_radius = 1.2",
    );
    let outputs = folder.json("bake")["profiles"]
        .as_array()
        .unwrap()
        .iter()
        .map(|mesh| mesh["output"].clone())
        .collect::<Vec<_>>();
    assert_eq!(outputs, [json!("yard.tall.nav"), json!("yard.wide.nav")]);
    folder.json("bake yard.obj -o plain.nav --agent-height 5 --agent-radius 1.2");
    assert_eq!(folder.read("yard.wide.nav"), folder.read("plain.nav"));
    folder.json("bake --profile tall --agent-radius 1.2 -o overridden.nav");
    assert_eq!(folder.read("overridden.nav"), folder.read("plain.nav"));
    assert_eq!(folder.json("bake -o {profile}.bin")["profiles"][0]["output"], "tall.bin");
    folder.complains("bake --profile short", 2, "tall, wide");
    folder.complains("why navmesh.toml --at 1,0,1", 2, "--profile");
}

#[test]
fn errors_are_named_with_their_remedy() {
    for (text, words) in [
        (
            "[bake]\nagent_raduis = 1",
            "navmesh.toml: line 4: unknown key `agent_raduis`; did you mean `agent_radius`?",
        ),
        ("[bake]\nclimb = 1", "did you mean `max_climb`?"),
        (
            "[profile.ogre]\nagent-height = 3",
            "line 4: unknown key `agent-height`; did you mean `agent_height`?",
        ),
        ("agent_radius = 1", "line 3: `agent_radius` belongs under [bake]"),
        ("[[areas]]\nname = 'mud'", "did you mean `area`?"),
        ("[bake]\npartition = 'layer'", "did you mean `layers`?"),
        ("[bake]\nmax_slope = 'steep'", "line 4: invalid type"),
        ("[profile.ogre]\nmax_slope = 120", "[profile.ogre]: max_slope"),
        ("[[area]]\nname = 'mud'\ncost = 0", "the cost of the area `mud`"),
        ("[[area]]\nname = 'mud'\n[[area]]\nname = 'mud'", "same name or id"),
        (
            "[[area]]\nname = 'water'\n[[link]]\nstart = [0, 0, 0]\nend = [1, 0, 0]\narea = 'watr'",
            "[[link]] 1: no [[area]] is called `watr`; did you mean `water`?",
        ),
        ("[[volume]]\nobstacle = true", "[[volume]] 1: give exactly one of"),
    ] {
        with_settings(text).complains("bake", 1, words);
    }
}

#[test]
fn a_geometry_set_bakes_with_its_settings_and_links() {
    let folder = Folder::new();
    let settings = "s 0.3 0.2 2 1.2 0.9 45 8 20 12 1.3 6 6 1 0 0 -1 0 40 5 20 0";
    folder.write("yard.gset", format!("f Meshes/yard.obj\n{settings}\nc 8 0 3 3 4 3 1 1 5 8\n"));
    let mesh = folder.json("bake yard.gset -o yard.nav");
    assert_eq!(mesh["links"], 1);
    assert_near(&mesh["bounds"][0][0], 1.35, 0.2);
    assert_near(
        &folder.json("bake yard.gset -o yard.nav --agent-radius 0.6")["bounds"][0][0],
        0.75,
        0.2,
    );
}

#[test]
fn no_profile_is_written_unless_all_can_be() {
    let folder = with_settings("[profile.a]\n[profile.b]");
    folder.write("a/yard.nav", "old");
    folder.complains("bake -o {profile}/yard.nav", 1, "cannot write b/yard.nav");
    assert_eq!(folder.read("a/yard.nav"), b"old");
}

#[test]
fn generated_links_name_their_area_as_other_links_do() {
    let links =
        "[bake.generated_links]\nmax_drop = 5\narea = 'leap'\n[[area]]\nname = 'leap'\nflags = 4";
    let folder = with_settings(links);
    folder.json("bake");
    let mesh = detour::NavMesh::load(folder.path("yard.nav")).unwrap();
    assert!(
        mesh.link_count() > 0 && mesh.links().all(|(_, link)| (link.area, link.flags) == (1, 4))
    );
    for (text, words) in [
        ("bake.generated_links.area = 'leap'", "no [[area]] is called `leap`"),
        ("bake.links = []", "write each as a [[link]]"),
        ("[profile.'']", "part of a file name"),
        ("level.scale = 0", "navmesh.toml: [level]: scale"),
        ("[[volume]]\nobstacle = true\nmargin = -1\nbox = [[0, 0, 0], [1, 1, 1]]", "[[volume]] 1"),
    ] {
        with_settings(text).complains("bake", 1, words);
    }
}
