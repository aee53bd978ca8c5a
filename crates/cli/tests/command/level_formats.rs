//! Levels other than OBJ and glTF, and names that are awkward to print or to write.

use serde_json::json;

use crate::folder::{Folder, assert_near};

#[test]
fn a_height_map_takes_its_scales_from_flags_or_the_settings_file() {
    let folder = Folder::new();
    folder.write("hill.r32", [0f32, 0.0, 1.0, 1.0].map(f32::to_le_bytes).concat());
    folder.complains("info hill.r32", 1, "needs its `spacing` and `heights`");
    folder.complains("info hill.r32 --spacing 2", 2, "both --spacing and --heights");
    folder.complains("info yard.obj --spacing 2 --heights 0,1", 0, "no level is a height map");
    let bounds = json!([[0.0, -1.0, 0.0], [20.0, 4.0, 30.0]]);
    assert_eq!(
        folder.json("info hill.r32 --spacing 20,30 --heights -1,4 --up z")["bounds"],
        bounds
    );
    let file =
        "[level]\nfiles = ['hill.r32']\nheight_map = { spacing = [20, 30], heights = [0, 1] }";
    folder.write("hill.toml", file);
    assert_eq!(folder.json("info hill.toml --heights -1,4")["bounds"], bounds);
    assert_eq!(folder.json("bake hill.toml")["islands"], 1);
    let read = recast::SettingsFile::from_toml(file).unwrap();
    assert_eq!(recast::SettingsFile::from_toml(&read.to_toml().unwrap()).unwrap(), read);
}

#[test]
fn a_grid_is_baked_exactly_with_the_volumes_of_a_settings_file() {
    let folder = Folder::new();
    folder.write("map.json", r#"{"grid": ["..", ".."], "cell_size": [15, 5]}"#);
    assert_near(
        &folder.json("bake map.json --agent-radius 0.37 --up z")["area"],
        29.26 * 9.26,
        0.02,
    );
    let wall =
        "level.files = ['map.json']\n[[volume]]\nobstacle = true\nbox = [[9, 0, 0], [10, 1, 10]]";
    folder.write("wall.toml", wall);
    assert_near(&folder.json("bake wall.toml -o wall.nav")["area"], (28.8 - 2.2) * 8.8, 0.02);
    folder.complains("render map.json --stage regions -o stage.png", 1, "without voxels");
}

#[test]
fn formats_that_are_not_read_say_how_to_get_a_gltf() {
    let folder = Folder::new();
    for (name, tool) in
        [("a.FBX", "FBX2glTF"), ("a.dae", "assimp"), ("a.usdz", "Blender"), ("a.ifc", "IfcConvert")]
    {
        folder.complains(&format!("bake {name}"), 2, tool);
        folder.complains(&format!("info {name}"), 2, tool);
    }
}

#[test]
fn control_characters_in_names_never_reach_the_terminal() {
    let folder = Folder::new();
    let floor = "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4";
    folder.write("odd.obj", format!("o A\u{1b}[31m\u{9b}\u{202e}\nusemtl M\u{7}\n{floor}"));
    let area = "[[area]]\nname = \"w\\u001b[2J\\nforged\"\nmaterials = ['Water', \"\\u0007\"]";
    folder.write("odd.toml", format!("level.files = ['yard.obj']\n{area}"));
    for (line, status) in [
        ("info odd.obj", 0),
        ("info odd.obj --json", 0),
        ("info odd.obj --only x", 1),
        ("bake odd.toml", 0),
    ] {
        let (out, errors) = folder.run(line, status);
        let text = out + &errors;
        assert!(text.contains("\\u001b["), "{text}");
        assert!(
            !text.contains(['\u{1b}', '\u{9b}', '\u{7}', '\u{202e}']) && !text.contains("\nforged"),
            "{text:?}"
        );
    }
    assert_eq!(folder.json("info odd.obj")["nodes"][0], "A\u{1b}[31m\u{9b}\u{202e}");
    folder.write("latin.obj", [b"o T\xfcr\n", floor.as_bytes()].concat());
    folder.complains("info latin.obj", 0, "not UTF-8");
    folder.complains("bake latin.obj", 0, "not UTF-8");
}

#[test]
fn an_output_may_have_the_longest_name_that_a_folder_takes() {
    let (folder, name) = (Folder::new(), "n".repeat(251) + ".nav");
    folder.json(&format!("bake yard.obj -o {name}"));
    assert_eq!(folder.names(), [&name, "yard.obj"]);
}
