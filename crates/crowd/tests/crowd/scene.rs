//! Small meshes, and a crowd that is watched at every step.

use std::borrow::Cow;

use crowd::{Agent, AgentId, AgentSettings, Control, Crowd, Event, EventKind, State, Vec3};
use detour::glam::Vec3Swizzles;
use detour::{Edge, MeshBuilder, MeshSettings, NavMesh, Side, Tile, TileBuilder, TileKey};

pub(crate) const STEP: f32 = 1.0 / 30.0;
const CELL: i32 = 2;
const CELLS_IN_TILE: i32 = 5;

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

/// A point on a circle, `turns` of the way round.
pub(crate) fn round(centre: Vec3, radius: f32, turns: f32) -> Vec3 {
    let (sine, cosine) = libm::sincosf(turns * std::f32::consts::TAU);
    centre + at(cosine, sine) * radius
}

/// A flat floor of 2x2 squares in 10x10 tiles. `area` is given each square's low corner, and leaves it out with `None`.
pub(crate) fn floor_where(
    width: i32,
    depth: i32,
    area: impl Fn(i32, i32) -> Option<u8>,
) -> NavMesh {
    let side = CELL * CELLS_IN_TILE;
    let mut settings = MeshSettings::default();
    (settings.tile_width, settings.tile_depth) = (side as f32, side as f32);
    let area = |x, z| area(x, z).filter(|_| x < width && z < depth);
    let keys = (0..=(depth - 1) / side)
        .flat_map(|z| (0..=(width - 1) / side).map(move |x| TileKey::new(x, z, 0)));
    NavMesh::from_tiles(settings, keys.map(|key| tile(key, area))).unwrap()
}

fn tile(key: TileKey, area: impl Fn(i32, i32) -> Option<u8>) -> Tile {
    let lines = |tile: i32| tile * CELLS_IN_TILE..(tile + 1) * CELLS_IN_TILE;
    let squares = lines(key.z).flat_map(|z| lines(key.x).map(move |x| (x, z)));
    let squares: Vec<_> = squares.filter(|&(x, z)| area(x * CELL, z * CELL).is_some()).collect();
    let mut builder = TileBuilder::new(key);
    for &(x, z) in &squares {
        let corners = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)];
        let corners =
            corners.map(|(x, z)| builder.add_vertex(at((x * CELL) as f32, (z * CELL) as f32)));
        let sides = [
            (x - 1, z, Side::NegativeX),
            (x, z + 1, Side::PositiveZ),
            (x + 1, z, Side::PositiveX),
            (x, z - 1, Side::NegativeZ),
        ];
        let edges =
            sides.map(|(x, z, side)| match squares.iter().position(|&square| square == (x, z)) {
                Some(neighbour) => Edge::Polygon(neighbour as u32),
                None if lines(key.x).contains(&x) && lines(key.z).contains(&z) => Edge::Wall,
                None => Edge::Border(side),
            });
        builder.add_polygon(&corners, &edges, area(x * CELL, z * CELL).unwrap(), 1);
    }
    builder.build().unwrap()
}

pub(crate) fn floor(width: i32, depth: i32) -> NavMesh {
    floor_where(width, depth, |_, _| Some(0))
}

/// A 60x30 floor with a wall over x 28..32, and a door 2 wide from each of these z.
pub(crate) fn rooms(doors: &[i32]) -> NavMesh {
    floor_where(60, 30, |x, z| (!(28..32).contains(&x) || doors.contains(&z)).then_some(0))
}

/// Rectangles that slope along x, each as `[x0, x1, z0, z1, y at x0, y at x1]`.
pub(crate) fn slabs(slabs: &[[f32; 6]]) -> NavMesh {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for &[x0, x1, z0, z1, y0, y1] in slabs {
        let corners = [[x0, y0, z0], [x0, y0, z1], [x1, y1, z1], [x1, y1, z0]]
            .map(|point| builder.add_vertex(point));
        builder.add_face(&corners, 0, 1);
    }
    builder.build().unwrap()
}

pub(crate) fn immovable() -> AgentSettings {
    let mut settings = AgentSettings::default();
    settings.pushable = false;
    settings
}

/// A crowd on a mesh. Each step checks that no agent leaves the mesh or exceeds its speed.
#[derive(Clone)]
pub(crate) struct Scene {
    pub mesh: NavMesh,
    pub crowd: Crowd,
    pub events: Vec<Event>,
    pub seconds: f32,
    /// The deepest overlap so far, as a part of both radii.
    pub deepest: f32,
}

impl Scene {
    pub(crate) fn on(mesh: NavMesh) -> Self {
        Self { mesh, crowd: Crowd::default(), events: Vec::new(), seconds: 0.0, deepest: 0.0 }
    }

    pub(crate) fn add(&mut self, point: Vec3, settings: AgentSettings) -> AgentId {
        self.crowd.add(&self.mesh, point, settings).unwrap()
    }

