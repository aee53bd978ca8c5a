//! A crowd walks between two rooms while one of two doors closes and a crate falls in its way.
//!
//! The world is edited and updated a few tiles a frame. Nothing tells the crowd: it notices by itself.

use crowd::{AgentSettings, Crowd, State};
use recast::glam::Affine3A;
use recast::{Level, Settings, Shape, Vec3, VolumeShape, World};

const FRAMES_PER_SECOND: u32 = 30;
const DOOR_CLOSES: u32 = 2 * FRAMES_PER_SECOND;
const CRATE_FALLS: u32 = 4 * FRAMES_PER_SECOND;

/// A floor of 40 by 24, and a wall across it with a doorway at z = 4 to 8 and one at z = 16 to 20.
fn rooms() -> recast::Result<Level> {
    let mut level = Level::default();
    for (centre, half_extents) in [
        ([20.0, -0.5, 12.0], [20.0, 0.5, 12.0]),
        ([20.0, 1.5, 2.0], [0.3, 1.5, 2.0]),
        ([20.0, 1.5, 12.0], [0.3, 1.5, 4.0]),
        ([20.0, 1.5, 22.0], [0.3, 1.5, 2.0]),
    ] {
        let shape = Shape::Cuboid { half_extents: half_extents.into() };
        level.append(&Level::solid(&shape, Affine3A::from_translation(centre.into()))?)?;
    }
    Ok(level)
}

/// The crate, some seconds after it was let go over the way from the second doorway.
fn falling_crate(seconds: f32) -> VolumeShape {
    let height = (10.0 - 4.9 * seconds * seconds).max(1.0);
    VolumeShape::turned_cuboid([26.0, height, 13.0], Vec3::ONE, 0.5)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(rooms()?, &Settings::default())?;
    let mut crowd = Crowd::default();
    for (x, z) in [2.0, 4.0, 6.0].into_iter().flat_map(|x| [2.0, 4.0, 6.0, 8.0].map(|z| (x, z))) {
        let agent = crowd.add(world.mesh(), [x, 0.0, z], AgentSettings::default())?;
        crowd.go_to(agent, [x + 30.0, 0.0, z])?;
    }

    let mut falling = None;
    for frame in 0..60 * FRAMES_PER_SECOND {
        let seconds = |since: u32| (frame - since) as f32 / FRAMES_PER_SECOND as f32;
        if frame == DOOR_CLOSES {
            world.add_obstacle(VolumeShape::cuboid([19.9, 0.0, 4.0], [20.1, 3.0, 8.0]))?;
        }
        match falling {
            Some(id) => world.move_volume(id, falling_crate(seconds(CRATE_FALLS)))?,
            None if frame == CRATE_FALLS => falling = Some(world.add_obstacle(falling_crate(0.0))?),
            None => {}
        }
        let changes = world.update_some(2)?;
        crowd.step(world.mesh(), 1.0 / FRAMES_PER_SECOND as f32)?;

        if !changes.tiles().is_empty() {
            println!("{:.2} s: tiles changed: {}", seconds(0), changes.tiles().len());
        }
        let all_arrived = crowd.agents().all(|agent| agent.state() == State::Arrived);
        if all_arrived || frame % (5 * FRAMES_PER_SECOND) == 0 {
            println!("{:.2} s:\n{}", seconds(0), picture(&world, &crowd));
        }
        if all_arrived {
            println!("All {} agents have arrived.", crowd.len());
            return Ok(());
        }
    }
    Err("some agents did not arrive within a minute".into())
}

/// The rooms from above: `o` is an agent, and `#` is where none can stand.
fn picture(world: &World, crowd: &Crowd) -> String {
    let symbol = |centre: Vec3| {
        let is_here =
            |point: Vec3| (point.x - centre.x).abs() <= 0.25 && (point.z - centre.z).abs() <= 0.5;
        match world.mesh().height_at(centre) {
            _ if crowd.agents().any(|agent| is_here(agent.point())) => 'o',
            Some(_) => '.',
            None => '#',
        }
    };
    let row = |z: u8| {
        (0..80u8)
            .map(move |x| symbol(Vec3::new(f32::from(x) / 2.0 + 0.25, 0.0, f32::from(z) + 0.5)))
    };
    (0..24).flat_map(|z| row(z).chain(['\n'])).collect()
}
