use serde_json::json;

use crate::folder::{Folder, assert_near};

#[test]
fn a_path_over_open_ground_is_straight() {
    let folder = Folder::baked();
    for line in ["path yard.nav", "path yard.nav --shortest", "path yard.obj"] {
        let path = folder.json(&format!("{line} --from 8,0,2 --to 20,0,18"));
        assert_eq!(path["points"], json!([[8.0, 0.0, 2.0], [20.0, 0.0, 18.0]]), "{line}");
        assert_eq!((&path["complete"], &path["plan_length"]), (&json!(true), &json!(20.0)));
    }
}

#[test]
fn an_unreachable_goal_is_an_answer() {
    let folder = Folder::baked();
    let path = folder.json("path yard.nav --from 30,0,10 --to 3,4,3");
    assert_eq!((&path["complete"], &path["status"]), (&json!(false), &json!("unreachable")));
    folder.complains(
        "path yard.nav --from -30,0,-10 --to 3,0,3",
        0,
        "-30.00,0.00,-10.00 has no open ground",
    );
    assert_eq!(
        folder.json("path yard.nav --from -3,0,10 --to 9,0,9 --snap 5,1,5")["complete"],
        true
    );
}

#[test]
fn an_end_that_is_moved_onto_the_mesh_is_reported() {
    let folder = Folder::baked();
    let line = "path yard.nav --from 30,0.2,10 --to 20,3,10";
    let path = folder.json(line);
    assert_eq!(path["start_moved"], json!(null));
    assert_eq!(path["goal_moved"]["to"], json!([20.0, 0.0, 10.0]));
    assert_eq!(path["goal_moved"]["distance"], 3.0);
    assert!(folder.run(line, 0).0.contains("; the goal was moved by 3.00 to 20.00,0.00,10.00\n"));
    folder.write("tests.txt", "pf 41 0 10  30 0 10\n");
    let answers = folder.json("path yard.nav --queries tests.txt");
    assert_near(&answers["results"][0]["start_moved"]["distance"], 1.6, 0.1);
}

#[test]
fn a_query_file_has_paths_rays_and_flags() {
    let folder = Folder::baked();
    let text = "s Tile Mesh\n\
        pf 8 0 2  20 0 18  0xffff 0x0  # straight\n\
        rc 10 0 10  30 0 10  0xffff 0x0\n\
        rc 30 0 10  90 0 10  0xffff 0x0\n\
        pf 8 0 2  20 0 18  0xffff 0x1\n";
    let utf16: Vec<u8> = format!("\u{feff}{}", text.replace('\n', "\r"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for (bytes, flags) in [(text.as_bytes(), "--repeat 2"), (&utf16, "--no-tables --shortest")] {
        folder.write("tests.txt", bytes);
        let answers = folder.json(&format!("path yard.nav --queries tests.txt {flags}"));
        let results = answers["results"].as_array().unwrap();
        let complete: Vec<_> =
            results.iter().map(|result| result["complete"].as_bool().unwrap()).collect();
        assert_eq!(complete, [true, true, false, false]);
        for (result, length) in results.iter().zip([20.0, 20.0, 9.2, 0.0]) {
            assert_near(&result["plan_length"], length, 0.3);
        }
        assert_eq!(answers["prepare_ms"] == 0.0, flags.contains("--no-tables"));
    }
}

#[test]
fn a_bad_query_names_its_line() {
    let folder = Folder::baked();
    for (text, words) in [
        ("\npf 1 2 3 4 5\n", "tests.txt: line 2: expected six coordinates"),
        ("pf 1,5 0 2 3 0 4 0xffff 0\n", "line 1: `1,5` is not a finite number"),
        ("rc 1 0 2 3 0 4 all 0\n", "line 1: `all` is not"),
        ("v 1 2 3\n", "no line starts with `pf` or `rc`"),
    ] {
        folder.write("tests.txt", text);
        folder.complains("path yard.nav --queries tests.txt", 1, words);
    }
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    let folder = Folder::baked();
    folder.complains("path yard.nav --from 8,0,2 --to 9,0,9 --agent-radius 1", 2, "baked already");
    folder.complains("path yard.nav --from 8,0,2 --to 9,0,9 --cost lava=3", 2, "no area `lava`");
    folder.complains("path yard.nav --from 8,0 --to 9,0,9", 2, "three numbers");
}

#[test]
fn a_flag_gives_the_line_over_a_ridge_and_not_through_it() {
    let folder = Folder::new();
    let heights = [(0, 0), (4, 0), (12, 4), (20, 0), (24, 0)];
    let vertices = heights.map(|(x, y)| format!("v {x} {y} 0\nv {x} {y} 9\n")).concat();
    folder.write("ridge.obj", vertices + "f 1 2 4 3\nf 3 4 6 5\nf 5 6 8 7\nf 7 8 10 9");
    folder.write("both.txt", "pf 2 0 4 22 0 4\nrc 2 0 4 22 0 4");
    let (line, over_the_top) =
        ("path ridge.obj --from 2,0,4 --to 22,0,4", 4.0 + 2.0 * 80_f64.sqrt());
    assert_near(&folder.json(line)["length"], 20.0, 0.1);
    let file = folder.json("path ridge.obj --queries both.txt --follow-ground");
    for result in
        [&folder.json(&format!("{line} --follow-ground")), &file["results"][0], &file["results"][1]]
    {
        assert_near(&result["length"], over_the_top, 0.3);
        assert_near(&result["plan_length"], 20.0, 0.01);
    }
}

#[test]
fn a_wider_agent_keeps_further_from_the_edge() {
    let folder = Folder::baked();
    let path = folder.json("path yard.nav --from 10,0,1 --to 30,0,1 --radius 2");
    assert_near(&path["points"][0][2], 2.0, 0.1);
    folder.complains("path yard.nav --from 10,0,1 --to 30,0,1 --radius 0.3", 1, "baked for 0.6");
}

#[test]
fn a_vehicle_backs_up_turns_round_or_runs_out_of_budget() {
    let folder = Folder::baked();
    let line = "path yard.nav --from 12,0,10 --to 10,0,10 --turning-radius 2 --heading 1,0,0";
    assert_near(&folder.json(&format!("{line} --reverse"))["plan_length"], 2.0, 0.01);
    let forwards = folder.json(line);
    assert!(forwards["complete"] == true && forwards["plan_length"].as_f64().unwrap() > 10.0);
    let spent = folder.json(&format!("{line} --turning-budget 0"));
    assert_eq!((&spent["complete"], &spent["status"]), (&json!(false), &json!("budget_spent")));
    folder.complains("path yard.nav --from 1,0,1 --to 2,0,2 --reverse", 2, "--turning-radius");
}
