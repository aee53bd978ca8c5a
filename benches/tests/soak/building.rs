//! Single edits of a baked world under a crowd's feet, whose right result can be worked out by hand.

use crowd::{AgentId, AgentSettings, Crowd, EventKind, State};
use detour::{AreaKind, Override, Vec3};
use recast::{Level, Settings, Volume, VolumeShape, World};

use crate::game::STEP;

const ROAD: u8 = 1;

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

fn block([x0, x1]: [f32; 2], [z0, z1]: [f32; 2]) -> VolumeShape {
    VolumeShape::cuboid([x0, -1.0, z0], [x1, 1.5, z1])
}

struct Site {
    world: World,
    crowd: Crowd,
}

impl Site {
    /// Square floors over one another.
    fn new(size: f32, heights: &[f32]) -> Self {
        let square = |y: f32| [[0.0, y, 0.0], [0.0, y, size], [size, y, size], [size, y, 0.0]];
        let quads = (0..heights.len() as u32).map(|floor| 4 * floor);
        let triangles = quads.flat_map(|at| [[at, at + 1, at + 2], [at, at + 2, at + 3]]);
        let level = Level::new(heights.iter().copied().flat_map(square), triangles).unwrap();
        let (mut settings, mut road) = (Settings::default(), AreaKind::new(ROAD, "road"));
        road.cost = 0.2;
        settings.areas.push(road);
        Self { world: World::new(level, &settings).unwrap(), crowd: Crowd::default() }
    }

    fn build(&mut self, shape: VolumeShape) -> recast::VolumeId {
        let id = self.world.add_obstacle(shape).unwrap();
        self.world.update().unwrap();
        id
    }

    fn add(&mut self, point: Vec3) -> AgentId {
        self.crowd.add(self.world.mesh(), point, AgentSettings::default()).unwrap()
    }

    fn point(&self, id: AgentId) -> Vec3 {
        self.crowd.agent(id).unwrap().point()
    }

    fn step(&mut self) -> Vec<EventKind> {
        self.crowd.step(self.world.mesh(), STEP).unwrap();
        self.crowd.events().iter().map(|event| event.kind).collect()
    }

    /// Each agent's strides, until all have arrived.
    fn strides(&mut self, seconds: f32) -> Vec<Vec<[Vec3; 2]>> {
        let mut strides = vec![Vec::new(); self.crowd.len()];
        while self.crowd.agents().any(|agent| agent.state() != State::Arrived) {
            assert!(strides[0].len() as f32 * STEP < seconds, "not all arrive");
            let before: Vec<Vec3> = self.crowd.agents().map(|agent| agent.point()).collect();
            self.step();
            for ((own, from), agent) in strides.iter_mut().zip(before).zip(self.crowd.agents()) {
                own.push([from, agent.point()]);
            }
        }
        strides
    }
}

#[test]
fn a_house_on_an_agent_does_not_put_it_beyond_the_wall_beside_it() {
    let mut site = Site::new(60.0, &[0.0]);
    site.build(block([30.0, 30.5], [-1.0, 61.0]));
    let id = site.add(at(29.3, 30.0));
    site.build(block([26.0, 30.0], [25.0, 35.0]));
    assert_eq!(site.step(), [EventKind::Displaced]);
    assert!(site.point(id).distance(at(25.4, 30.0)) < 0.4, "{}", site.point(id));
}

#[test]
fn an_agent_whose_ground_is_taken_stays_on_its_storey() {
    let mut site = Site::new(40.0, &[0.0, 3.0]);
    let id = site.add(at(20.0, 20.0));
    site.build(VolumeShape::cylinder(at(20.0, 20.0), 2.5, 1.0));
    assert_eq!(site.step(), [EventKind::Displaced]);
    let moved = site.point(id) - at(20.0, 20.0);
    assert!(moved.y.abs() < 0.1 && (2.8..3.5).contains(&moved.length()), "{moved}");

    let (before, lock) = (site.point(id), Override::new([0.0, -1.0, 0.0], [40.0, 1.0, 40.0]));
    site.world.mesh_mut().add_override(lock.with_flags(0)).unwrap();
    assert_eq!((site.step(), site.point(id)), (vec![EventKind::OffMesh], before));
}

