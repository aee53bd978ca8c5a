//! Ships and lifts, in a crowd that is watched at every step.

mod boarding;
mod carrying;
mod control;
mod random;
mod routes;
mod saving;
mod together;

use crowd::glam::Quat;
use crowd::{
    Agent, AgentId, AgentSettings, Control, Crowd, Dock, DockId, DockStatus, Event, EventKind,
    State, Vec3,
};
use detour::NavMesh;

use crate::scene::{STEP, at, floor, slabs};

const LAND: u8 = 0;
const SHIP: u8 = 1;
const LIFT: u8 = 1;
/// Where the ship's origin lies at the quay. The gap between them is that of two baked meshes.
const BERTH: Vec3 = Vec3::new(31.2, 0.0, 6.0);
const GANGWAY: Vec3 = Vec3::new(-0.6, 0.0, 4.0);
const AT_SEA: Vec3 = Vec3::new(300.0, 0.0, 6.0);
const SHAFT: Vec3 = Vec3::new(21.2, 0.0, 9.0);
const STOREY: f32 = 4.0;

fn turn(axis: Vec3, angle: f32) -> Quat {
    let (sine, cosine) = libm::sincosf(0.5 * angle);
    Quat::from_array((axis * sine).extend(cosine).to_array())
}

fn on(mesh: u8) -> AgentSettings {
    let mut settings = AgentSettings::default();
    settings.mesh = mesh;
    settings
}

/// The place with a number in rows of five, 1.5 apart.
fn in_rows(first: Vec3, number: usize) -> Vec3 {
    first + at((number / 5) as f32, (number % 5) as f32) * 1.5
}

/// Each step checks that every agent stands on its mesh or in the gap beside it, and has made no jump.
#[derive(Clone)]
struct Port {
    meshes: Vec<NavMesh>,
    crowd: Crowd,
    docks: Vec<DockId>,
    events: Vec<Event>,
    seconds: f32,
    /// The deepest overlap so far, as a part of both radii.
    deepest: f32,
}

impl Port {
    fn new(meshes: Vec<NavMesh>) -> Self {
        let (docks, events) = (Vec::new(), Vec::new());
        Self { meshes, crowd: Crowd::default(), docks, events, seconds: 0.0, deepest: 0.0 }
    }

    /// A quay of 30x20, and a ship of 20x8 that lies at its far side.
    fn quay() -> Self {
        let mut port = Self::new(vec![floor(30, 20), floor(20, 8)]);
        port.put(SHIP, BERTH);
        port.dock(Dock::new(LAND, BERTH + GANGWAY, SHIP, GANGWAY));
        port
    }

    /// Floors of 20x20 in one mesh, and a lift of 2x2 with a dock at each.
    fn tower(storeys: usize, capacity: u32) -> Self {
        let heights = (0..storeys).map(|storey| storey as f32 * STOREY);
        let floors: Vec<_> = heights.clone().map(|y| [0.0, 20.0, 0.0, 20.0, y, y]).collect();
        let mut port = Self::new(vec![slabs(&floors), floor(2, 2)]);
        port.put(LIFT, SHAFT);
        for y in heights {
            let door = at(-0.6, 1.0);
            port.dock(Dock::new(LAND, SHAFT.with_y(y) + door, LIFT, door).with_capacity(capacity));
        }
        port
    }

    fn dock(&mut self, dock: Dock) {
        self.docks.push(self.crowd.add_dock(dock).unwrap());
    }

    fn status(&self, dock: usize) -> DockStatus {
        self.crowd.dock_status(self.docks[dock]).unwrap()
    }

    fn put(&mut self, mesh: u8, origin: Vec3) {
        self.crowd.set_transform(mesh, origin, Quat::IDENTITY).unwrap();
    }

    /// Has a mesh shuttle between stops: it waits at each for `dwell` seconds, and takes 2 to the next.
    fn shuttle(&mut self, mesh: u8, stops: &[Vec3], dwell: f32) {
        let (leg, time) = ((self.seconds / (dwell + 2.0)) as usize, self.seconds % (dwell + 2.0));
        let [from, to] = [leg, leg + 1].map(|stop| stops[stop % stops.len()]);
        self.put(mesh, from.lerp(to, (time - dwell).max(0.0) / 2.0));
    }

    fn run_lift(&mut self, storeys: &[u8], dwell: f32) {
        let stops: Vec<_> =
            storeys.iter().map(|&it| SHAFT.with_y(f32::from(it) * STOREY)).collect();
        self.shuttle(LIFT, &stops, dwell);
    }

