//! Twelve characters climb a ladder in turn, drop from a ledge abreast, take a lift down to the quay and sail away.
//!
//! `cargo run -p crowd-nav --example harbour -- FOLDER` also writes `harbour.nav` and `harbour.csv` there, for
//! `navmesh render --trace`.

use std::fmt::Write;
use std::path::Path;

use crowd::glam::Quat;
use crowd::{AgentId, AgentSettings, Crowd, Dock, DockId, EventKind, LinkSettings, State, Vec3};
use detour::{Link, LinkId, MeshBuilder, MeshSettings, NavMesh};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const STEP: f32 = 1.0 / 30.0;
const CHARACTERS: usize = 12;

// The meshes' indices.
const TOWN: u8 = 0;
const LIFT: u8 = 1;
const SHIP: u8 = 2;

// The heights of the town's parts. The quay's is 0.
const YARD: f32 = 5.0;
const TERRACE: f32 = 9.0;
const STREET: f32 = 6.5;

const SHAFT: Vec3 = Vec3::new(37.2, 0.0, 6.0);
const LIFT_CAPACITY: u32 = 4;
const LIFT_SPEED: f32 = 2.0;
const BERTH: Vec3 = Vec3::new(55.2, 0.0, 5.0);
/// The ship comes in at this second, when some are waiting for it.
const SHIP_DUE: f32 = 62.0;

/// A level rectangle: its height, and its extents along X and Z.
type Floor = (f32, [f32; 2], [f32; 2]);

const TOWN_FLOORS: [Floor; 4] = [
    (YARD, [0.0, 12.0], [0.0, 16.0]),
    (TERRACE, [13.2, 22.0], [0.0, 16.0]),
    (STREET, [23.2, 36.0], [0.0, 16.0]),
    (0.0, [41.4, 54.0], [0.0, 16.0]),
];
const LIFT_FLOORS: [Floor; 1] = [(0.0, [0.0, 3.0], [0.0, 3.0])];
/// The deck, and then a door and a cabin at each end of it.
const SHIP_FLOORS: [Floor; 5] = [
    (0.0, [0.0, 6.0], [-2.0, 8.0]),
    (0.0, [2.0, 4.0], [-3.5, -2.0]),
    (0.0, [0.0, 6.0], [-8.5, -3.5]),
    (0.0, [2.0, 4.0], [8.0, 9.5]),
    (0.0, [0.0, 6.0], [9.5, 14.5]),
];

fn corners(&(y, [x0, x1], [z0, z1]): &Floor) -> [Vec3; 4] {
    [[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]].map(Vec3::from)
}

fn mesh_of(faces: impl IntoIterator<Item = [Vec3; 4]>) -> Result<NavMesh> {
    let mut builder = MeshBuilder::new(MeshSettings::default());
    for face in faces {
        let face = face.map(|corner| builder.add_vertex(corner));
        builder.add_face(&face, 0, 1);
    }
    Ok(builder.build()?)
}

/// Adds the ladder and the ledge.
fn add_links(town: &mut NavMesh) -> Result<[LinkId; 2]> {
    let ladder = Link::new([12.0, YARD, 8.0], [13.2, TERRACE, 8.0]);
    let edge = |x, y| [[x, y, 0.0], [x, y, 16.0]];
    let ledge = Link::wide(edge(22.0, TERRACE), edge(23.2, STREET)).one_way();
    Ok([town.add_link(ladder)?, town.add_link(ledge)?])
}

/// A lift between two stops, run by what the crowd says of its docks.
struct Lift {
    /// At the street and at the quay.
    docks: [DockId; 2],
    bound_for: usize,
    height: f32,
}

impl Lift {
    fn update(&mut self, crowd: &mut Crowd) -> Result {
        let stop = [STREET, 0.0][self.bound_for];
        self.height += (stop - self.height).clamp(-LIFT_SPEED * STEP, LIFT_SPEED * STEP);
        crowd.set_transform(LIFT, SHAFT.with_y(self.height), Quat::IDENTITY)?;
        let status = |stop: usize| crowd.dock_status(self.docks[stop]).unwrap_or_default();
        let (here, there) = (status(self.bound_for), status(1 - self.bound_for));
        let is_done = here.is_open
            && !here.is_in_use
            && here.leaving == 0
            && (here.boarding == 0 || there.leaving >= LIFT_CAPACITY);
        if is_done && there.boarding + there.leaving > 0 {
            self.bound_for = 1 - self.bound_for;
        }
        Ok(())
    }
}

