//! A world for each of two sizes, a crowd on both, and a player who meddles at random.

use benches::{Random, Sampler};
use crowd::{
    Agent, AgentId, AgentSettings, Crowd, CrowdSettings, FilterId, LinkSettings, State, Target,
};
use detour::{AreaFilter, AreaKind, Filter, Link, NavMesh, Override, Polygon, TileKey, Vec3};
use recast::{Settings, Volume, VolumeShape, World};

use crate::level::{SIZE, STOREY, level};

pub(crate) const STEP: f32 = 1.0 / 30.0;
const RADII: [f32; 2] = [0.35, 0.7];
const AGENTS: usize = 60;
const ROAD: u8 = 1;
const LADDER: u8 = 2;
const FILTERS: [FilterId; 2] = [FilterId::from_bits(0), FilterId::from_bits(1)];

/// A filter of the game's own type, which keeps off the top deck.
struct AfraidOfHeights;

impl Filter for AfraidOfHeights {
    fn allows(&self, polygon: Polygon<'_>) -> bool {
        polygon.centre().point.y < 1.9 * STOREY
    }
}

fn road_filter(cost: f32) -> AreaFilter {
    let mut filter = AreaFilter::default();
    filter.set_cost(ROAD, cost).unwrap();
    filter
}

#[derive(Clone)]
pub(crate) struct Game {
    pub crowd: Crowd,
    worlds: [World; 2],
    roads: AreaFilter,
    random: Random,
}

impl Game {
    /// Odd seeds have no tables, and every third has a budget that leaves searches unfinished.
    pub(crate) fn new(seed: u64) -> Self {
        let worlds = RADII.map(|radius| {
            let mut settings = Settings::default();
            (settings.agent_radius, settings.agent_height, settings.max_climb) = (radius, 2.0, 0.5);
            let mut road = AreaKind::new(ROAD, "road");
            road.cost = 0.5;
            settings.areas.extend([road, AreaKind::new(LADDER, "ladder")]);
            let mut world = World::new(level(), &settings).unwrap();
            let road = VolumeShape::cuboid([5.0, -1.0, 0.0], [8.0, 1.0, SIZE]);
            world.add_volume(Volume::area(road, ROAD)).unwrap();
            world.update().unwrap();
            world.mesh_mut().set_streamed(true);
            if seed.is_multiple_of(2) {
                world.mesh_mut().build_tables();
            }
            world
        });
        let mut settings = CrowdSettings::default();
        if seed % 3 == 2 {
            settings.planning_budget = 300;
        }
        let (mut crowd, roads) = (Crowd::new(settings).unwrap(), road_filter(0.2));
        assert_eq!(
            [crowd.add_filter(roads.clone()), crowd.add_custom_filter(AfraidOfHeights)],
            FILTERS
        );
        let ladders = LinkSettings::default().with_capacity(1).with_speed(2.0);
        crowd.set_area_link_settings(LADDER, ladders).unwrap();
        let errands = Sampler::new(worlds[1].mesh(), seed).errands(AGENTS, 2.0, f32::MAX);
        for (number, [from, to]) in errands.into_iter().enumerate() {
            let size = usize::from(number % 4 == 0);
            let mut settings = AgentSettings::default().with_size(RADII[size], 2.0);
            settings.mesh = size as u8;
            settings.filter = FILTERS.get(number % 3).copied().filter(|_| from.y < 1.2 * STOREY);
            let id = crowd.add(worlds[size].mesh(), from, settings).unwrap();
            crowd.go_to(id, to).unwrap();
        }
        Self { crowd, worlds, roads, random: Random::new(seed) }
    }

    pub(crate) fn meshes(&self) -> [&NavMesh; 2] {
        self.worlds.each_ref().map(World::mesh)
    }

    pub(crate) fn ground_of(&self, agent: &Agent) -> (&NavMesh, &dyn Filter) {
        let mesh = self.meshes()[usize::from(agent.settings().mesh)];
        match agent.settings().filter {
            None => (mesh, mesh.filter()),
            Some(id) if id == FILTERS[0] => (mesh, &self.roads),
            Some(_) => (mesh, &AfraidOfHeights),
        }
    }

    pub(crate) fn step(&mut self) {
        self.crowd.step_on(&self.worlds.each_ref().map(World::mesh), STEP).unwrap();
    }

