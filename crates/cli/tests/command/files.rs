use serde_json::json;

use crate::folder::{Folder, assert_near};

#[test]
fn a_mesh_survives_detours_format() {
    let folder = Folder::baked();
    let original = folder.json("info yard.nav");
    for flag in ["", "--references-64"] {
        folder.json(&format!("convert yard.nav yard.bin {flag}"));
        assert_eq!(&folder.read("yard.bin")[..4], b"TESM");
        let back = folder.json("convert yard.bin back.nav");
        for key in ["tiles", "islands"] {
            assert_eq!(back[key], original[key], "{key} {flag}");
        }
        assert_near(&back["area"], original["area"].as_f64().unwrap(), 1e-3);
        // The first export cuts polygons at their straight corners, and leaves none for a second.
        folder.json(&format!("convert back.nav again.bin {flag}"));
        assert_eq!(folder.json("info again.bin"), back);
    }
}

#[test]
fn converting_a_large_file_adds_the_coarse_graph() {
    let folder = Folder::new();
    folder.write("field.obj", "v 0 0 0\nv 0 0 170\nv 170 0 170\nv 170 0 0\nf 1 2 3 4\n");
    folder.json("bake field.obj -o baked.nav");
    let baked = folder.read("baked.nav");
    let old = detour::NavMesh::from_bytes(&baked).unwrap().to_bytes_without_coarse_graph();
    let has_graph = |bytes: &[u8]| bytes.windows(4).any(|tag| tag == b"crse");
    assert!(has_graph(&baked) && !has_graph(&old));
    folder.write("old.nav", old);
    folder.json("convert old.nav new.nav");
    assert!(folder.read("new.nav") == baked);
}

#[test]
fn an_exported_surface_imports_as_the_same_ground() {
    let folder = Folder::baked();
    let area = folder.json("info yard.nav")["area"].as_f64().unwrap();
    for name in ["surface.obj", "surface.gltf", "surface.glb"] {
        folder.json(&format!("convert yard.nav {name}"));
        let imported = folder.json(&format!("import {name} -o imported.nav"));
        assert_near(&imported["area"], area, 0.01);
        assert_eq!(imported["islands"], 2, "{name}");
    }
}

#[test]
fn import_keeps_faces_as_drawn_and_names_a_bad_one() {
    let folder = Folder::new();
    let mesh = folder.json("import yard.obj -o yard.nav");
    assert_eq!((&mesh["polygons"], &mesh["area"]), (&json!(5), &json!(836.0)));
    folder.write("wall.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\n\nf 1 2 3\n");
    folder.complains("import wall.obj -o wall.nav", 1, "wall.obj: the face on line 5 is vertical");
}

#[test]
fn check_finds_a_damaged_file() {
    let folder = Folder::baked();
    let mut bytes = folder.read("yard.nav");
    *bytes.last_mut().unwrap() ^= 1;
    folder.write("yard.nav", bytes);
    let (findings, _) = folder.run("check yard.nav --json", 1);
    let findings: serde_json::Value = serde_json::from_str(&findings).unwrap();
    assert_eq!(findings["faults"].as_array().unwrap().len(), 1);
    folder.complains("check yard.obj", 2, "is not a mesh");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::new();
    for line in ["bake yard.obj -o yard.nav", "info yard.nav --json", "completions bash"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{line}: {output:?}");
    }
}

/// The shell's limit on file size ends the process halfway through the write, with no clean-up.
#[cfg(target_os = "linux")]
#[test]
fn a_process_that_dies_while_writing_leaves_the_old_file_and_nothing_else() {
    let folder = Folder::baked();
    folder.write("yard.png", "old");
    let mut shell = std::process::Command::new("sh");
    shell.current_dir(folder.path("")).arg("-c");
    shell.arg("ulimit -c 0; ulimit -f 1; exec \"$0\" render yard.nav -o yard.png --size 300x200");
    assert!(!shell.arg(env!("CARGO_BIN_EXE_navmesh")).output().unwrap().status.success());
    assert_eq!(folder.read("yard.png"), b"old");
    assert_eq!(folder.names(), ["yard.nav", "yard.obj", "yard.png"]);
}

#[test]
fn every_subcommand_has_examples_and_completions() {
    let folder = Folder::new();
    let (help, completions) = (folder.run("--help", 0).0, folder.run("completions bash", 0).0);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let entries =
        listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names: Vec<_> = entries.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.contains(&"bake"));
    for name in names.into_iter().filter(|&name| name != "help") {
        assert!(
            folder.run(&format!("{name} --help"), 0).0.contains(&format!("navmesh {name} ")),
            "{name}"
        );
        assert!(folder.run(&format!("{name} --help"), 0).0.contains("Examples:"), "{name}");
        assert!(completions.contains(name), "{name}");
    }
}

#[test]
fn a_tile_set_does_not_replace_a_gltf_buffer_of_the_same_name() {
    let folder = Folder::baked();
    folder.json("convert yard.nav level.gltf");
    folder.json("bake level.gltf -o level.bin");
    folder.json("bake level.gltf -o level.bin");
    folder
        .write("other.gltf", r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "level.bin"}]}"#);
    for command in ["bake", "import"] {
        folder.complains(&format!("{command} other.gltf -o level.bin"), 2, "level.bin is an input");
    }
}

#[test]
fn flags_that_could_have_no_effect_are_refused() {
    let folder = Folder::baked();
    for (line, words) in [
        ("info yard.nav --up z", "baked already"),
        ("path yard.nav --from 1,0,9 --to 9,0,9 --scale 2", "baked already"),
        ("render yard.nav -o yard.png --only Lawn", "baked already"),
        ("path yard.nav --from 1,0,9 --to 9,0,9 --shortest --cost ground=2", "--cost"),
        ("render yard.nav -o yard.png --cost ground=2", "--from"),
        ("info yard.fbx", "but glTF is"),
    ] {
        folder.complains(line, 2, words);
    }
    folder.complains(
        "render yard.obj -o yard.png --from 1,0,9 --to 9,0,9 --agent-radius 15",
        1,
        "no mesh",
    );
    assert_eq!(folder.json("path yard.nav --from 900,0,0 --to 9,0,9")["status"], "off_mesh");
}