#[test]
fn a_hundred_get_out_of_a_building_on_their_own_side_of_a_wall() {
    let mut site = Site::new(60.0, &[0.0]);
    site.build(block([36.0, 36.5], [-1.0, 61.0]));
    for index in 0..100 {
        site.add(at(24.3 + 1.21 * (index / 10) as f32, 24.5 + 1.21 * (index % 10) as f32));
    }
    site.build(block([24.0, 36.0], [24.0, 36.0]));
    assert_eq!(site.step(), [EventKind::Displaced; 100]);
    (0..90).for_each(|_| assert_eq!(site.step(), []));
    for agent in site.crowd.agents() {
        let Vec3 { x, z, .. } = agent.point();
        assert!(x < 36.0 && (x < 24.0 || !(24.0..36.0).contains(&z)), "{x} {z}");
    }
}

#[test]
fn a_breach_in_a_long_wall_is_taken_by_one_who_has_set_out_round_it() {
    let mut site = Site::new(200.0, &[0.0]);
    site.build(block([99.0, 101.0], [-1.0, 20.0]));
    let gate = site.build(block([99.0, 101.0], [20.0, 26.0]));
    site.build(block([99.0, 101.0], [26.0, 193.0]));
    site.world.mesh_mut().build_tables();
    let id = site.add(at(60.0, 23.0));
    site.crowd.go_to(id, at(140.0, 23.0)).unwrap();
    (0..30).for_each(|_| _ = site.step());
    site.world.remove_volume(gate).unwrap();
    site.world.update().unwrap();
    site.strides(84.0 / 3.5);
}

#[test]
fn agents_ride_a_cheap_road_at_about_the_cost_of_their_paths() {
    // The short trips leave a polygon and come back to it.
    for (count, length, has_tables) in
        [(1, 80.0, false), (1, 14.0, false), (12, 70.0, false), (12, 70.0, true)]
    {
        let mut site = Site::new(100.0, &[0.0]);
        site.world.add_volume(Volume::area(block([0.0, 100.0], [48.0, 51.0]), ROAD)).unwrap();
        site.world.update().unwrap();
        if has_tables {
            site.world.mesh_mut().build_tables();
        }
        let (z, mut least) = (if length < 20.0 { 45.0 } else { 42.0 }, 0.0);
        for index in 0..count {
            let (from, to) = (at(2.0 + 1.5 * index as f32, z), at(2.0 + length, z));
            let (id, mesh) = (site.add(from), site.world.mesh());
            least += mesh.find_path(from, to).cost(mesh, mesh.filter()).unwrap();
            site.crowd.go_to(id, to).unwrap();
        }
        let (strides, mesh) = (site.strides(60.0), site.world.mesh());
        let cost = |&[from, to]: &[Vec3; 2]| {
            let polygon = mesh.polygon(mesh.nearest(to).unwrap().polygon).unwrap();
            from.distance(to) * if polygon.area() == ROAD { 0.2 } else { 1.0 }
        };
        let walked: f32 = strides.iter().flatten().map(cost).sum();
        assert!(walked < 1.15 * least, "{count} over {length}: {walked} for {least}");
    }
}

#[test]
fn all_arrive_whenever_an_equal_mesh_replaces_theirs() {
    let baked = || recast::bake(&crate::level::level(), &Settings::default()).unwrap();
    let (mesh, equal, mut crowd) = (baked(), baked(), Crowd::default());
    for index in 0..50 {
        let from = at(2.0 + 1.4 * (index / 10) as f32, 2.0 + 1.4 * (index % 10) as f32);
        let id = crowd.add(&mesh, from, AgentSettings::default()).unwrap();
        crowd.go_to(id, [38.0, 3.0, 28.0]).unwrap();
    }
    for steps in (0..900).step_by(150) {
        (0..150).for_each(|_| crowd.step(&mesh, STEP).unwrap());
        let mut copy = crowd.clone();
        copy.mesh_replaced();
        let arrives = (0..3000).any(|_| {
            copy.step(&equal, STEP).unwrap();
            assert!(copy.agents().all(|agent| agent.state() != State::Unreachable));
            copy.agents().all(|agent| agent.state() == State::Arrived)
        });
        assert!(arrives, "after {steps} steps");
    }
}
