//! Says what took the ground when a bake leaves none of it, or next to none.

use glam::Vec3Swizzles;

use super::Report;
use crate::settings::Rules;
use crate::{Error, Level, Removal, Settings};

/// The reasons that come of the agent's width. Erosion also makes the patches that are too small.
const FOR_WIDTH: [Removal; 3] = [Removal::Ledge, Removal::NearWall, Removal::TooSmall];

impl Report {
    /// The error of a bake that left nothing of a level with this many triangles.
    pub(super) fn into_error(mut self, settings: &Settings, triangles: usize) -> Error {
        let because =
            |reason: Removal| format!("was removed because {reason}; {}", reason.advice());
        let last = Removal::ALL.iter().rev().copied().find(|&reason| self.removed(reason) > 0.0);
        let is_main = |&reason: &Removal| self.removed(reason) > self.removed_for_width();
        let main = [Removal::Unwalkable, Removal::LowCeiling].into_iter().find(is_main);
        self.diagnosis = match (main, last) {
            (_, None) if triangles == 0 => "the level has no triangles".into(),
            (_, None) if settings.bounds.is_some() => {
                "no triangle lies within the bounds; change bounds".into()
            }
            (_, None) => "no triangle covers a cell; check the level's scale".into(),
            // Rooms without headroom matter more than the scraps of their roofs that erosion took.
            (Some(main), Some(last)) if FOR_WIDTH.contains(&last) => {
                format!("most of the ground {}", because(main))
            }
            (_, Some(last)) => format!("the last of the ground {}", because(last)),
        };
        let Settings { agent_radius, agent_height, cell_size, .. } = *settings;
        // Cells that follow such a radius are too coarse for what the stages say to mean much.
        if agent_radius > agent_height && cell_size.is_none() && triangles > 0 {
            let (width, rest) = (2.0 * agent_radius, &self.diagnosis);
            self.diagnosis = format!(
                "the agent is {width} wide and only {agent_height} tall, so first try a lower \
                 agent_radius than {agent_radius}. As it is, {rest}"
            );
        }
        Error::NothingWalkable(Box::new(self))
    }

    /// A warning if the agent's width left next to nothing: `kept`, before any pruning.
    pub(super) fn scarcity(&self, kept: f64, settings: &Settings) -> Option<String> {
        let share = kept / (kept + f64::from(self.removed_for_width()));
        (share < 0.1).then(|| {
            format!(
                "only {:.1}% of the gentle ground has room for agent_radius {}: lower it, or check \
                 the level's scale",
                100.0 * share,
                settings.agent_radius
            )
        })
    }

    fn removed_for_width(&self) -> f32 {
        FOR_WIDTH.into_iter().map(|reason| self.removed(reason)).sum()
    }
}

/// How many cells' worth of gentle ground is marked unwalkable, within the bounds.
pub(super) fn unwalkable_cells(level: &Level, rules: &Rules) -> f64 {
    let marked = level.parts().iter().filter(|part| !part.is_walkable());
    let plan_area = |triangle| {
        let [a, b, c] = level.corners(triangle);
        let (normal, middle) = ((b - a).cross(c - a), (a + b + c) / 3.0);
        let is_inside =
            rules.bounds.is_none_or(|[low, high]| middle.clamp(low, high).xz() == middle.xz());
        if is_inside && rules.is_gentle(normal) { f64::from(normal.y) / 2.0 } else { 0.0 }
    };
    let area =
        marked.flat_map(|part| part.triangles()).map(plan_area).fold(0.0, |sum, area| sum + area);
    area / (f64::from(rules.cell_size) * f64::from(rules.cell_size))
}
