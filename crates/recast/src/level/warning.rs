//! Guesses whether a level was exported with the wrong axes, winding or units.
//!
//! The evidence is how much surface faces each way, and how tall the walls are beside the agent.

use std::fmt;

use glam::DVec3;

use super::Level;

/// A sign that a level is not in the form that the baker expects. Each is a guess.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelWarning {
    /// What seem to be floors face along Z.
    ZUp,
    /// Far more surface faces down than up.
    UpsideDown,
    /// Most walls are dozens of times as tall as the agent, and there is little detail of its size.
    Centimetres,
}

impl fmt::Display for LevelWarning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::ZUp => "the level looks Z-up: most of its surface faces along Z; if it is, set `up` to z",
            Self::UpsideDown => {
                "the level looks upside down: most of its floors face downwards; flip their normals, so that corners \
                 run anticlockwise seen from above"
            }
            Self::Centimetres => {
                "the level looks as if it is in centimetres: its walls dwarf the agent; if it is, set `scale` to 0.01 \
                 or give the agent's size in the level's units"
            }
        })
    }
}

impl Level {
    /// What looks wrong about the level, for an agent of this height. Reads every triangle once.
    pub fn warnings(&self, agent_height: f32) -> Vec<LevelWarning> {
        let Some([low, high]) = self.bounds() else { return Vec::new() };
        let size = high - low;
        let stats = SurfaceStats::of(self, agent_height.into());
        let (up, down, forward) = (stats.positive.y, stats.negative.y, stats.positive.z);
        // Walls face every way about equally. Floors outweigh them, or have no undersides.
        let thinness = size.z / size.x.min(size.y);
        let lies_flat_in_z =
            thinness < 0.3 || (thinness < 0.75 && forward > 1.25 * up.max(stats.positive.x));
        let open_towards_z =
            forward - stats.negative.z > 0.5 * forward.max(up) && size.y > 0.25 * size.z;
        if size.y > 2.0 * agent_height && (lies_flat_in_z || open_towards_z) {
            // The other signs rest on knowing which way is up.
            return vec![LevelWarning::ZUp];
        }
        let is_coarse = 4 * stats.small_triangles < 3 * self.triangles.len();
        let signs = [
            (LevelWarning::UpsideDown, down > 2.0 * up),
            (LevelWarning::Centimetres, stats.tall_walls > 0.5 * stats.walls && is_coarse),
        ];
        signs.into_iter().filter_map(|(warning, seen)| seen.then_some(warning)).collect()
    }
}

#[derive(Default)]
struct SurfaceStats {
    /// The surface that faces each way along each axis.
    positive: DVec3,
    negative: DVec3,
    /// The upright surface, and how much of it is in triangles over 20 agents tall.
    walls: f64,
    tall_walls: f64,
    /// How many triangles are less than half the agent's height across.
    small_triangles: usize,
}

impl SurfaceStats {
    fn of(level: &Level, agent_height: f64) -> Self {
        let mut stats = Self::default();
        for triangle in 0..level.triangles.len() {
            let [a, b, c] = level.corners(triangle).map(|corner| corner.as_dvec3());
            let (normal, size) = ((b - a).cross(c - a), a.max(b).max(c) - a.min(b).min(c));
            let (axis, area) = (normal.abs().max_position(), normal.length());
            let side = if normal[axis] > 0.0 { &mut stats.positive } else { &mut stats.negative };
            side[axis] += area;
            if normal.y.abs() < 0.2 * area {
                stats.walls += area;
                stats.tall_walls += if size.y > 20.0 * agent_height { area } else { 0.0 };
            }
            stats.small_triangles += usize::from(size.max_element() < 0.5 * agent_height);
        }
        stats
    }
}
