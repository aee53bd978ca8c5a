//! The field, the units and their orders.

use std::error::Error;

use crowd::{AgentId, AgentSettings, Control, Crowd, Formation, Vec3};
use recast::{Level, Settings, VolumeShape, World};

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

pub(crate) const STEP: f32 = 1.0 / 30.0;
/// The radius, the speed and the count in a company of each kind of unit, from its front to its rear.
const UNITS: [(f32, f32, u32); 3] = [(0.5, 3.5, 80), (0.9, 4.5, 16), (1.5, 3.0, 4)];
/// Companies and their targets stand this far apart, four abreast and five deep.
const PITCH: f32 = 30.0;
const FIELD: [f32; 2] = [580.0, 130.0];
/// The x of the rampart, and the z of both sides of its gate.
pub(crate) const RAMPART: f32 = 175.0;
const GATE: [f32; 2] = [50.0, 80.0];
/// How far on from its camp a company draws up, and how far its target is.
const TO_PARADE: Vec3 = Vec3::new(225.0, 0.0, 0.0);
const TO_TARGET: Vec3 = Vec3::new(420.0, 0.0, 0.0);
/// A wall goes up once in this many steps, until there are so many for the order.
const WALL_PERIOD: u32 = 90;
const WALLS: u32 = 12;

pub(crate) struct Company {
    pub units: Vec<AgentId>,
    pub target: AgentId,
    camp: Vec3,
}

pub(crate) struct Battle {
    pub world: World,
    pub crowd: Crowd,
    pub companies: Vec<Company>,
    /// The x from which walls go up, and the steps since the last order.
    building: (f32, u32),
}

impl Battle {
    pub(crate) fn new() -> Result<Self> {
        let [x, z] = FIELD;
        let ground = Level::new(
            [[0.0, 0.0, 0.0], [0.0, 0.0, z], [x, 0.0, z], [x, 0.0, 0.0]],
            [[0, 1, 2], [0, 2, 3]],
        )?;
        let mut settings = Settings::default();
        settings.agent_radius = UNITS[0].0;
        let mut world = World::new(ground, &settings)?;
        for [from, to] in [[0.0, GATE[0]], [GATE[1], z]] {
            world.add_obstacle(VolumeShape::cuboid(
                [RAMPART - 2.0, -1.0, from],
                [RAMPART + 2.0, 6.0, to],
            ))?;
        }
        world.update()?;
        world.mesh_mut().set_radii(&[UNITS[1].0, UNITS[2].0])?;
        world.mesh_mut().build_tables();

        let mut battle =
            Self { world, crowd: Crowd::default(), companies: Vec::new(), building: (0.0, 0) };
        for number in 0..20 {
            let (row, file) = ((number / 4) as f32, (number % 4) as f32);
            battle.add_company(Vec3::new(20.0 + PITCH * row, 0.0, 20.0 + PITCH * file))?;
        }
        Ok(battle)
    }

    fn add_company(&mut self, camp: Vec3) -> Result {
        let (mesh, mut units, mut front) = (self.world.mesh(), Vec::new(), 12.0);
        for (radius, speed, count) in UNITS {
            let mut settings = AgentSettings::default().with_size(radius, 2.0).with_speed(speed);
            settings.keeps_radius = true;
            let (pitch, files) = (3.2 * radius, (5.0 / radius).round() as u32);
            for index in 0..count {
                let (rank, file) = ((index / files) as f32, (index % files) as f32);
                let offset =
                    Vec3::new(front - pitch * (rank + 0.5), 0.0, pitch * (file + 0.5) - 8.0);
                units.push(self.crowd.add(mesh, camp + offset, settings)?);
            }
            front -= pitch * count.div_ceil(files) as f32;
        }
        let mut keep = AgentSettings::default().with_size(3.0, 2.0).with_control(Control::Game);
        keep.oversized = true;
        let target = self.crowd.add(mesh, camp + TO_TARGET, keep)?;
        self.companies.push(Company { units, target, camp });
        Ok(())
    }

    /// Sends the companies through the gate, to draw up beyond it: as groups, or each unit by itself.
    pub(crate) fn march(&mut self, in_groups: bool) -> Result {
        self.building = (RAMPART + 25.0, 0);
        for (number, Company { units, camp, .. }) in self.companies.iter().enumerate() {
            if in_groups {
                let shape = if number >= 16 { Formation::wedge() } else { Formation::block() };
                self.crowd.go_together(units, camp + TO_PARADE, &shape.with_facing(Vec3::X))?;
                continue;
            }
            for &unit in units {
                let point = self.crowd.agent(unit).ok_or("a unit is gone")?.point();
                self.crowd.go_to(unit, point + TO_PARADE)?;
            }
        }
        Ok(())
    }

    /// Sends each company against its target.
    pub(crate) fn attack(&mut self, in_groups: bool) -> Result {
        self.building = (390.0, 0);
        for Company { units, target, .. } in &self.companies {
            if in_groups {
                self.crowd.surround(units, *target)?;
            } else {
                units.iter().try_for_each(|&unit| self.crowd.follow(unit, *target))?;
            }
        }
        Ok(())
    }

    /// Puts up the next wall if it is due. They stand across the army's way, in three staggered rows.
    pub(crate) fn build(&mut self) -> Result {
        self.building.1 += 1;
        let (first_row, steps) = self.building;
        if steps.is_multiple_of(WALL_PERIOD) && steps <= WALLS * WALL_PERIOD {
            let number = steps / WALL_PERIOD * 5 % WALLS;
            let (row, file) = ((number / 4) as f32, (number % 4) as f32);
            let corner = Vec3::new(first_row + 12.0 * row, -1.0, 6.0 + 30.0 * file + 10.0 * row);
            self.world
                .add_obstacle(VolumeShape::cuboid(corner, corner + Vec3::new(1.0, 4.0, 8.0)))?;
            self.world.update()?;
        }
        Ok(())
    }

    pub(crate) fn step(&mut self) -> Result {
        Ok(self.crowd.step(self.world.mesh(), STEP)?)
    }

    /// Whether every unit has arrived.
    pub(crate) fn has_arrived(&self) -> bool {
        self.crowd.agents().all(|it| it.target().is_none() || it.state() == crowd::State::Arrived)
    }
}