    pub(crate) fn send_with(&mut self, from: Vec3, to: Vec3, settings: AgentSettings) -> AgentId {
        let id = self.add(from, settings);
        self.crowd.go_to(id, to).unwrap();
        id
    }

    pub(crate) fn send(&mut self, from: Vec3, to: Vec3) -> AgentId {
        self.send_with(from, to, AgentSettings::default())
    }

    pub(crate) fn agent(&self, id: AgentId) -> &Agent {
        self.crowd.agent(id).unwrap()
    }

    pub(crate) fn position(&self, id: AgentId) -> Vec3 {
        self.agent(id).point()
    }

    pub(crate) fn positions(&self) -> Vec<Vec3> {
        self.crowd.agents().map(Agent::point).collect()
    }

    pub(crate) fn step_by(&mut self, seconds: f32) {
        let before: Vec<_> = self
            .crowd
            .agents()
            .map(|agent| (agent.point(), agent.position().map(|position| position.polygon)))
            .collect();
        self.crowd.step(&self.mesh, seconds).unwrap();
        self.events.extend(self.crowd.events());
        self.seconds += seconds;
        for (agent, (before, polygon_before)) in self.crowd.agents().zip(before) {
            let Some(polygon) = agent
                .position()
                .map(|position| position.polygon)
                .filter(|_| agent.settings().control == Control::Crowd)
            else {
                continue;
            };
            let radius = if agent.settings().keeps_radius { agent.settings().radius } else { 0.0 };
            let kept = self.mesh.radii().find(|&kept| kept == radius);
            let mesh =
                kept.map_or(Cow::Borrowed(&self.mesh), |it| self.mesh.for_radius(it).unwrap());
            let ground =
                mesh.polygon(polygon).expect("a live polygon").closest_point(agent.point());
            assert!(ground.point.distance(agent.point()) < 1e-3, "off the mesh: {agent:?}");
            let kept_its_ground = polygon_before
                .and_then(|id| mesh.polygon(id))
                .is_some_and(|polygon| polygon.is_open());
            let has_landed =
                self.crowd.events().iter().any(|event| {
                    (event.agent, event.kind) == (agent.id(), EventKind::LinkFinished)
                });
            let factors = (0..8).map(|area| self.crowd.area_settings(area).speed_factor);
            let speed = agent.settings().speed * factors.fold(1.0, f32::max);
            let stride = before.xz().distance(agent.point().xz());
            assert!(
                !kept_its_ground || has_landed || stride <= speed * seconds + 1e-3,
                "too fast: {agent:?}"
            );
        }
        self.deepest = self.deepest.max(self.overlap());
    }

    /// The deepest overlap now, as a part of both radii.
    pub(crate) fn overlap(&self) -> f32 {
        let bodies: Vec<_> =
            self.crowd.agents().map(|agent| (agent.point(), agent.settings().radius)).collect();
        let pairs = bodies
            .iter()
            .enumerate()
            .flat_map(|(index, a)| bodies[..index].iter().map(move |b| (a, b)));
        pairs.map(|(a, b)| 1.0 - a.0.distance(b.0) / (a.1 + b.1)).fold(0.0, f32::max)
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.step_by(STEP));
    }

    /// Runs until `done`, which must come within `limit` seconds. It is asked once before each step.
    #[track_caller]
    pub(crate) fn run_until(&mut self, limit: f32, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = self.seconds + limit;
        while !done(self) {
            if self.seconds > deadline {
                let late = self.crowd.agents().filter(|agent| agent.state() != State::Arrived);
                panic!(
                    "not done in {limit} s: {:?}",
                    late.map(|agent| (agent.state(), agent.point())).collect::<Vec<_>>()
                );
            }
            self.step_by(STEP);
        }
    }

    pub(crate) fn all_arrived(&self) -> bool {
        self.crowd.agents().all(|agent| agent.target().is_none() || agent.state() == State::Arrived)
    }

    #[track_caller]
    pub(crate) fn arrive_within(&mut self, limit: f32) {
        self.run_until(limit, |scene| scene.all_arrived());
    }

    /// The positions of one agent until all have arrived.
    #[track_caller]
    pub(crate) fn trail(&mut self, id: AgentId, limit: f32) -> Vec<Vec3> {
        let mut trail = Vec::new();
        self.run_until(limit, |scene| {
            trail.push(scene.position(id));
            scene.all_arrived()
        });
        trail
    }

    pub(crate) fn events_of(&self, id: AgentId) -> Vec<EventKind> {
        self.events.iter().filter(|event| event.agent == id).map(|event| event.kind).collect()
    }
}

/// Two streams of `count` agents that meet in one door.
pub(crate) fn counterflow(count: u32) -> Scene {
    let mut scene = Scene::on(rooms(&[14]));
    for index in 0..count {
        let (x, z) = (2.0 + 2.0 * (index / 10) as f32, 3.0 + 2.6 * (index % 10) as f32);
        scene.send(at(x, z), at(60.0 - x, z));
        scene.send(at(60.0 - x, z), at(x, z));
    }
    scene
}
