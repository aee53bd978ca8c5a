//! From a 2D tile map to a crowd that walks round a wall placed in its way.
//!
//! `cargo run --release -p recast-nav --features outlines --example tile_map`

use crowd::{AgentSettings, Crowd, State};
use recast::{Level, Settings, Vec3, VolumeShape, World};

const MAP: [&str; 9] = [
    "########################",
    "#......#...............#",
    "#......#.......##......#",
    "#..............##......#",
    "#......................#",
    "#......................#",
    "#......#.......##......#",
    "#......#...............#",
    "########################",
];
/// The side of a cell of the map.
const CELL: f32 = 2.0;
const STEP_SECONDS: f32 = 1.0 / 30.0;

fn middle_of(column: usize, row: usize) -> Vec3 {
    Vec3::new(column as f32 + 0.5, 0.0, row as f32 + 0.5) * CELL
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let blocked: Vec<bool> = MAP.concat().chars().map(|cell| cell == '#').collect();
    let level = Level::from_grid(&blocked, MAP[0].len(), [CELL; 2])?;
    let mut world = World::new(level, &Settings::default())?;

    let (mut crowd, mut agents) = (Crowd::default(), Vec::new());
    for row in 2..7 {
        let agent = crowd.add(world.mesh(), middle_of(2, row), AgentSettings::default())?;
        crowd.go_to(agent, middle_of(21, row))?;
        agents.push(agent);
    }

    // It fills column 11 but for the last open row.
    let [low, high] = [Vec3::new(11.0, 0.0, 1.0), Vec3::new(12.0, 1.0, 7.0)].map(|at| at * CELL);
    let mut picture = MAP.map(|row| row.as_bytes().to_vec());
    picture[1..7].iter_mut().for_each(|row| row[11] = b'W');
    for step in 0..3000 {
        if step == 30 {
            world.add_obstacle(VolumeShape::cuboid(low, high))?;
            println!("tiles rebuilt for the wall: {}", world.update()?.tiles().len());
        }
        crowd.step(world.mesh(), STEP_SECONDS)?;
        let agents = || agents.iter().filter_map(|&agent| crowd.agent(agent));
        for cell in agents().filter_map(|agent| Some(agent.position()?.point / CELL)) {
            let mark = &mut picture[cell.z as usize][cell.x as usize];
            assert!(!b"#W".contains(mark), "an agent is inside a wall");
            *mark = b'o';
        }
        if agents().all(|agent| agent.state() == State::Arrived) {
            picture.iter().for_each(|row| println!("{}", row.escape_ascii()));
            println!("all arrived after {:.1} s", step as f32 * STEP_SECONDS);
            return Ok(());
        }
    }
    Err("not all agents arrived".into())
}

#[test]
fn the_crowd_arrives() {
    main().unwrap();
}
