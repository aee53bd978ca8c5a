use crate::folder::Folder;

const HEADER: &str = "x,y,z,target_x,target_y,target_z,radius,speed\n";
/// Two that swap places, and one that is sent to the deck, where nothing leads.
const ROWS: &str = "10,0,10,30,0,10,0.6,3.5\n30,0,10,10,0,10,0.6,3.5\n10,0,3,3,4,3,0.5,2\n";

fn with_agents(text: &str) -> Folder {
    let folder = Folder::baked();
    folder.write("agents.csv", text);
    folder
}

#[test]
fn a_trace_has_every_agent_after_every_step_and_can_be_drawn() {
    let folder = with_agents(&format!("{HEADER}{ROWS}"));
    let summary = folder.json("crowd yard.nav agents.csv --steps 240 --trace trace.csv");
    assert_eq!([&summary["agents"], &summary["arrived"], &summary["unreachable"]], [3, 2, 1]);

    let trace = String::from_utf8(folder.read("trace.csv")).unwrap();
    let lines: Vec<_> = trace.lines().collect();
    assert_eq!((lines[0], lines.len()), ("step,agent,x,y,z", 1 + 3 * 240));
    let last: Vec<f32> =
        lines[1 + 3 * 239].split(',').map(|field| field.parse().unwrap()).collect();
    assert_eq!(last[..2], [239.0, 0.0]);
    assert!((last[2] - 30.0).abs() < 0.1 && (last[4] - 10.0).abs() < 0.1, "{last:?}");

    let [bare, early, whole] =
        ["", "--trace trace.csv --until 60", "--trace trace.csv"].map(|flags| {
            folder.json(format!("render yard.nav -o plan.png --size 200x100 {flags}").trim());
            folder.read("plan.png")
        });
    assert!(bare != early && early != whole && whole != bare);
}

#[test]
fn agents_are_drawn_at_the_size_that_the_trace_gives() {
    let folder = with_agents(&format!("{HEADER}{ROWS}"));
    folder.json("crowd yard.nav agents.csv --steps 1 --trace trace.csv --trace-radius");
    let trace = String::from_utf8(folder.read("trace.csv")).unwrap();
    let radii = trace.lines().map(|line| line.split(',').nth(5).unwrap());
    assert!(radii.eq(["radius", "0.6", "0.6", "0.5"]), "{trace}");

    let picture = |radius: &str| {
        let header = if radius.is_empty() { "" } else { ",radius" };
        folder.write("one.csv", format!("step,agent,x,y,z{header}\n0,0,20,0,10,{radius}\n"));
        folder.json("render yard.nav -o plan.png --size 200x100 --trace one.csv");
        folder.read("plan.png")
    };
    // Without the column, an agent has the radius that the mesh was baked for.
    assert!(picture("") == picture("0.6") && picture("") != picture("2"));
    folder.write("one.csv", "step,agent,x,y,z,radius\n0,0,20,0,10,-1\n");
    folder.complains("render yard.nav -o plan.png --trace one.csv", 1, "line 2: radius is -1");
}

#[test]
fn a_list_as_a_spreadsheet_saves_it_gives_the_same_trace() {
    let clean = format!("{HEADER}{ROWS}");
    let folder = with_agents(&clean);
    let trace = || {
        folder.json("crowd yard.nav agents.csv --steps 20 --trace trace.csv");
        folder.read("trace.csv")
    };
    let expected = trace();
    let utf16 = format!("\u{feff}{}", clean.replace(',', "\t").replace('\n', "\r\n"));
    for bytes in [
        format!(
            "\u{feff}sep=;\r{};;;;;;;\r",
            clean.replace(',', ";").replace('.', ",").replace('\n', "\r")
        )
        .into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        folder.write("agents.csv", bytes);
        assert_eq!(trace(), expected);
    }
}

#[test]
fn a_bad_agent_is_named_by_its_line_and_no_trace_is_written() {
    for (row, words) in [
        ("90,0,10,30,0,10,0.6,3.5", "agents.csv: line 2: there is no walkable ground near"),
        ("10,0,10,30,0,10,0.6,-1", "agents.csv: line 2: speed must be"),
        ("10,0,10,30,0,10,wide,1", "agents.csv: line 2: radius is `wide`"),
    ] {
        let folder = with_agents(&format!("{HEADER}{row}"));
        folder.complains("crowd yard.nav agents.csv --trace trace.csv", 1, words);
        assert!(!folder.path("trace.csv").exists());
    }
}

#[test]
fn an_agent_that_has_no_room_where_it_starts_walks_with_a_warning() {
    let folder = with_agents(&format!("{HEADER}10,0,10,30,0,10,11,3.5"));
    folder.complains("crowd yard.nav agents.csv", 0, "line 2: the agent's radius is 11");
}

#[test]
fn a_trace_replaces_no_input() {
    let folder = with_agents(&format!("{HEADER}{ROWS}"));
    for input in ["agents.csv", "yard.nav"] {
        folder.complains(&format!("crowd yard.nav agents.csv --trace {input}"), 2, "is an input");
    }
}

