//! Seeded levels of any size.

use std::f32::consts::TAU;
use std::str::FromStr;

use detour::glam::vec3;
use recast::{Level, Scene};

use super::model::Model;
use crate::Random;

/// A kind of generated level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generator {
    /// Hills on a 1 m grid, with cliffs, tree trunks and boulders.
    Terrain,
    /// Streets with parked cars, between turned buildings of one to five storeys.
    City,
    /// Corridors 4 m wide, with a tenth of a perfect maze's walls removed.
    Maze,
    /// Open flat ground.
    Plaza,
    /// Flat ground halved by a wall with one opening 5 m wide.
    Doorway,
}

impl Generator {
    /// Every kind.
    pub const ALL: [Self; 5] = [Self::Terrain, Self::City, Self::Maze, Self::Plaza, Self::Doorway];

    /// The kind's name, as [`FromStr`] takes it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// A square level `size` metres wide.
    pub fn level(self, size: u32, seed: u64) -> Level {
        let scene = Scene::from_obj(self.obj(size, seed).as_bytes());
        scene
            .and_then(|scene| scene.flatten(&Default::default()))
            .expect("a generated level is valid")
    }

    /// A square level `size` metres wide, as OBJ text.
    pub fn obj(self, size: u32, seed: u64) -> String {
        let mut model = Model::new(&format!("{} {size}, seed {seed}", self.name()));
        let random = &mut Random::new(seed);
        match self {
            Self::Terrain => terrain(&mut model, size, random),
            Self::City => city(&mut model, size, random),
            Self::Maze => maze(&mut model, size, random),
            Self::Plaza => model.ground(size, size, |_, _| 0.0),
            Self::Doorway => doorway(&mut model, size),
        }
        model.finish()
    }
}

impl FromStr for Generator {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|kind| kind.name() == name);
        found.ok_or_else(|| format!("the kinds are {}", Self::ALL.map(Self::name).join(", ")))
    }
}

fn terrain(model: &mut Model, size: u32, random: &mut Random) {
    let waves = [260.0, 170.0, 90.0, 60.0, 37.0, 23.0, 11.0].map(|length: f32| {
        let heading = libm::sincosf(random.within(0.0..TAU));
        (heading, random.within(0.0..TAU), length * random.within(0.8..1.2))
    });
    let height = |x: f32, z: f32| {
        let hills: f32 = (waves.iter())
            .map(|&((sine, cosine), phase, length)| {
                length / 22.0 * libm::sinf((x * cosine + z * sine) * TAU / length + phase)
            })
            .sum();
        let cliff = 5.0 / (1.0 + libm::expf((6.0 - hills) * 4.0));
        hills + cliff
    };
    model.ground(size, 1, height);
    for _ in 0..u64::from(size).pow(2) / 120 {
        let [x, z] = [(); 2].map(|()| random.within(4.0..size as f32 - 4.0));
        let boulder = (random.within(1.5..4.0), random.within(2.5..4.0));
        let (width, tall) = if random.unit() < 0.7 { (0.5, 7.0) } else { boulder };
        model.placed(vec3(x, height(x, z) - 1.0, z), random.within(0.0..TAU), |model| {
            model.block([0.0; 3], [width, tall, width]);
        });
    }
}

fn city(model: &mut Model, size: u32, random: &mut Random) {
    model.ground(size, 20, |_, _| 0.0);
    let centres = (20..size).step_by(40).map(|centre| centre as f32);
    for (x, z) in centres.clone().flat_map(|x| centres.clone().map(move |z| (x, z))) {
        let turn = if random.unit() < 0.5 { 0.0 } else { random.within(-0.5..0.5) };
        model.placed(vec3(x, 0.0, z), turn, |model| {
            for floor in 0..=random.index(5) {
                storey(model, floor, random);
            }
        });
        for _ in 0..3 {
            let parked = vec3(x - 18.0, 0.0, z + random.within(-16.0..12.0));
            model.placed(parked, random.within(-0.2..0.2), |model| {
                model.block([0.0; 3], [1.8, 1.5, 4.2]);
            });
        }
    }
}

/// One storey of a building 24 m square: walls, two rooms, furniture, a stair and the floor above.
fn storey(model: &mut Model, floor: usize, random: &mut Random) {
    let (low, high) = (4.0 * floor as f32, 4.0 * (floor + 1) as f32);
    let half_door = if floor == 0 { 1.5 } else { 0.0 };
    for edge in [-12.0, 11.7] {
        for (start, end) in [(-12.0, -half_door), (half_door, 12.0)] {
            model.block([start, low, edge], [end, high, edge + 0.3]);
            model.block([edge, low, start], [edge + 0.3, high, end]);
        }
    }
    let door = random.within(-9.0..6.0);
    model.block([-12.0, low, 3.0], [door, high, 3.3]);
    model.block([door + 3.0, low, 3.0], [12.0, high, 3.3]);
    for _ in 0..4 {
        let (x, z) = (random.within(-10.0..8.0), random.within(6.0..9.0));
        let far = [x + random.within(0.6..2.0), low + 1.2, z + random.within(0.6..2.0)];
        model.block([x, low, z], far);
    }
    let lane = if floor % 2 == 1 { -11.7 } else { -7.7 };
    for step in 0..16 {
        let (x, y) = (step as f32 / 2.0 - 4.0, low + step as f32 / 4.0);
        model.block([x, y, lane], [x + 0.5, y + 0.25, lane + 3.2]);
    }
    let beside_stair = [[-12.0, -12.0, -4.0, 12.0], [4.0, -12.0, 12.0, 12.0]];
    let along_stair = [[-4.0, -12.0, 4.0, lane], [-4.0, lane + 3.2, 4.0, 12.0]];
    for [left, back, right, front] in beside_stair.into_iter().chain(along_stair) {
        model.block([left, high - 0.25, back], [right, high, front]);
    }
}

/// Kruskal's algorithm on shuffled walls.
fn maze(model: &mut Model, size: u32, random: &mut Random) {
    model.ground(size, 4, |_, _| 0.0);
    let side = size as usize / 4;
    let cells = 0..side * side;
    let eastern = cells.clone().filter(|cell| cell % side < side - 1).map(|cell| (cell, cell + 1));
    let southern = cells.clone().filter(|cell| cell / side < side - 1);
    let mut walls: Vec<_> = eastern.chain(southern.map(|cell| (cell, cell + side))).collect();
    let mut groups: Vec<usize> = cells.collect();
    while !walls.is_empty() {
        let (cell, beyond) = walls.swap_remove(random.index(walls.len()));
        let roots = [cell, beyond].map(|cell| root(&mut groups, cell));
        groups[roots[0]] = roots[1];
        if roots[0] == roots[1] && random.unit() > 0.1 {
            let corner = |cell: usize| [4.0 * (cell % side) as f32, 4.0 * (cell / side) as f32];
            let ([x, z], [left, back]) = (corner(beyond), corner(cell));
            model.block([x - 0.2, 0.0, z - 0.2], [left + 4.2, 3.0, back + 4.2]);
        }
    }
}

fn root(groups: &mut [usize], mut cell: usize) -> usize {
    while groups[cell] != cell {
        groups[cell] = groups[groups[cell]];
        cell = groups[cell];
    }
    cell
}

fn doorway(model: &mut Model, size: u32) {
    model.ground(size, size, |_, _| 0.0);
    let middle = size as f32 / 2.0;
    for (back, front) in [(0.0, middle - 2.5), (middle + 2.5, size as f32)] {
        model.block([middle - 0.25, 0.0, back], [middle + 0.25, 3.0, front]);
    }
}