    pub(crate) fn saved_and_restored(&self) -> Self {
        let bytes = bincode::serialize(&self.crowd.to_saved()).unwrap();
        let mut crowd = Crowd::from_saved(bincode::deserialize(&bytes).unwrap()).unwrap();
        crowd.set_custom_filter(FILTERS[1], AfraidOfHeights).unwrap();
        let worlds = self.worlds.each_ref().map(|it| World::from_bytes(&it.to_bytes()).unwrap());
        Self { crowd, worlds, ..self.clone() }
    }

    pub(crate) fn load_everything(&mut self) {
        for world in &mut self.worlds {
            let keys: Vec<TileKey> = world.tile_keys().collect();
            keys.into_iter().for_each(|key| world.load_tile(key));
            world.update().unwrap();
        }
    }

    /// An order that is carried out stays so, although a building on its point may have gone since.
    pub(crate) fn repeat_finished_orders(&mut self) {
        let arrived = self.crowd.agents().filter(|agent| agent.state() == State::Arrived);
        for (id, target) in arrived.map(|agent| (agent.id(), agent.target())).collect::<Vec<_>>() {
            let Some(Target::Point(point)) = target else { continue };
            self.crowd.go_to(id, point).unwrap();
        }
    }

    /// Does one thing in some frames, and bakes one tile of each world in every frame.
    pub(crate) fn meddle(&mut self) {
        let (choice, place, agent) = (self.random.index(100), self.place(), self.agent());
        match choice {
            0..10 => self.crowd.go_to(agent, place).unwrap(),
            10 => (0..4).for_each(|_| {
                let agent = self.agent();
                self.crowd.go_to(agent, place.with_y(0.0)).unwrap();
            }),
            11 if self.random.index(3) == 0 => {
                self.roads = road_filter(self.random.within(0.2..4.0));
                self.crowd.set_filter(FILTERS[0], self.roads.clone()).unwrap();
            }
            12 if self.random.index(2) == 0 => self.load_everything(),
            _ => {
                let on_agent = self.crowd.agent(agent).unwrap().point();
                for world in &mut self.worlds {
                    edit(world, choice, [place, on_agent], self.random.clone());
                }
            }
        }
        for world in &mut self.worlds {
            world.update_some(1).unwrap();
        }
    }

    fn agent(&mut self) -> AgentId {
        self.crowd.agents().nth(self.random.index(AGENTS)).unwrap().id()
    }

    /// At the height of a storey, and not always on ground.
    fn place(&mut self) -> Vec3 {
        let [x, z] = [(); 2].map(|()| self.random.within(0.0..SIZE));
        let storeys = 1 + usize::from(x > 29.0) + usize::from(x > 45.0);
        Vec3::new(x, STOREY * self.random.index(storeys) as f32, z)
    }
}

fn edit(world: &mut World, choice: usize, [place, on_agent]: [Vec3; 2], mut random: Random) {
    let half = Vec3::new(random.within(0.5..3.0), 1.0, random.within(0.5..3.0));
    let block = |centre: Vec3| VolumeShape::cuboid(centre - half, centre + half);
    match choice {
        20 => _ = world.add_obstacle(block(place)).unwrap(),
        21 => _ = world.add_obstacle(block(on_agent)).unwrap(),
        22 => _ = world.add_volume(Volume::area(block(place), ROAD)).unwrap(),
        23 | 24 => {
            let chosen = world.volumes().nth(1 + random.index(8)).map(|(id, _)| id);
            chosen.map(|id| world.remove_volume(id));
        }
        25 => {
            let keys: Vec<TileKey> = world.tile_keys().collect();
            world.unload_tile(keys[random.index(keys.len())]);
        }
        26 => {
            let mut ladder = Link::new([28.0, 0.0, place.z], [31.5, STOREY, place.z]);
            if place.x > 0.5 * SIZE {
                let edge = |point: Vec3| [point - 4.0 * Vec3::Z, point + 4.0 * Vec3::Z];
                ladder = Link::wide(edge(ladder.start), edge(ladder.end));
            }
            (ladder.area, ladder.two_way) = (LADDER * random.index(2) as u8, random.index(3) > 0);
            world.mesh_mut().add_link(ladder).unwrap();
        }
        27 => {
            let chosen = world.mesh().links().nth(random.index(4)).map(|(id, _)| id);
            chosen.map(|id| world.mesh_mut().remove_link(id));
        }
        28 => {
            let standing = world.mesh().overrides().next().map(|(id, _)| id);
            let lock = Override::new(on_agent - 0.2, on_agent + 0.2).with_flags(0);
            match standing {
                Some(id) => _ = world.mesh_mut().remove_override(id),
                None => _ = world.mesh_mut().add_override(lock).unwrap(),
            }
        }
        _ => {}
    }
}