#[cfg(unix)]
#[test]
fn a_trace_can_go_to_standard_output_wherever_that_leads() {
    let folder = with_agents(&format!("{HEADER}{ROWS}"));
    let mut command = folder.command("crowd yard.nav agents.csv --steps 1 --trace /dev/stdout");
    let log = std::fs::File::create(folder.path("log")).unwrap();
    assert!(command.stdout(log).status().unwrap().success());
    let log = String::from_utf8(folder.read("log")).unwrap();
    assert!(log.starts_with("step,agent") && log.contains("arrived"), "{log}");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert!(command.stdout(writer).status().unwrap().success());
}

#[test]
fn a_level_in_centimetres_takes_the_same_seconds_and_acceleration_can_be_given() {
    let folder = Folder::baked();
    folder.json("bake yard.obj -o small.nav --scale 100 --agent-radius 60 --agent-height 200 --max-climb 90");
    let x_after_a_second = |mesh: &str, list: String, flags: &str| {
        folder.write("agents.csv", list);
        folder.json(&format!("crowd {mesh} agents.csv --steps 30 --trace trace.csv {flags}"));
        let trace = String::from_utf8(folder.read("trace.csv")).unwrap();
        trace.lines().last().unwrap().split(',').nth(2).unwrap().parse::<f32>().unwrap()
    };
    let row = "10,0,10,30,0,10,0.6,3.5";
    let metres = x_after_a_second("yard.nav", format!("{HEADER}{row}"), "");
    let centimetres =
        x_after_a_second("small.nav", format!("{HEADER}1000,0,1000,3000,0,1000,60,350"), "");
    assert!((centimetres / 100.0 - metres).abs() < 0.01 && metres > 12.5, "{metres} {centimetres}");

    let by_flag = x_after_a_second("yard.nav", format!("{HEADER}{row}"), "--acceleration 1");
    let by_column =
        x_after_a_second("yard.nav", format!("acceleration,{HEADER}1,{row}"), "--acceleration 5");
    assert!(by_flag == by_column && (by_flag - 10.5).abs() < 0.05, "{by_flag} {by_column}");
    folder.complains("crowd yard.nav agents.csv --acceleration 0", 1, "--acceleration must be");
}

#[test]
fn columns_give_masses_turns_and_headings_and_a_flag_gives_an_area_its_speed() {
    let folder = Folder::baked();
    let header = format!("mass,turn_rate,turning_radius,may_reverse,heading_x,{HEADER}");
    // The first agent's x after each of 60 steps.
    let walk = |rows: &str, flags: &str| {
        folder.write("agents.csv", format!("{header}{rows}"));
        folder.json(&format!("crowd yard.nav agents.csv --steps 60 --trace trace.csv {flags}"));
        let trace = String::from_utf8(folder.read("trace.csv")).unwrap();
        let rows = trace.lines().map(|line| line.split(',').collect::<Vec<_>>());
        rows.filter(|row| row[1] == "0").map(|row| row[2].parse().unwrap()).collect::<Vec<f32>>()
    };
    let east = "20,0,10,30,0,10,0.6,3.5\n";
    let [plain, turning, forwards, backwards] =
        [",,,,,", ",1,,,-1,", ",,3,0,-1,", ",,3,1,-1,"].map(|it| walk(&format!("{it}{east}"), ""));
    assert!(plain[30] > 22.5 && turning[30] == 20.0);
    assert!(forwards[30] < 19.0 && backwards != forwards);
    let slowed = walk(&format!(",,,,,{east}"), "--area-speed 0=0.5");
    assert!((slowed[59] - slowed[29] - 1.75).abs() < 0.01);
    for (mass, is_moved) in [(1, true), (50, false)] {
        let trail = walk(&format!("{mass},,,,,23,0,10.2,23,0,10.2,0.6,3.5\n,,,,,{east}"), "");
        assert_eq!(trail.iter().any(|&x| x != trail[0]), is_moved);
    }

    folder.complains("crowd yard.nav agents.csv --area-speed lava=2", 2, "no area `lava`");
    for (start, words) in [("0,,,,,", "line 2: mass"), (",,,2,,", "line 2: may_reverse")] {
        folder.write("agents.csv", format!("{header}{start}{east}"));
        folder.complains("crowd yard.nav agents.csv", 1, words);
    }
}

#[test]
fn a_wide_agent_stops_its_radius_from_the_edge() {
    let folder = with_agents(&format!("{HEADER}10,0,10,10,0,19,2,3.5\n30,0,10,30,0,19,0.6,3.5\n"));
    folder.json("crowd yard.nav agents.csv --steps 150 --trace trace.csv");
    let trace = String::from_utf8(folder.read("trace.csv")).unwrap();
    let last_z =
        trace.lines().rev().map(|line| line.rsplit(',').next().unwrap().parse::<f32>().unwrap());
    assert!(last_z.zip([19.0, 18.0]).all(|(z, expected)| (z - expected).abs() < 0.2));
}
