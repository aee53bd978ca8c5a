use serde_json::json;

use crate::folder::{Folder, assert_near};

#[test]
fn a_bake_reports_the_mesh_that_it_wrote() {
    let folder = Folder::new();
    let baked = folder.json("bake yard.obj -o yard.nav");
    assert_eq!((&baked["triangles"], &baked["islands"]), (&json!(10), &json!(2)));
    // Each edge loses the radius.
    assert_near(&baked["area"], 38.8 * 18.8 + 4.8 * 4.8, 15.0);
    assert!(baked["bake_ms"].as_f64().unwrap() > 0.0);

    let info = folder.json("info yard.nav");
    for key in ["tiles", "polygons", "area", "islands", "bounds"] {
        assert_eq!(info[key], baked[key], "{key}");
    }
    assert_eq!(folder.json("check yard.nav"), json!({ "faults": [] }));
}

#[test]
fn wide_links_give_each_side_of_the_deck_one_drop() {
    let folder = Folder::new();
    folder.json("bake yard.obj -o yard.nav --wide-links");
    assert_eq!(folder.json("info yard.nav")["links"], json!(2));
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let folder = Folder::new();
    folder.json("bake yard.obj -o one.nav --threads 1");
    folder.json("bake yard.obj -o three.nav --threads 3");
    assert_eq!(folder.read("one.nav"), folder.read("three.nav"));
}

#[test]
fn level_flags_choose_and_convert() {
    let folder = Folder::new();
    assert_eq!(folder.json("info yard.obj --exclude Lawn --exclude P*")["nodes"], json!(["Deck"]));
    let turned = folder.json("info yard.obj --only Deck --up z --scale 2");
    assert_eq!(turned["bounds"], json!([[0.0, 0.0, -8.0], [12.0, 12.0, -8.0]]));
}

#[test]
fn an_empty_bake_names_the_setting_and_keeps_the_old_mesh() {
    let folder = Folder::baked();
    let old = folder.read("yard.nav");
    folder.complains(
        "bake yard.obj -o yard.nav --agent-radius 15 --cell-size 0.3",
        1,
        "agent_radius",
    );
    assert_eq!(folder.read("yard.nav"), old);
    assert_eq!(folder.names(), ["yard.nav", "yard.obj"]);
}

#[test]
fn wrong_usage_exits_with_2_and_failed_work_with_1() {
    let folder = Folder::baked();
    folder.complains("bake yard.obj", 2, "-o level.nav");
    folder.complains("bake", 2, "navmesh init");
    folder.complains("bake yard.obj -o yard.mesh", 2, "must end in .nav");
    folder.complains("bake yard.nav -o other.nav", 2, "must end in .obj");
    folder.complains("bake yard.obj -o yard.obj", 2, "would be overwritten");
    folder.complains("bake yard.obj -o yard.nav --cell-size -1", 2, "cell_size");
    folder.complains("bake yard.obj -o yard.nav --agent-height nan", 2, "finite");
    folder.complains("bake missing.obj -o yard.nav", 1, "missing.obj");
    folder.complains("bake yard.obj -o missing/yard.nav", 1, "cannot write missing/yard.nav");
}

#[test]
fn seeds_prune_and_why_says_so() {
    let folder = Folder::new();
    assert_eq!(folder.json("bake yard.obj -o yard.nav --seed 30,0,10")["islands"], 1);
    assert_eq!(folder.json("why yard.obj --at 3,4,3 --seed 30,0,10")["reason"], "pruned");
    assert_eq!(folder.json("why yard.obj --at 3,4,3")["walkable"], true);
    let low = folder.json("why yard.obj --at 3,0,3 --agent-height 5");
    assert_eq!(low["setting"], "agent_height");
}

#[test]
fn merged_shards_equal_one_bake_and_a_wrong_set_is_refused() {
    let folder = Folder::new();
    folder.write("yard.toml", "level.files = ['yard.obj']\nbake.seeds = [[3, 4, 3]]\n[bake.generated_links]\nmax_drop = 5");
    assert!(folder.json("bake yard.toml -o whole.nav")["links"].as_u64() > Some(0));
    for number in 1..=3 {
        folder.json(&format!("bake yard.toml --shard {number}/3 -o {number}.shard"));
    }
    folder.json("merge 3.shard 1.shard 2.shard -o merged.nav");
    assert_eq!(folder.read("merged.nav"), folder.read("whole.nav"));

    folder.json("bake yard.toml --shard 2/3 -o other.nav --agent-radius 0.5");
    folder.complains("merge 1.shard other.nav 3.shard -o merged.nav", 1, "other.nav");
    folder.complains("merge 1.shard 3.shard -o merged.nav", 1, "missing");
    folder.complains("merge 1.shard 2.shard 2.shard 3.shard -o merged.nav", 1, "2.shard");
    folder.complains("info other.nav", 2, "is a shard");
    folder.complains("bake yard.toml --shard 0/3 -o 0.shard", 2, "counted from 1");
}
