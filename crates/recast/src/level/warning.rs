//! Guesses whether a level was exported with the wrong axes, winding or units.
//!
//! The evidence is how much surface faces each way, and how tall the walls are: beside the agent,
//! to tell that the units are wrong, and in the file's own numbers, to tell which they are.

use std::fmt;

use detour::Up;
use glam::{DVec3, Vec3};

use super::Level;
use super::walls::Walls;

/// A sign that a level is not in the form that the baker expects. Each is a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelWarning {
    /// What seem to be floors face along Z.
    ZUp,
    /// Far more surface faces down than up.
    UpsideDown,
    /// The walls dwarf the agent, and are some hundreds of the file's units tall.
    Centimetres,
    /// The walls dwarf the agent, and are some thousands of the file's units tall.
    Millimetres,
    /// The walls dwarf the agent, and are about a hundred of the file's units tall.
    Inches,
    /// The level is a few agents across, and most of its walls are lower than the agent.
    TooSmall,
    /// The level was read as Z-up, and now lies on its side.
    YUp,
    /// A name has bytes that are not UTF-8, so names that differ only there have become one.
    NamesNotUtf8,
}

impl LevelWarning {
    /// The [`scale`](crate::LevelSettings::scale) that gives metres, if the warning names a unit.
    pub fn scale(self) -> Option<f32> {
        self.unit().map(|(_, scale)| scale)
    }

    fn unit(self) -> Option<(&'static str, f32)> {
        match self {
            Self::Millimetres => Some(("millimetres", 0.001)),
            Self::Centimetres => Some(("centimetres", 0.01)),
            Self::Inches => Some(("inches", 0.0254)),
            _ => None,
        }
    }
}

impl fmt::Display for LevelWarning {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((unit, scale)) = self.unit() {
            return write!(
                out,
                "the level looks as if it is in {unit}: its walls dwarf the agent; if it is, give \
                 the agent's size in the level's units, or set `scale` to {scale}"
            );
        }
        out.write_str(match self {
            Self::ZUp => {
                "the level looks Z-up: most of its surface faces along Z; if it is, set `up` to z"
            }
            Self::YUp => {
                "the level looks Y-up: read as Z-up, it lies on its side; if it is, take `up` away"
            }
            Self::UpsideDown => {
                "the level looks upside down: most of its floors face downwards; flip their \
                 normals, so that corners run anticlockwise seen from above"
            }
            Self::NamesNotUtf8 => {
                "some names in the level are not UTF-8: their unknown letters read as \u{fffd}, and \
                 names that differ only in those are one; save the file as UTF-8"
            }
            _ => {
                "the level looks small beside the agent: most of its walls are lower than the \
                 agent; if it is a scale model, shrink the agent or raise `scale`"
            }
        })
    }
}

impl Level {
    /// What looks wrong about the level, for an agent of this height. It reads every triangle a
    /// few times, which is little beside a bake.
    pub fn warnings(&self, agent_height: f32) -> Vec<LevelWarning> {
        let Some([low, high]) = self.bounds() else { return Vec::new() };
        let (size, facing) = (high - low, Facing::of(self));
        let (axis, up) = match self.conversion.up {
            // Reading a Y-up file as Z-up turns its floors toward -Z.
            Up::Z if facing.has_floors_along_z(-1.0, size, agent_height) => {
                (Some(LevelWarning::YUp), Vec3::NEG_Z)
            }
            Up::Y if facing.has_floors_along_z(1.0, size, agent_height) => {
                (Some(LevelWarning::ZUp), Vec3::Z)
            }
            _ if facing.toward(Vec3::NEG_Y) > 2.0 * facing.toward(Vec3::Y) => {
                (Some(LevelWarning::UpsideDown), Vec3::NEG_Y)
            }
            _ => (None, Vec3::Y),
        };
        let walls = Walls::of(self, up);
        let agents_across = size.max_element() / agent_height;
        let units = self.large_unit(&walls, agent_height, agents_across).or_else(|| {
            // A wide floor with a few kerbs on it is no scale model.
            let is_built_up = walls.area() > 0.4 * facing.toward(up) && agents_across < 25.0;
            let is_miniature = agents_across < 2.5 && self.triangles.len() >= 100;
            let is_low = || {
                walls.triangle_height().is_some_and(|height| height < 0.5 * agent_height)
                    && walls.whole_height().is_some_and(|height| height < agent_height)
            };
            ((is_built_up || is_miniature) && is_low()).then_some(LevelWarning::TooSmall)
        });
        let nodes = self.nodes.iter().map(|node| &node.name);
        let mut names = nodes.chain(self.parts.iter().map(|part| &part.material)).flatten();
        let is_garbled = names.any(|name| name.contains(char::REPLACEMENT_CHARACTER));
        axis.into_iter()
            .chain(units)
            .chain(is_garbled.then_some(LevelWarning::NamesNotUtf8))
            .collect()
    }

