//! A game's loop: it bakes a glTF level, walks a crowd, works doors and drops crates. Halfway it
//! saves everything to bytes, and goes on from those alone.
//!
//! The level is two rooms with two doors between them. Its nodes' names say what is what.

use crowd::{AgentSettings, Crowd, EventKind, SavedCrowd, State};
use recast::detour::Override;
use recast::{Level, LevelSettings, Scene, Settings, Vec3, Volume, VolumeId, VolumeShape, World};
use serde::{Deserialize, Serialize};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const LEVEL: &[u8] = include_bytes!("warehouse.gltf");
const FRAMES_PER_SECOND: u32 = 30;
const DOORWAY_AREA: u8 = 1;
const NORTH: usize = 0;
const SOUTH: usize = 1;

/// What the game itself has to remember.
#[derive(Serialize, Deserialize)]
struct Story {
    frame: u32,
    doorways: Vec<[Vec3; 2]>,
    crates: Vec<VolumeId>,
}

struct Game {
    world: World,
    crowd: Crowd,
    story: Story,
}

impl Game {
    fn new() -> Result<Self> {
        // The only buffer is embedded, so there is no other file to read.
        let scene = Scene::from_gltf(LEVEL, None, |_| Err(std::io::ErrorKind::NotFound.into()))?;
        let doorways = vec![bounds_of(&scene, "Door.North")?, bounds_of(&scene, "Door.South")?];

        let mut settings = Settings::default();
        (settings.agent_radius, settings.agent_height) = (0.4, 1.8);
        // An area of its own gives a doorway polygons of its own, which can be closed without a bake.
        for &[low, high] in &doorways {
            let doorway = Volume::area(VolumeShape::cuboid(low, high), DOORWAY_AREA);
            settings.volumes.push(doorway.grown(settings.agent_radius));
        }
        let world = World::new(without_doors(&scene)?, &settings)?;

        let mut crowd = Crowd::default();
        let worker = AgentSettings::default().with_size(0.4, 1.8).with_speed(2.5);
        let (spawn, goal) = (place_of(&scene, "Spawn")?, place_of(&scene, "Goal")?);
        for number in 0..12u8 {
            let offset = Vec3::new(f32::from(number % 3), 0.0, f32::from(number / 3)) * 1.5;
            let agent = crowd.add(world.mesh(), spawn + offset, worker)?;
            crowd.go_to(agent, goal + offset)?;
        }
        Ok(Self { world, crowd, story: Story { frame: 0, doorways, crates: Vec::new() } })
    }

    /// One frame. Nothing tells the crowd about the edits: it notices them by itself.
    fn tick(&mut self) -> Result {
        if self.story.frame.is_multiple_of(FRAMES_PER_SECOND) {
            self.play_script(self.story.frame / FRAMES_PER_SECOND)?;
        }
        self.world.update_some(1)?;
        self.crowd.step(self.world.mesh(), 1.0 / FRAMES_PER_SECOND as f32)?;
        for event in self.crowd.events() {
            match event.kind {
                EventKind::Arrived => self.log(&format!("{} has arrived", event.agent)),
                EventKind::Unreachable => self.log(&format!("{} is shut in", event.agent)),
                _ => {}
            }
        }
        self.story.frame += 1;
        Ok(())
    }

    fn play_script(&mut self, second: u32) -> Result {
        match second {
            1 => self.close_door(NORTH),
            2 => self.close_door(SOUTH),
            3 => self.open_door(NORTH),
            4 => self.close_door(NORTH),
            5 => self.drop_crate([19.0, 1.0, 13.0]),
            6 => self.drop_crate([22.0, 1.0, 11.0]),
            8 => self.open_door(SOUTH),
            12 => self.remove_crate(),
            _ => Ok(()),
        }
    }

    fn close_door(&mut self, door: usize) -> Result {
        let [low, high] = self.story.doorways[door];
        let lock = Override::new(low, high).only_in_area(DOORWAY_AREA).with_flags(0);
        self.world.mesh_mut().add_override(lock.with_user_id(door as u64))?;
        self.log(&format!("door {door} closes"));
        Ok(())
    }

    fn open_door(&mut self, door: usize) -> Result {
        // An override's id does not survive a save, so the lock is known by the door's number.
        let lock = self.world.mesh().overrides().find(|(_, lock)| lock.user_id == door as u64);
        let (id, _) = lock.ok_or("the door is open already")?;
        self.world.mesh_mut().remove_override(id);
        self.log(&format!("door {door} opens"));
        Ok(())
    }

    fn drop_crate(&mut self, centre: [f32; 3]) -> Result {
        let id = self.world.add_obstacle(VolumeShape::turned_cuboid(centre, Vec3::ONE, 0.5))?;
        self.story.crates.push(id);
        self.log("a crate falls");
        Ok(())
    }

    fn remove_crate(&mut self) -> Result {
        let id = self.story.crates.pop().ok_or("there is no crate")?;
        self.world.remove_volume(id).ok_or("the world has lost a crate")?;
        self.log("a crate is taken away");
        Ok(())
    }

    /// The crowd and the story as one line of JSON, and then the world.
    fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec(&(self.crowd.to_saved(), &self.story))?;
        bytes.push(b'\n');
        bytes.extend(self.world.to_bytes());
        Ok(bytes)
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let end = bytes.iter().position(|&byte| byte == b'\n').ok_or("the save is cut short")?;
        let (crowd, story): (SavedCrowd, Story) = serde_json::from_slice(&bytes[..end])?;
        let world = World::from_bytes(&bytes[end + 1..])?;
        Ok(Self { world, crowd: Crowd::from_saved(crowd)?, story })
    }

    fn seconds(&self) -> f32 {
        self.story.frame as f32 / FRAMES_PER_SECOND as f32
    }

    fn log(&self, news: &str) {
        println!("{:5.1} s: {news}", self.seconds());
    }
}

fn without_doors(scene: &Scene) -> recast::Result<Level> {
    let mut choice = LevelSettings::default();
    choice.exclude.push("Door.*".into());
    scene.flatten(&choice)
}

/// The box round a node, where it stands in the world.
fn bounds_of(scene: &Scene, name: &str) -> Result<[Vec3; 2]> {
    let mut choice = LevelSettings::default();
    choice.only.push(name.into());
    Ok(scene.flatten(&choice)?.bounds().ok_or(format!("{name} has no triangles"))?)
}

fn place_of(scene: &Scene, name: &str) -> Result<Vec3> {
    let transform = scene.find(name).and_then(|node| scene.world_transform(node));
    Ok(transform.ok_or(format!("no node is named {name}"))?.translation.into())
}

fn main() -> Result {
    let mut game = Game::new()?;
    while game.seconds() < 7.0 {
        game.tick()?;
    }

    let bytes = game.to_bytes()?;
    game = Game::from_bytes(&bytes)?;
    game.log(&format!("saved to {} bytes, and restored", bytes.len()));

    while game.crowd.agents().any(|agent| agent.state() != State::Arrived) {
        if game.seconds() > 60.0 {
            return Err("some agents did not arrive within a minute".into());
        }
        game.tick()?;
    }
    game.log(&format!("all {} agents have arrived", game.crowd.len()));
    Ok(())
}