    fn to_world(&self, mesh: u8, point: Vec3) -> Vec3 {
        self.crowd.transform(mesh).map_or(point, |(origin, rotation)| origin + rotation * point)
    }

    fn to_mesh(&self, mesh: u8, point: Vec3) -> Vec3 {
        let transform = self.crowd.transform(mesh);
        transform.map_or(point, |(origin, rotation)| rotation.inverse() * (point - origin))
    }

    /// Adds an agent at a point of its mesh.
    fn add(&mut self, settings: AgentSettings, point: Vec3) -> AgentId {
        let point = self.to_world(settings.mesh, point);
        self.crowd.add(&self.meshes[usize::from(settings.mesh)], point, settings).unwrap()
    }

    fn send(&mut self, from: (u8, Vec3), to: (u8, Vec3)) -> AgentId {
        let id = self.add(on(from.0), from.1);
        self.crowd.go_to_on(id, to.0, to.1).unwrap();
        id
    }

    fn agent(&self, id: AgentId) -> &Agent {
        self.crowd.agent(id).unwrap()
    }

    fn mesh_of(&self, id: AgentId) -> u8 {
        self.agent(id).settings().mesh
    }

    fn count_on(&self, mesh: u8) -> usize {
        self.crowd.agents().filter(|agent| agent.settings().mesh == mesh).count()
    }

    fn events_of(&self, id: AgentId) -> Vec<EventKind> {
        self.events.iter().filter(|event| event.agent == id).map(|event| event.kind).collect()
    }

    fn step(&mut self) {
        let meshes: Vec<_> = self.meshes.iter().collect();
        // A step of no length only carries them.
        self.crowd.step_on(&meshes, 0.0).unwrap();
        let before: Vec<_> = self.crowd.agents().map(Agent::point).collect();
        self.crowd.step_on(&meshes, STEP).unwrap();
        self.events.extend(self.crowd.events());
        self.seconds += STEP;
        for (agent, before) in self.crowd.agents().zip(before) {
            let settings = agent.settings();
            let is_displaced = self.events_of(agent.id()).last() == Some(&EventKind::Displaced);
            if settings.control != Control::Crowd || agent.state() == State::OffMesh || is_displaced
            {
                continue;
            }
            let local = self.to_mesh(settings.mesh, agent.point());
            let ground = self.meshes[usize::from(settings.mesh)].nearest(local);
            let allowed = if agent.position().is_some() { 0.01 } else { 0.9 };
            let is_near = ground.is_none_or(|it| it.point.distance(local) < allowed);
            assert!(is_near || agent.link().is_some(), "{agent:?}");
            assert!(before.distance(agent.point()) < 1.1 * settings.speed * STEP, "{agent:?}");
        }
        let bodies: Vec<_> =
            self.crowd.agents().map(|agent| (agent.point(), agent.settings().radius)).collect();
        for (index, a) in bodies.iter().enumerate() {
            let overlaps = bodies[..index].iter().map(|b| 1.0 - a.0.distance(b.0) / (a.1 + b.1));
            self.deepest = overlaps.fold(self.deepest, f32::max);
        }
    }

    fn run(&mut self, seconds: f32) {
        (0..(seconds / STEP).round() as u32).for_each(|_| self.step());
    }

    /// Runs until `done`, which must come within `limit` seconds. It is asked before each step, and may move meshes.
    #[track_caller]
    fn run_until(&mut self, limit: f32, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = self.seconds + limit;
        while !done(self) {
            if self.seconds > deadline {
                let late = self.crowd.agents().filter(|agent| agent.state() != State::Arrived);
                let late = late.map(|it| (it.state(), it.settings().mesh, it.point().to_array()));
                panic!("not done in {limit} s: {:.1?}", late.collect::<Vec<_>>());
            }
            self.step();
        }
    }

    fn all_arrived(&self) -> bool {
        self.crowd.agents().all(|agent| agent.target().is_none() || agent.state() == State::Arrived)
    }

    #[track_caller]
    fn arrive_within(&mut self, limit: f32) {
        self.run_until(limit, |port| port.all_arrived());
    }

    #[track_caller]
    fn assert_at(&self, id: AgentId, mesh: u8, point: Vec3) {
        let (found, expected) = (self.agent(id).point(), self.to_world(mesh, point));
        assert!(self.mesh_of(id) == mesh && found.distance(expected) < 0.15, "at {found}");
    }
}
