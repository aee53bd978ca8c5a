//! A first bake of a file that the user knows little about.

use serde_json::json;

use crate::folder::{Folder, assert_near};

/// A floor 10 by 8 metres, halved by a wall with a door 0.55 wide, in units of which `k` make one.
fn rooms(k: f32) -> String {
    let quads = [
        [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [10.0, 0.0, 8.0], [10.0, 0.0, 0.0]],
        [[5.0, 0.0, 0.0], [5.0, 0.0, 3.0], [5.0, 2.5, 3.0], [5.0, 2.5, 0.0]],
        [[5.0, 0.0, 3.55], [5.0, 0.0, 8.0], [5.0, 2.5, 8.0], [5.0, 2.5, 3.55]],
    ];
    let vertex = |[x, y, z]: [f32; 3]| format!("v {} {} {}\n", k * x, k * y, k * z);
    quads.map(|quad| quad.map(vertex).concat() + "f -4 -3 -2 -1\n").concat()
}

#[test]
fn without_an_output_the_mesh_goes_beside_the_level_but_replaces_nothing() {
    let folder = Folder::new();
    folder.write("maps/rooms.obj", rooms(1.0));
    folder.json("bake maps/rooms.obj");
    let first = folder.read("maps/rooms.nav");
    folder.complains("bake maps/rooms.obj --agent-radius 0.2", 2, "rooms.nav exists already");
    assert_eq!(folder.read("maps/rooms.nav"), first);
    folder.complains("bake yard.obj --shard 1/2", 2, "with -o");

    folder.write("two.toml", "level.files = ['yard.obj']\n[profile.a]\n[profile.b]");
    assert_eq!(folder.json("bake two.toml")["profiles"][1]["output"], "yard.b.nav");
}

#[test]
fn an_enormous_bake_in_plainly_wrong_units_stops_unless_forced() {
    let folder = Folder::new();
    folder.write("mm.obj", rooms(1000.0));
    for line in
        ["bake mm.obj", "path mm.obj --from 0,0,0 --to 1,0,1", "why mm.obj --from 0,0,0 --to 1,0,1"]
    {
        folder.complains(line, 1, "try --scale 0.001, or --force");
    }
    assert_eq!(folder.names(), ["mm.obj", "yard.obj"]);
    folder.complains("why mm.obj --at 9,0,9", 0, "which makes it 10.0 by 2.5 by 8.0");
    // One shard of very many shows that the bake goes on, without waiting for all of it.
    folder.complains("bake mm.obj --shard 1/9999 -o 1.shard", 1, "--force");
    folder.complains("bake mm.obj --shard 1/9999 -o 1.shard --force", 0, "millimetres");
    assert_eq!(folder.run("bake mm.obj --scale 0.001", 0).1, "");

    folder.write("cm.obj", rooms(100.0));
    folder.complains("bake cm.obj --cell-size 0.6", 0, "--scale 0.01,");
    folder.write("plain.obj", "v 0 0 0\nv 0 0 9000\nv 9000 0 9000\nv 9000 0 0\nf 1 2 3 4");
    assert_eq!(folder.run("bake plain.obj --shard 1/9999 -o 1.shard", 0).1, "");
}

#[test]
fn a_needless_up_axis_is_to_be_taken_away() {
    let (_, errors) = Folder::new().run("bake yard.obj --up z", 1);
    assert!(errors.contains("leave out --up z") && !errors.contains("set `up` to z"), "{errors}");
}

#[test]
fn why_measures_the_door_between_two_points() {
    let folder = Folder::new();
    folder.write("rooms.obj", rooms(1.0));
    let between = "why rooms.obj --from 2,0,6 --to 8,0,6";
    let apart = folder.json(&format!("{between} --agent-radius 0.3"));
    assert_eq!([&apart["joined"], &apart["reason"]], [&json!(false), &json!("width")]);
    assert_near(&apart["measured"], 0.55, 0.01);
    assert_near(&apart["limit"], 0.6, 1e-6);
    assert_near(&apart["at"][2], 3.275, 0.02);
    assert_eq!(folder.json(&format!("{between} --agent-radius 0.1"))["joined"], true);
    folder.complains(&format!("{between} --at 1,0,1"), 2, "cannot be used with");
    folder.complains("why rooms.obj --from 2,0,6", 2, "--to");
}

#[test]
fn small_islands_go_on_request() {
    let folder = Folder::new();
    assert_eq!(folder.json("bake yard.obj --min-island-area 40")["islands"], 1);
    assert_eq!(
        folder.json("why yard.obj --at 3,4,3 --min-island-area 40")["reason"],
        "small_island"
    );
}

#[test]
fn the_meshes_of_other_programs_are_known_by_their_first_bytes() {
    let folder = Folder::baked();
    let mesh = detour::NavMesh::load(folder.path("yard.nav")).unwrap();
    let set = mesh.to_detour_set(detour::ReferenceSize::Bits64).unwrap().bytes;
    folder.write("001.mmap", &set[12..40]);
    for (number, tile) in mesh.tiles().enumerate() {
        let tile = mesh.to_detour_tile(tile.key(), detour::ReferenceSize::Bits64).unwrap().bytes;
        let header = [7, 15, tile.len() as u32, 0].map(u32::to_le_bytes).concat();
        folder.write(&format!("001{number:04}.mmtile"), [b"PAMM", &header[..], &tile].concat());
    }
    assert_eq!(folder.json("info 001.mmap")["tiles"], mesh.tile_count());

    folder.write("cache.bin", b"TEST\x02\0\0\0");
    folder.complains("info cache.bin", 1, "cache.bin: this is a tile cache set of version 2");
}