/// Where the ship is when it has been under way for some seconds: it gathers speed in a wide turn, and rolls.
fn voyage(seconds: f32) -> (Vec3, Quat) {
    // The platform's own trigonometry would differ between machines.
    let turn = |axis: Vec3, angle: f32| {
        let (sine, cosine) = libm::sincosf(0.5 * angle);
        Quat::from_array((axis * sine).extend(cosine).to_array())
    };
    let yaw = turn(Vec3::Y, 0.015 * seconds * seconds);
    let centre = BERTH + Vec3::X * 24.0;
    (centre + yaw * (BERTH - centre), yaw * turn(Vec3::Z, 0.06 * libm::sinf(1.5 * seconds)))
}

struct Harbour {
    meshes: [NavMesh; 3],
    crowd: Crowd,
    lift: Lift,
    /// The ladder and the ledge.
    links: [LinkId; 2],
    steps: u32,
    /// The most who were at once on the ladder, on the ledge, in the lift, and waiting for the ship.
    most: [usize; 4],
    gangway: DockId,
    arrivals: usize,
    trace: String,
}

impl Harbour {
    fn new() -> Result<Self> {
        let mut town = mesh_of(TOWN_FLOORS.iter().map(corners))?;
        let links = add_links(&mut town)?;
        let mut crowd = Crowd::default();
        let one_at_a_time = LinkSettings::default().with_capacity(1).with_speed(3.0);
        crowd.set_link_settings(&town, links[0], one_at_a_time)?;

        // The lift has a door on each side.
        let doors = [(STREET, Vec3::new(-0.6, 0.0, 1.5)), (0.0, Vec3::new(3.6, 0.0, 1.5))];
        let [top, bottom] = doors.map(|(height, door)| {
            let dock = Dock::new(TOWN, SHAFT.with_y(height) + door, LIFT, door);
            crowd.add_dock(dock.with_capacity(LIFT_CAPACITY))
        });
        let lift = Lift { docks: [top?, bottom?], bound_for: 1, height: 0.0 };
        let plank = Vec3::new(-0.6, 0.0, 3.0);
        let gangway = crowd.add_dock(Dock::new(TOWN, BERTH + plank, SHIP, plank))?;

        let [cab, ship] =
            [&LIFT_FLOORS[..], &SHIP_FLOORS].map(|it| mesh_of(it.iter().map(corners)));
        let (meshes, trace) = ([town, cab?, ship?], String::from("step,agent,x,y,z\n"));
        Ok(Self { meshes, crowd, lift, links, steps: 0, most: [0; 4], gangway, arrivals: 0, trace })
    }

    fn seconds(&self) -> f32 {
        self.steps as f32 * STEP
    }

    /// One frame of the game: first the ground moves, and then the crowd.
    fn frame(&mut self, (ship_at, ship_rotation): (Vec3, Quat)) -> Result {
        self.lift.update(&mut self.crowd)?;
        self.crowd.set_transform(SHIP, ship_at, ship_rotation)?;
        self.crowd.step_on(&self.meshes.each_ref(), STEP)?;
        self.steps += 1;
        self.watch()
    }

    fn watch(&mut self) -> Result {
        let agents = || self.crowd.agents();
        let on = |link| agents().filter(|it| it.link().is_some_and(|on| on.link == link)).count();
        let gangway = self.crowd.dock_status(self.gangway).unwrap_or_default();
        let now = [
            on(self.links[0]),
            on(self.links[1]),
            agents().filter(|agent| agent.settings().mesh == LIFT).count(),
            if gangway.is_open { 0 } else { gangway.boarding as usize },
        ];
        self.most = std::array::from_fn(|index| self.most[index].max(now[index]));
        for event in self.crowd.events() {
            use EventKind::{Arrived, OffMesh, Unreachable};
            assert!(!matches!(event.kind, OffMesh | Unreachable), "{event:?}");
            self.arrivals += usize::from(event.kind == Arrived);
        }
        for agent in agents().filter(|_| self.steps.is_multiple_of(3)) {
            let [x, y, z] = agent.point().to_array();
            writeln!(self.trace, "{},{},{x:.3},{y:.3},{z:.3}", self.steps, agent.id().index())?;
        }
        Ok(())
    }