    fn large_unit(
        &self,
        walls: &Walls,
        agent_height: f32,
        agents_across: f32,
    ) -> Option<LevelWarning> {
        let height = walls.triangle_height()?;
        // Skyscrapers dwarf the agent too, but the things in the streets between them do not.
        let is_city = || {
            let is_small = |&triangle: &usize| {
                let [a, b, c] = self.corners(triangle);
                (a.max(b).max(c) - a.min(b).min(c)).max_element() < 0.5 * agent_height
            };
            let small = (0..self.triangles.len()).filter(is_small).count();
            agents_across > 1000.0
                && height < 200.0 * agent_height
                && 4 * small > 3 * self.triangles.len()
        };
        if height < 15.0 * agent_height || is_city() {
            return None;
        }
        // Walls are mostly from 1.7 to 4 m tall, and seldom over 13.
        let unit = match height / self.conversion.scale {
            ..30.0 => return None,
            ..165.0 => LevelWarning::Inches,
            ..1300.0 => LevelWarning::Centimetres,
            _ => LevelWarning::Millimetres,
        };
        // With that scale or a smaller one set already, it is the agent that is small.
        unit.scale().is_some_and(|scale| scale < self.conversion.scale).then_some(unit)
    }
}

/// The surface that faces most nearly each way along each axis.
#[derive(Default)]
struct Facing {
    positive: DVec3,
    negative: DVec3,
}

impl Facing {
    fn of(level: &Level) -> Self {
        let mut facing = Self::default();
        for triangle in 0..level.triangles.len() {
            let [a, b, c] = level.corners(triangle).map(|corner| corner.as_dvec3());
            let normal = (b - a).cross(c - a);
            let axis = normal.abs().max_position();
            let side = if normal[axis] > 0.0 { &mut facing.positive } else { &mut facing.negative };
            side[axis] += normal.length() / 2.0;
        }
        facing
    }

    fn toward(&self, axis: Vec3) -> f64 {
        let side = if axis.element_sum() > 0.0 { self.positive } else { self.negative };
        side.dot(axis.abs().as_dvec3())
    }

    /// Walls face every way about equally. Floors outweigh them, or have no undersides.
    fn has_floors_along_z(&self, sign: f32, size: Vec3, agent_height: f32) -> bool {
        let (up, down) = (self.positive.y, self.negative.y);
        let [forward, backward] = [sign, -sign].map(|sign| self.toward(Vec3::Z * sign));
        let is_open = forward - backward > 0.5 * forward.max(up) && size.y > 0.25 * size.z;
        let thinness = size.z / size.x.min(size.y);
        let majority = if thinness < 0.75 { 1.25 } else { 1.5 };
        let outweighs = thinness < 0.3 || forward > majority * up.max(self.positive.x);
        // An alley has more wall than floor, but its floor has no underside.
        let stands_on_y = up - down > 0.5 * up && up > 0.02 * forward;
        size.y > 2.0 * agent_height && (is_open || (outweighs && !stands_on_y))
    }
}