    fn wait_for_all(&mut self, what: &str) -> Result {
        while self.crowd.agents().any(|agent| agent.state() != State::Arrived) {
            assert!(self.seconds() < 150.0, "not all are {what}");
            let way_off = (SHIP_DUE - self.seconds()).max(0.0);
            self.frame((BERTH + Vec3::X * way_off, Quat::IDENTITY))?;
        }
        println!("{:5.1} s: all are {what}", self.seconds());
        Ok(())
    }

    /// Writes the trace, and one mesh of everything as it lies now.
    fn write(&self, folder: &Path) -> Result {
        let floors = [(TOWN, &TOWN_FLOORS[..]), (LIFT, &LIFT_FLOORS), (SHIP, &SHIP_FLOORS)];
        let mut mesh = mesh_of(floors.into_iter().flat_map(|(mesh, floors)| {
            let (origin, rotation) = self.crowd.transform(mesh).unwrap_or_default();
            floors.iter().map(move |floor| corners(floor).map(|at| origin + rotation * at))
        }))?;
        add_links(&mut mesh)?;
        mesh.save(folder.join("harbour.nav"))?;
        Ok(std::fs::write(folder.join("harbour.csv"), &self.trace)?)
    }
}

/// A character's place in the ship's coordinates. The first to board go furthest in.
fn berth_of(number: usize) -> Vec3 {
    let (cabin, row, column) = (number % 2, number / 6, number / 2 % 3);
    let depth = 10.5 - 2.0 * row as f32;
    Vec3::new(1.0 + 2.0 * column as f32, 0.0, 3.0 + if cabin == 0 { depth } else { -depth })
}

fn run() -> Result<Harbour> {
    let mut harbour = Harbour::new()?;
    let mut characters: Vec<AgentId> = Vec::new();
    for number in 0..CHARACTERS {
        let [row, column] = [number / 6, number % 6].map(|it| it as f32);
        let start = [2.0 + 2.0 * row, YARD, 1.75 + 2.5 * column];
        let id = harbour.crowd.add(&harbour.meshes[0], start, AgentSettings::default())?;
        harbour.crowd.go_to(id, [19.5 - 2.0 * row, TERRACE, start[2]])?;
        characters.push(id);
    }
    harbour.wait_for_all("on the terrace")?;

    // One order covers the ledge, the lift and the gangway.
    for (number, &id) in characters.iter().enumerate() {
        harbour.crowd.go_to_on(id, SHIP, berth_of(number))?;
    }
    harbour.wait_for_all("in their cabins")?;

    (0..300).try_for_each(|step| harbour.frame(voyage(step as f32 * STEP)))?;
    let (origin, rotation) = harbour.crowd.transform(SHIP).ok_or("the ship has no transform")?;
    println!("{:5.1} s: the ship is {:.0} m out", harbour.seconds(), origin.distance(BERTH));
    assert!(origin.distance(BERTH) > 30.0);
    for (number, agent) in harbour.crowd.agents().enumerate() {
        let off = agent.point().distance(origin + rotation * berth_of(number));
        assert!(off < 0.3, "character {number} is {off} from its berth");
    }

    let [ladder, ledge, lift, quay] = harbour.most;
    println!("at once: {ladder} on the ladder, {ledge} off the ledge, {lift} in the lift");
    println!("{quay} waited for the ship");
    assert!(ladder == 1 && ledge >= 4 && lift == LIFT_CAPACITY as usize && quay >= 4);
    assert_eq!(harbour.arrivals, 2 * CHARACTERS, "each order has one outcome");
    Ok(harbour)
}

fn main() -> Result {
    let harbour = run()?;
    std::env::args_os().nth(1).map_or(Ok(()), |folder| harbour.write(folder.as_ref()))
}

#[test]
fn all_sail_away() -> Result {
    run().map(drop)
}
